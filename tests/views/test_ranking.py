import numpy as np
import pytest
from scipy.stats import kendalltau

from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene


def test_the_list_is_in_order_of_score_with_kendalls_tau(open_scene):
    random = np.random.default_rng(0)
    items = random.normal(size=(12, 2))
    grades = items[:, 0] + random.normal(size=12)
    app = open_scene(edits.configure(Scene(Points.of(items, grades=grades)), task="rank"))
    view, function = app.open("ranking"), app.document.outcome.fit.function
    scores = function(items)
    assert [line.cells[1] for line in view.items.lines] == [f"#{row + 1}" for row in np.argsort(-scores)]
    assert f"τ = {kendalltau(grades, scores).statistic:.3g}," in app.text()
    app.key("ArrowDown")
    assert app.document.selection.tolist() == [scores.argmax()] and list(view.items.selected) == [0]
    assert any(lines for _, lines in app.plane.figure.levels)
    for level, lines in app.plane.figure.levels:
        assert all(function(line) == pytest.approx(level) for line in lines)


def test_the_differences_are_separated_through_the_origin(open_scene):
    app = open_scene(opening("rank"))
    figure, w = app.open("differences").differences.figure, app.document.outcome.fit.w
    better, worse = app.scene.points.items[app.document.outcome.pairs.T]
    assert figure.outcome.places[: len(better)] == pytest.approx(better - worse)
    assert figure.boundary[0] @ w == pytest.approx(0, abs=1e-9)
    assert figure.margins[1][0] @ w == pytest.approx(1)
    app.click("differences", figure.outcome.places[0])
    assert app.document.selected_pair == tuple(app.document.outcome.pairs[0])


def test_ties_share_a_place_and_no_score_is_cut(open_scene):
    items = np.array([[0.1 + 0.2, 1], [0.3, 1], [-0.7, 1], [-0.9, 1], [2, 1]])
    points = Points.of(items, grades=np.array([2.0, 1, 0, 0, 1]), queries=np.array([1, 1, 1, 2, 2]))
    app = open_scene(edits.configure(Scene(points), task="rank", C=1e-4))
    lines = app.open("ranking").items.lines
    assert [line.cells[1] for line in lines] == ["1", "1", "3", "1", "2"]
    assert "−0.000343" in app.text() and "3 of 4, 75%" in app.text() and "τ = 0.75," in app.text()
