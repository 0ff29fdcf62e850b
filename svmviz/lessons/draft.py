"""The lesson builder's unfinished work as bytes, for its autosave. Unlike a lesson, it may hold mistakes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec

from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.lessons.writer import Draft
from svmviz.scene.scene import Scene

LessonDraft = tuple[str, Sequence[Draft]]  # the title and the steps


class _StepPart(msgspec.Struct):
    scene: str | dict[str, Any]  # a path, or the scene itself
    title: str
    text: str
    question: str
    answer: str


class _DraftPart(msgspec.Struct):
    svmviz_draft: Literal[1]
    title: str
    steps: list[_StepPart]


def dumps(draft: LessonDraft) -> bytes:
    title, steps = draft
    entries = [
        vars(step)
        | {"scene": str(step.scene) if isinstance(step.scene, Path) else scene_format.to_document(step.scene)}
        for step in steps
    ]
    return json.dumps({"svmviz_draft": 1, "title": title, "steps": entries}).encode()


def _scene(entry: str | dict[str, Any]) -> Scene | Path:
    return Path(entry) if isinstance(entry, str) else scene_format.from_document(entry)


def load(path: Path) -> LessonDraft:
    try:
        part = msgspec.convert(json.loads(path.read_bytes()), _DraftPart)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise InputError(f"{path.name} is damaged, or is not the draft of a lesson.") from None
    return part.title, [
        Draft(_scene(step.scene), step.title, step.text, step.question, step.answer) for step in part.steps
    ]
