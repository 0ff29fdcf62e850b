import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.ui.features.teaching import EXERCISES
from svmviz.ui.formula import EquationLine

PLACES = [(-1, 0), (-3, 1), (-2.5, -2), (1, 0), (3, 1.5), (2.5, -2)]
WRONG = {
    "own_line": {"line": [(0, 0), (1, 1)]},
    "geometry": {"beta": 2},
    "guess_support": {"ids": [0, 1]},
    "place_margins": {"margin": 0.3},
}


def six(C=math.inf, **settings):
    """The boundary is x₁ = 0, the margin 1, and points 0 and 3 are the support vectors."""
    return edits.configure(Scene(Points.of(PLACES, [0, 0, 0, 1, 1, 1])), C=C, **settings)


def start(app, name):
    app.command(name)
    app.settle()
    return app.window.docks[name].widget().panel


def shown(panel):
    return [label.text() for label in panel.table.findChildren(QLabel)]


@pytest.mark.parametrize("C", [math.inf, 10.0])
@pytest.mark.parametrize("name", EXERCISES)
def test_a_right_and_a_wrong_attempt_leave_the_scene_alone(open_app, name, C):
    app = open_app(six(C))
    overlays = list(app.canvas.plane.overlays)
    scene, panel = app.scene, start(app, name)
    panel.set_attempt(**panel.answer())
    assert panel.verdict()[0]
    assert not np.isnan(list(panel.values().values())).any()
    panel.set_attempt(**WRONG[name])
    assert not panel.verdict()[0]
    assert app.document.concealed
    app.screen()
    app.command(name)
    assert app.scene is scene
    assert not app.document.concealed
    assert app.canvas.plane.overlays == overlays
    assert app.window.commands["tool_point"].isChecked()


def test_a_drawn_line_is_measured_and_the_optimum_waits_for_reveal(open_app):
    app = open_app(six())
    panel = start(app, "own_line")
    app.drag((0.5, -1.5), (0.5, 1.5))
    assert panel.values()["my_margin"] == pytest.approx(0.5, abs=0.02)
    assert shown(panel).count("?") == 2  # a hard margin has no rows for slack and the objective
    spot = app.pixel((0, -1))
    assert app.screen()[spot.y(), spot.x()].min() > 200
    QTest.keyClick(app.canvas, Qt.Key.Key_Return)
    assert "separates the classes, but" in panel.feedback.text()
    app.drag(panel.line.middle, (0, 0))
    assert panel.verdict()[0]
    app.drag(panel.line.middle, (0.5, 0))
    app.widget("tool_reveal").click()
    assert "?" not in shown(panel)
    assert app.screen()[spot.y(), spot.x()].min() < 100


def test_the_keys_move_each_handle(open_app):
    app = open_app(six())
    panel = start(app, "place_margins")
    for index in range(4):
        before = panel.handles()[index]
        QTest.keyClick(app.canvas, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
        assert panel.handles()[index][1] < before[1]
        QTest.keyClick(app.canvas, Qt.Key.Key_N)


def test_beta_moves_f_but_no_distance(open_app):
    app = open_app(six())
    panel = start(app, "geometry")
    panel.set_attempt(probe=(-2, 1))
    app.type("beta", "4")
    expected = {"probe_f": -8, "probe_distance": -2, "min_yf": 4, "unit_distance": 0.25, "foot_x2": 1}
    assert {name: panel.values()[name] for name in expected} == pytest.approx(expected)
    assert "class −1" in shown(panel)
    app.type("beta", "-1")
    assert "positive" in app.window.banner.label.text()
    panel.reveal()
    assert panel.values()["beta"] == 1


def test_support_vectors_are_marked_by_mouse_and_keys(open_app):
    app = open_app(six())
    panel = start(app, "guess_support")
    for place in (PLACES[3], PLACES[4]):
        app.click(place)
    assert panel.verdict() == (False, "1 support vector is missing, and 1 marked point is not among them.")
    app.click(PLACES[4])
    app.command("select_next")
    QTest.keyClick(app.canvas, Qt.Key.Key_Return)
    assert panel.verdict()[0]
    app.drag(PLACES[4], (0.2, 0.2))
    app.settle()
    assert not panel.verdict()[0]


def test_a_tool_that_does_not_apply_offers_the_fix(open_app):
    app = open_app(six(1.0, kernel="rbf"))
    panel = start(app, "own_line")
    assert panel.verdict() == (False, "This needs a straight boundary.")
    assert not app.document.concealed
    panel.notice.button.click()
    app.settle()
    assert "numbers" in app.document.concealed
    assert panel.values()["best_margin"] == pytest.approx(1)


def test_a_tool_leaves_concealed_what_it_found_concealed(app):
    app.document.concealed = frozenset({"support"})
    app.window.exercises["own_line"]().end()
    assert app.document.concealed == {"support"}


def test_one_tool_ends_another_and_a_deleted_panel_lets_go(app):
    overlays = list(app.canvas.plane.overlays)
    start(app, "geometry")
    start(app, "own_line")
    assert app.window.docks["geometry"].isHidden()
    panel = app.window.exercises["guess_support"]()
    assert app.window.docks["own_line"].isHidden()
    assert "numbers" in app.document.concealed
    panel.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not app.document.concealed
    assert app.canvas.plane.overlays == overlays


@pytest.mark.parametrize("name", [*EXERCISES, "worked"])
def test_tools_survive_whatever_happens_to_the_scene(open_app, name):
    app = open_app(six())
    view = app.window.open_dock(name)
    wide = Scene(Points.of(np.arange(24).reshape(6, 4) % 7, [0, 1] * 3), feature_names=tuple("abcd"))
    words = Scene(Points.of(np.array(["aa", "ab", "zz"], object), [0, 0, 1]), feature_names=())
    scenes = [
        edits.flip(six(), [1]),
        edits.change(edits.change(six(), [0], held_out=True), [3], weights=0.0),
        edits.remove(six(), [0, 1, 2]),
        Scene(),
        Scene(Points.of([(1, 1), (1, 1)], [0, 1])),
        opening("rank"),
        opening("regress"),
        wide,
        replace(words, settings=replace(words.settings, kernel="substring")),
        six(1.0, solver="sgd"),
        six(2.0),
    ]
    for index, scene in enumerate(scenes):
        app.document.edit(scene, "test", wholesale=index > 3)
        app.screen()
        app.settle()
        if name != "worked":
            view.panel.reveal()
            assert view.panel.verdict()[1].endswith(".")
            assert tuple(view.panel.values()) == view.panel.names
        QTest.keyClick(app.canvas, Qt.Key.Key_Left)
        app.screen()
    if name == "worked":
        assert view.worked.w == (1, 0)
    else:
        view.panel.set_attempt(**view.panel.answer())
        assert view.panel.verdict()[0]


def test_removals_are_one_step_and_say_what_happened(open_app):
    app = open_app(six())
    app.command("remove_others")
    figure = app.settle()
    assert app.scene.points.ids.tolist() == [0, 3]
    assert [label for label, _ in figure.ghosts] == ["before: 6 points"]
    assert "The model is the same. The margin is still 1." in app.window.banner.label.text()
    app.command("undo")
    app.settle()
    assert app.scene == six()
    app.command("remove_support")
    app.settle()
    assert app.window.banner.label.text() == (
        "Removed 2 support vectors. The margin widened from 1 to 2.5. "
        "Of the removed points, none would now be misclassified."
    )


def test_the_worked_solution_is_typeset_copied_and_hidden_with_the_rest(app):
    view = app.window.open_dock("worked")
    assert "at most 12 points" in view.notice.label.text()
    view.notice.button.click()
    app.settle()
    formulas = [formula for formula in view.findChildren(EquationLine) if formula.isVisible()]
    assert [formula.text() for formula in formulas] == [
        line.latex for section in view.worked.sections for line in section.lines
    ]
    assert view.worked.exact
    assert not any(formula.busy for formula in formulas)
    app.widget("copy_latex").click()
    assert QApplication.clipboard().text() == view.worked.latex
    panel = app.window.exercises["own_line"]()
    assert not any(formula.isVisible() for formula in formulas)
    panel.end()
