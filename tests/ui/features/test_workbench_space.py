from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmviz.figure.camera import Camera
from svmviz.scene import edits, structured
from svmviz.scene.generators import generated, opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from tests.ui.driver import LEFT, PLAIN, wait_until


def rings(**settings):
    scene = generated(Scene(), Recipe("circles", 60, 0.2, 1))
    return edits.configure(scene, **{"kernel": "poly", "degree": 2, "C": 10.0, **settings})


def wide():
    items = np.random.default_rng(0).normal(size=(40, 6))
    scene = Scene(Points.of(items, items[:, 0] * items[:, 1] > 0), feature_names=tuple("abcdef"))
    return edits.configure(scene, kernel="rbf", gamma=0.2)


SCENES = {"plane": rings, "wide": wide, **{k: lambda k=k: structured.example(k) for k in structured.EXAMPLES}}


def opened(app):
    view = app.window.open_dock("feature_space")
    app.settle()
    return view


@pytest.mark.parametrize("kind", SCENES)
def test_each_item_is_drawn_at_f_over_the_norm_of_w(open_app, kind):
    app = open_app(edits.configure(SCENES[kind](), C=1.0))
    view = opened(app)
    view.show_flat()
    app.settle()
    fit, items = app.document.solved.fit, app.scene.points.items
    gram = fit.kernel.matrix(items, items)
    norm = np.sqrt(fit.coefficients @ gram @ fit.coefficients)
    expected = (gram @ fit.coefficients + fit.b) / norm
    for canvas in [view.flat] + [app.canvas] * (kind != "plane"):
        figure = canvas.plane.figure
        np.testing.assert_allclose(figure.outcome.places[:, 0], expected, atol=1e-8)
        for lines, at in zip((figure.boundary, *figure.margins), (0, -1 / norm, 1 / norm), strict=True):
            np.testing.assert_allclose(np.vstack(lines)[:, 0], at, atol=1e-8)
        row = int(expected.argmax())
        app.document.select()
        app.click((expected[row], figure.outcome.places[row, 1]), canvas=canvas)
        (found,) = app.scene.points.rows(app.document.selection)
        assert abs(expected[found] - expected[row]) * canvas.plane.viewport.scale[0] < 2
    view.show_3d()
    app.settle()
    pose = view.orbit.figure.pose(view.orbit.stage)
    heights = (pose.points[:, 2] - pose.levels[1]) / (pose.levels[2] - pose.levels[1])
    np.testing.assert_allclose(heights, expected * norm, atol=1e-7)


@pytest.mark.parametrize("show", ["show_flat", "show_3d"])
def test_the_picture_follows_a_drag_without_a_jump(open_app, show):
    app = open_app(rings(kernel="rbf", gamma=0.5, C=1.0))
    view = opened(app)
    getattr(view, show)()
    app.settle()
    frames = []

    def shown():
        return view.flat.plane.figure.outcome if show == "show_flat" else view.orbit.figure.outcome

    def record():
        wait_until(lambda: shown().scene.points is app.scene.points)
        places = shown().places if show == "show_flat" else view.orbit.figure.exact.points
        frames.append(places[1:] / np.ptp(places, axis=0).max())

    start = app.scene.points.items[0]
    app.drag(start, start + np.array([0.9, 0.6]), steps=10, each=record)
    moves = np.abs(np.diff(frames, axis=0)).max(axis=(1, 2))
    assert moves.min() > 0 and moves.max() < 0.15


def test_the_rings_rise_into_a_bowl_that_the_plane_cuts(open_app, monkeypatch):
    app = open_app(rings())
    view = opened(app)
    monkeypatch.setattr("svmviz.ui.features.workbench.space.LIFT_MS", 150)
    view.play_lift()
    assert view.playing and view.orbit.stage == 0
    wait_until(lambda: not view.playing)
    assert view.orbit.stage == 1
    solid, radii = view.orbit.figure, np.hypot(*app.scene.points.items.T)
    assert np.ptp(solid.pose(0).points[:, 2]) == 0
    lifted = solid.pose(1)
    np.testing.assert_array_equal(lifted.points[:, 2] > lifted.levels[1], radii > np.median(radii))
    np.testing.assert_allclose(lifted.cut[..., 2], lifted.levels[1])
    app.widget("lift").setValue(app.widget("lift").maximum() // 2)
    assert view.orbit.stage == 0.5
    view.show_3d()
    wait_until(lambda: not view.playing)
    assert view.orbit.stage == 2


def test_the_solid_turns_by_mouse_and_keys_and_selects(open_app):
    app = open_app(rings())
    view = opened(app)
    app.widget("space_3d").click()
    app.settle()
    orbit = view.orbit
    before = orbit.grab().toImage()
    QTest.mousePress(orbit, LEFT, PLAIN, QPoint(20, 100))
    QTest.mouseMove(orbit, QPoint(120, 100))
    QTest.mouseRelease(orbit, LEFT, PLAIN, QPoint(120, 100))
    assert orbit.camera.azimuth == Camera().azimuth + 45 and orbit.grab().toImage() != before
    QTest.keyClick(orbit, Qt.Key.Key_Down)
    assert orbit.camera.elevation > Camera().elevation
    QTest.keyClick(orbit, Qt.Key.Key_Home)
    assert orbit.camera == Camera()
    row = int(orbit.pixels()[:, 1].argmin())
    spot = QPoint(*np.rint(orbit.pixels()[row]).astype(int).tolist())
    QTest.mouseMove(orbit, spot)
    assert orbit.grab().toImage() != before
    QTest.mouseClick(orbit, LEFT, PLAIN, spot)
    assert app.document.selection.tolist() == [app.scene.points.ids[row]]


def test_a_regression_curve_becomes_a_straight_line(open_app):
    app = open_app(edits.configure(generated(Scene(), Recipe("wave", 30, 0.2, 1)), kernel="rbf"))
    view = opened(app)
    (line,) = view.flat.plane.figure.boundary
    np.testing.assert_allclose(line[:, 0], line[:, 1])
    np.testing.assert_allclose(view.flat.plane.figure.outcome.places[:, 0], app.document.outcome.decision)
    assert not app.widget("space_3d").isEnabled() and "no separating" in app.widget("space_3d").toolTip()


def test_scenes_with_no_boundary_say_so(app):
    view = opened(app)
    one_class = replace(rings(), points=rings().points.changed(slice(None), labels=0))
    for scene, words in (
        (Scene(), "no points"),
        (one_class, "no direction w"),
        (rings(kernel="linear", C=np.inf), "no direction w"),
        (rings(kernel="sigmoid", C=0.01), "may have no feature space"),
        (opening("rank"), "score"),
    ):
        app.document.edit(scene, "test", wholesale=True)
        opened(app)  # ranking brings its own dock to the front
        for show in (view.play_lift, view.show_3d, view.show_flat):
            show()
            app.settle()
            view.grab()
        assert words in view.caption.text()
