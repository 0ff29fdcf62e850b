"""The lesson builder's work: read from a lesson, or as bytes for its autosave, which may hold mistakes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.files import atomic, scene_format
from svmviz.files.encoding import decode_unicode
from svmviz.lessons.draft_step import Draft, DraftOption, from_table
from svmviz.lessons.reader import MAX_BYTES, lesson_document, parse_lesson
from svmviz.lessons.toml_editing import split
from svmviz.scene.scene import Scene


class LessonDraft(NamedTuple):
    title: str
    steps: Sequence[Draft]
    head: str = ""  # the TOML before the steps in the file that was opened, with its comments


class _StepPart(msgspec.Struct):
    """The fields of a Draft, in its order."""

    scene: str | dict[str, Any] | None  # a path, or the scene itself
    title: str
    text: str
    question: str
    answer: str
    hint: str = ""
    options: tuple[DraftOption, ...] = ()
    number: str = ""
    other_fields: dict[str, Any] | None = None
    source: str = ""


class _DraftPart(msgspec.Struct):
    svmviz_draft: Literal[1]
    title: str
    steps: list[_StepPart]
    head: str = ""


def from_lesson(path: Path) -> Sliced[LessonDraft]:
    """Raises InputError, as on playing it, if the lesson has a mistake outside its formulas."""
    data = atomic.read(path, MAX_BYTES)
    yield from parse_lesson(data, path, formulas=False)
    document = lesson_document(data)
    head, sources = split(decode_unicode(data, path.name))
    folder, steps = path.absolute().parent, zip(document.step, sources, strict=True)
    return LessonDraft(document.title, tuple(from_table(step, folder, text) for step, text in steps), head)


def _scene_entry(scene: Scene | Path | None) -> str | dict[str, Any] | None:
    if isinstance(scene, Scene):
        return scene_format.to_document(scene)
    return None if scene is None else str(scene)


def _scene(entry: str | dict[str, Any] | None) -> Scene | Path | None:
    if isinstance(entry, dict):
        return scene_format.from_document(entry)
    return None if entry is None else Path(entry)


def dumps(draft: LessonDraft) -> bytes:
    title, steps, head = draft
    entries = [
        vars(step) | {"scene": _scene_entry(step.scene), "options": list(map(vars, step.options))}
        for step in steps
    ]
    return json.dumps({"svmviz_draft": 1, "title": title, "steps": entries, "head": head}).encode()


def load(path: Path) -> LessonDraft:
    try:
        part = msgspec.convert(json.loads(path.read_bytes()), _DraftPart)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise InputError(f"{path.name} is damaged, or is not the draft of a lesson.") from None
    steps = [Draft(_scene(step.scene), *msgspec.structs.astuple(step)[1:]) for step in part.steps]
    return LessonDraft(part.title, steps, part.head)
