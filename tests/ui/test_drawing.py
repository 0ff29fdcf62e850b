"""What is drawn, held against scikit-learn's f and against the pixels of the canvas."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import SVC, SVR

from svmviz.figure.figure import whiskers
from svmviz.scene import edits
from svmviz.scene.generators import generated, opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.ui.canvas import cached_image
from svmviz.ui.paint.painter import QtPainter
from svmviz.ui.style import DARK, LIGHT
from svmviz.views.plane import tooltips
from tests.ui.driver import wait_until


def scene_of(items, labels, **settings):
    return edits.configure(Scene(Points.of(np.reshape(items, (-1, 2)), labels)), **settings)


def reference(scene):
    settings, points = scene.settings, scene.points
    kernel = settings.kernel
    if kernel == "laplacian":
        kernel = lambda one, other: laplacian_kernel(one, other, gamma=settings.gamma)  # noqa: E731
    model = SVC(
        C=settings.C,
        kernel=kernel,
        gamma=settings.gamma,
        degree=settings.degree,
        coef0=settings.coef0,
        tol=1e-9,
    )
    return model.fit(points.items, points.signs)


def is_colour(screen, pixel, colour, reach=1):
    x, y = np.floor(pixel).astype(int)
    near = screen[y - reach : y + reach + 1, x - reach : x + reach + 1]
    return np.abs(near - QColor(colour).getRgb()[:3]).max(axis=2).min() < 70


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian"])
def test_the_lines_lie_on_their_levels_of_f(app, kernel):
    app.choose("kernel", kernel)
    figure, f = app.settle(), reference(app.scene).decision_function
    plane, screen = app.canvas.plane.viewport, app.screen()
    for level, lines in ((0, figure.boundary), (-1, figure.margins[0]), (1, figure.margins[1])):
        assert f(np.vstack(lines)) == pytest.approx(level, abs=0.01)
    line = max(figure.boundary, key=len)
    pixels = plane.to_pixels(np.linspace(*line, 60) if len(line) == 2 else line)
    inked = [is_colour(screen, pixel, "#17191c") for pixel in pixels[plane.contains(pixels, -4)]]
    assert np.mean(inked) > 0.9


def test_lines_stay_exact_at_high_zoom(app):
    app.choose("kernel", "rbf")
    line = np.vstack(app.settle().boundary)
    app.canvas.plane.zoom(300.0, app.canvas.plane.viewport.to_pixels(line[np.hypot(*line.T).argmin()]))
    drawn = np.vstack(app.settle().boundary)
    assert len(drawn) > 100
    assert app.window.solution.decision_function(drawn) == pytest.approx(0, abs=1e-6)


def test_rings_sit_on_the_support_vectors(app, monkeypatch):
    painted, marks = [], QtPainter.marks

    def record(ctx, mark, pixels, **how):
        if app.plane.viewport.contains(pixels).all():  # not the legend's samples
            painted.append((mark, pixels))
        marks(ctx, mark, pixels, **how)

    monkeypatch.setattr(QtPainter, "marks", record)
    app.type("C", "2")
    app.settle()
    painted.clear()
    app.document.restyle(scale=1.01)
    app.screen()
    model, pixels = reference(app.scene), app.canvas.plane.viewport.to_pixels(app.scene.points.items)
    alpha = dict(zip(model.support_, np.abs(model.dual_coef_[0]), strict=True))
    rings = {
        int(np.hypot(*(pixels - pixel).T).argmin()): mark
        for mark, where in painted
        for pixel in where
        if mark.shape == "circle" and mark.fill is None
    }
    assert rings.keys() == alpha.keys()
    assert {row for row, mark in rings.items() if mark.dashes} == {row for row in alpha if alpha[row] == 2}
    radii = [rings[row].radius for row in sorted(alpha, key=alpha.get)]
    assert radii == sorted(radii) and radii[0] < radii[-1]
    crosses = np.vstack([where for mark, where in painted if mark.shape == "cross"])
    assert crosses == pytest.approx(pixels[model.predict(app.scene.points.items) != app.scene.points.signs])


def test_a_whisker_runs_from_each_violator_to_its_own_margin(app):
    model, outcome = reference(app.scene), app.document.outcome
    starts, ends = whiskers(outcome, np.flatnonzero(outcome.has_slack))
    signs = app.scene.points.signs
    violators = signs * model.decision_function(outcome.places) < 1 - 1e-4
    assert (starts == outcome.places[violators]).all()
    assert model.decision_function(ends) == pytest.approx(signs[violators], abs=1e-5)
    assert (ends - starts) @ (model.coef_[0][::-1] * [1, -1]) == pytest.approx(0, abs=1e-5)
    app.choose("kernel", "rbf")
    assert not len(whiskers(app.settle().outcome, np.arange(3))[0])


@pytest.mark.parametrize(
    "layer",
    [
        "boundary",
        "margins",
        "band",
        "shading",
        "points",
        "support",
        "slack",
        "slack_values",
        "mistakes",
        "grid",
        "legend",
        "hulls",
    ],
)
def test_each_layer_has_a_switch(app, layer):
    before = app.screen()
    app.command(f"layer_{layer}")
    app.settle()
    assert (app.screen() != before).any()
    app.command("undo")
    app.settle()
    assert (app.screen() == before).all()


def test_hovering_tells_of_a_point_and_of_a_place(app):
    outcome, solution = app.document.outcome, app.window.solution
    worst = int(solution.slack.argmax())
    told = "\n".join(tooltips.about_point(outcome, worst))
    assert f"ξ = {solution.slack[worst]:.4g}" in told and "α = 1," in told
    assert "bound support vector, misclassified" in told
    f = reference(app.scene).decision_function([[2.0, 1.0]])[0]
    assert tooltips.about_place(outcome, np.array([2.0, 1.0])) == [f"f = {f:.3g}, predicts +1"]


@pytest.mark.parametrize(
    ("items", "labels", "hint"),
    [
        ([], [], "no points"),
        ([0, 0, 1, 1], [1, 1], "class −1 has no points"),
        ([0, 0, 0, 0], [0, 1], "w = 0"),
        ([0.1, 0.1, 0.7, 0.7, 0.1, 0.7, 0.7, 0.1], [1, 1, 0, 0], "w = 0"),
    ],
)
def test_awkward_points_get_a_hint_and_no_stale_boundary(app, items, labels, hint):
    app.document.edit(scene_of(items, labels), "test")
    figure = app.settle()
    assert not figure.boundary and not any(figure.margins)
    assert hint in app.window.banner.label.text() and app.window.banner.isVisible()


@pytest.mark.parametrize(
    ("items", "labels"),
    [
        ([1, 0, 2, 0], [0, 1]),
        ([0, 0, 1, 0, 2, 0, 3, 0], [0, 0, 1, 1]),
        ([1, 0, 1, 1, 2, 0, 2, 1], [0, 0, 1, 1]),
    ],
)
def test_a_vertical_boundary_is_drawn(open_app, items, labels):
    app = open_app(scene_of(items, labels, C=math.inf))
    assert app.canvas.plane.figure.boundary[0][:, 0] == pytest.approx(1.5)
    assert is_colour(app.screen(), app.canvas.plane.viewport.to_pixels((1.5, 0.3)), "#17191c")


def test_an_impossible_hard_margin_shows_the_hulls_and_offers_the_soft_one(open_app):
    app = open_app(generated(Scene(), Recipe("overlap", 30, 0.15, 19)))
    app.type("C", "3")
    app.widget("hard").click()
    figure = app.settle()
    assert app.window.solution.status == "not_separable" and not figure.boundary
    assert len(figure.separation.overlap) and "hulls" in app.window.banner.label.text()
    app.window.banner.button.click()
    assert app.settle().boundary and app.scene.settings.C == 3


def test_islands_smaller_than_a_cell_are_kept(open_app):
    items = [0, 0, 2, 1, 1, 0, 0, 1, 1, 2, 3, 0, -1, -1, 2, 3]
    app = open_app(scene_of(items, [1, 1, 0, 0, 0, 0, 0, 0], kernel="rbf", gamma=1e6, C=10.0))
    loops = app.canvas.plane.figure.boundary
    assert np.array(sorted(loop[:-1].mean(axis=0).tolist() for loop in loops)) == pytest.approx(
        np.array([[0, 0], [2, 1]]), abs=1e-4
    )
    assert app.window.solution.decision_function(np.vstack(loops)) == pytest.approx(0, abs=0.01)


def test_very_different_scales_are_standardised_in_one_click(open_app):
    points = opening().points
    app = open_app(Scene(replace(points, items=points.items * [10, 30_000] + [40, 60_000])))
    assert app.window.banner.button.text() == "Standardise"
    app.window.banner.button.click()
    app.settle()
    X = app.window.points[0]
    assert pytest.approx(points.items * [10, 30_000] + [40, 60_000]) == X
    across, up = app.canvas.plane.viewport.to_pixels(X).std(axis=0)
    assert across == pytest.approx(up)
    assert not app.window.banner.isVisible()
    assert app.canvas.plane.viewport.contains(app.canvas.plane.viewport.to_pixels(app.window.points[0])).all()


def test_the_regression_curve_and_its_tube_which_can_be_dragged(app):
    app.command("task_regress")
    app.choose("kernel", "rbf")
    figure = app.settle()
    X, y = app.window.points
    f = SVR(gamma=1, epsilon=app.scene.settings.epsilon, tol=1e-9).fit(X, y).predict
    curve = figure.boundary[0]
    assert curve[:, 1] == pytest.approx(f(curve[:, :1]), abs=1e-4)
    assert figure.margins[1][0][:, 1] - curve[:, 1] == pytest.approx(app.scene.settings.epsilon)
    edge = figure.margins[1][0][20]
    app.drag(edge, edge + np.array([0, 0.3]), steps=1)
    assert app.scene.settings.epsilon == pytest.approx(0.65, abs=0.02)
    assert len(app.scene.points) == len(X)


def test_a_pinned_model_stays_where_it_was(app):
    before = reference(app.scene)
    app.document.edit(edits.pin(app.scene, "before"), "pin")
    app.type("C", "0.01")
    ((label, lines),) = app.settle().ghosts
    assert label == "before" and before.decision_function(lines[0]) == pytest.approx(0, abs=1e-4)


def test_the_dark_theme_is_dark_and_remembered(app, open_app):
    app.command("dark")
    wait_until(lambda: app.screen().mean() < 80)
    assert open_app().screen().mean() < 80


def test_a_figure_that_is_painted_late_is_the_same(app, monkeypatch):
    light = app.screen()
    app.window.document.restyle(theme=DARK)
    assert not np.array_equal(app.screen(), light)
    monkeypatch.setattr(cached_image, "MANY_POINTS", 0)
    app.window.document.restyle(theme=LIGHT)
    assert not np.array_equal(app.screen(), light)
    wait_until(lambda: np.array_equal(app.screen(), light))


def test_a_frame_of_a_drag_is_the_same_with_and_without_the_cached_image(app):
    app.canvas.plane.show_figure(replace(app.canvas.plane.figure, fine=False))
    direct, cached = app.screen(), app.screen()
    assert np.array_equal(direct, cached)
    assert len(np.unique(direct[-30:].reshape(-1, 3), axis=0)) > 1  # the ticks are there
