import math

import numpy as np
import pytest
from PySide6.QtTest import QTest

from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from tests.ui.driver import LEFT, PLAIN, point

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
    assert fit.status == "not_separable" and (fit.infeasibility_certificate > 0).all()
    red = [
        (np.abs(screen - (0xB3, 0x26, 0x1E)).max(axis=2) < 10).sum() for screen in (before, three.screen())
    ]
    assert red[0] == 0 and red[1] > 500


def test_the_list_opens_and_closes_with_the_task_and_a_row_selects(app):
    app.command("task_rank")
    view = app.window.workspace.find("ranking")
    QTest.mouseClick(app.surface(view), LEFT, PLAIN, point(view.items.row_centre(0)))
    assert app.document.selection.tolist() == [app.document.outcome.decision.argmax()]
    app.command("task_classify")
    assert not app.window.workspace.views and not app.window.commands["ranking"].isEnabled()
