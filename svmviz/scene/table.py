"""The table that a scene's points came from, with the columns and rows that are not in use."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items, objects

SEPARATOR = "\0"
UNUSED, DELETED = -1, -2  # in place of an id: the row never became a point, or its point was deleted

# What the format itself says that a column is for.
Role = Literal["", "feature", "label", "classes", "query", "ignored", "result", "mark"]


class Dialect(NamedTuple):
    """How a text file is written. A second file is read, and predictions are saved, in the same way."""

    separator: str = ""  # empty if the file has one column, or is not delimited text
    decimal: str = ""  # the mark, if the file shows it
    encoding: str = ""  # if it is not Unicode


@dataclass(frozen=True, eq=False)
class DataColumn:
    """A cell is a number, a word (any other text), or missing: NaN with no word."""

    name: str
    numbers: Floats
    codes: NDArray[np.int32] | None = None  # for each cell its place in `words`
    words: Sequence[str] = ("",)  # the first is "", for the cells that hold none
    role: Role = ""
    named: bool = True
    written: Sequence[str] = ()  # the cells as the file has them, in blocks joined by SEPARATOR
    declared: Set[str] = frozenset()  # words that the format defines, which are taken as written

    @classmethod
    def blank(cls, name: str, count: int) -> "DataColumn":
        return cls(name, np.full(count, np.nan))

    @classmethod
    def of_words(cls, name: str, cells: Iterable[str]) -> "DataColumn":
        """A column in which every cell is a word, even if it is made of digits."""
        words = {"": 0}
        codes = np.array([words.setdefault(cell, len(words)) for cell in cells], np.int32)
        return cls(name, np.full(len(codes), np.nan), codes, tuple(words))

    @cached_property
    def number_count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @cached_property
    def word_count(self) -> int:
        return 0 if self.codes is None else int(np.count_nonzero(self.codes))

    @property
    def is_numeric(self) -> bool:
        """A few stray words do not make it a column of text."""
        return self.number_count > self.word_count and self.word_count <= max(1, self.number_count / 4)

    @property
    def is_empty(self) -> bool:
        return not self.number_count and not self.word_count

    @cached_property
    def is_whole(self) -> bool:
        known = self.numbers[np.isfinite(self.numbers)]
        return bool((known == np.round(known)).all())

    @cached_property
    def gaps(self) -> Bools:
        """Whether each cell is missing."""
        return np.isnan(self.numbers) if self.codes is None else np.isnan(self.numbers) & (self.codes == 0)

    def texts(self) -> Items:
        """Every cell as text, "" where it is missing."""
        texts = objects(self.words)[np.zeros(len(self.numbers), int) if self.codes is None else self.codes]
        known = ~np.isnan(self.numbers)
        values, places = np.unique(self.numbers[known], return_inverse=True)
        texts[known] = objects(map(number_text, values.tolist()))[places]
        return texts

    def cells(self) -> Items:
        """Every cell as it was written, such as 007 or NA."""
        return objects(SEPARATOR.join(self.written).split(SEPARATOR)) if self.written else self.texts()

    def take(self, rows: Ints) -> "DataColumn":
        if len(rows) == len(self.numbers) and (rows == np.arange(len(rows))).all():
            return self
        codes = None if self.codes is None else self.codes[rows]
        written = [SEPARATOR.join(self.cells()[rows])] if self.written and len(rows) else ()
        return replace(self, numbers=self.numbers[rows], codes=codes, written=written)

    def joined(self, more: "DataColumn") -> "DataColumn":
        """This column followed by the cells of another."""
        parts = [part for part in (self, more) if len(part.numbers)]
        if len(parts) < 2:
            return replace(more, name=self.name, role=self.role, named=self.named) if more in parts else self
        words = {"": 0}
        codes = []
        for part in parts:
            places = np.array([words.setdefault(word, len(words)) for word in part.words], np.int32)
            codes.append(np.zeros(len(part.numbers), np.int32) if part.codes is None else places[part.codes])
        is_written = self.written or more.written
        return replace(
            self,
            numbers=np.concatenate([self.numbers, more.numbers]),
            codes=np.concatenate(codes) if len(words) > 1 else None,
            words=tuple(words),
            written=[SEPARATOR.join(part.cells()) for part in parts] if is_written else (),
        )

    def changed(self, rows: Ints, cells: "DataColumn") -> "DataColumn":
        """A copy with other cells in some rows."""
        order = np.arange(len(self.numbers))
        order[rows] = len(order) + np.arange(len(rows))
        return self.joined(cells).take(order) if len(rows) else self


@dataclass(frozen=True, eq=False)
class DataTable:
    """The rows of a data file with all their columns, in the file's order."""

    name: str
    columns: tuple[DataColumn, ...]
    ids: Ints  # for each row the id of its point, or UNUSED or DELETED
    held_out: Bools
    weights: Floats
    label: str = ""  # the name of that column
    features: tuple[str, ...] = ()  # the names of the columns that the items came from
    dialect: Dialect = field(default_factory=Dialect)

    def __len__(self) -> int:
        return len(self.ids)

    def __eq__(self, other: object) -> bool:
        """Cells are compared as written, so that a table equals its saved copy."""
        return other is self or (
            isinstance(other, DataTable)
            and (self.name, self.label, self.features) == (other.name, other.label, other.features)
            and all(
                np.array_equal(getattr(self, key), getattr(other, key))
                for key in ("ids", "held_out", "weights")
            )
            and [column.name for column in self.columns] == [column.name for column in other.columns]
            and all(
                one is two or list(one.cells()) == list(two.cells())
                for one, two in zip(self.columns, other.columns, strict=True)
            )
        )

    def column(self, name: str) -> DataColumn | None:
        return next((column for column in self.columns if column.name == name), None)

    def take(self, rows: Ints) -> "DataTable":
        return replace(
            self,
            columns=tuple(column.take(rows) for column in self.columns),
            ids=self.ids[rows],
            held_out=self.held_out[rows],
            weights=self.weights[rows],
        )

    def joined(self, more: "DataTable") -> "DataTable":
        """These rows followed by more. A column that only one table has is blank in the other's rows."""
        mine, theirs = ({column.name: column for column in table.columns} for table in (self, more))
        columns = []
        for name, column in (mine | theirs).items():
            blank = replace(DataColumn.blank(name, len(self)), role=column.role, named=column.named)
            columns.append(
                mine.get(name, blank).joined(theirs.get(name) or DataColumn.blank(name, len(more)))
            )
        return replace(
            self,
            columns=tuple(columns),
            ids=np.concatenate([self.ids, more.ids]),
            held_out=np.concatenate([self.held_out, more.held_out]),
            weights=np.concatenate([self.weights, more.weights]),
        )

    def without(self, ids: Ints) -> "DataTable":
        """The table after these points were deleted, so that a new point inherits no row with an id."""
        return replace(self, ids=np.where(np.isin(self.ids, ids), DELETED, self.ids))


def number_text(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)
