import math
from pathlib import Path

import pytest

from svmviz.draw.latex import LatexSource, pieces
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.reader import parse_lesson, read_lesson
from svmviz.lessons.step_content import revealed_scene, step_content, typed_verdict
from svmviz.lessons.typed_answer import read_answer, written_answer

SAMPLE = Path(__file__).parent / "version-2" / "lesson.toml"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (" −3 / 4 ", -0.75),
        ("0,75", 0.75),
        ("1e-2", 0.01),
        ("1/sqrt(2)", math.sqrt(0.5)),
        ("2√5/5", 2 / math.sqrt(5)),
        ("√(1/2)", math.sqrt(0.5)),
    ],
)
def test_numbers_as_students_type_them(typed, value):
    assert read_answer(typed) == pytest.approx(value)


@pytest.mark.parametrize(
    "typed", ["", "1 1/2", "1/0", "nan", "margin", "sqrt(margin)", "sqrt(-1)", "√", "1,500"]
)
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(InputError):
        read_answer(typed)


def test_the_right_answer_is_shown_with_its_fraction():
    shown = [written_answer(value) for value in (-0.75, 1e-9, 2.0000001, math.sqrt(2), math.inf)]
    assert shown == ["−3/4 = −0.75", "0", "2", "1.414", "∞"]


def test_a_version_2_lesson_keeps_its_meaning():
    first, second, third = finish(read_lesson(SAMPLE)).steps
    judge = Evaluator(first.scene, first.marks, first.change)
    assert "$$f(x) = w_1 x_1 + w_2 x_2 - 1$$" in finish(step_content(first, judge, False)).text
    told = {
        typed: finish(typed_verdict(first, judge, typed)) for typed in ("2/3", "0.67", "0.65", "3/2", "$")
    }
    assert [found.right for found in told.values()] == [True, True, False, False, False]
    assert told["0.65"].sentence.startswith("Close") and "rises by 2" in told["3/2"].sentence
    after = Evaluator(finish(revealed_scene(first, judge)), first.marks, first.change, first.scene)
    assert finish(step_content(first, after, True)).answer == "2/3 ≈ 0.6667"
    assert [finish(typed_verdict(second, judge, typed)).right for typed in ("√2", "1.41")] == [True, False]
    three_classes = Evaluator(third.scene, third.marks, third.change)
    assert "has 2 votes" in finish(step_content(third, three_classes, False)).text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("answer = 'w1'", "answer = 'w1 > 0'", "a number is needed"),
        ("answer = 'w1'", "answer = 'w1'\ngoal = 'true'", "cannot also have"),
    ],
)
def test_a_mistake_in_a_typed_answer_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        finish(parse_lesson(SAMPLE.read_text("utf-8").replace(old, new).encode(), SAMPLE, False))


def test_two_dollar_signs_display_a_formula_unless_they_join_two():
    assert pieces(r"\$ $$a\$$$.") == ["$ ", LatexSource(r"a\$"), "."]
    assert pieces("$a$$b$") == ["", LatexSource("a", True), "", LatexSource("b", True), ""]
    with pytest.raises(InputError):
        pieces("$$a$")
