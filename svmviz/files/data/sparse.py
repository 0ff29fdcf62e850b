"""LIBSVM and SVMlight: a label, perhaps a query, and index:value for each value that is not 0."""

import re
from array import array
from itertools import islice

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.errors import InputError
from svmviz.files.choices import short
from svmviz.files.data.columns import text_column
from svmviz.files.data.limits import MAX_COLUMNS, check_shape
from svmviz.files.data.source import Progress, Source, numbered_lines
from svmviz.scene.table import DataColumn

_ROW = re.compile(r"([^\s:]++)(?:\s++qid:(\S++))?((?:\s++[0-9]{1,30}:[^\s:]++)*+)")
_LOOKS_SPARSE = re.compile(r"(?:[^\s,;|]++|\d++(?:,\d++)++)(?:\s++(?:qid|-?\d++):[^\s,;]*+)++")


def _content(line: str) -> str:
    return line.partition("#")[0].strip()


def is_sparse(text: str) -> bool:
    lines = (_content(line) for line in text[: 1 << 18].split("\n"))
    sample = list(islice((line for line in lines if " " in line or "\t" in line), 20))
    whole = [line if len(line) < 2000 else line[:2000].rsplit(None, 1)[0] for line in sample]
    return bool(sample) and 2 * sum(bool(_LOOKS_SPARSE.fullmatch(line)) for line in whole) >= len(sample)


def _fault(line: str) -> str:
    label, *cells = line.split()
    if ":" in label:
        return "has no label before its values"
    for cell in cells:
        index, _, value = cell.partition(":")
        if index != "qid" and not (re.fullmatch(r"[0-9]{1,30}", index) and _is_float(value)):
            return f"has “{short(cell)}” where index:value belongs"
    return "must give one qid, straight after the label"


def _is_float(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _is_gram_matrix(table: Floats) -> bool:
    """In LIBSVM's format for precomputed kernels, index 0 is the row's own number and index j is K(i, j)."""
    serials = table[:, 0]
    is_serial = np.isin(serials, np.arange(1, table.shape[1])).all()
    if not is_serial or not 1 < len(np.unique(serials)) == len(table):
        return False
    square = table[:, serials.astype(int)]
    with np.errstate(all="ignore"):
        return bool(np.allclose(square, square.T, rtol=1e-4))


def read_sparse(text: str, name: str, progress: Progress) -> Source:
    lines, counts, indices, values = array("q"), array("q"), array("i"), array("d")
    labels: list[str] = []
    queries: list[str] = []
    shared: dict[str, str] = {}
    highest = 0
    for number, line in numbered_lines(text, name, progress):
        if not (line := _content(line)):
            continue
        row = _ROW.fullmatch(line)
        cells = row[3].replace(":", " ").split() if row else []
        try:
            values.extend(map(float, cells[1::2]))
        except ValueError:
            row = None
        if not row:
            raise InputError(f"Line {number} of {name} {_fault(line)}.")
        if "," in row[1]:
            raise InputError(
                f"Line {number} of {name} has several labels ({short(row[1])}); a row takes one."
            )
        places = list(map(int, cells[::2]))
        highest = max(highest, max(places, default=0))
        if highest > MAX_COLUMNS:
            raise InputError(
                f"Line {number} of {name} has the index {highest:,}; the limit is {MAX_COLUMNS:,} columns."
            )
        if len(set(places)) < len(places):
            raise InputError(f"Line {number} of {name} gives the same index twice.")
        indices.extend(places)
        counts.append(len(places))
        lines.append(number)
        labels.append(shared.setdefault(row[1], row[1]))
        queries.append(shared.setdefault(row[2] or "", row[2] or ""))
        if not len(lines) % 1024:
            check_shape(name, len(lines), highest)
    check_shape(name, len(lines), highest)
    if not indices:
        raise InputError(f"{name} has no index:value pairs.")
    first = min(1, int(np.min(indices)))
    dense = np.zeros((highest + 1, len(lines)))
    dense[np.asarray(indices), np.repeat(np.arange(len(lines), dtype=np.int32), counts)] = values
    if len(values) == dense.size and _is_gram_matrix(dense.T):
        raise InputError(
            f"{name} holds a precomputed kernel (a Gram matrix, with row numbers at index 0), not features; "
            "open the points that it was computed from."
        )
    # The label comes last, so that a column's number is its index in the file.
    columns = [DataColumn(f"x{index}", dense[index], role="feature") for index in range(first, highest + 1)]
    columns.append(text_column("label", labels, "label"))
    if any(queries):
        columns.append(text_column("qid", queries, "query"))
    notes = () if first else ("The indices begin at 0, so column 1 is x0.",)
    return Source(name, tuple(columns), np.array(lines), notes, is_sparse=True)
