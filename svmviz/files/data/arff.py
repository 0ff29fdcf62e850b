"""Weka's ARFF, dense or sparse. SciPy reads no strings, weights or sparse rows, and names no lines."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmviz.draw.numerals import count
from svmviz.errors import InputError
from svmviz.files.choices import short
from svmviz.files.column_names import names_label
from svmviz.files.data.cells import parse_cell, unquoted
from svmviz.files.data.columns import TableBuilder
from svmviz.files.data.limits import check_shape
from svmviz.files.data.source import Progress, Source, numbered_lines
from svmviz.scene.table import Role

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^,\s{{}}]++")
_NEEDS_TOKENS = re.compile(r"['\"%{]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class _Attribute(NamedTuple):
    name: str
    kind: str  # "nominal", or the type as declared, in lower case
    values: list[str]  # of a nominal attribute


def is_arff(text: str) -> bool:
    return bool(
        re.search(r"^[ \t]*+@(relation|attribute)[ \t]", text[: 1 << 18], re.IGNORECASE | re.MULTILINE)
    )


def _value(token: str) -> str:
    """A missing value, which is a question mark without quotes, becomes the empty string."""
    if token == "?":
        return ""
    if token[:1] not in ("'", '"'):
        return token
    return re.sub(r"\\(['\"\\%nrt])", lambda escape: _ESCAPES.get(escape[1], escape[1]), unquoted(token))


def _tokens(line: str) -> list[str]:
    if _NEEDS_TOKENS.search(line):
        return [token for token in _TOKEN.findall(line) if token[0] != "%"]
    return list(map(str.strip, line.split(","))) if "," in line else line.split()


def _before(mark: str, text: str) -> str:
    """The text up to the first token that starts with the mark."""
    return text[: next((token.start() for token in _TOKEN.finditer(text) if token[0][0] == mark), None)]


def _attribute(declaration: str, where: str) -> _Attribute:
    parts = _ATTRIBUTE.fullmatch(declaration.strip())
    if not parts:
        raise InputError(f"{where} must give an attribute's name and type.")
    name, kind = _value(parts[1]), parts[2].split()[0].lower()
    if kind.startswith("relational"):
        raise InputError(f"{where} nests a relation in an attribute; only flat tables open.")
    if kind.startswith("{"):
        return _Attribute(name, "nominal", list(map(_value, _tokens(_before("}", parts[2][1:])))))
    return _Attribute(name, kind, [])


def _attributes(lines: Iterator[tuple[int, str]], name: str) -> list[_Attribute]:
    """Reads up to the line that opens the data. A declaration runs on until the next one starts."""
    declarations: list[tuple[int, list[str]]] = []
    current: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data") and declarations:
            return [_attribute(" ".join(parts), f"Line {start} of {name}") for start, parts in declarations]
        if line.startswith("@"):
            current = []
        if line.lower().startswith("@attribute"):
            declarations.append((number, current))
            check_shape(name, 0, len(declarations))
        current.append(_before("%", line))
    raise InputError(f"{name} is not a whole ARFF file: it needs @attribute lines and then @data.")


def _words(attribute: _Attribute) -> set[str]:
    """The declared values, unless they are distinct numbers and so can serve as a feature."""
    values = set(attribute.values) - {""}
    numbers = {cell.number for cell in map(parse_cell, values) if math.isfinite(cell.number)}
    return values if len(numbers) < len(values) else set()


def _split_weight(tokens: list[str], where: str) -> tuple[list[str], float]:
    """A row may end with its instance weight in braces."""
    if len(tokens) < 4 or tokens[-3] != "{" or tokens[-1] != "}":
        return tokens, 1.0
    weight = parse_cell(tokens[-2]).number
    if not 0 <= weight < math.inf:
        raise InputError(f"{where} has the weight {short(tokens[-2])}; it must be a number, 0 or more.")
    return tokens[:-3], weight


def _sparse_row(tokens: list[str], defaults: list[str], where: str) -> list[str]:
    if len(tokens) % 2 or tokens[-1] != "}":
        raise InputError(f"{where} must hold pairs of an index and a value between braces.")
    cells = defaults.copy()
    for index, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", index) or int(index) >= len(cells):
            raise InputError(f"{where} has the index {short(index)}, but {count(len(cells), 'attribute')}.")
        cells[int(index)] = _value(value)
    return cells


def read_arff(text: str, name: str, progress: Progress) -> Source:
    stripped = ((number, line.strip()) for number, line in numbered_lines(text, name, progress))
    lines = (pair for pair in stripped if pair[1] and pair[1][0] != "%")
    attributes = _attributes(lines, name)
    names = [attribute.name for attribute in attributes]
    check_shape(name, text.count("\n{"), len(names))
    # In a sparse row, a nominal attribute that is left out has its first value.
    defaults = [[*attribute.values, "0"][0] for attribute in attributes]
    roles: list[Role] = [""] * len(names)
    label = next((place for place, given in enumerate(names) if names_label(given)), len(names) - 1)
    if attributes[label].kind == "nominal":
        roles[label] = "classes"
    words = list(map(_words, attributes))
    strings = [place for place, attribute in enumerate(attributes) if attribute.kind == "string"]
    table = TableBuilder(name, names, roles, declared=words)
    weights = []
    for number, line in lines:
        where = f"Line {number} of {name}"
        tokens, weight = _split_weight(_tokens(line), where)
        cells = _sparse_row(tokens, defaults, where) if line[0] == "{" else list(map(_value, tokens))
        if len(cells) > len(names) and not any(tokens[len(names) :]):  # the row ends in a comma
            del cells[len(names) :]
        if len(cells) != len(names):
            raise InputError(
                f"{where} has {count(len(cells), 'value')} for {count(len(names), 'attribute')}."
            )
        for place in strings:
            words[place].add(cells[place])
        weights.append(weight)
        table.add(number, cells)
    if all(weight == 1 for weight in weights):
        return table.source([], "point")
    source = table.source(["The numbers in braces after the rows are the weights of the points."], "point")
    return replace(source, weights=np.array(weights))
