"""Kernels that hold the training data themselves: a caller's Gram matrix, or sparse table."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import BLOCK_VALUES, Evaluator, Gram, Kernel, SparseGram
from svmviz.engine.kernels.sparse import Sparse
from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError

NAME = "precomputed"
_SAMPLE = 64  # evenly spread points, whose Gram matrix shows most kernels that are not valid
_ONE_PANEL, _PANEL = 1000, 96  # rows: a matrix of more than the first is factorised in panels of the second


def indices(items: Floats) -> Ints:
    return items[:, 0].astype(np.int64)


def _is_psd(matrix: Floats, size: int) -> bool:
    """Whether a symmetric matrix (n, n) has a Cholesky factor once the rounding of float32 is allowed for.

    Callers' matrices often have no more digits than that, and independent errors of size ε in the entries
    move the eigenvalues by up to 2ε√size, where `size` is that of the whole of which this may be a part.
    Going a panel of rows at a time holds only half of a copy.
    """
    count, diagonal = len(matrix), np.abs(matrix.diagonal())
    single, double = float(np.finfo(np.float32).eps), np.finfo(float).eps
    rounding = 2 * single * math.sqrt(size) * diagonal + 8 * double * size * diagonal.max() + 1e-300
    step = count if count <= _ONE_PANEL else _PANEL
    factor: list[Floats] = []  # its panels, each without the columns up to its own
    for first in range(0, count, step):
        panel = matrix[first : first + step, first:].copy()
        height, width = panel.shape
        panel.flat[:: width + 1] += rounding[first : first + step]
        for earlier in factor:
            panel -= earlier[:, -width:][:, :height].T @ earlier[:, -width:]
        try:
            triangle = np.linalg.cholesky(panel[:, :height].T)  # LAPACK's own order, which saves transposing
        except np.linalg.LinAlgError:
            return False
        if width > height:
            factor.append(np.linalg.inv(triangle) @ panel[:, height:])
    return True


class Precomputed(Kernel):
    """A training item is its index, in one column."""

    name: str
    count: int  # of training items

    @property
    def text(self) -> str:
        return self.name

    @property
    def items(self) -> Floats:
        return np.arange(self.count, dtype=float)[:, None]

    @abstractmethod
    def rows_of(self, X: Any) -> Items:
        """A caller's X as new items."""

    @abstractmethod
    def is_same(self, other: "Precomputed") -> bool:
        """Whether it has the same values on the training items."""


class GramMatrix(Precomputed):
    """A new item is its row of K with every training item."""

    is_stored = True

    def __init__(self, values: Floats, rows_of: Callable[[Any], Floats], name: str = NAME) -> None:
        self.values = values  # symmetric, and at least 2 × 2
        self._rows_of, self.name, self.count = rows_of, name, len(values)

    def rows_of(self, X: Any) -> Items:
        return self._rows_of(X)

    def is_same(self, other: Precomputed) -> bool:
        return isinstance(other, GramMatrix) and np.array_equal(self.values, other.values)

    @cached_property
    def is_psd(self) -> bool:
        return self.seems_psd and _is_psd(self.values, self.count)

    @cached_property
    def seems_psd(self) -> bool:
        step = -(-self.count // _SAMPLE)
        return _is_psd(self.values[::step, ::step], self.count)

    def matrix(self, left: Floats, right: Floats) -> Floats:
        """The items on one side must be training items."""
        if left.shape[1] > 1:
            return left.take(indices(right), axis=1)
        if right.shape[1] > 1:
            return right.T[indices(left)]
        return self.values[indices(left)[:, None], indices(right)]

    def matvec(self, centres: Floats, coefficients: Floats, items: Floats) -> Floats:
        if items.shape[1] > 1:
            return items @ np.bincount(indices(centres), coefficients, self.count)
        return super().matvec(centres, coefficients, items)

    def gram(self, items: Floats) -> Gram:
        return _StoredGram(self, items)

    def diagonal(self, items: Floats) -> Floats:
        return self.values.diagonal()[indices(items)]

    def estimated_ns(self, centres: Floats, items: Floats) -> float:
        return 3.0 * len(centres) * len(items)


class _StoredGram(Gram):
    """Of some of the training items of a `GramMatrix`."""

    def __init__(self, kernel: GramMatrix, items: Floats) -> None:
        super().__init__(kernel, items)
        self._values, self._members, self.computes_whole_rows = kernel.values, indices(items), True

    def _whole_rows(self, rows: Ints | slice) -> Floats:
        return self._values[self._members[rows]].take(self._members, axis=1)

    def iter_matrix(self) -> Sliced[Floats]:
        if np.array_equal(self._members, np.arange(len(self._values))):
            return np.require(self._values, float, ["C", "W"])
        return (yield from super().iter_matrix())


def _own_copy(matrix: Any) -> Sparse:
    """Of a scipy CSR array, with each row's columns in order and none twice."""
    matrix.sum_duplicates()
    return Sparse.of(matrix.indptr, matrix.indices, matrix.data, matrix.shape[1])


class SparseTable(Precomputed):
    """A kernel on a caller's sparse matrix, which is never made dense.

    A new item is a pair of arrays: the columns of its row that are not 0, and their values.
    """

    def __init__(self, kernel: Kernel, table: Any) -> None:
        """The kernel `takes_sparse_rows`, and the table is a scipy CSR array."""
        self._kernel, self._table = kernel, _own_copy(table)
        self.count, self.name = table.shape[0], kernel.text

    @property
    def is_psd(self) -> bool:
        return self._kernel.is_psd

    def is_same(self, other: Precomputed) -> bool:
        return (
            isinstance(other, SparseTable)
            and (other.name, other._table.shape) == (self.name, self._table.shape)
            and np.array_equal(self._table.starts, other._table.starts)
            and np.array_equal(self._table.columns, other._table.columns)
            and np.array_equal(self._table.values, other._table.values)
        )

    def rows_of(self, X: Any) -> Items:
        rows, width = _own_copy(validation.sparse_rows(X)), self._table.width
        if rows.width != width:
            raise InputError(f"X has {rows.width:,} columns, but the training data has {width:,}.")
        pairs = ((rows.columns[a:b], rows.values[a:b]) for a, b in pairwise(rows.starts.tolist()))
        return np.fromiter(pairs, object)

    def _rows(self, items: Items) -> Any:
        """The items as a `Sparse` table."""
        if items.dtype != object or not len(items):
            return self._table[indices(items.reshape(-1, 1))]
        columns, values = zip(*items, strict=True)
        starts = np.cumsum([0, *map(len, values)])
        return Sparse(starts, np.concatenate(columns), np.concatenate(values), self._table.width)

    def matrix(self, left: Items, right: Items) -> Floats:
        return self.against(right)(left)

    def against(self, right: Items) -> Evaluator:
        return partial(self._block, self._kernel.against(self._rows(right)))

    def _block(self, evaluator: Evaluator, left: Items) -> Floats:
        return evaluator(self._rows(left))

    def diagonal(self, items: Items) -> Floats:
        return self._kernel.diagonal(self._rows(items))

    def gram(self, items: Items) -> Gram:
        return SparseGram(self, items, self._rows(items), self._kernel)

    def sparse_features(self, items: Items) -> Sparse | None:
        return self._rows(items) if self._kernel.is_linear else None

    def estimated_ns(self, centres: Items, items: Items) -> float:
        return len(centres) * len(items) * (5.0 + 0.1 * self._table.nnz / self.count)

    def weights(self, items: Items, coefficients: Floats) -> Floats | None:
        return coefficients @ self._rows(items) if self._kernel.is_linear else None

    def matvec(self, centres: Items, coefficients: Floats, items: Items) -> Floats:
        rows = self._rows(items)
        if (w := self.weights(centres, coefficients)) is not None:
            return rows @ w
        against, total = self._kernel.against(self._rows(centres)), np.empty(len(items))
        step = 16 + BLOCK_VALUES // (1 + len(centres))
        for first in range(0, len(items), step):
            total[first : first + step] = against(rows[first : first + step]) @ coefficients
        return total
