"""Long computations are generators that yield every few milliseconds, so that a caller can cancel them."""

from collections.abc import Generator
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Sliced = Generator[None, None, T]

SLICE = 2e6  # nanoseconds of work between yields


def finish(work: Sliced[T]) -> T:
    """Run the generator to its end, and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def spans(count: int, each: float) -> list[slice]:
    """Split `count` rows that take `each` nanoseconds into batches of about SLICE nanoseconds."""
    length = max(1, int(SLICE / max(each, 1e-3)))
    return [slice(first, min(first + length, count)) for first in range(0, count, length)]


def quietly(work: Sliced[T]) -> Sliced[T]:
    """The same work without numpy's warnings. Between slices they are in force again, for the caller."""
    while True:
        try:
            with np.errstate(all="ignore"):
                next(work)
        except StopIteration as end:
            return end.value
        yield
