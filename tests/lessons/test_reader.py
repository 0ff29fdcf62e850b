import random
import re
import shutil
from pathlib import Path

import pytest

from svmviz.cli import main
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.lessons import catalogue, course, quantities
from svmviz.lessons.draft_step import Draft
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.reader import MAX_BYTES, parse_lesson, read_lesson
from svmviz.lessons.step_content import concealed, initial_scene, revealed_scene, step_content, verdict
from svmviz.lessons.writer import write_lesson
from svmviz.scene.generators import opening
from svmviz.scene.scene import Scene

SAMPLE = Path(__file__).parent / "version-1" / "lesson.toml"


def edited(old, new, formulas=True):
    source = SAMPLE.read_text("utf-8")
    assert old in source
    return finish(parse_lesson(source.replace(old, new, 1).encode(), SAMPLE, formulas))


def test_a_version_1_lesson_keeps_its_meaning():
    first, goal, tool, pairs = finish(read_lesson(SAMPLE)).steps
    scene = initial_scene(first, Scene())
    judge = Evaluator(scene, first.marks, first.change)
    assert finish(step_content(first, judge, False)).text == r"$f = 1 x_1 - 1$ costs \$(−1), 0%. Narrow."
    assert concealed(first) == {"margins", "ghosts"} and not scene.layers["band"]
    assert finish(verdict(first, judge, 0)).right
    assert finish(verdict(first, judge, 1)).sentence == "No. P lies at 2."
    after = finish(revealed_scene(first, judge))
    assert len(after.points) == 3 and len(after.ghosts) == 1
    told = finish(step_content(first, Evaluator(after, first.marks, first.change, scene), True))
    assert (told.explanation, told.right) == ("From 1 to 2.55.", (True, False))
    assert goal.scene.points.held_out.sum() == 10 and len(tool.scene.points) == 2
    assert finish(step_content(pairs, Evaluator(initial_scene(pairs, after)), False)).text == "1"


def test_a_dock_is_still_found_by_its_old_name():
    assert edited("docks = ['dual']", "docks = ['test_points']").steps[0].reveal.docks == ("test_points",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lesson = 1", "lesson = 4", "newer svmviz"),
        ("svmviz_lesson = 1", "", "not an svmviz lesson"),
        ("title = 'Options'", "title = 'Options", "not valid TOML"),
        ("title = 'A goal'", "", "step 2: it lacks the field “title”"),
        ("hint =", "hunt =", "step 1: there is no field “hunt”"),
        (
            "['boundary']",
            "['boundry']",
            "step 1, layers: there is no layer “boundry”. Did you mean “boundary”?",
        ),
        ("docks = ['dual']", "docks = ['lesson']", "step 1, reveal, docks: there is no dock"),
        (
            "margin < before.margin",
            "margin < before.margn",
            "step 1, options 2, if: there is no name “margn”",
        ),
        ("why = 'P lies at <<x1(P)>>.'", "why = 3", "step 1, options 2, why: expected"),
        ("'mistakes == 0'", "'mistakes'", "step 2, goal: “mistakes” is a number, and a condition is needed"),
        ("'mistakes == 0'", "'__import__(1) == 0'", "step 2, goal: there is no function"),
        ("'mistakes == 0'", "'now.__class__ == 0'", "step 2, goal: there is no name"),
        ("'mistakes == 0'", "'[1][0] == 0'", "step 2, goal: only numbers"),
        ("'mistakes == 0'", f"'{'-' * 90}1 == 0'", "step 2, goal: it is nested"),
        ("'without(P)'", "'after'", "step 1, reveal, change: “after” needs a change"),
        ("C=1000", "C='a'", "step 2, reveal, change: C must be a number"),
        pytest.param("'Options'", "9" * 5000, "not valid TOML", id="digits"),
        ("C=1000", "C=-1", "step 2, reveal, change: C "),
        ("C = inf", "kernel = 'substring'", "step 1, settings: "),
        ("C = inf", "Cee = 1", "step 1, settings: there is no setting"),
        ("{ P = 3 }", "{ P = 9 }", "step 1, marks: the scene has no point 9"),
        ("'saved.svmviz'", "'../test_reader.py'", "step 3, scene: “../test_reader.py” must lie in"),
        ("'saved.svmviz'", "'gone.svmviz'", "step 3, scene: there is no file"),
        ("'moons'", "'mons'", "step 2, scene: there is no generator"),
        ("[[2, 1]]", "[[3, 1]]", "step 4, scene: a pair names point 3"),
        ("beta = 3", "margin = 3", "step 3, attempt: "),
        ("Without P?", "Without $P?", "step 1, question: A $ opens"),
        ("Without P?", "Without <<b?", "step 1, question: a << opens"),
        ("Think.", r"$\frac{1$", "step 1, hint: The formula"),
        ("Think.", "x" * MAX_BYTES, "at most 1 MB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_told_by_step_and_field(old, new, message):
    with pytest.raises(InputError, match=f"^lesson.toml.*{re.escape(message)}"):
        edited(old, new)


def test_a_damaged_lesson_is_refused_or_plays():
    tokens = re.findall(r"\w+|\W", SAMPLE.read_text("utf-8"))
    spare = [*sorted(set(tokens)), "nan", "1e999", "-1", "0", "9" * 400, "true", "\x00", "[]", "{}", "''"]
    words = [index for index, token in enumerate(tokens) if token.strip()]
    chance, played = random.Random(0), 0
    for _ in range(1200):
        damaged = list(tokens)
        damaged[chance.choice(words)] = chance.choice(spare)
        try:
            lesson = finish(parse_lesson("".join(damaged).encode(), SAMPLE, formulas=False))
        except InputError as error:
            assert str(error).startswith("lesson.toml") and len(str(error)) < 900
            continue
        for step in lesson.steps:
            finish(step_content(step, Evaluator(initial_scene(step, Scene()), step.marks, step.change), True))
        played += 1
    assert played > 30


@pytest.mark.parametrize("name", ["0", "99", "-3", "gone.toml", __file__])
def test_the_command_line_refuses_a_bad_lesson_before_any_window(name, capsys):
    assert main([f"--lesson={name}"]) == 2
    error = capsys.readouterr().err
    assert error.count("\n") == 1 and ("no lesson" in error or "not valid TOML" in error)


def test_every_formula_of_the_course_can_be_set():
    assert [finish(read_lesson(path)).title for path in course.files()] == course.titles()
    assert sorted(course.ORDER) == list(range(1, 23)) and len(course.files()) == 22


def test_a_built_lesson_keeps_its_words_and_is_one_file(tmp_path):
    saved, folder = tmp_path / "a.svmviz", tmp_path / "course"
    scene_format.save(opening(), saved)
    folder.mkdir()
    words = "It's \"so\"\n$\\beta$ \U0001f600 '''\x7f"
    drafts = [Draft(saved, "One", words), Draft(opening("rank"), "Two", r"$\|w\|$", "Why?", "<<norm>>")]
    finish(write_lesson("A 'title'", drafts, folder / "mine.toml"))
    lesson = finish(read_lesson(Path(shutil.move(folder, tmp_path / "moved")) / "mine.toml"))
    assert lesson.title == "A 'title'" and lesson.steps[0].scene == opening()
    assert finish(step_content(lesson.steps[0], Evaluator(opening()), False)).text == words
    assert not concealed(lesson.steps[1]) and [each.name for each in (tmp_path / "moved").iterdir()] == [
        "mine.toml"
    ]
    with pytest.raises(ValueError, match="step 1, text"):
        finish(write_lesson("Bad", [Draft(saved, "One", "<<nothing>>")], tmp_path / "bad.toml"))
    assert not (tmp_path / "bad.toml").exists()


RELEASED_DOCKS = (
    *("points", "c_path", "heat_map", "compare", "evaluate", "test_points", "class_weights", "watch", "race"),
    *("loss_plot", "dual", "weights", "worked", "feature_space", "lift", "gram", "compose", "strings"),
    *("ranking", "differences"),
)
RELEASED_CURVES = {
    "c_path": {"training_error", "cv_error", "test_error", "margin", "support", "penalty_term", "loss_term"},
    "loss_plot": {"0/1", "hinge", "logistic", "square", "epsilon"},
}


def test_every_released_name_of_a_view_or_a_curve_is_still_known():
    assert set(RELEASED_DOCKS) <= set(catalogue.docks())
    assert all(curves <= set(catalogue.curves(view)) for view, curves in RELEASED_CURVES.items())


def test_the_manual_has_a_sound_example_and_every_name():
    manual = (Path(__file__).parents[2] / "docs" / "lesson-format.md").read_text("utf-8")
    step = finish(parse_lesson(re.search("```toml\n(.*?)```", manual, re.DOTALL)[1].encode(), SAMPLE)).steps[
        0
    ]
    assert finish(verdict(step, Evaluator(initial_scene(step, Scene()), step.marks, step.change), 0)).right
    offered = {
        *catalogue.controls(),
        *catalogue.numbers(),
        *quantities.OF_SCENE,
        *quantities.OF_OUTCOME,
    }
    assert offered <= set(re.findall(r"`(\w+)`", manual))
    reference = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
    assert set(catalogue.docks()) <= set(re.findall(r"`(\w+)`", reference))


def with_truth(formula, task="regress"):
    source = f"""svmviz_lesson = 3
title = 'A truth'
[[step]]
title = 'One'
scene = {{ negative = [[0, 1], [2, 3]], positive = [[1, 2]], truth = '{formula}' }}
settings = {{ task = '{task}', epsilon = 0, C = 1e6 }}
text = '<<true_error>>'"""
    return finish(parse_lesson(source.encode(), SAMPLE, False)).steps[0]


def test_a_scene_takes_a_true_curve_which_is_not_drawn_unasked():
    step = with_truth("x1 + 1.5")
    assert finish(step_content(step, Evaluator(step.scene), False)).text == "0.5" and not step.scene.ghosts
    with pytest.raises(InputError, match=r"scene, truth: .*sinn"):
        with_truth("sinn(x1)")
    with pytest.raises(InputError, match="scene, truth: a formula is the truth of a regression"):
        with_truth("x1", "classify")
