"""Dot products of rows that are mostly zeros. Importing this module imports neither numba nor scipy."""

from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, read_only

Sparse = Any  # a `scipy.sparse.csr_array`
Csr = tuple[Ints, Any, Floats]  # where each row starts; the columns; the values

_MIN_VALUES = 100_000  # a smaller table takes longer to convert than to use as it is
_MIN_COLUMNS = 100
MAX_DENSITY = 0.15
_CHUNK = 1 << 17  # values that are converted at a time
_COMMON_SHARE = 0.2  # a column that is non-zero in more of the rows is quicker in a dense product


def is_sparse(items: Floats) -> bool:
    """Whether sparse products are quicker on this table, going by a sample of its rows."""
    if items.size < _MIN_VALUES or items.shape[1] < _MIN_COLUMNS:
        return False
    sample = items[:: 1 + len(items) // 16]
    return bool(np.count_nonzero(sample) <= MAX_DENSITY * sample.size)


def to_csr(items: Floats) -> Sparse:
    """`csr_array(items)`, several times faster."""
    from scipy.sparse import csr_array

    from svmviz.engine.kernels.loops import compress_rows

    count, width = items.shape
    items, ends, pieces, step = read_only(items), np.zeros(count + 1, np.int32), [], 1 + _CHUNK // width
    columns, values = np.empty(step * width + 1, np.int32), np.empty(step * width + 1)
    for first in range(0, count, step):
        found = compress_rows(items[first : first + step], ends[first:], columns, values)
        pieces.append((values[:found].copy(), columns[:found].copy()))
    return csr_array((*map(np.concatenate, zip(*pieces, strict=True)), ends), shape=items.shape)


def squared_lengths(matrix: Sparse) -> Floats:
    return type(matrix)((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape) @ np.ones(
        matrix.shape[1]
    )


def parts(matrix: Any) -> Csr:
    """The arrays of a CSR or CSC matrix, in the one set of types for which the loops are compiled."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data


class SparseProducts:
    """The dot products of any sparse rows with those of one CSR matrix."""

    def __init__(self, matrix: Any) -> None:
        from svmviz.engine.kernels.loops import add_rows, sparse_products

        self._add_rare, self._add_rows, by_column = sparse_products, add_rows, matrix.tocsc()
        common = np.flatnonzero(np.diff(by_column.indptr) > max(16, _COMMON_SHARE * matrix.shape[0]))
        self._dense = by_column[:, common].T.toarray(order="C")
        self._dense_row = np.full(matrix.shape[1], -1, np.int64)  # for each column; −1 if it is rare
        self._dense_row[common] = np.arange(len(common))
        self._columns = parts(by_column)
        self.size = self._dense.nbytes + 12 * matrix.nnz  # in bytes

    def of(self, rows: Csr) -> Floats:
        """For each of the rows, its product with every row of this matrix."""
        products = np.zeros((len(rows[0]) - 1, self._dense.shape[1]))
        common = np.zeros((len(products), len(self._dense)))
        self._add_rare(*rows, *self._columns, self._dense_row, common, products)
        if len(products) == 1:  # most of its common columns are 0 too
            used = common[0].nonzero()[0]
            self._add_rows(self._dense, used, common[0, used], products[0])
        elif len(self._dense):
            products += common @ self._dense
        return products
