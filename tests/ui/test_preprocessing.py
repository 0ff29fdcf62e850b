"""Preprocessing in the window."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from svmviz.files import scene_format
from svmviz.files.examples import examples
from svmviz.scene import edits
from svmviz.scene.generators import opening

SAMPLE = Path(__file__).parents[1] / "files" / "scenes" / "preprocessing.svmviz"


@pytest.fixture
def app(open_app):
    scene = opening()
    points = replace(scene.points, items=scene.points.items * [10, 30_000] + [40, 60_000])
    return open_app(edits.configure(replace(scene, points=points, limits=None), scale="standard"))


def spreads_on_screen(app):
    return app.canvas.plane.viewport.to_pixels(app.scene.points.items).std(axis=0)


def test_scaling_is_switched_without_touching_the_points(app):
    points = app.scene.points
    for command, scale in (("scale_range", "range"), ("scale_range", None), ("standardize", "standard")):
        app.command(command)
        app.settle()
        assert (app.scene.settings.scale, app.scene.points) == (scale, points)
        assert spreads_on_screen(app).min() > 50
    assert app.widget("reading_features").text() == "standardised"


def test_the_view_stays_still_during_a_drag_and_follows_the_scaling_after(app):
    start, planes = app.scene.points.items[0], set()
    corner = app.canvas.plane.viewport.to_places(
        (app.canvas.plane.viewport.x + 5, app.canvas.plane.viewport.y + 200)
    )
    app.drag(start, corner, each=lambda: planes.add(app.canvas.plane.viewport))
    app.settle()
    across, up = spreads_on_screen(app)
    assert len(planes) == 1 and across == pytest.approx(up, rel=0.03)


def test_a_typed_point_is_in_the_original_units(app):
    app.command("points")
    app.type("new_point", "30 87000")
    app.settle()
    assert app.scene.points.items[-1].tolist() == [30, 87000]


def test_words_and_gaps_are_typed_and_shown_as_such(open_app):
    app = open_app(scene_format.load(SAMPLE))
    app.command("points")
    app.type("new_point", "? 4100 dream")
    app.settle()
    assert np.array_equal(app.scene.points.items[-1], [np.nan, 4100, 1], equal_nan=True)
    model = app.widget("table").model()
    assert [model.index(1, column).data() for column in (1, 2, 3)] == ["", "3800", "Dream"]
    assert app.window.solution.predict([[np.nan, 5600, 0]], names=True).tolist() == ["large"]


def test_a_model_is_pinned_on_its_components_until_they_change(open_app):
    app = open_app(next(example for example in examples() if example.title == "Wine").scene())
    app.command("pin")
    assert [len(lines) > 0 for _, lines in app.settle().ghosts] == [True]
    app.command("scale_range")
    assert not app.settle().ghosts
