from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from svmviz.engine.runtime.slices import finish
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.files import scene_format
from svmviz.files.data import Choices
from svmviz.lessons import course, names
from svmviz.report import SUMMARY
from svmviz.scene import edits, structured
from svmviz.ui.features.lessons import panel_of
from svmviz.ui.features.lessons.builder import Builder
from svmviz.ui.features.teaching import EXERCISES
from svmviz.ui.host import Launch
from tests.ui.driver import wait_until

SAMPLE = Path(__file__).parents[2] / "lessons" / "version-1" / "lesson.toml"


class Student:
    def __init__(self, app):
        self.app, self.panel = app, panel_of(app.window)
        self.player = self.panel.player

    def rest(self):
        for _ in range(2):
            wait_until(lambda: not self.panel.working)
            self.app.settle()

    def do(self, command):
        self.app.command(command)
        self.rest()

    def check(self, choice=None):
        self.rest()
        if choice is not None:
            self.panel.options.rows[choice].button.click()
        self.panel.check.click()
        self.rest()
        return self.player.verdict

    def holds(self, condition):
        return finish(self.player.evaluator().holds(condition))

    def type_wrongly_then_rightly(self, right):
        for value in (2 * abs(right) + 1, right):
            self.rest()
            self.panel.answer_box.clear()
            QTest.keyClicks(self.panel.answer_box, f"{value:.5g}")
            QTest.keyClick(self.panel.answer_box, Qt.Key.Key_Return)
            self.rest()
            assert self.player.verdict.right == self.player.revealed == (value == right)

    def answer_wrongly_then_rightly(self):
        player, step = self.player, self.player.step
        right = [index for index, option in enumerate(step.options) if self.holds(option.right)]
        assert len(right) == bool(step.options)
        if step.answer:
            self.type_wrongly_then_rightly(finish(player.evaluator().value(step.answer)))
            return
        for choice in [index for index in range(len(step.options)) if index not in right] or [None]:
            verdict = self.check(choice)
            assert not verdict.right and not player.revealed
            assert len(verdict.sentence) > 15 and verdict.sentence in self.panel.wrong_feedback.text()
        if step.judged_by_tool or (step.goal and player.tool):
            player.tool.set_attempt(**player.tool.answer())
        elif step.goal:
            self.app.document.edit(finish(player.evaluator().value(step.change)), "answer")
        assert self.check(*right).right and player.revealed


@pytest.fixture
def student(app):
    return Student(app)


@pytest.mark.parametrize("number", course.ORDER)
def test_a_lesson_plays_to_its_end_and_all_its_claims_hold(app, student, number):
    student.do(f"lesson_{number}")
    player, panel = student.player, student.panel
    for index, step in enumerate(player.lesson.steps):
        assert player.index == index and panel.question.text() and not panel.explanation.text()
        assert set(step.reveal.layers or ()) <= app.document.concealed
        student.answer_wrongly_then_rightly()
        for sentence in step.start.text + step.reveal.text:
            assert sentence.claim is None or student.holds(sentence.claim), sentence.claim.source
        told = panel.content
        assert told.explanation == panel.explanation.text() != "" and not told.note
        assert r"\text{?}" not in told.text + told.explanation and " ?" not in told.text + told.explanation
        assert sum(told.right) == bool(step.options)
        assert (
            not app.document.concealed or step.tool == "geometry"
        )  # which draws the rescaled margins itself
        shown = {name for name, dock in app.window.docks.items() if not dock.isHidden()}
        assert len(shown) == 1 + len(step.start.docks + step.reveal.docks)
        assert app.canvas.width() >= 400 and app.canvas.height() >= 250
        if not player.is_last:
            student.do("forward")
    assert panel.forward.text() == ("Finish" if number == course.ORDER[-1] else "Next lesson")


def test_leaving_brings_back_the_scene_undo_view_and_docks(app, student):
    app.click((0.3, 1.1))
    app.window.open_dock("dual")
    app.settle()
    app.canvas.plane.zoom(1.7)
    app.document.select([2, 3])
    scene, view, size = app.scene, app.canvas.plane.viewport.view, app.window.column.size()
    student.do("lesson_12")
    student.do("forward")
    student.do("lesson_4")
    assert app.window.docks["dual"].isHidden() and app.scene != scene
    app.window.docks["lesson"].close_button.click()
    wait_until(lambda: not student.player.running)
    student.rest()
    assert app.scene is scene and app.document.selection.tolist() == [2, 3] and not app.document.concealed
    assert np.allclose(app.canvas.plane.viewport.view, view, atol=0.02) and app.window.column.size() == size
    assert [name for name, dock in app.window.docks.items() if not dock.isHidden()] == ["dual"]
    assert app.widget("solver").isVisible()
    app.command("undo")
    assert len(app.scene.points) == len(scene.points) - 1
    student.do("lesson")
    assert student.player.running and student.player.lesson.number == 4


def test_a_clicker_gets_through_in_presenter_mode(app, student):
    scene = app.scene
    student.do(f"lesson_{course.ORDER[-1]}")
    student.do("present")
    seen = []
    while student.player.running:
        seen.append((student.player.index, student.player.revealed))
        QTest.keyClick(app.canvas, Qt.Key.Key_PageDown)
        student.rest()
    assert seen == [(index, revealed) for index in range(3) for revealed in (False, True)]
    assert app.scene is scene


def test_the_answer_follows_a_moved_point_and_the_keyboard_gives_it(app, student):
    student.do("lesson_8")
    assert not student.check(0).right
    app.drag((1, 1), (-2, -1.5))
    student.rest()
    assert student.player.verdict is None
    student.do("lesson_focus")
    QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Return)
    student.rest()
    assert student.player.verdict.right and student.panel.content.right[0]
    student.panel.restart.click()
    student.rest()
    assert app.scene.points.items[0].tolist() == [1, 1] and not student.player.revealed


def test_back_asks_again_and_then_returns_to_the_step_before(app, student):
    student.do("lesson_9")
    student.do("forward")
    assert len(app.scene.points) == 3
    student.panel.again.click()
    student.rest()
    assert len(app.scene.points) == 10 and student.player.pending
    for command in ("forward", "forward", "forward", "back"):
        student.do(command)
    assert (student.player.index, len(app.scene.points)) == (1, 9)
    student.do("back")
    assert (student.player.index, len(app.scene.points)) == (0, 10)


@pytest.mark.parametrize("other", [edits.blank, lambda _: structured.example("strings")])
def test_a_lesson_goes_on_whatever_became_of_its_points(app, student, other):
    student.do("lesson_14")
    for index in range(3):
        app.document.edit(other(app.scene), "opening", wholesale=True)
        assert "cannot be judged" in student.check(0 if student.player.step.options else None).sentence
        student.do("forward")
        student.do("forward")
        assert student.player.index == index + 1


def test_a_file_opens_from_the_command_line_and_a_broken_one_changes_nothing(app, student, tmp_path):
    (tmp_path / "bad.toml").write_text("svmviz_lesson = 1\ntitle = 'x'\n[[step]]\ntitle = '<b>y</b>'")
    student.panel.open(str(tmp_path / "bad.toml"))
    student.rest()
    assert "step 1, scene" in app.window.findChild(QMessageBox).text() and not student.player.running
    app.window.launched.emit(Launch(None, Choices(), {}, str(SAMPLE)))
    student.rest()
    assert student.panel.text.text().endswith("Narrow.") and app.document.selection.tolist() == [0]


def test_a_lesson_is_built_from_scenes(app, student, tmp_path):
    scene_format.save(structured.example("graphs"), tmp_path / "rings.svmviz")
    app.command("build_lesson")
    builder = app.window.findChild(Builder)
    builder.add_files([str(tmp_path / "rings.svmviz")])
    app.widget("builder_take").click()
    app.widget("builder_up").click()
    for text, problem in (("<<cont>> points", "step 1, text"), ("<<count>> points", "")):
        app.widget("builder_text").setPlainText(text)
        builder.save(tmp_path / "mine.toml")
        wait_until(lambda: not builder.job.busy)
        assert problem in builder.problem.text()
    student.rest()
    assert student.panel.text.text() == "30 points"
    student.do("forward")
    assert student.panel.caption.text() == "rings" and app.scene.points.kind == "graphs"


def test_the_format_names_what_the_window_has(app):
    assert set(names.DOCKS) - {"lift"} <= set(app.window.docks)
    assert set(names.NUMBERS) == {*SUMMARY, "tool"}
    assert set(names.CONTROLS) <= {*PARAMETERS, "expression", "conventions"}
    assert {name: app.window.open_dock(name).panel.names for name in EXERCISES} == names.TOOL_VALUES


def test_presenter_mode_keeps_a_running_tool(app):
    panel = app.window.open_dock("own_line").panel
    app.command("present")
    assert app.window.docks["own_line"].widget().panel is panel and panel.applies


def test_a_verdict_goes_with_its_attempt_and_enter_on_the_canvas_checks(app, student):
    for command in ("lesson_1", "forward", "forward"):
        student.do(command)
    assert not student.check().right
    app.drag((-1, 5), (6, -2))
    student.rest()
    assert not student.panel.wrong_feedback.text()
    QTest.keyClick(app.canvas, Qt.Key.Key_Return)
    student.rest()
    assert student.player.revealed and student.panel.right_feedback.text().startswith("✓")


def test_check_explains_itself_once_another_tool_has_taken_the_canvas(app):
    student = Student(app)
    student.do("lesson_1")
    student.do("forward")
    student.do("forward")
    assert student.player.step.judged_by_tool
    student.do("geometry")
    student.player.choose(5)
    assert student.player.choice is None
    assert "Reset" in student.check().sentence
    student.player.restart()
    assert student.player.tool is not None


def test_a_typed_answer_is_judged_and_then_shown(app, student):
    student.panel.open(str(SAMPLE.parents[1] / "version-2" / "lesson.toml"))
    assert student.check().sentence == "Type an answer first."
    student.answer_wrongly_then_rightly()
    assert student.panel.answer.text() == "Answer: 2/3 ≈ 0.6667" and not student.panel.answer_box.isVisible()
    student.panel.forward.click()
    student.rest()
    assert student.panel.answer_box.isVisible() and not student.panel.answer_box.text()


def test_a_short_lesson_opens_after_a_late_step_of_a_long_one(app):
    app.command("lesson_22")
    wait_until(lambda: app.window.in_lesson, 20)
    player = panel_of(app.window).player
    player.open("22", -1)
    wait_until(lambda: player.is_last, 20)
    player.leave()
    app.command("lesson_1")
    wait_until(lambda: app.window.in_lesson, 20)
    assert (player.lesson.number, player.index) == (1, 0)
