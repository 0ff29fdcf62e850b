"""The Gram matrix of one set of items, computed in parts as a solver asks for them."""

import math
from typing import TYPE_CHECKING

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.runtime.slices import SLICE, Sliced, spans

if TYPE_CHECKING:
    from svmviz.engine.kernels.base import Kernel

_MIN_ROWS = 32  # a matrix product with fewer rows runs well below its full speed
_MIN_TILE = 160  # likewise for the side of a square block
MAX_QUICK_COLUMNS = 100  # with more, kernel values are much quicker in blocks, by a matrix product


class Gram:
    """A kernel may subclass it, to do once what every block needs. Any thread may use it."""

    def __init__(self, kernel: "Kernel", items: Items) -> None:
        self.kernel, self.items = kernel, items
        self.effort = kernel.effort_each(items)  # nanoseconds for one value
        self.computes_whole_rows = items.dtype == object  # so that part of a row costs as much as all of it
        # Whether a row alone is nearly as quick as a row in a block.
        self.has_quick_rows = items.dtype != object and items.shape[1] <= MAX_QUICK_COLUMNS

    def block(self, rows: Ints, columns: Ints | None = None) -> Floats:
        """In a new array. With no `columns` it holds whole rows."""
        right = self.items if columns is None else self.items.take(columns, axis=0)
        return self.kernel.matrix(self.items.take(rows, axis=0), right)

    def diagonal(self) -> Floats:
        return self.kernel.diagonal(self.items)

    def write_row(self, item: int, out: Floats) -> None:
        out[:] = self.kernel.matrix(self.items[item : item + 1], self.items)[0]

    def row_spans(self, rows: int, columns: int) -> list[slice]:
        """Split the rows of a block into batches that take a few milliseconds each."""
        each = self.effort * (len(self.items) if self.computes_whole_rows else columns)
        return spans(rows, max(min(each, SLICE / _MIN_ROWS), each / 8))

    def fill(self, out: Floats) -> Sliced[None]:
        """Write the whole matrix, and where parts of rows can be had, compute only half of it."""
        count, every = len(out), np.arange(len(out))
        if self.computes_whole_rows:
            for some in self.row_spans(count, count):
                out[some] = self.block(every[some])
                yield
            return
        tiles = spans(count, SLICE / max(_MIN_TILE, math.sqrt(SLICE / self.effort)))
        for last, rows in enumerate(tiles):
            for columns in tiles[: last + 1]:
                out[rows, columns] = tile = self.block(every[rows], every[columns])
                out[columns, rows] = tile.T
                yield

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        """The matrix times a vector, from the rows whose coefficient is not 0."""
        used, total = np.flatnonzero(coefficients), np.zeros(len(self.items))
        for some in self.row_spans(len(used), len(total)):
            total += coefficients[used[some]] @ self.block(used[some])
            yield
        return total


class SummedGram(Gram):
    """For rows of numbers, where the kernel's own `summing` needs no block in memory."""

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        used = np.flatnonzero(coefficients)
        if not used.size:
            return np.zeros(len(self.items))
        return (yield from self.kernel.summing(self.items.take(used, axis=0), coefficients[used], self.items))
