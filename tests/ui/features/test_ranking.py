import math

import numpy as np
import pytest
from scipy.stats import kendalltau

from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from tests.ui.driver import wait_until

CORNERS = np.array([[0.0, 0.0], [2.0, 0.0], [1.0, 1.5]])


@pytest.fixture
def three(open_app):
    return open_app(edits.configure(Scene(Points.of(CORNERS)), task="rank"))


def test_pairs_are_drawn_reversed_and_deleted(three):
    assert "needs a pair" in three.window.banner.label.text()
    three.drag(CORNERS[1], CORNERS[0])
    three.settle()
    assert three.window.solution.w == pytest.approx([0.5, 0])
    three.click((1.0, 0.0))
    three.command("reverse")
    three.settle()
    assert three.window.solution.w == pytest.approx([-0.5, 0])
    three.command("delete")
    assert not len(three.scene.pairs) and len(three.scene.points) == 3


def test_an_item_is_not_paired_with_itself(three):
    three.drag(CORNERS[0], CORNERS[0] + 5 / three.canvas.plane.viewport.scale[0] * np.array([1, 0]), steps=1)
    assert "Item 1 cannot be paired with itself" in three.window.banner.label.text()


def test_a_cycle_costs_slack_and_under_a_hard_margin_is_shown(three):
    for better in range(3):
        three.drag(CORNERS[better], CORNERS[(better + 1) % 3])
        three.settle()
    assert three.window.solution.primal == pytest.approx(3)
    before = three.screen()
    three.document.configure(C=math.inf)
    fit = three.settle().outcome.fit
    assert fit.status == "not_separable" and (fit.witness > 0).all()
    red = [
        (np.abs(screen - (0xB3, 0x26, 0x1E)).max(axis=2) < 10).sum() for screen in (before, three.screen())
    ]
    assert red[0] == 0 and red[1] > 500


def test_the_list_is_in_order_of_score_with_kendalls_tau(open_app):
    random = np.random.default_rng(0)
    items = random.normal(size=(12, 2))
    grades = items[:, 0] + random.normal(size=12)
    app = open_app(edits.configure(Scene(Points.of(items, grades=grades)), task="rank"))
    order = app.window.docks["ranking"].widget()
    scores = app.window.solution.decision_function(items)
    wait_until(lambda: order.tau.text() != "—")
    assert order.items.rows.tolist() == np.argsort(-scores).tolist()
    assert float(order.tau.text()) == pytest.approx(kendalltau(grades, scores).statistic, abs=1e-3)
    app.widget("ranked_items").selectRow(0)
    assert app.document.selection.tolist() == [scores.argmax()]
    assert any(lines for _, lines in app.canvas.plane.figure.levels)
    for level, lines in app.canvas.plane.figure.levels:
        assert all(app.window.solution.decision_function(line) == pytest.approx(level) for line in lines)


def test_the_differences_are_separated_through_the_origin(open_app):
    app = open_app(opening("rank"))
    view = app.window.open_dock("differences")
    app.settle()
    figure, w = view.canvas.plane.figure, app.window.solution.w
    better, worse = app.scene.points.items[app.document.outcome.pairs.T]
    assert figure.outcome.places[: len(better)] == pytest.approx(better - worse)
    assert figure.boundary[0] @ w == pytest.approx(0, abs=1e-9)
    assert figure.margins[1][0] @ w == pytest.approx(1)
    app.click(figure.outcome.places[0], canvas=view.canvas)
    assert app.document.selected_pair == tuple(app.document.outcome.pairs[0])


def test_ties_share_a_place_and_no_score_is_cut(open_app):
    items = np.array([[0.1 + 0.2, 1], [0.3, 1], [-0.7, 1], [-0.9, 1], [2, 1]])
    points = Points.of(items, grades=np.array([2.0, 1, 0, 0, 1]), queries=np.array([1, 1, 1, 2, 2]))
    app = open_app(edits.configure(Scene(points), task="rank", C=1e-4))
    order, table = app.window.docks["ranking"].widget(), app.widget("ranked_items")
    wait_until(lambda: order.tau.text() != "—")
    cells = [[order.items.index(row, column).data() for row in range(5)] for column in range(5)]
    assert cells[1] == ["1", "1", "3", "1", "2"] and cells[3][2] == "−0.000343"
    assert order.in_order.text() == "3 of 4, 75%" and order.tau.text() == "0.75"
    assert all(table.sizeHintForColumn(column) <= table.columnWidth(column) for column in range(5))
