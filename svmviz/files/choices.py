"""The options for reading a data file, and the error that asks for one."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from svmviz.draw.numerals import shortened
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.errors import InputError
from svmviz.files.column_names import name_key
from svmviz.files.encoding import check_encoding
from svmviz.scene.table import DataTable

short = partial(shortened, most=40)  # a name or a cell, cut to fit in a sentence
_OPTIONS = {
    "task": MODEL_TYPES.keys(),
    "decimal": ("point", "comma"),
    "header": ("yes", "no"),
    "missing": ("drop", "median"),
    "categories": ("drop", "one-hot"),
}


@dataclass(frozen=True)
class Choices:
    """None leaves it to the reader, which notes what it chose. A column is a name or a number from 1."""

    label: str | int | None = None
    features: Sequence[str | int] | None = None
    positive: str | None = None  # the class that becomes +1
    negative: str | None = None  # the class that becomes −1; None is all the others
    task: str | None = None
    strings: bool = False  # the kernel compares strings, so a column of digits is text
    missing: str = "drop"  # or "median", which keeps the rows with gaps
    categories: str = "drop"  # or "one-hot", which keeps the columns of words
    # These change how the file is parsed, so `read` takes them.
    sheet: str | int | None = None
    decimal: Literal["point", "comma"] | None = None
    header: Literal["yes", "no"] | None = None
    encoding: str | None = None
    labels: str | os.PathLike[str] | None = None  # a file with a label for each row
    test: str | os.PathLike[str] | None = None  # a file of test points, which is parsed in the same way
    test_labels: str | os.PathLike[str] | None = None
    truth: str | None = None  # a file of true probabilities, or the formula of a true curve
    like: DataTable | None = None  # the training table, by whose names and dialect a second file is read
    every_row: bool = False  # no row below the header is a comment, a total or otherwise skipped

    def __post_init__(self) -> None:
        for field, options in _OPTIONS.items():
            if (value := getattr(self, field)) not in (None, *options):
                raise InputError(f"{field} must be {listed(list(options), 'or')}, not {value!r}.")
        if self.encoding is not None:
            check_encoding(self.encoding)

    @property
    def header_keys(self) -> set[str]:
        """The keys of the names that the header of a second file must have, if they are known."""
        if self.like is None or self.header == "no":
            return set()
        features = set(self.like.features)
        return {name_key(c.name) for c in self.like.columns if c.named and c.name in features}


class Ambiguous(InputError):
    """The file can be read in several ways. Setting `field` of the choices to one of `options` decides."""

    def __init__(self, cause: str, field: str, options: Sequence[str]) -> None:
        self.cause, self.field, self.options = f"{cause}.", field, tuple(options)
        self._clause = cause
        super().__init__(self.message(f"--{field}"))

    def message(self, argument: str) -> str:
        """The question, for a user who sets the field with this flag or keyword."""
        return f"{self._clause}; choose with {argument} ({listed(self.options, 'or')})."


def listed(values: Sequence[object], joiner: str = "and", most: int = 8) -> str:
    words = [short(str(value)) for value in values[:most]]
    if len(values) > most:
        words.append(f"{len(values) - most:,} more")
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)
