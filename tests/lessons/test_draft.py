import json
import re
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
from svmviz.lessons.toml_editing import inline
from svmviz.scene.generators import opening

SAMPLES = sorted(Path(__file__).parent.glob("version-*/lesson.toml"))


@pytest.fixture(autouse=True)
def without_typesetting(monkeypatch):
    monkeypatch.setattr(writer, "parse_lesson", lambda data, path: parse_lesson(data, path, formulas=False))


def steps_of(path):
    steps = tomllib.loads(path.read_text("utf-8"))["step"]
    return [step | {"answer": str(step.get("answer"))} | saved_scene(step) for step in steps]


def saved_scene(step):
    scene = step.get("scene", {})
    return {"scene": "saved"} if isinstance(scene, str) or "saved" in scene else {}


@pytest.mark.parametrize("path", [*SAMPLES, *course.files()], ids=lambda path: path.parent.name + path.stem)
def test_a_lesson_that_is_opened_autosaved_and_saved_keeps_every_field(path, tmp_path):
    (tmp_path / "draft").write_bytes(draft.dumps(finish(draft.from_lesson(path))))
    title, steps, head = draft.load(tmp_path / "draft")
    finish(writer.write_lesson(title, steps, tmp_path / "copy.toml", head))
    assert steps_of(tmp_path / "copy.toml") == steps_of(path)


COMMENTED = """# Week 3
svmviz_lesson = 1  # format
title = 'Old'  # shown in the menu

# About one
[[step]]  # first
title = 'One'  # short
scene = { generate = 'blobs' }
# Ask slowly
question = 'Well?'
options = [
  # the usual mistake
  { say = 'No', if = 'false' },  # most choose it
  { say = 'Yes', if = 'true' },
]
reveal.text = '''
So.
# not a comment'''

# About two
[[step]]
title = 'Two'
scene = { generate = 'moons' }
question = 'And?'

[[step.options]]  # the only one
say = 'A'
if = 'true'

[step.reveal]
# Pause here
text = 'Thus.'
# The end"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_stay_with_their_steps_through_edits_and_reordering(tmp_path, line_end):
    path = tmp_path / "a.toml"
    path.write_text(COMMENTED, newline=line_end)
    (tmp_path / "draft").write_bytes(draft.dumps(finish(draft.from_lesson(path))))
    _, (one, two), head = draft.load(tmp_path / "draft")
    options = (DraftOption("Never", why="Look."), one.options[1], DraftOption("Maybe"))
    one = replace(one, title="Uno", hint="$\\frac12$", options=options)
    two = replace(two, answer="Hence.", text="New", options=(*two.options, DraftOption("B")))
    finish(writer.write_lesson("New", [two, one], path, head))
    saved = path.read_text("utf-8")
    assert sorted(re.findall("#.*", saved)) == sorted(re.findall("#.*", COMMENTED))
    assert saved.startswith("# Week 3\nsvmviz_lesson = 3  # format\ntitle = 'New'  # shown in the menu\n")
    assert "# About two\n[[step]]\ntitle = 'Two'" in saved
    assert "# About one\n[[step]]  # first\ntitle = 'Uno'  # short" in saved
    reopened = finish(draft.from_lesson(path)).steps
    assert [replace(step, source="") for step in reopened] == [replace(s, source="") for s in (two, one)]


def test_steps_in_one_inline_array_keep_their_comments(tmp_path):
    path = tmp_path / "a.toml"
    step = "{ title = 'One', scene = { generate = 'blobs' } }"
    path.write_text(f"svmviz_lesson = 2\nstep = [\n  # Slowly\n  {step},\n]\ntitle = 'T'  # mine\n")
    title, steps, head = finish(draft.from_lesson(path))
    assert finish(writer.write_lesson(title, steps, path, head)).steps[0].title == "One"
    assert sorted(re.findall("#.*", path.read_text("utf-8"))) == ["# Slowly", "# mine"]


@given(st.text("'\"\\\n\r\t\x7f\x1b#a é"))
def test_any_text_is_written_so_that_it_reads_back(text):
    assert tomllib.loads(f"a = {inline([{'b': text}]).as_string()}") == {"a": [{"b": text}]}


def test_backslashes_stay_readable_and_version_3_is_written(tmp_path):
    options = (DraftOption("It's $\\frac12$", "true"), DraftOption("No", why="Look."))
    step, path = (
        Draft(opening(), "One", "It's\n$\\frac{1}{2}$", "Well?", options=options),
        tmp_path / "a.toml",
    )
    assert len(finish(writer.write_lesson("T", [step], path)).steps[0].options) == 2
    source = path.read_text("utf-8")
    assert "It's\n$\\frac{1}{2}$" in source and "It's $\\frac12$" in source and "lesson = 3" in source
    assert finish(writer.write_lesson("T", [replace(step, options=(), number="3/4")], path)).steps[0].answer
    with pytest.raises(InputError, match="step 1: a list of sentences"):
        finish(writer.write_lesson("T", [replace(step, text="[\n'open")], path))


def test_a_step_without_a_scene_is_previewed_on_that_of_the_step_before():
    title, drafts, _ = finish(draft.from_lesson(SAMPLES[1]))
    (step,) = finish(writer.preview(title, drafts[:2])).steps
    assert step.title == "A root" and len(step.scene.points) == 4


def test_a_draft_with_only_the_first_fields_still_opens(tmp_path):
    step = {"scene": "a.svmviz", "title": "One", "text": "t", "question": "q", "answer": "a"}
    (tmp_path / "draft").write_text(json.dumps({"svmviz_draft": 1, "title": "T", "steps": [step]}))
    assert draft.load(tmp_path / "draft") == ("T", [Draft(Path("a.svmviz"), "One", "t", "q", "a")], "")
