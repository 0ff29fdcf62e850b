import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmviz.draw.painter import TextRecorder
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.pointer import hover_lines
from svmviz.lessons import course
from svmviz.scene.generators import opening
from tests.ui.driver import wait_until
from tests.ui.features.test_lessons import Student


@pytest.fixture
def student(app):
    return Student(app)


def go_to(student, number, step):
    student.player.open(str(number), step - 1)
    student.rest()


def test_stepping_out_frees_the_points_and_the_step_waits_as_it_was(app, student):
    own = app.scene
    go_to(student, 4, 2)
    tool = student.player.tool
    tool.set_attempt(ids=[0, 5])
    scene, concealed, values = app.scene, app.document.concealed, tool.values()
    QTest.keyClick(app.canvas, Qt.Key.Key_O)
    student.rest()
    assert app.scene.points == scene.points and not app.document.concealed
    assert app.widget("kernel").isVisible() and not student.panel.forward.isVisible()
    for command in ("task_regress", "dual", "present"):
        student.do(command)
    student.do("forward")
    assert app.scene is scene and app.document.concealed == concealed and student.player.pending
    assert student.player.tool is tool and tool.values() == values and app.canvas.plane.tool.panel is tool
    assert app.window.docks["dual"].isHidden()
    student.do("lesson_pause")
    app.window.docks["lesson"].close_button.click()
    wait_until(lambda: not student.player.paused)
    assert app.scene is own and app.document.history is app.document.own_history


def test_a_paused_lesson_waits_while_another_scene_is_opened(app, student):
    go_to(student, 6, 1)
    student.do("forward")
    scene, other = app.scene, opening("regress")
    student.do("lesson_pause")
    app.window.scene_offered.emit(other, "Another")
    wait_until(lambda: app.scene is other)
    student.panel.resume.click()
    student.rest()
    assert app.scene is scene and student.player.revealed and student.panel.explanation.text()
    student.player.leave()
    assert app.scene is other


def test_page_up_at_the_start_goes_to_the_last_step_of_the_lesson_before(student):
    go_to(student, course.ORDER[1], 1)
    student.do("back")
    assert student.player.lesson.number == course.ORDER[0] and student.player.is_last


def test_leaving_the_hard_margin_of_a_step_brings_the_control_of_c(app, student):
    go_to(student, 8, 1)
    assert not app.widget("C").isVisible()
    app.document.configure(C=app.document.last_finite_c)
    assert app.widget("C").isVisible()
    student.do("forward")
    student.do("back")
    assert not app.widget("C").isVisible()


def test_the_plot_of_a_step_gets_the_room_and_only_its_curves(app, student):
    go_to(student, 6, 4)
    student.do("forward")
    chart = app.widget("c_path_chart")
    assert chart.height() > 240 and not app.widget("c_path_show_margin").isVisible()
    assert chart.hidden == {"cv_error", "margin", "support", "penalty_term", "loss_term"}
    app.command("lesson_pause")
    assert not chart.hidden


def test_hovering_reports_no_model_that_is_not_drawn(app, student):
    def hover():
        figure = app.settle()
        ctx = Context(TextRecorder(app.document.style), figure, app.plane.viewport)
        return hover_lines(ctx, figure.outcome, np.array([300.0, 300.0]), None, None)

    assert hover()[0].startswith("f = ")
    go_to(student, 1, 1)
    student.do("forward")
    assert hover() == []


def test_only_a_guess_can_miss_a_support_vector(app, student, monkeypatch):
    labels = []
    monkeypatch.setattr(Context, "label", lambda _, text, *rest: labels.append(text))
    go_to(student, 4, 2)
    student.do("forward")
    for guess in ([], [1]):
        student.player.tool.set_attempt(ids=guess)
        app.screen()
        assert ("missed" in labels) == bool(guess)
