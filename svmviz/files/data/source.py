"""A file after parsing and before any choice: named columns, and the numbered lines they came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.errors import InputError
from svmviz.files.choices import listed
from svmviz.files.data.limits import MAX_LINE, MAX_ROWS, check_shape
from svmviz.scene.table import DataColumn, Dialect

Progress = Callable[[float], None]
_STEP = 1 << 16  # letters between two reports of progress


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    columns: tuple[DataColumn, ...]
    lines: Ints  # for each row, its number in the file, from 1
    notes: tuple[str, ...] = ()
    unit: str = "line"  # what `lines` count
    items: Items | None = None  # graphs or images, which no column can hold
    held_out: Bools | None = None  # a validation set that came in the same file
    weights: Floats | None = None
    sheets: tuple[str, ...] = ()  # of a workbook
    sheet: str = ""  # the one that was read
    guessed_encoding: str = ""  # of a text file that is not Unicode
    is_sparse: bool = False  # a feature that the file does not mention is 0
    matrix: str = ""  # the name of the array that holds the features
    dialect: Dialect = field(default_factory=Dialect)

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


def part(progress: Progress, start: float, end: float) -> Progress:
    """A progress callback for one stage, which maps 0 to 1 onto `start` to `end`."""
    return lambda done: progress(start + (end - start) * min(done, 1.0))


def ignore_progress(done: float) -> None:
    """The default progress callback."""


def with_plain_line_ends(text: str, name: str) -> str:
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        # Python's csv module doubles the carriage return on Windows unless it is told not to.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (count := text.count("\n")) > MAX_ROWS:
        check_shape(name, count - text.count("\n\n") - 1000, 1)  # titles and comments are not rows
    return text


def numbered_lines(text: str, name: str, progress: Progress) -> Iterator[tuple[int, str]]:
    start, number = 0, 1
    while start < len(text):
        progress(start / len(text))
        end = text.find("\n", start + _STEP)
        end = len(text) if end < 0 else end
        if end - start > MAX_LINE + _STEP:
            line = number + text.count("\n", start, end)
            raise InputError(f"Line {line} of {name} is longer than the limit of {MAX_LINE:,} characters.")
        lines = text[start:end].split("\n")
        yield from enumerate(lines, number)
        start, number = end + 1, number + len(lines)
