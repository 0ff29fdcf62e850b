"""Which rows have a usable value in each column, with a note on those that do not."""

from collections.abc import Sequence

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.data.arrays import Bools
from svmviz.files.choices import listed, short
from svmviz.files.data.source import Source
from svmviz.scene.table import DataColumn


class RowFilter:
    """Starts with all rows, and drops some at each call. `verb` begins each note."""

    def __init__(self, source: Source, verb: str = "Skipped") -> None:
        self._source, self._verb = source, verb
        self.kept = np.ones(len(source), bool)
        self.notes: list[str] = []

    def drop(self, rows: Bools, reason: str) -> None:
        if (rows := rows & self.kept).any():
            self.kept &= ~rows
            where = self._source.where(rows)
            self.notes.append(f"{self._verb} {count(int(rows.sum()), 'row')} with {reason}: {where}.")

    def need_numbers(self, columns: Sequence[DataColumn], allow_gaps: bool = False) -> None:
        """Drop the rows that lack a finite number in one of these columns.

        Where gaps are allowed, infinity and a stray word among numbers are gaps too.
        """
        found: dict[str, tuple[Bools, list[str]]] = {}
        example = next((column.texts()[column.codes != 0][0] for column in columns if column.word_count), "")
        for column in columns:
            if np.isfinite(column.numbers).all():
                continue
            for reason, rows in (
                ("a missing value (empty, NA or NaN)", column.gaps & (not allow_gaps)),
                ("infinity", np.isinf(column.numbers) & (not allow_gaps)),
                (
                    f"text that is not a number, such as “{short(example)}”,",
                    np.isnan(column.numbers) & ~column.gaps & (not (allow_gaps and column.is_numeric)),
                ),
            ):
                if (rows := rows & self.kept).any():
                    before, names = found.get(reason, (rows, []))
                    names.append(column.name)
                    found[reason] = before | rows, names
        for reason, (rows, names) in found.items():
            self.drop(rows, f"{reason} in {listed(names, 'or')}")

    def need_value(self, column: DataColumn) -> None:
        """Drop the rows that have no word or finite number in a column of classes or strings."""
        is_infinite = np.isinf(column.numbers) & (not column.word_count)
        reason = "a missing or infinite value" if is_infinite.any() else "a missing value"
        self.drop(column.gaps | is_infinite, f"{reason} in {short(column.name)}")

    def need_features(
        self, numeric: Sequence[DataColumn], words: Sequence[DataColumn], allow_gaps: bool
    ) -> None:
        self.need_numbers(numeric, allow_gaps)
        for column in () if allow_gaps else words:
            self.need_value(column)
        for column in (column for column in numeric if column.word_count):
            if (strays := (column.codes != 0) & self.kept).any():
                word, where = short(column.texts()[strays][0]), self._source.where(strays)
                self.notes.append(f"Took text such as “{word}” in {short(column.name)} for a gap: {where}.")
        for column in numeric if allow_gaps else ():
            if (infinite := np.isinf(column.numbers) & self.kept).any():
                where = self._source.where(infinite)
                self.notes.append(f"Took infinity in {short(column.name)} for a gap: {where}.")
