"""Editing a lesson's TOML with tomlkit, so that its author's comments and layout stay."""

import json
import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Item

# With three quotes in it, such a line may be the end of a string.
_BLANK_OR_COMMENT = re.compile(r"""[ \t]*(#(?!.*('{3}|"{3})).*)?\n""")


def _string(text: str) -> Item:
    """Literal where possible, so that LaTeX keeps single backslashes."""
    if re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", text):
        # tomlkit's own escapes include those of TOML 1.1, which tomllib does not read.
        return tomlkit.value(json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f"))
    if "\n" in text:
        return tomlkit.value(f"'''\n{text}'''")  # a reader drops the first line break
    return tomlkit.string(text, literal=True, multiline="'" in text)


def inline(value: Any) -> Item:
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: inline(entry) for key, entry in value.items()})
        return table
    if isinstance(value, list):
        return array(value, multiline=any(isinstance(entry, Mapping) for entry in value))
    return tomlkit.item(value)


def array(values: list[Any], multiline: bool) -> Array:
    result = tomlkit.array().multiline(multiline)
    result.extend(map(inline, values))
    return result


def _update(written: Any, wanted: Any) -> None:
    """Make a table or an array hold the wanted values, and leave alone those that it already has."""
    keys: Any = wanted if isinstance(wanted, Mapping) else range(len(wanted))
    present = list(written) if isinstance(wanted, Mapping) else range(len(written))
    for key in reversed(present):
        if key not in keys:
            del written[key]
    for key in keys:
        value = wanted[key]
        if key not in present:
            if isinstance(written, list):
                written.append(value if isinstance(written, AoT) else inline(value))
            else:
                written[key] = inline(value)
        elif any(isinstance(value, kind) and isinstance(written[key], kind) for kind in (Mapping, list)):
            _update(written[key], value)
        elif written[key] != value:
            written[key] = inline(value)


def edited_head(source: str, values: Mapping[str, Any]) -> str:
    document = tomlkit.parse(source)
    _update(document, values)
    return document.as_string()


def edited_step(source: str, values: Mapping[str, Any]) -> str:
    """`source` is from `split`, or empty for a new step."""
    document: Any = tomlkit.parse(source or "\n[[step]]\n" + "[step.reveal]\n" * ("reveal" in values))
    _update(document["step"][0], values)
    return str(document.as_string())


def split(source: str) -> tuple[str, list[str]]:
    """The text before the steps, and that of each step with the comments above it."""
    document = tomlkit.parse(source.replace("\r\n", "\n").removesuffix("\n") + "\n")
    steps = document.pop("step")
    if not isinstance(steps, AoT):  # one inline array, whose steps will be written as tables
        comments = re.findall(r"#.*\n", steps.as_string() + steps.trivia.comment + "\n")
        return document.as_string() + "".join(comments), [""] * len(steps)
    parts = [document.as_string(), *(tomlkit.dumps({"step": AoT([step], parsed=True)}) for step in steps)]
    for index in range(len(steps)):
        lines = re.findall(".*\n", parts[index])
        end = len(lines) - len(list(takewhile(_BLANK_OR_COMMENT.fullmatch, reversed(lines))))
        parts[index], parts[index + 1] = "".join(lines[:end]), "".join(lines[end:]) + parts[index + 1]
    return parts[0], parts[1:]
