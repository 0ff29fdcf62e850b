"""A file after parsing and before any choice: named columns, and where each row came from."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.arrays import Bools, Floats, Ints
from svmviz.engine.items import Items, objects
from svmviz.files.data.choices import listed

Progress = Callable[[float], None]

# What the format itself says that a column is for.
Role = Literal["", "feature", "label", "classes", "query", "ignored", "result", "mark"]


@dataclass(frozen=True, eq=False)
class Column:
    """A cell is a number, a word (any other text), or missing: NaN with no word."""

    name: str
    numbers: Floats
    codes: NDArray[np.int32] | None = None  # for each cell its place in `words`
    words: Sequence[str] = ("",)  # the first is "", for the cells that hold none
    role: Role = ""
    named: bool = True
    digits: Sequence[str] = ()  # if every cell is just digits, as written: a line each, in blocks
    declared: Set[str] = frozenset()  # words that the format defines, which are taken as written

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

    def texts(self) -> Items:
        """Every cell as text, "" where it is missing."""
        texts = objects(self.words)[np.zeros(len(self.numbers), int) if self.codes is None else self.codes]
        known = ~np.isnan(self.numbers)
        values, places = np.unique(self.numbers[known], return_inverse=True)
        texts[known] = objects(map(number_text, values.tolist()))[places]
        return texts

    def spelt(self) -> "Column":
        """This column of digits as text, with leading zeros and at any length."""
        words = {"": 0}
        codes = [words.setdefault(cell, len(words)) for block in self.digits for cell in block.split("\n")]
        return Column(self.name, np.full(len(codes), np.nan), np.array(codes, np.int32), tuple(words))


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    columns: tuple[Column, ...]
    lines: Ints  # for each row, its number in the file, from 1
    notes: tuple[str, ...] = ()
    unit: str = "line"  # what `lines` count
    items: Items | None = None  # graphs or images, which no column can hold
    held_out: Bools | None = None  # a validation set that came in the same file
    weights: Floats | None = None
    sheets: tuple[str, ...] = ()  # of a workbook
    sheet: str = ""  # the one that was read
    guessed_encoding: str = ""  # of a text file that is not Unicode

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, rows: Bools) -> str:
        return places(self.unit, self.lines[rows])


def places(unit: str, lines: Ints | Sequence[int]) -> str:
    """Such as "line 4" or "lines 1–5, 9 and 12"."""
    numbers = np.sort(np.asarray(lines))
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    starts, ends = numbers[np.r_[0, breaks + 1]][:40], numbers[np.r_[breaks, -1]][:40]
    runs = [f"{start}" if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)]
    if more := np.count_nonzero(numbers > ends[-1]):
        runs.append(f"{more:,} more")
    return f"{unit}{'s' if len(numbers) > 1 else ''} {listed(runs, most=len(runs))}"


def number_text(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


def part(progress: Progress, start: float, end: float) -> Progress:
    """A progress callback for one stage, which maps 0 to 1 onto `start` to `end`."""
    return lambda done: progress(start + (end - start) * min(done, 1.0))


def ignore_progress(done: float) -> None:
    """The default progress callback."""
