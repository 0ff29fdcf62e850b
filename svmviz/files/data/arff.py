"""Weka's ARFF, dense or sparse. SciPy's reader takes no strings or sparse rows, and names no lines."""

import re
from collections.abc import Iterator

from svmviz.errors import InputError
from svmviz.files.data.cells import unquoted
from svmviz.files.data.choices import counted, short
from svmviz.files.data.columns import TableBuilder
from svmviz.files.data.limits import check_shape
from svmviz.files.data.names import names_label
from svmviz.files.data.source import Progress, Role, Source
from svmviz.files.data.text import numbered_lines

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^,\s]++")


def is_arff(text: str) -> bool:
    return bool(
        re.search(r"^[ \t]*+@(relation|attribute)[ \t]", text[: 1 << 18], re.IGNORECASE | re.MULTILINE)
    )


def _value(token: str) -> str:
    return re.sub(r"\\(['\"\\%])", r"\1", unquoted(token))


def _values(line: str) -> list[str]:
    if "'" in line or '"' in line or "%" in line:
        return [_value(token) for token in _TOKEN.findall(line) if token[0] != "%"]
    return line.split(",") if "," in line else line.split()


def _attributes(lines: Iterator[tuple[int, str]], name: str) -> tuple[list[str], list[str]]:
    """The name and the type of each, up to the line that opens the data."""
    names: list[str] = []
    kinds: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data") and names:
            return names, kinds
        if not line.lower().startswith("@attribute"):
            continue
        attribute = _ATTRIBUTE.fullmatch(line)
        if not attribute:
            raise InputError(f"Line {number} of {name} must give an attribute's name and type.")
        if attribute[2].lower().startswith("relational"):
            raise InputError(
                f"Line {number} of {name} nests a relation in an attribute; only flat tables open."
            )
        names.append(_value(attribute[1]))
        kinds.append(attribute[2])
        check_shape(name, 0, len(names))
    raise InputError(f"{name} is not a whole ARFF file: it needs @attribute lines and then @data.")


def _sparse_row(line: str, defaults: list[str], where: str) -> list[str]:
    cells, tokens = defaults.copy(), _TOKEN.findall(line[1:].rpartition("}")[0])
    if len(tokens) % 2 or "}" not in line:
        raise InputError(f"{where} must hold pairs of an index and a value between braces.")
    for index, value in zip(tokens[::2], tokens[1::2], strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", index) or int(index) >= len(cells):
            raise InputError(f"{where} has the index {short(index)}, but {counted(len(cells), 'attribute')}.")
        cells[int(index)] = _value(value)
    return cells


def read_arff(text: str, name: str, progress: Progress) -> Source:
    stripped = ((number, line.strip()) for number, line in numbered_lines(text, name, progress))
    lines = (pair for pair in stripped if pair[1] and pair[1][0] != "%")
    names, kinds = _attributes(lines, name)
    nominal = [kind.startswith("{") for kind in kinds]
    check_shape(name, text.count("\n{"), len(names))
    # In a sparse row, a nominal attribute that is left out has its first value.
    defaults = [[*_values(kind.strip("{} ")), ""][0] if kind[0] == "{" else "0" for kind in kinds]
    roles: list[Role] = [""] * len(names)
    label = next((place for place, given in enumerate(names) if names_label(given)), len(names) - 1)
    if nominal[label]:
        roles[label] = "classes"
    table = TableBuilder(name, names, roles)
    for number, line in lines:
        where = f"Line {number} of {name}"
        cells = _sparse_row(line, defaults, where) if line[0] == "{" else _values(line)
        if len(cells) != len(names):
            raise InputError(
                f"{where} has {counted(len(cells), 'value')} for {counted(len(names), 'attribute')}."
            )
        table.add(number, cells)
    return table.source([], "point")
