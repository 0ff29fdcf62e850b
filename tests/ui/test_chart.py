"""The shared chart: its axes, and that every export agrees with the screen."""

import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.ui.chart.axis import Axis, log_ticks, percent_ticks
from svmviz.ui.chart.chart import Chart
from tests.ui.driver import exported


class Curve(Chart):
    def draw(self, plot):
        plot.curve([0.1, 1, 10, 100], [0.2, 0.9, np.nan, 0.4], plot.style.pen("#ff0000", 4), "recall")

    def x_cursor(self):
        return 10, "C = 10"


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


@pytest.fixture
def chart(app, qtbot):
    chart = Curve(app.document, "Curve")
    qtbot.addWidget(chart)
    chart.resize(400, 240)
    chart.set_axes(Axis.logarithmic(-1, 2, "C"), Axis(0, 1, "recall", percent_ticks))
    chart.show()
    return chart


def test_ticks():
    assert log_ticks(-5, 4.5, 3) == [(-4, "10⁻⁴"), (0, "1"), (4, "10⁴")]
    assert percent_ticks(0, 1, 2) == [(0, "0%"), (0.5, "50%"), (1, "100%")]
    assert Axis.categorical("abcde").ticks(0, 0, 3) == [(0, "a"), (2, "c"), (4, "e")]


def test_a_curve_is_drawn_on_its_axes_then_fades_and_gives_way_to_a_message(chart):
    def colour_at(*coordinates):
        x, y = chart.plane.to_pixels(coordinates).astype(int)
        return pixels(chart.grab().toImage())[y, x].tolist()

    assert colour_at(-0.5, 0.55) == [255, 0, 0]
    assert colour_at(1.5, 0.525) == [255, 255, 255]  # no line crosses the missing value
    chart.set_stale(True)
    assert colour_at(-0.5, 0.55) == [255, 153, 153]
    chart.show_message("Too few points.")
    assert b"Too few points." in exported(chart, ".svg") and b"recall" not in exported(chart, ".svg")


def rendered(chart, suffix):
    data, image = exported(chart, suffix), QImage(chart.viewport().size(), QImage.Format.Format_RGB32)
    if suffix == ".svg":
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


@pytest.mark.parametrize("dock", ["c_path", "heat_map", "gram", "compose", "loss_plot", "dual", "weights"])
def test_every_export_agrees_with_the_screen(open_app, dock):
    app = open_app(edits.configure(opening(), kernel="poly", degree=2))
    view = app.window.open_dock(dock)
    app.settle()
    QApplication.processEvents()
    charts = [chart for chart in view.findChildren(Chart) if chart.isVisible()]
    assert charts
    for chart in charts:
        chart.clearFocus()
        screen = pixels(chart.viewport().grab().toImage())
        assert difference(screen, np.full_like(screen, 255)) > 60
        assert difference(screen, rendered(chart, ".png")) < 10
        for suffix in [".svg", ".pdf"] if shutil.which("pdftoppm") else [".svg"]:
            assert difference(screen, rendered(chart, suffix)) < 45, suffix
