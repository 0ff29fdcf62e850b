import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons import course, draft, writer
from svmviz.lessons.draft_step import Draft, DraftOption
from svmviz.lessons.reader import parse_lesson
from svmviz.lessons.toml_text import inline
from svmviz.scene.generators import opening

SAMPLES = sorted(Path(__file__).parent.glob("version-*/lesson.toml"))


@pytest.fixture(autouse=True)
def without_typesetting(monkeypatch):
    monkeypatch.setattr(writer, "parse_lesson", lambda data, path: parse_lesson(data, path, formulas=False))


def steps_of(path):
    steps = tomllib.loads(path.read_text("utf-8"))["step"]
    return [step | {"answer": str(step.get("answer"))} | saved_scene(step) for step in steps]


def saved_scene(step):
    return {"scene": "a file"} if isinstance(step.get("scene"), str) else {}


@pytest.mark.parametrize("path", [*SAMPLES, *course.files()], ids=lambda path: path.parent.name + path.stem)
def test_a_lesson_that_is_opened_autosaved_and_saved_keeps_every_field(path, tmp_path):
    (tmp_path / "draft").write_bytes(draft.dumps(finish(draft.from_lesson(path))))
    finish(writer.write_lesson(*draft.load(tmp_path / "draft"), tmp_path / "copy.toml"))
    assert steps_of(tmp_path / "copy.toml") == steps_of(path)


@given(st.text("'\"\\\n\r\t\x7fa é"))
def test_any_text_is_written_so_that_it_reads_back(text):
    assert tomllib.loads(f"a = {inline([{'b': text}])}") == {"a": [{"b": text}]}


def test_backslashes_stay_readable_and_version_2_is_written_only_where_needed(tmp_path):
    options = (DraftOption("It's $\\frac12$", "true"), DraftOption("No", why="Look."))
    step, path = (
        Draft(opening(), "One", "It's\n$\\frac{1}{2}$", "Well?", options=options),
        tmp_path / "a.toml",
    )
    assert len(finish(writer.write_lesson("T", [step], path)).steps[0].options) == 2
    source = path.read_text("utf-8")
    assert "It's\n$\\frac{1}{2}$" in source and "It's $\\frac12$" in source and "lesson = 1" in source
    assert finish(writer.write_lesson("T", [replace(step, options=(), number="3/4")], path)).steps[0].answer
    assert "lesson = 2" in path.read_text("utf-8")
    finish(writer.write_lesson("T", [replace(step, text="$$w$$")], path))
    assert "lesson = 2" in path.read_text("utf-8")
    with pytest.raises(InputError, match="step 1: a list of sentences"):
        finish(writer.write_lesson("T", [replace(step, text="[\n'open")], path))


def test_a_step_without_a_scene_is_previewed_on_that_of_the_step_before():
    title, drafts = finish(draft.from_lesson(SAMPLES[1]))
    (step,) = finish(writer.preview(title, drafts[:2])).steps
    assert step.title == "A root" and len(step.scene.points) == 4


def test_a_draft_with_only_the_first_fields_still_opens(tmp_path):
    step = {"scene": "a.svmviz", "title": "One", "text": "t", "question": "q", "answer": "a"}
    (tmp_path / "draft").write_text(json.dumps({"svmviz_draft": 1, "title": "T", "steps": [step]}))
    assert draft.load(tmp_path / "draft") == ("T", [Draft(Path("a.svmviz"), "One", "t", "q", "a")])
