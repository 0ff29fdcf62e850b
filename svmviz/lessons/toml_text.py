"""TOML for people to edit. Its strings are literal where possible, so LaTeX keeps single backslashes."""

import json
import re
from collections.abc import Mapping
from typing import Any


def _string(text: str) -> str:
    if re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", text):
        return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")
    if "\n" in text:
        return f"'''\n{text}'''"  # a reader drops the first line break
    return f"'''{text}'''" if "'" in text else f"'{text}'"


def inline(value: Any) -> str:
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {inline(entry)}' for key, entry in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return str(value).lower()


def one_on_each_line(values: list[Any]) -> str:
    return "[\n" + "".join(f"  {inline(value)},\n" for value in values) + "]"


def assignments(table: Mapping[str, Any]) -> list[str]:
    """The keys must need no quotes. A list that holds tables gets a line for each entry."""
    lines = []
    for key, value in table.items():
        is_long = isinstance(value, list) and any(isinstance(entry, Mapping) for entry in value)
        lines.append(f"{key} = {one_on_each_line(value) if is_long else inline(value)}")
    return lines
