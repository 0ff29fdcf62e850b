"""A classic kernel on a caller's sparse matrix, which is never made dense."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.gram import Gram
from svmviz.engine.kernels.precomputed import Precomputed, indices
from svmviz.engine.kernels.sparse import Sparse, SparseProducts, parts, squared_lengths
from svmviz.engine.kernels.table_grams import SparseGram
from svmviz.errors import InputError

_BLOCK_VALUES = 1 << 20


class SparseTable(Precomputed):
    """A new item is a pair of arrays: the columns of its row that are not 0, and their values."""

    def __init__(self, kernel: Kernel, table: Sparse) -> None:
        """The kernel must have `of_products`."""
        self._kernel, self._table, self.count, self.name = kernel, table, table.shape[0], kernel.text

    @property
    def is_psd(self) -> bool:
        return self._kernel.is_psd

    def is_same(self, other: Precomputed) -> bool:
        if not isinstance(other, SparseTable) or (other.name, other._table.shape) != (
            self.name,
            self._table.shape,
        ):
            return False
        return not (other._table != self._table).nnz

    def rows_of(self, X: Any) -> Items:
        rows, width = validation.sparse_rows(X), self._table.shape[1]
        if rows.shape[1] != width:
            raise InputError(f"X has {rows.shape[1]:,} columns, but the training data has {width:,}.")
        pairs = ((rows.indices[a:b], rows.data[a:b]) for a, b in pairwise(rows.indptr.tolist()))
        return np.fromiter(pairs, object)

    def _rows(self, items: Items) -> Sparse:
        if items.dtype != object or not len(items):
            return self._table[indices(items.reshape(-1, 1))]
        columns, values = zip(*items, strict=True)
        entries = np.concatenate(values), np.concatenate(columns), np.cumsum([0, *map(len, values)])
        return type(self._table)(entries, (len(items), self._table.shape[1]))

    def matrix(self, left: Items, right: Items) -> Floats:
        one, other = self._rows(left), self._rows(right)
        return self._kernel.of_products((one @ other.T).toarray(), *map(squared_lengths, (one, other)))

    def diagonal(self, items: Items) -> Floats:
        return self.gram(items).diagonal()

    def gram(self, items: Items) -> Gram:
        return SparseGram(self, items, self._rows(items), self._kernel.of_products)

    def sparse_features(self, items: Items) -> Sparse | None:
        return self._rows(items) if self._kernel.is_linear else None

    @cached_property
    def _effort(self) -> float:
        return 5.0 + 0.1 * self._table.nnz / self.count

    def effort(self, centres: Items, items: Items) -> float:
        return len(centres) * len(items) * self._effort

    def weights(self, items: Items, coefficients: Floats) -> Floats | None:
        return coefficients @ self._rows(items) if self._kernel.is_linear else None

    def matvec(self, centres: Items, coefficients: Floats, items: Items) -> Floats:
        rows = self._rows(items)
        if (w := self.weights(centres, coefficients)) is not None:
            return rows @ w
        table, total, step = (
            self._rows(centres),
            np.empty(len(items)),
            1 + _BLOCK_VALUES // (1 + len(centres)),
        )
        products, lengths = SparseProducts(table), squared_lengths(table)
        for first in range(0, len(items), step):
            some = rows[first : first + step]
            block = self._kernel.of_products(products.of(parts(some)), squared_lengths(some), lengths)
            total[first : first + step] = block @ coefficients
        return total
