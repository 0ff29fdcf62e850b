from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from svmviz.engine.runtime.slices import finish
from svmviz.files import scene_format
from svmviz.files.data import Choices
from svmviz.lessons import course
from svmviz.lessons.player import Bookmark
from svmviz.scene import structured
from svmviz.scene.generators import opening
from svmviz.ui.features.lessons import panel_of
from svmviz.ui.features.lessons.builder import Builder
from svmviz.ui.features.lessons.shown_tree import BEFORE
from svmviz.ui.host import Launch
from tests.ui.driver import LEFT, PLAIN, point, wait_until
from tests.ui.file_dialogs import choose
from tests.ui.test_handout import pages_of

SAMPLE = Path(__file__).parents[2] / "lessons" / "version-1" / "lesson.toml"


class Student:
    def __init__(self, app):
        self.app, self.panel = app, panel_of(app.window)
        self.player, self.page = self.panel.player, self.panel.page

    def rest(self):
        for _ in range(2):
            wait_until(lambda: not self.page.busy)
            self.app.settle()

    def do(self, command):
        self.app.command(command)
        self.rest()

    def go_to(self, lesson, step=1):
        self.player.open(str(lesson), step - 1)
        self.rest()

    def check(self, choice=None):
        self.rest()
        if choice is not None:
            widget = self.panel.surface
            widget.grab()
            option = widget.surface.find(f"lesson_option_{choice + 1}")
            QTest.mouseClick(widget, LEFT, PLAIN, point(option.box.centre))
        self.app.widget("lesson_check_button").click()
        self.rest()
        return self.player.verdict

    def type_wrongly_then_rightly(self, right):
        for value in (2 * abs(right) + 1, right):
            self.rest()
            box = self.app.widget("lesson_answer")
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, f"{value:.5g}")
            QTest.keyClick(box, Qt.Key.Key_Return)
            self.rest()
            assert self.player.verdict.right == self.player.revealed == (value == right)


@pytest.fixture
def student(app):
    return Student(app)


def test_every_view_of_the_course_leaves_the_points_room(app, student):
    for number in course.ORDER:
        lesson = finish(course.find_lesson(str(number)))
        for index, step in enumerate(lesson.steps):
            if step.start.docks or step.reveal.docks:
                student.player.open(lesson, Bookmark(index, revealed=True))
                wait_until(lambda: not student.player.busy)
                QTest.qWait(1)
                assert sum(not dock.isHidden() for dock in app.window.docks.values()) == 2, (number, index)
                assert app.canvas.width() >= 380 and app.canvas.height() >= 250, (number, index)


def test_leaving_brings_back_the_scene_undo_view_and_docks(app, student):
    app.click((0.3, 1.1))
    app.open_view("dual")
    app.settle()
    app.canvas.plane.zoom(1.7)
    app.document.select([2, 3])
    scene, view, size = app.scene, app.canvas.plane.viewport.limits, app.window.column.size()
    student.do("lesson_12")
    student.do("forward")
    student.do("lesson_4")
    assert app.window.docks["optimum"].isHidden() and app.scene != scene
    app.window.docks["lesson"].close_button.click()
    wait_until(lambda: not student.player.running)
    student.rest()
    assert app.scene is scene and app.document.selection.tolist() == [2, 3] and not app.document.concealed
    assert np.allclose(app.canvas.plane.viewport.limits, view, atol=0.02) and app.window.column.size() == size
    assert [name for name, dock in app.window.docks.items() if not dock.isHidden()] == ["optimum"]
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


def test_the_keyboard_chooses_and_checks(app, student):
    student.do("lesson_8")
    assert not student.check(0).right
    app.canvas.setFocus()
    student.do("lesson_focus")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(app.window.focusWidget(), key)
    student.rest()
    assert student.player.choice == 1 and student.player.verdict


def test_a_file_opens_from_the_command_line_and_a_broken_one_changes_nothing(app, student, tmp_path):
    (tmp_path / "bad.toml").write_text("svmviz_lesson = 1\ntitle = 'x'\n[[step]]\ntitle = '<b>y</b>'")
    student.player.open(str(tmp_path / "bad.toml"))
    student.rest()
    assert "step 1, scene" in app.window.findChild(QMessageBox).text() and not student.player.running
    app.window.launched.emit(Launch(None, Choices(), {}, str(SAMPLE)))
    student.rest()
    assert student.page.content.text.endswith("Narrow.") and app.document.selection.tolist() == [0]


def test_a_lesson_is_built_from_scenes(app, student, tmp_path):
    scene_format.save(structured.example("graphs"), tmp_path / "rings.svmviz")
    app.command("build_lesson")
    builder = app.window.findChild(Builder)
    builder.add_files([str(tmp_path / "rings.svmviz")])
    wait_until(lambda: not builder.job.busy)
    app.widget("builder_take").click()
    app.widget("builder_up").click()
    for text, problem in (("<<cont>> points", "step 1, text"), ("<<count>> points", "")):
        app.widget("builder_text").setPlainText(text)
        builder.save(tmp_path / "mine.toml")
        wait_until(lambda: not builder.job.busy)
        assert problem in builder.problem.text()
    student.rest()
    assert student.page.content.text == "30 points"
    student.do("forward")
    assert student.player.step.title == "rings" and app.scene.points.kind == "graphs"


def test_an_exercise_has_the_canvas_until_it_is_closed_also_in_presenter_mode(app):
    app.command("own_line")
    view = app.window.workspace.find("own_line")
    app.command("present")
    app.settle()
    app.drag((0.5, -1.5), (0.5, 1.5))
    QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Return)
    assert view.line.middle == pytest.approx((0.5, 0), abs=0.02) and view.feedback.sentence in app.text(view)
    app.command("own_line")
    assert app.window.commands["tool_point"].isChecked() and not app.document.concealed


def test_the_worked_solution_goes_to_the_clipboard(app):
    app.command("worked_example")
    app.settle()
    app.widget("copy_latex").click()
    assert QApplication.clipboard().text() == app.window.workspace.find("worked").worked.latex


def test_stepping_out_frees_the_points_and_the_step_waits_as_it_was(app, student):
    own = app.scene
    student.go_to(4, 2)
    tool = student.player.tool
    tool.set_attempt(ids=[0, 5])
    scene, concealed, values = app.scene, app.document.concealed, tool.values()
    QTest.keyClick(app.canvas, Qt.Key.Key_O)
    student.rest()
    assert app.scene.points == scene.points and not app.document.concealed
    assert app.widget("kernel").isVisible() and not app.widget("lesson_forward_button").isVisible()
    for command in ("task_regress", "optimum", "present"):
        student.do(command)
    student.do("forward")
    assert app.scene is scene and app.document.concealed == concealed and student.player.pending
    assert student.player.tool is tool and tool.values() == values and app.plane.tool.attempt is tool
    assert app.window.docks["optimum"].isHidden()
    student.do("lesson_pause")
    app.window.docks["lesson"].close_button.click()
    wait_until(lambda: not student.player.paused)
    assert app.scene is own and app.document.history is app.document.own_history


def test_a_paused_lesson_waits_while_another_scene_is_opened(app, student):
    student.go_to(6, 1)
    student.do("forward")
    scene, other = app.scene, opening("regress")
    student.do("lesson_pause")
    app.window.scene_offered.emit(other, "Another")
    wait_until(lambda: app.scene is other)
    app.widget("lesson_resume_button").click()
    student.rest()
    assert app.scene is scene and student.player.revealed and student.page.content.explanation
    student.player.leave()
    assert app.scene is other


def test_leaving_the_hard_margin_of_a_step_brings_the_control_of_c(app, student):
    student.go_to(8, 1)
    assert not app.widget("C").isVisible()
    app.document.configure(C=app.document.last_finite_c)
    assert app.widget("C").isVisible()
    student.do("forward")
    student.do("back")
    assert not app.widget("C").isVisible()


def test_the_plot_of_a_step_gets_the_room(app, student):
    student.go_to(6, 4)
    student.do("forward")
    view = app.window.workspace.find("c_path")
    assert app.surface(view).width() > app.canvas.width()
    assert view.options.curves == ("training_error", "cv_error")


def test_a_revealed_layer_that_has_no_legend_entry_is_drawn(app, student):
    student.go_to(2, 1)
    before = app.canvas.grab().toImage()
    student.do("forward")
    assert app.canvas.grab().toImage() != before


@pytest.mark.parametrize("key", [Qt.Key.Key_Period, Qt.Key.Key_B])
def test_a_clickers_blank_screen_key_blanks_the_screen_and_changes_nothing(app, student, key):
    student.do("lesson_4")
    tool, blank = app.plane.tool, app.widget("blank_screen")
    for ending in (key, Qt.Key.Key_PageDown):
        QTest.keyClick(app.canvas, key)
        assert blank.isVisible() and blank.size() == app.window.size()
        QTest.keyClick(app.window.focusWidget(), ending)
        student.rest()
        assert not blank.isVisible() and student.player.pending
        assert app.plane.tool is tool and not app.window.workspace.views and not app.document.watching
    student.player.leave()
    QTest.keyClick(app.canvas, Qt.Key.Key_B)
    assert app.plane.tool is app.plane.tools["spray"]


def test_the_window_makes_slides_of_the_lesson_that_was_played(app, student, tmp_path):
    student.go_to(SAMPLE)
    app.command("make_handout")
    app.choose("handout_layout", "Slides, 16:9")
    app.widget("handout_make").click()
    choose(app, tmp_path / "slides.pdf")
    wait_until(lambda: "Saved" in app.window.banner.label.text())
    pages = pages_of(tmp_path / "slides.pdf")
    assert len(pages) == 1 + len(student.player.lesson.steps) and "1. Options" in pages[1]
    assert student.player.running and student.player.index == 0


def test_the_builder_captures_the_window_and_leaves_what_is_unticked_for_reveal(app, student):
    app.document.configure(kernel="rbf", gamma=2.0)
    app.open_view("dual")
    app.command("build_lesson")
    builder = app.window.findChild(Builder)
    app.widget("builder_take").click()
    app.widget("builder_question").setPlainText("Which points hold this boundary?")
    for key in (("layers", "support"), ("docks", "dual")):
        builder.shown.rows[key].setCheckState(BEFORE, Qt.CheckState.Unchecked)
    app.document.configure(gamma=3.0)
    app.widget("builder_again").click()
    app.widget("builder_preview").click()
    wait_until(lambda: not builder.job.busy)
    student.rest()
    assert app.scene.settings.gamma == 3 and app.widget("gamma").isVisible()
    assert app.document.concealed == {"support", "advice"} and not app.window.workspace.views
    student.do("forward")
    assert app.document.concealed == {"advice"} and app.window.workspace.find("dual")
