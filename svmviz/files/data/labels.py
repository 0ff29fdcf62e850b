"""The classes in a column."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.files.choices import Ambiguous, listed, short
from svmviz.files.column_names import names_classes
from svmviz.files.data.cells import parse_cell, unquoted
from svmviz.scene.table import DataColumn, number_text

MAX_NUMBERED_CLASSES = 20  # a column of whole numbers with more values than this is a quantity
_SPELLED = re.compile(r"(?<![\w.,+-])(0\d+|\d+\.\d*[1-9]0+|[a-zA-Z]{4,6})(?![\w.,])")


@dataclass(frozen=True, eq=False)
class ColumnClasses:
    names: list[str]  # in sorted order: by value if all are numbers
    codes: Ints  # for each row its class, or −1 if it has none
    values: Floats | None = None
    notes: tuple[str, ...] = ()

    def find(self, wanted: object, field: str) -> int:
        if (code := class_index(self.names, str(wanted))) < 0:
            raise Ambiguous(f"There is no class “{short(str(wanted))}”", field, self.names)
        return code


def class_index(names: Sequence[str], text: str) -> int:
    """The place of a class among these names, in any spelling, or −1."""
    if text in names:
        return names.index(text)
    folded, number = _folded(text), parse_cell(text).number
    same = (_folded(name) == folded or parse_cell(name).number == number for name in names)
    return next((code for code, is_same in enumerate(same) if is_same), -1)


def has_class(column: DataColumn, wanted: object) -> bool:
    return wanted is not None and class_index(classes_of(column).names, str(wanted)) >= 0


def _folded(name: str) -> str:
    """A key that is equal for spellings that differ in spaces, case, Unicode form or a final stop."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold().rstrip(".。")


def _number_names(column: DataColumn, values: Floats, codes: Ints) -> list[str]:
    """A code such as 010 or 1.10, and True or False, keep their spelling. Other numbers are plain."""
    names = [number_text(value) for value in values.tolist()]
    if any(_SPELLED.search(block) for block in column.written):
        found, first = np.unique(codes, return_index=True)
        cells = map(unquoted, column.cells()[first[found >= 0]])
        return [cell if _SPELLED.match(cell) else name for cell, name in zip(cells, names, strict=True)]
    return names


def classes_of(column: DataColumn) -> ColumnClasses:
    if not column.word_count:
        known = np.isfinite(column.numbers)
        codes = np.full(len(known), -1)
        values, codes[known] = np.unique(column.numbers[known], return_inverse=True)
        return ColumnClasses(_number_names(column, values, codes), codes, values)
    order: dict[str, int] = {"": 0}
    places = np.array([order.setdefault(text, len(order)) for text in column.texts()])
    counts = dict(zip(order, np.bincount(places, minlength=len(order)).tolist(), strict=True))
    spellings: dict[str, list[str]] = {}
    for text in sorted(list(order)[1:], key=lambda text: (-counts[text], text)):
        spellings.setdefault(_folded(text), []).append(text)
    groups = sorted(spellings.values())
    if len(groups) == 1 or any(sum(text in column.declared for text in group) > 1 for group in groups):
        groups = [[text] for text in sorted(list(order)[1:])]  # A and a are different classes
    code_of = {text: code for code, group in enumerate(groups) for text in group}
    notes = [
        f"Read {listed(group[1:])} as the class {short(group[0])}." for group in groups if len(group) > 1
    ]
    codes = np.array([code_of.get(text, -1) for text in order])[places]
    return ColumnClasses([group[0] for group in groups], codes, notes=tuple(notes[:20]))


def category_codes(column: DataColumn, known: Sequence[str] = ()) -> tuple[Floats, tuple[str, ...]]:
    """For each cell the place of its word, or NaN for a gap, and the words: the known ones, then new ones."""
    classes = classes_of(column)
    words = (*known, *(name for name in classes.names if class_index(known, name) < 0))
    places = [class_index(words, name) for name in classes.names]
    return np.array([*places, np.nan])[classes.codes], words


def value_count(column: DataColumn) -> int:
    """How many different values a column has, judged on an even sample if it is long."""
    numbers = column.numbers[np.isfinite(column.numbers)]
    sampled = len(np.unique(numbers[:: max(1, len(numbers) // 5000)]))
    count = sampled if sampled > MAX_NUMBERED_CLASSES else len(np.unique(numbers))
    if column.is_numeric:
        return count
    words = column.words[1:1000]
    return count + (2 if len(words) == 2 else len({_folded(word) for word in words}))


def holds_classes(column: DataColumn) -> bool:
    """Whether the values look like class labels: few, repeated, and words or whole numbers."""
    count, filled = value_count(column), column.number_count + column.word_count
    if column.role == "classes" or count == 2:
        return True
    if column.is_numeric and not column.is_whole:
        return False
    if names_classes(column.name) and column.named and (column.role != "label" or not column.is_numeric):
        return count >= 2
    return 2 <= count <= min(MAX_NUMBERED_CLASSES if column.is_numeric else 100, filled * 0.6)
