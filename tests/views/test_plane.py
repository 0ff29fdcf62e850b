"""What the plane draws among many points, in a small panel and on a page."""

import math
import re

import numpy as np
import pytest

from svmviz.cli import main
from svmviz.draw.box import Box
from svmviz.draw.painter import TextRecorder
from svmviz.draw.style import Style
from svmviz.draw.surface import paint_page, texts_of
from svmviz.files import scene_format
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

PAGE = Box(0, 0, 900, 600)


class Recorder(TextRecorder):
    def __init__(self):
        super().__init__(Style())
        self.placed, self.stamped = [], []

    def text(self, text, at, *_, **__):
        self.placed.append((text, np.array(at)))

    def marks(self, mark, pixels, opacity=1.0):
        self.stamped.append((mark, pixels))


def overlapping(count):
    random = np.random.default_rng(0)
    labels = np.arange(count) % 2
    return Scene(Points.of(random.normal(size=(count, 2)) + labels[:, None], labels))


def labels_in(plane, symbol):
    return [text for text in texts_of(plane, Style(), PAGE) if text.startswith(f"{symbol}=")]


def test_slack_is_written_among_few_points_or_when_asked_for(open_scene):
    assert labels_in(open_scene(overlapping(30)).plane, "ξ")
    assert not labels_in(open_scene(overlapping(300)).plane, "ξ")
    assert labels_in(open_scene(edits.show_layer(overlapping(300), "slack_values", True)).plane, "ξ")


def test_a_label_is_nearest_to_its_own_point(open_scene):
    app = open_scene(edits.show_layer(overlapping(150), "slack_values", True))
    app.plane.paint(painter := Recorder(), PAGE)
    outcome = app.document.outcome
    pixels = app.plane.viewport.to_pixels(outcome.places)
    labels = [(text, at) for text, at in painter.placed if text.startswith("ξ=")]
    assert len(labels) > 5
    for text, at in labels:
        half = np.multiply(Style().measure(text, 11), (0.5, 0.35))
        nearest = np.hypot(*np.maximum(np.abs(pixels - at) - half, 0).T).argmin()
        assert float(text[2:]) == pytest.approx(outcome.slack[nearest], abs=0.006)


def test_alpha_is_written_beside_the_support_vectors(open_scene):
    scene = Scene(Points.of(np.array([[0.0, 0], [2, 0], [3, 1]]), np.array([0, 1, 1])))
    assert labels_in(open_scene(edits.show_layer(scene, "alpha_values", True)).plane, "α") == ["α=0.50"] * 2


def test_the_legend_lists_no_mark_that_cannot_be_there(open_scene):
    apart = Scene(Points.of(np.array([[0.0, 0], [2, 0]]), np.array([0, 1])))
    absent = {"slack ξ", "misclassified", "bound support vector"}
    assert absent <= set(texts_of(open_scene().plane, Style(), PAGE))
    assert not absent & set(texts_of(open_scene(apart).plane, Style(), PAGE))
    open_scene(edits.configure(apart, C=math.inf)).plane.paint(screen := TextRecorder(Style()), PAGE)
    assert "support vector" in screen.texts and not absent & set(screen.texts)


def test_markers_shrink_in_a_small_panel(app):
    def radius(box):
        paint_page(painter := Recorder(), app.plane, box)
        return next(mark.radius for mark, pixels in painter.stamped if mark.fill and len(pixels) > 5)

    assert radius(Box(0, 0, 260, 260)) < 0.8 * radius(PAGE)


def test_render_takes_layers_and_limits(tmp_path, capsys):
    scene_format.save(opening(), scene := tmp_path / "scene.svmviz")
    command = ["render", str(scene), "-o", str(picture := tmp_path / "out.svg")]
    assert main([*command, "--layers", "points,boundary,legend", "--limits", "-10,0,20,30"]) == 0
    texts = re.findall(r">([^<>]+)</text>", picture.read_text("utf-8"))
    assert "boundary" in texts and "margins" not in texts
    ticks = [float(text.replace("−", "-")) for text in texts if re.fullmatch(r"−?\d+", text)]
    assert (min(ticks), max(ticks)) == (-10, 30) and not any(0 < tick < 20 for tick in ticks)
    for wrong, cause in ((["--layers", "dots"], "no layer"), (["--limits", "1,0,0,1"], "left < right")):
        assert main([*command, *wrong]) == 2 and cause in capsys.readouterr().err


@pytest.mark.parametrize("flags", [["--layers", "points"], ["--limits", "-10,0,20,30"]])
def test_a_view_follows_the_plane_s_flags_or_refuses_them(flags, tmp_path, capsys):
    scene_format.save(opening(), scene := tmp_path / "scene.svmviz")
    command = ["render", str(scene), "-o", str(picture := tmp_path / "out.svg"), "--view"]
    assert main([*command, "roc", *flags]) == 2 and not picture.exists()
    assert f"{flags[0]} is for the plane, which the view roc does not draw." in capsys.readouterr().err
    assert main([*command, "geometry"]) == 0
    usual = picture.read_bytes()
    assert main([*command, "geometry", *flags]) == 0 and picture.read_bytes() != usual
