"""A kernel on a caller's sparse matrix, which is never made dense."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import BLOCK_VALUES, Evaluator, Kernel
from svmviz.engine.kernels.gram import Gram, SparseGram
from svmviz.engine.kernels.precomputed import Precomputed, indices
from svmviz.engine.kernels.sparse import Sparse, parts
from svmviz.errors import InputError


def _own_copy(matrix: Any) -> Sparse:
    """Of a scipy CSR array, with each row's columns in order and none twice."""
    matrix.sum_duplicates()
    return Sparse.of(matrix.indptr, matrix.indices, matrix.data, matrix.shape[1])


class SparseTable(Precomputed):
    """A new item is a pair of arrays: the columns of its row that are not 0, and their values."""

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
            and all(map(np.array_equal, parts(self._table), parts(other._table)))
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

    def effort(self, centres: Items, items: Items) -> float:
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
