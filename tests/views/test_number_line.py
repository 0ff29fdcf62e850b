"""Data with one column: the number line, f(x) over it, and each support vector's term."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

import svmviz
from svmviz.cli import main
from svmviz.draw.events import Key
from svmviz.figure.outcome import Outcome
from svmviz.files import scene_format
from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.views.pinning import pinned


def on_line(**settings):
    scene = generated(Scene(), Recipe("number line", 16, 0.1, 1))
    return edits.configure(scene, **{"kernel": "rbf", "gamma": 0.5, "C": 5.0, "tol": 1e-9, **settings})


def test_f_and_each_term_stand_over_the_points(open_scene):
    app = open_scene(on_line())
    figure, x = app.plane.figure, app.scene.points.items
    svc = SVC(gamma=0.5, C=5.0, tol=1e-9).fit(x, app.scene.points.signs)
    xs, graph = figure.graph.xs[:, None], figure.graph
    np.testing.assert_array_equal(figure.outcome.places, np.hstack([x, 0 * x]))
    np.testing.assert_allclose(graph.machines[0], svc.decision_function(xs), atol=1e-5)
    terms = svc.dual_coef_.T * np.exp(-0.5 * (svc.support_vectors_ - xs.T) ** 2)
    np.testing.assert_allclose(
        graph.terms[graph.coefficients.argsort()], terms[svc.dual_coef_[0].argsort()], atol=1e-4
    )
    for lines, level in zip((figure.boundary, *figure.margins), (0, -1, 1), strict=True):
        np.testing.assert_allclose(svc.decision_function(np.vstack(lines)[:, :1]), level, atol=1e-3)
    assert len(figure.boundary) == 2
    heights = np.column_stack([x, svc.decision_function(x)])
    assert app.plane.viewport.contains(app.plane.viewport.to_pixels(heights)).all()


def test_points_are_added_dragged_nudged_and_erased_along_the_line(open_scene):
    app = open_scene(on_line())
    across = app.plane.viewport.limits[:2]
    app.drag_on_plane((1.75, 0.6), (1.75, 0.6))
    assert app.scene.points.items.shape == (17, 1) and app.scene.points.items[-1] == pytest.approx(1.75)
    app.drag_on_plane((1.75, 0.0), (-1.75, 0.8))
    assert app.scene.points.items[-1] == pytest.approx(-1.75) and app.plane.viewport.limits[:2] == across
    app.plane.key(Key("ArrowRight"))
    assert -1.75 < app.scene.points.items[-1, 0] < -1.7
    app.plane.use_tool("erase")
    app.drag_on_plane((across[0] + 0.1, 0.0), (across[1] - 0.1, 0.0))
    emptied = scene_format.loads(scene_format.dumps(app.workspace.scene_to_save()))
    assert not len(app.scene.points) and emptied.is_line


def test_three_classes_have_their_regions(open_scene):
    x = np.linspace(-3, 3, 12)[:, None]
    scene = Scene(Points.of(x, np.arange(12) // 4), class_names=("a", "b", "c"), feature_names=("x",))
    figure = open_scene(scene).plane.figure
    svc, cuts = SVC(kernel="linear").fit(x, np.arange(12) // 4), [line[0, 0] for line in figure.boundary]
    assert sorted(cuts) == pytest.approx(-svc.intercept_[[0, 2]] / svc.coef_[[0, 2], 0], abs=0.01)
    assert sorted(figure.regions.polygons) == [0, 1, 2] and len(figure.graph.machines) == 3


def test_a_scaled_column_keeps_its_units_and_a_model_can_be_pinned(open_scene):
    scene = on_line(scale="standard")
    scene = pinned(replace(scene, points=replace(scene.points, items=scene.points.items * 100 + 500)))
    figure, x = open_scene(scene).plane.figure, scene.points.items
    svc = SVC(gamma=0.5, C=5.0, tol=1e-9).fit((x - x.mean()) / x.std(), scene.points.signs)
    expected = svc.decision_function((figure.graph.xs[:, None] - x.mean()) / x.std())
    np.testing.assert_allclose(figure.graph.terms.sum(axis=0) + svc.intercept_, expected, atol=1e-4)
    ((_, ghost),) = figure.ghosts
    assert sorted(line[0, 0] for line in ghost) == pytest.approx(
        sorted(line[0, 0] for line in figure.boundary), abs=1
    )


def test_f_is_drawn_where_a_feature_has_a_value(open_scene):
    x = np.array([[0.1], [0.5], [3.0], [10.0]])
    scene = edits.configure(
        Scene(Points.of(x, [0, 0, 1, 1]), feature_names=("x",)), kernel="features(log(x1))"
    )
    figure = open_scene(scene).plane.figure
    assert not figure.outcome.hint and np.isnan(figure.graph.machines[0, figure.graph.xs <= 0]).all()
    assert figure.boundary[0][:, 0] == pytest.approx(np.sqrt(0.5 * 3.0), abs=1e-3)


def test_a_file_and_an_array_with_one_column_give_it(tmp_path):
    (table := tmp_path / "dose.csv").write_text("dose,works\n1,no\n2,no\n5,yes\n6,yes\n9,no\n10,no\n")
    out = tmp_path / "line.svg"
    assert main(["render", str(table), "--kernel", "features(x, x^2)", "-o", str(out)]) == 0
    assert all(f">{words}<" in out.read_text(encoding="utf-8") for words in ("dose", "f(x)", "term "))
    ax = svmviz.plot(svmviz.fit([[1.0], [2.0], [5.0], [9.0]], [0, 0, 1, 0]))
    assert ax.get_ylabel() == "f(x)" and ax.get_xlim()[0] < 1 < 9 < ax.get_xlim()[1]


def test_equal_scales_give_way_where_they_would_leave_a_sliver():
    def scales_freely(reach):
        x = np.linspace(-reach, reach, 9)
        return Outcome(Scene(Points.of(np.column_stack([x, x**2])))).scales_freely

    assert scales_freely(10) and not scales_freely(3)


def test_one_column_cannot_be_a_regression_and_the_kernel_views_say_so(open_scene):
    app = open_scene(edits.configure(on_line(), task="regress"))
    for name in ("gram", "kernel_pca"):
        app.open(name)
        assert "The only column is the target" in app.text()
