import threading
from pathlib import Path

import numpy as np
import pytest

from svmviz.draw import latex
from svmviz.draw.box import Box
from svmviz.draw.events import Key
from svmviz.draw.painter import TextRecorder
from svmviz.engine.runtime.slices import finish
from svmviz.figure.layers.context import Context
from svmviz.lessons import course
from svmviz.lessons.step_content import initial_scenes
from svmviz.scene import edits, structured
from svmviz.views.plane.banner import Notices
from svmviz.views.plane.tooltips import hover_lines
from svmviz.views.registry import all_views
from tests.lessons.student import Student
from tests.views.driver import text_of

HERE = Path(__file__).parent


@pytest.mark.parametrize("number", course.ORDER)
def test_a_lesson_plays_to_its_end_and_all_its_claims_hold(app, student, number):
    student.open(number)
    player, page, notices = student.player, student.page, Notices(app.plane)
    for index, step in enumerate(player.lesson.steps):
        assert player.index == index and page.content.question and not page.content.explanation
        assert set(step.reveal.layers or ()) - set(step.start.layers or ()) <= app.document.concealed
        assert not notices.present().text, step.title
        student.answer_wrongly_then_rightly()
        for sentence in step.start.text + step.reveal.text:
            assert sentence.claim is None or student.holds(sentence.claim), sentence.claim.source
        told = page.content
        assert told.explanation and not told.note and told.explanation.split()[-1][-1] in student.text()[-2:]
        assert r"\text{?}" not in told.text + told.explanation and " ?" not in told.text + told.explanation
        assert sum(told.right) == bool(step.options)
        assert (
            app.document.concealed == {"advice"} or step.tool == "geometry"
        )  # which draws the margins itself
        assert set(app.workspace.views) == {all_views()[name].group for name in player.docks}
        if not player.is_last:
            student.press("forward")
    last = student.control("lesson_forward_button").title
    assert last == ("Finish" if number == course.ORDER[-1] else "Next lesson")


def test_a_point_has_the_steps_letter_on_the_plane_and_in_views_and_only_in_that_step(app, student):
    student.open(16, 7)
    student.press("forward")
    assert student.page.heading == "From primal to dual"
    assert "x^{(R)}" in app.workspace.find("worked").worked.latex and app.plane_texts().count("R") == 1
    for number in course.ORDER:
        lesson = finish(course.find_lesson(str(number)))
        for step, scene in zip(lesson.steps, finish(initial_scenes(lesson, len(lesson.steps))), strict=True):
            named = {
                name: key + 1 for name, key in zip(scene.points.names, scene.points.ids, strict=True) if name
            }
            assert named == step.marks


def test_the_answer_follows_a_moved_point_and_the_keyboard_gives_it(app, student):
    student.open(8)
    assert not student.check(0).right
    app.drag_on_plane((1, 1), (-2, -1.5))
    student.text()
    assert student.player.verdict is None
    for name in ("ArrowDown", "ArrowUp", "Enter"):
        assert student.surface.key(Key(name))
    student.rest()
    assert student.player.verdict.right and student.page.content.right[0]
    student.press("restart")
    assert app.scene.points.items[0].tolist() == [1, 1] and not student.player.revealed


def test_back_asks_again_and_then_returns_to_the_step_before(app, student):
    student.open(9)
    student.press("forward")
    assert len(app.scene.points) == 3
    student.press("again")
    assert len(app.scene.points) == 10 and student.player.pending
    student.press("forward", "forward", "forward", "back")
    assert (student.player.index, len(app.scene.points)) == (1, 9)
    student.press("back")
    assert (student.player.index, len(app.scene.points)) == (0, 10)


def test_back_at_the_start_goes_to_the_last_step_of_the_lesson_before(student):
    student.open(course.ORDER[1])
    student.press("back")
    assert student.player.lesson.number == course.ORDER[0] and student.player.is_last


def test_a_short_lesson_opens_after_a_late_step_of_a_long_one(student):
    student.open(22, 0)
    assert student.player.is_last
    student.player.leave()
    student.open(1)
    assert (student.player.lesson.number, student.player.index) == (1, 0)


@pytest.mark.parametrize("other", [edits.blank, lambda _: structured.example("strings")])
def test_a_lesson_goes_on_whatever_became_of_its_points(app, student, other):
    student.open(14)
    for index in range(3):
        app.document.edit(other(app.scene), "opening", replaces_data=True)
        assert "cannot be judged" in student.check(0 if student.player.step.options else None).sentence
        student.press("forward", "forward")
        assert student.player.index == index + 1


def test_a_verdict_goes_with_its_attempt_and_enter_on_the_plane_checks(app, student):
    student.open(1, 2)
    assert not student.check().right
    app.drag_on_plane((-1, 5), (6, -2))
    assert "✗" not in student.text()
    app.plane.key(Key("Enter"))
    assert "✓ Well placed" in student.text() and student.player.revealed


def test_check_explains_itself_once_another_tool_has_taken_the_plane(app, student):
    student.open(1, 2)
    assert student.player.step.judged_by_tool
    app.open("geometry")
    student.player.choose(5)
    assert student.player.choice is None
    assert "Reset" in student.check().sentence
    student.press("restart")
    assert student.player.tool.applies and not app.workspace.views


def test_a_typed_answer_is_judged_and_then_shown(student):
    student.open(HERE / "version-2" / "lesson.toml")
    assert student.check().sentence == "Type an answer first."
    student.answer_wrongly_then_rightly()
    assert "Answer: 2/3 ≈ 0.6667" in student.text() and student.control("lesson_answer") is None
    student.press("forward")
    assert student.control("lesson_answer").value == ""


def test_the_answer_is_scrolled_into_sight(student):
    student.open(8)
    student.press("forward")
    assert student.text(Box(0, 0, 340, 160))[-30:] == student.text()[-30:]


def test_hovering_reports_no_model_that_is_not_drawn(app, student):
    def hover():
        figure = app.plane.figure
        ctx = Context(TextRecorder(app.document.style), figure, app.plane.viewport)
        return hover_lines(ctx, figure.outcome, np.array([300.0, 300.0]), None, None)

    assert hover()[0].startswith("f = ")
    student.open(1)
    student.press("forward")
    assert hover() == []


def test_only_a_guess_can_miss_a_support_vector(app, student):
    student.open(4, 2)
    student.press("forward")
    for guess in ([], [1]):
        student.player.tool.set_attempt(ids=guess)
        assert ("missed" in app.plane_texts()) == bool(guess)


def test_only_the_curves_of_a_step_are_left_out_and_only_during_it(app, student):
    student.open(HERE / "version-3" / "lesson.toml")
    assert app.workspace.find("loss_plot").options.curves == ("logistic",)
    student.press("pause")
    assert app.workspace.find("loss_plot").options.curves == ()
    student.press("resume")
    assert app.workspace.find("loss_plot").options.curves == ("logistic",)
    student.player.leave()
    assert app.open("loss_plot").options.curves == ()


@pytest.mark.parametrize(("lesson", "step", "reveal"), [(9, 1, True), (4, 2, False), (8, 1, False)])
def test_a_bookmark_brings_back_the_students_work(app, open_scene, student, lesson, step, reveal):
    student.open(lesson, step)
    app.document.edit(edits.shift(app.scene, [0], np.array([0.25, 0])), "move")
    student.player.tool.set_attempt(ids=[2]) if student.player.tool else student.player.choose(1)
    student.press(*["forward"] * reveal)
    later = Student(open_scene())
    later.player.open(str(lesson), student.player.bookmark)
    assert later.text() == student.text() and later.app.scene == app.scene
    assert later.player.bookmark == student.player.bookmark


def test_a_step_sets_the_threshold_the_selection_the_controls_and_the_machine(app, student):
    student.open(HERE / "version-3" / "lesson.toml")
    assert (app.scene.threshold, student.player.offer.controls) == (0, ())
    assert app.document.concealed == {"margins", "advice"}
    student.press("forward")
    assert (app.scene.threshold, student.player.offer.controls) == (-1, ("C",))
    assert app.document.selection.tolist() == [1]
    student.press("forward")
    assert app.document.figure.sides.title(app.scene.class_names) == "apple against plum"


def test_formulas_are_set_off_the_loops_thread_and_the_last_numbers_are_shown(app, student, monkeypatch):
    student.open(2)
    threads, render = [], latex._render
    monkeypatch.setattr(
        latex, "_render", lambda each: threads.append(threading.current_thread()) or render(each)
    )
    for _ in range(50):
        app.document.edit(
            edits.shift(app.scene, app.scene.points.ids, np.array([1.0, 0])), "move", gesture=True
        )
    assert r"$b = \text{−}16$" in student.text()
    assert 0 < len(threads) < 10 and threading.main_thread() not in threads


def test_a_steps_plot_has_no_tabs_and_only_its_main_controls_until_the_user_steps_out(app, student):
    def offered():
        view = app.workspace.find("roc")
        return [control.name for control in (*app.workspace.tabs(view), *view.all_controls())]

    student.open(22, 3)
    student.press("forward")
    assert app.scene.threshold == -1 and offered() == ["threshold", "threshold_reset"]
    student.press("pause")
    assert {"evaluate_views", "evaluate_points", "threshold"} <= set(offered())
    student.press("resume")
    assert offered() == ["threshold", "threshold_reset"]


@pytest.mark.parametrize(
    ("lesson", "step", "advice"), [(13, 1, "w = 0"), (18, 2, "larger"), (19, 4, "small")]
)
def test_the_banner_gives_no_advice_during_a_step(app, student, lesson, step, advice):
    notices = Notices(app.plane)
    student.open(lesson, step)
    assert not notices.present().text
    student.press("pause")
    assert advice in notices.present().text


def test_the_banner_still_says_why_there_is_no_model(app, student):
    student.open(4, 4)
    student.press("forward")
    assert "No hard margin" in Notices(app.plane).present().text


def test_a_step_opens_the_solver_at_the_step_that_it_speaks_of(app, student):
    student.open(16, 9)
    student.press("forward")
    frame = app.workspace.find("watch").player.frame
    assert frame.state.position == 1 and sorted(app.scene.points.names[frame.working_set]) == ["Q", "R"]


def test_equal_multipliers_have_equal_labels(app, student):
    student.open(8)
    student.press("forward")
    assert sorted(text for text in app.plane_texts() if "α=" in text) == ["α=0.125", "α=0.125", "α=0.25"]


def test_only_the_lesson_on_scale_has_the_slider_of_beta(student):
    student.open(2)
    assert student.player.tool.name == "geometry" and student.control("beta") is None
    student.open(3)
    assert student.control("beta").value == 1


def test_a_tight_gram_matrix_numbers_all_its_columns(student):
    student.open(14, 5)
    student.player.reveal()
    student.rest()
    text = text_of(student.app.workspace.find("gram"), Box(0, 0, 400, 480))
    assert " 10 #10 11 #11 12 #12 " in text
