"""Convert rows of text to typed columns, a block of rows at a time to limit memory."""

import re
import unicodedata
from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.files.choices import Ambiguous, listed, short
from svmviz.files.data.cells import PLACEHOLDERS, Cell, parse_cell
from svmviz.files.data.limits import check_shape
from svmviz.files.data.source import Source
from svmviz.scene.table import SEPARATOR, DataColumn, Dialect, Role

_BLOCK_CELLS = 30_000
_GAPS = dict.fromkeys(["", "NA", "?", "N/A", "n/a"], "nan")
_NOT_THOUSANDS = re.compile(r"\.(?!\d{3}(?![\deE]))|(?<!\d)0?\.|\d{4}\.")
_MARKS = {"point": ".", "comma": ","}


class _ColumnBuilder:
    """Builds one column. Numbers like 1,234 are resolved once the file's decimal mark is known."""

    def __init__(self, declared: Set[str] = frozenset()) -> None:
        self.declared = declared
        self.count = 0
        self.blocks: list[Floats] = []
        self.coded: list[tuple[int, NDArray[np.int32]]] = []
        self.words = {"": 0}
        self.marks: set[str] = set()
        self.doubtful: dict[str, list[Ints]] = {}
        self.had_units = False
        self.written: list[str] = []

    def add(self, cells: Sequence[str]) -> None:
        if self.declared or not self._add_plain(cells):
            self._add_any(cells)
        self.count += len(cells)
        if (written := SEPARATOR.join(cells)).count(SEPARATOR) >= len(cells):
            written = SEPARATOR.join(cell.replace(SEPARATOR, "") for cell in cells)
        self.written.append(written)

    def _add_plain(self, cells: Sequence[str]) -> bool:
        joined = "\0".join(map(_GAPS.get, cells, cells))
        mark = "," if "," in joined else "."
        if "_" in joined or (mark == "," and "." in joined):
            return False
        joined = joined.replace(",", ".")
        texts = joined.split("\0")
        if len(texts) != len(cells):
            return False
        try:
            self.blocks.append(np.fromiter(map(float, texts), float, len(texts)))
        except ValueError:
            return False
        if "." in joined and (mark in self.marks or _NOT_THOUSANDS.search(joined)):
            self.marks.add(mark)
        elif "." in joined:
            self._mark_ambiguous(mark, ["." in text for text in texts])
        return True

    def _add_any(self, cells: Sequence[str]) -> None:
        order = {text: place for place, text in enumerate(dict.fromkeys(cells))}
        places = np.fromiter(map(order.__getitem__, cells), int, len(cells))
        kinds = [Cell(word=text) if text in self.declared else parse_cell(text) for text in order]
        self.blocks.append(np.array([cell.number for cell in kinds])[places])
        codes = np.array([self.words.setdefault(cell.word, len(self.words)) for cell in kinds], np.int32)
        if codes.any():
            self.coded.append((self.count, codes[places]))
        self.marks |= {cell.mark for cell in kinds if cell.mark and not cell.doubtful}
        self.had_units |= any(cell.unit for cell in kinds)
        for mark in {cell.mark for cell in kinds if cell.doubtful}:
            self._mark_ambiguous(
                mark, np.array([cell.doubtful and cell.mark == mark for cell in kinds])[places]
            )

    def _mark_ambiguous(self, mark: str, chosen: Sequence[bool]) -> None:
        self.doubtful.setdefault(mark, []).append(self.count + np.flatnonzero(chosen))

    def column(self, name: str, role: Role, named: bool) -> DataColumn:
        numbers = np.concatenate(self.blocks)
        self.blocks.clear()
        if not self.coded:
            return DataColumn(name, numbers, role=role, named=named, written=self.written)
        codes = np.zeros(self.count, np.int32)
        for start, block in self.coded:
            codes[start : start + len(block)] = block
        if self.declared:
            return DataColumn(
                name, numbers, codes, tuple(self.words), role, named, self.written, self.declared
            )
        gaps = np.array([word.lower() in PLACEHOLDERS for word in self.words])[codes]
        column = DataColumn(name, numbers, codes, tuple(self.words), role, named, self.written)
        without_gaps = replace(column, codes=np.where(gaps, 0, codes))
        is_class_too = len(np.unique(numbers[~np.isnan(numbers)][:1000])) < 2
        return without_gaps if without_gaps.is_numeric and not is_class_too else column


class TableBuilder:
    """Takes rows of equal length. A name of "" means that the file gives none.

    `declared` has for each column the cells that are words as written, even if they look like NA or a number.
    """

    def __init__(
        self,
        name: str,
        names: Sequence[str],
        roles: Sequence[Role] = (),
        unit: str = "line",
        declared: Sequence[Set[str]] = (),
    ) -> None:
        check_shape(name, 0, len(names))
        self._name, self._names, self._unit = name, names, unit
        self._roles: Sequence[Role] = roles or [""] * len(names)
        self._builders = [_ColumnBuilder(words) for words in declared or [frozenset()] * len(names)]
        self._block_rows = max(32, _BLOCK_CELLS // len(names))
        self._rows: list[Sequence[str]] = []
        self._lines: list[int] = []

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, line: int, cells: Sequence[str]) -> None:
        self._lines.append(line)
        self._rows.append(cells)
        if len(self._rows) >= self._block_rows:
            self._flush()

    def _flush(self) -> None:
        check_shape(self._name, len(self), len(self._names))
        if self._rows:
            for builder, cells in zip(self._builders, zip(*self._rows, strict=True), strict=True):
                builder.add(cells)
        self._rows = []

    def source(
        self, notes: Sequence[str], decimal: str | None, separator: str = "", like: Dialect | None = None
    ) -> Source:
        """The finished table. Where it shows no decimal mark, it has that of a file `like` it."""
        self._flush()
        if not len(self):
            raise InputError(f"{self._name} has no rows of data.")
        columns = [
            builder.column(name, role, bool(given))
            for builder, name, role, given in zip(
                self._builders, distinct_names(self._names), self._roles, self._names, strict=True
            )
        ]
        numeric = [pair for pair in zip(self._builders, columns, strict=True) if pair[1].is_numeric]
        shown = {_MARKS[decimal]} if decimal else set().union(*(builder.marks for builder, _ in numeric))
        if not shown and like and like.decimal and separator in ("", like.separator):
            shown = {like.decimal}
        if not shown and separator != ";" and any("." in builder.doubtful for builder, _ in numeric):
            shown = set() if any("," in builder.doubtful for builder, _ in numeric) else {"."}
        notes = [*notes, *self._resolve_decimal_marks(numeric, shown, is_chosen=bool(decimal))]
        if with_units := [column.name for builder, column in numeric if builder.had_units]:
            notes.append(f"Read the numbers in {listed(with_units)} without their currency or percent signs.")
        while columns and columns[-1].is_empty and not columns[-1].named:
            columns.pop()
        source = Source(self._name, tuple(columns), np.array(self._lines), tuple(notes), self._unit)
        return replace(source, dialect=Dialect(separator, min(shown) if len(shown) == 1 else ""))

    def _resolve_decimal_marks(
        self, numeric: list[tuple[_ColumnBuilder, DataColumn]], shown: set[str], is_chosen: bool
    ) -> list[str]:
        """A column's own numbers decide what 1,234 means; failing that, the marks `shown` in the file."""
        commas, thousands = [], []
        for builder, column in numeric:
            marks = shown if is_chosen else builder.marks or shown
            for mark, blocks in builder.doubtful.items():
                rows = np.concatenate(blocks)
                if len(marks) != 1 and not builder.marks:
                    value = float(column.numbers[rows[0]])
                    raise Ambiguous(
                        f"{f'{value:.3f}'.replace('.', mark)} in {short(column.name)} ({self._unit} "
                        f"{self._lines[rows[0]]}) is {value:g} or {value * 1000:.0f}, "
                        "depending on the decimal mark",
                        "decimal",
                        list(_MARKS),
                    )
                if mark not in marks:
                    column.numbers[rows] = np.round(column.numbers[rows] * 1000)
                    thousands.append(column.name)
            if "," in builder.marks or ("," in builder.doubtful and "," in marks):
                commas.append(column.name)
        notes = [f"Read the comma as the decimal mark in {listed(commas)}."] if commas else []
        if thousands:
            notes.append(
                f"Read a mark before three last digits as a thousands separator in {listed(thousands)}."
            )
        return notes


def distinct_names(names: Sequence[str]) -> list[str]:
    found: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        name = " ".join(unicodedata.normalize("NFC", given).split()) or f"column {number}"
        while name in found:
            name = f"{name} ({number})"
        found[name] = None
    return list(found)


def text_column(name: str, texts: Sequence[str], role: Role) -> DataColumn:
    """A column from labels that a format hands over as text."""
    builder = _ColumnBuilder()
    for start in range(0, len(texts), _BLOCK_CELLS):
        builder.add(texts[start : start + _BLOCK_CELLS])
    return builder.column(name, role, named=True)
