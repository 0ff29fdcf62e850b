"""A step as the lesson builder holds it, and its conversion from and to the table in a lesson file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svmviz.errors import InputError
from svmviz.lessons.toml_editing import array
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene

_SOLUTION = ("boundary", "margins", "band", "shading", "support", "slack", "slack_values", "mistakes")
_NUMBERS = ("margin", "support", "error")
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
    question: str = ""  # with one, the solution is hidden until it is revealed
    answer: str = ""  # the text that is revealed
    hint: str = ""
    options: tuple[DraftOption, ...] = ()
    number: str = ""  # the expression for a typed answer
    other_fields: dict[str, Any] | None = None  # of a step from a file; a new step gets defaults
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


def _defaults(scene: Scene, asks: bool) -> dict[str, Any]:
    numbers = {"numbers": list(_NUMBERS)}
    if not asks:
        return {"controls": ["C"], **numbers}
    layers = [name for name in _SOLUTION if shows(scene, name)]
    return {"controls": ["C"], "reveal": {"layers": layers, **numbers}}


def _filled(**texts: str) -> dict[str, Any]:
    return {key: _stored(text) for key, text in texts.items() if text.strip()}


def to_table(draft: Draft, scene: Scene | None, file: str) -> dict[str, Any]:
    """`scene` is the draft's own, loaded, and `file` the name of its copy."""
    text, answer, asks = draft.text, draft.answer, bool(draft.question.strip())
    rest = dict(draft.other_fields or {})
    if draft.other_fields is None and scene is not None:
        rest = _defaults(scene, asks)
        if not asks:
            text, answer = f"{text} {answer}".strip(), ""
    reveal = rest.pop("reveal", {}) | _filled(text=answer)
    table = {"title": draft.title, **_filled(scene=file), **rest}
    table |= _filled(text=text, question=draft.question, answer=draft.number, hint=draft.hint)
    if draft.options:
        table["options"] = [{"say": o.say, "if": o.condition, **_filled(why=o.why)} for o in draft.options]
    if draft.options or "answer" in table:
        table.pop("goal", None)
    if "answer" not in table:
        table.pop("tolerance", None)
    return table | ({"reveal": reveal} if reveal else {})
