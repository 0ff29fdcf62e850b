"""A chart through Qt's painter: the screen and every export agree."""

import shutil
import subprocess
from functools import partial

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from svmviz.draw.axis import Axis, log_ticks, percent_ticks
from svmviz.draw.chart import Chart
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.surface import SurfaceWidget


class Curve(Chart):
    def axes(self):
        return Axis.logarithmic(-1, 2, "C"), Axis(0, 1, "recall", percent_ticks)

    def draw(self, plot):
        plot.curve([0.1, 1, 10, 100], [0.2, 0.9, np.nan, 0.4], plot.style.stroke("#ff0000", 4), "recall")

    def x_cursor(self):
        return 10, "C = 10"


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def test_ticks():
    assert log_ticks(-5, 4.5, 3) == [(-4, "10⁻⁴"), (0, "1"), (4, "10⁴")]
    assert percent_ticks(0, 1, 2) == [(0, "0%"), (0.5, "50%"), (1, "100%")]
    assert Axis.categorical("abcde").ticks(0, 0, 3) == [(0, "a"), (2, "c"), (4, "e")]


def test_a_curve_is_drawn_on_its_axes(app, qtbot):
    chart = Curve()
    qtbot.addWidget(widget := SurfaceWidget(app.document, lambda: chart))
    widget.resize(400, 240)
    screen = pixels(widget.grab().toImage())
    (x, y), (gap_x, gap_y) = chart.viewport.to_pixels([(-0.5, 0.55), (1.5, 0.525)]).astype(int)
    assert screen[y, x].tolist() == [255, 0, 0]
    assert screen[gap_y, gap_x].tolist() == [255, 255, 255]  # no line crosses the missing value


def rendered(drawing, suffix):
    setup = PageSetup.of((800, 560))
    data = formats.encoded(formats.render(partial(setup.paint_drawing, drawing=drawing), setup, suffix))
    if suffix == ".svg":
        image = QImage(*setup.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            QSvgRenderer(data).render(painter)
        return pixels(image)
    if suffix == ".pdf":
        data = subprocess.run(["pdftoppm", "-png", "-r", "96", "-"], input=data, capture_output=True).stdout
    return pixels(QImage.fromData(data))


def difference(one, other):
    """The largest between the mean colours of 10-pixel squares, which smooths out antialiasing."""
    rows, columns = (np.minimum(one.shape, other.shape) // 10)[:2]
    change = one[: 10 * rows, : 10 * columns] - other[: 10 * rows, : 10 * columns]
    return np.abs(change.reshape(rows, 10, columns, 10, 3).mean(axis=(1, 3))).max()


@pytest.mark.parametrize("name", ["loss_plot", "dual", "weights", "gram", "kernel_pca"])
def test_every_format_shows_the_same_picture(open_app, name):
    drawing = open_app(edits.configure(opening(), kernel="poly", degree=2)).open_view(name).picture()
    png = rendered(drawing, ".png")
    assert difference(png, np.full_like(png, 255)) > 60
    for suffix in [".svg", ".pdf"] if shutil.which("pdftoppm") else [".svg"]:
        assert difference(png, rendered(drawing, suffix)) < 45, suffix
