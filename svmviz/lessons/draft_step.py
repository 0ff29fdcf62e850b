"""A step as the lesson builder holds it, and its conversion from and to the table in a lesson file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svmviz.errors import InputError
from svmviz.lessons.capture import scene_fields, without_reveal
from svmviz.lessons.toml_editing import array
from svmviz.scene.scene import Scene

_LIST_START = "[\n"


@dataclass(frozen=True)
class DraftOption:
    say: str
    condition: str = "false"
    why: str = ""


@dataclass(frozen=True)
class Draft:
    scene: Scene | Path | None  # None if it is among `other_fields`, or the step keeps the student's
    title: str
    text: str = ""
    question: str = ""
    answer: str = ""  # the text that is revealed
    hint: str = ""
    options: tuple[DraftOption, ...] = ()
    number: str = ""  # the expression for a typed answer
    other_fields: dict[str, Any] | None = None  # as in a lesson file; with None, those that suit the scene
    source: str = ""  # the TOML of a step from a file, with its comments


def _editable(text: str | list[Any]) -> str:
    """A list of sentences is edited as the TOML that it is."""
    return text if isinstance(text, str) else array(text, multiline=True).as_string()


def _stored(text: str) -> Any:
    if not text.startswith(_LIST_START):
        return text
    try:
        return tomllib.loads(f"text = {text}")["text"]
    except (ValueError, RecursionError) as error:
        raise InputError(f"a list of sentences is not valid TOML: {str(error)[:200]}.") from None


def from_table(table: Mapping[str, Any], folder: Path, source: str) -> Draft:
    """The table must be that of a valid step."""
    rest = dict(table)
    reveal = dict(rest.pop("reveal", {}))
    scene = folder / rest.pop("scene") if isinstance(rest.get("scene"), str) else None
    options = [DraftOption(o["say"], o["if"], _editable(o.get("why", ""))) for o in rest.pop("options", [])]
    title, text, question, hint = (
        _editable(rest.pop(key, "")) for key in ("title", "text", "question", "hint")
    )
    answer, number = _editable(reveal.pop("text", "")), str(rest.pop("answer", ""))
    rest["reveal"] = reveal
    return Draft(scene, title, text, question, answer, hint, tuple(options), number, rest, source)


def _filled(**texts: str) -> dict[str, Any]:
    return {key: _stored(text) for key, text in texts.items() if text.strip()}


def to_table(draft: Draft, scene: Scene | None, entry: str | dict[str, str] | None) -> dict[str, Any]:
    """`scene` is the draft's own, loaded, and `entry` what the file has for it."""
    text, answer = draft.text, draft.answer
    rest = scene_fields(scene) if draft.other_fields is None and scene else dict(draft.other_fields or {})
    if not draft.question.strip():
        rest = without_reveal(rest)
        if not draft.source:
            text, answer = f"{text} {answer}".strip(), ""
    reveal = rest.pop("reveal", {}) | _filled(text=answer)
    table: dict[str, Any] = {"title": draft.title}
    table |= _filled(text=text, question=draft.question, answer=draft.number, hint=draft.hint) | rest
    if draft.options:
        table["options"] = [{"say": o.say, "if": o.condition, **_filled(why=o.why)} for o in draft.options]
    if draft.options or "answer" in table:
        table.pop("goal", None)
    if "answer" not in table:
        table.pop("tolerance", None)
    return table | ({"scene": entry} if entry else {}) | ({"reveal": reveal} if reveal else {})
