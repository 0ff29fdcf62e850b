"""The Gram matrix of one set of items, whole or in the parts that a solver asks for."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.sparse import Sparse
from svmviz.engine.runtime.slices import SLICE, Sliced, spans

if TYPE_CHECKING:
    from svmviz.engine.kernels.base import Evaluator, Kernel

_MIN_ROWS = 32  # a matrix product with fewer rows runs well below its full speed
_SIDES = (160, 400)  # of a square block: a smaller one is slow too, and a larger leaves the processor's cache
MAX_QUICK_COLUMNS = 100  # with more, kernel values are much quicker in blocks, by a matrix product


class Gram:
    """K of every two of n items. Any thread may use it."""

    def __init__(self, kernel: "Kernel", items: Items) -> None:
        self.kernel, self.items = kernel, items
        self.effort = kernel.effort_each(items)  # nanoseconds for one value
        self.computes_whole_rows = items.dtype == object  # so that part of a row costs as much as all of it
        # Whether a row alone is nearly as quick as a row in a block.
        self.has_quick_rows = items.dtype != object and items.shape[1] <= MAX_QUICK_COLUMNS

    @cached_property
    def _against_all(self) -> "Evaluator":
        return self.kernel.against(self.items)

    def _whole_rows(self, rows: Ints | slice) -> Floats:
        return self._against_all(self.items[rows])

    def block(self, rows: Ints, columns: Ints | None = None) -> Floats:
        """In a new array, shaped (len(rows), len(columns)). With no `columns` it holds whole rows."""
        if columns is None:
            return self._whole_rows(rows)
        left = self.items.take(rows, axis=0)
        return self.kernel.matrix(left, left if columns is rows else self.items.take(columns, axis=0))

    def diagonal(self) -> Floats:
        return self.kernel.diagonal(self.items)

    def write_row(self, item: int, out: Floats) -> None:
        out[:] = self._whole_rows(slice(item, item + 1))[0]

    def row_spans(self, rows: int, columns: int) -> list[slice]:
        """Split the rows of a block into batches that take a few milliseconds each."""
        each = self.effort * (len(self.items) if self.computes_whole_rows else columns)
        return spans(rows, max(min(each, SLICE / _MIN_ROWS), each / 8))

    def iter_matrix(self) -> Sliced[Floats]:
        """The whole matrix, C-ordered and shaped (n, n). The caller must not change it."""
        count = len(self.items)
        if count <= self._side and not self.computes_whole_rows:
            return self.kernel.matrix(self.items, self.items)
        out = np.empty((count, count))
        yield from self.fill(out)
        return out

    @property
    def _side(self) -> int:
        return int(min(max(_SIDES[0], math.sqrt(2 * SLICE / self.effort)), _SIDES[1]))

    def fill(self, out: Floats) -> Sliced[None]:
        """Write the whole matrix. Where parts of rows can be had, only half of it is computed."""
        count, side = len(out), self._side
        if self.computes_whole_rows:
            for some in self.row_spans(count, count):
                out[some] = self._whole_rows(some)
                yield
            return
        tiles = [slice(first, first + side) for first in range(0, count, side)]
        for place, columns in enumerate(tiles):
            right = self.items[columns]
            against = self.kernel.against(right)
            out[columns, columns] = against(right)
            yield
            for rows in tiles[place + 1 :]:
                out[rows, columns] = tile = against(self.items[rows])
                out[columns, rows] = tile.T
                yield

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        """The matrix times a vector (n,), from the rows whose coefficient is not 0."""
        used, total = np.flatnonzero(coefficients), np.zeros(len(self.items))
        if used.size and not self.computes_whole_rows:
            centres = self.items.take(used, axis=0)
            return (yield from self.kernel.summing(centres, coefficients[used], self.items))
        for some in self.row_spans(len(used), len(total)):
            total += coefficients[used[some]] @ self._whole_rows(used[some])
            yield
        return total


class SparseGram(Gram):
    """Of items that have sparse rows, `matrix` (n, d). The kernel `on_rows` takes those."""

    def __init__(self, kernel: "Kernel", items: Items, matrix: Sparse, on_rows: "Kernel") -> None:
        super().__init__(kernel, items)
        self.matrix: Any = matrix
        self._on_rows, self.effort = on_rows, 3.0 + 0.1 * matrix.nnz / len(items)
        self.computes_whole_rows = self.has_quick_rows = True

    @cached_property
    def _against_all(self) -> "Evaluator":
        return self._on_rows.against(self.matrix)

    def _whole_rows(self, rows: Ints | slice) -> Floats:
        return self._against_all(self.matrix[rows])

    def block(self, rows: Ints, columns: Ints | None = None) -> Floats:
        whole = self._whole_rows(rows)
        return whole if columns is None else whole.take(columns, axis=1)

    def diagonal(self) -> Floats:
        return self._diagonal

    @cached_property
    def _diagonal(self) -> Floats:
        return self._on_rows.diagonal(self.matrix)
