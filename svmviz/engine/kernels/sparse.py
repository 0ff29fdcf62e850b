"""Tables that are mostly zeros, in compressed sparse rows (CSR), and their products. It needs no scipy."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints, read_only
from svmviz.engine.kernels.loops import add_rows, exp_less
from svmviz.engine.runtime.jit import jit, plain_version_of

Columns = NDArray[np.uint32]  # unsigned, so that compiled code does not test for a negative index
Csr = tuple[Ints, Columns, Floats]  # the first three fields of a `Sparse`

MAX_DENSITY = 0.15
_MIN_VALUES = 100_000  # a smaller table takes longer to convert than to use as it is
_MIN_COLUMNS = 100
_CHUNK = 1 << 17  # values that are converted at a time
_COMMON_SHARE = 0.2  # a column that is non-zero in more of the rows is quicker in a dense product


@dataclass(frozen=True, eq=False)
class Sparse:
    """Row i has the entries starts[i] to starts[i + 1] of `columns` and `values`."""

    starts: Ints  # (rows + 1,), from 0
    columns: Columns  # (nnz,)
    values: Floats  # (nnz,)
    width: int

    __array_ufunc__ = None  # so that numpy leaves `vector @ sparse` to `__rmatmul__`

    @classmethod
    def of(cls, starts: Any, columns: Any, values: Any, width: int) -> "Sparse":
        """From copies of any sequences, in the one set of types for which the loops are compiled."""
        return cls(np.array(starts, np.int64), np.array(columns, np.uint32), np.array(values, float), width)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def nnz(self) -> int:
        return len(self.values)

    def rows(self) -> Ints:
        """The row of each entry."""
        return np.arange(len(self)).repeat(self.starts[1:] - self.starts[:-1])

    def with_values(self, values: Floats) -> "Sparse":
        return Sparse(self.starts, self.columns, values, self.width)

    def __getitem__(self, rows: Ints | slice) -> "Sparse":
        """Some of the rows. A slice must have a step of 1."""
        if isinstance(rows, slice):
            first, end, _ = rows.indices(len(self))
            starts = self.starts[first : end + 1]
            entries: Ints | slice = slice(starts[0], starts[-1])
            starts = starts - starts[0]
        else:
            starts, entries = _entries_of(self.starts, rows)
        return Sparse(starts, self.columns[entries], self.values[entries], self.width)

    def transposed(self) -> "Sparse":
        return Sparse(*_transposed(*parts(self), self.width), len(self))

    def toarray(self) -> Floats:
        cells = np.bincount(self.rows() * self.width + self.columns, self.values, len(self) * self.width)
        return cells.astype(float, copy=False).reshape(self.shape)

    def __matmul__(self, other: Floats) -> Floats:
        """Times a vector (width,) or a dense matrix (width, k)."""
        if other.ndim == 2 and other.shape[1] != 1:
            return _times_matrix(*parts(self), read_only(other))
        return _times_vector(*parts(self), read_only(other.ravel())).reshape(len(self), *other.shape[1:])

    def __rmatmul__(self, weights: Floats) -> Floats:
        """The sum of the rows, each times its weight."""
        return _weighted_sum(*parts(self), read_only(weights), self.width)


Table = Floats | Sparse  # (n, d)


def parts(matrix: Sparse) -> Csr:
    return matrix.starts, matrix.columns, matrix.values


def is_sparse(items: Floats) -> bool:
    """Whether sparse products are quicker on this table, going by a sample of its rows."""
    if items.size < _MIN_VALUES or items.shape[1] < _MIN_COLUMNS:
        return False
    sample = items[:: 1 + len(items) // 16]
    return bool(np.count_nonzero(sample) <= MAX_DENSITY * sample.size)


def to_csr(items: Floats) -> Sparse:
    """The columns of each row are in order."""
    items, step = read_only(items), 1 + _CHUNK // items.shape[1]
    pieces = [_compressed(items[first : first + step]) for first in range(0, len(items), step)]
    counts, columns, values = map(np.concatenate, zip(*pieces, strict=True))
    return Sparse(np.append(0, counts.cumsum()), columns, values, items.shape[1])


def squared_lengths(table: Table) -> Floats:
    """‖x‖² of each row."""
    if isinstance(table, Sparse):
        sums, (filled,) = np.zeros(len(table)), np.diff(table.starts).nonzero()
        sums[filled] = np.add.reduceat(table.values**2, table.starts[filled])
        return sums
    return np.einsum("ij,ij->i", table, table)


def dot_products(right: Table) -> Callable[[Any], Floats]:
    """What gives xᵀz, shaped (m, n), for any m rows x of the same kind as the n rows z of this table."""
    return SparseProducts(right) if isinstance(right, Sparse) else partial(_dense_products, right)


def _dense_products(right: Floats, left: Floats) -> Floats:
    return np.matmul(left, right.T, dtype=float, order="C")


class SparseProducts:
    """The dot products of any sparse rows with those of one table, by Gustavson's method (1978).

    The few columns that most rows use are held dense, and go through a matrix product.
    """

    def __init__(self, table: Sparse) -> None:
        self._by_column = table.transposed()
        common = np.flatnonzero(np.diff(self._by_column.starts) > max(16, _COMMON_SHARE * len(table)))
        self._dense = self._by_column[common].toarray()  # (common columns, rows of the table)
        self._dense_row = np.full(table.width, -1, np.int64)  # for each column; −1 if it is rare
        self._dense_row[common] = np.arange(len(common))
        self.size = self._dense.nbytes + 12 * table.nnz  # in bytes

    def __call__(self, rows: Sparse) -> Floats:
        """Shaped (len(rows), rows of the table)."""
        products = np.zeros((len(rows), self._dense.shape[1]))
        common = np.zeros((len(products), len(self._dense)))
        _add_rare_products(*parts(rows), *parts(self._by_column), self._dense_row, common, products)
        if len(products) == 1:  # most of its common columns are 0 too
            products += Sparse(*_one_row(common[0]), len(self._dense)) @ self._dense
        elif len(self._dense):
            products += common @ self._dense
        return products


def _one_row(values: Floats) -> Csr:
    (used,) = values.nonzero()
    return np.array([0, len(used)], np.int64), used.astype(np.uint32), values[used]


def _entries_of(starts: Ints, rows: Any) -> tuple[Ints, Ints]:
    """Where each of these rows starts in a table of them alone, and the entries that they have now."""
    firsts = starts[rows]
    counts, own = starts[rows + 1] - firsts, np.zeros(len(rows) + 1, np.int64)
    counts.cumsum(out=own[1:])
    return own, np.arange(own[-1]) + (firsts - own[:-1]).repeat(counts)


@jit()
def _compressed(items: Floats) -> Csr:
    """How many values in each row are not 0, and their columns and values."""
    counts, found = np.empty(len(items), np.int64), np.uint64(0)
    columns, values = np.empty(items.size + 1, np.uint32), np.empty(items.size + 1)
    for i in range(len(items)):
        before = found
        for k in range(items.shape[1]):
            columns[found], values[found] = k, items[i, k]  # kept only if counted, which needs no branch
            found += np.uint64(items[i, k] != 0)
        counts[i] = found - before
    return counts, columns[:found].copy(), values[:found].copy()


@plain_version_of(_compressed)
def _plain_compressed(items: Floats) -> Csr:
    rows, columns = items.nonzero()
    return np.bincount(rows, minlength=len(items)), columns.astype(np.uint32), items[rows, columns]


@jit()
def _transposed(starts: Ints, columns: Columns, values: Floats, width: int) -> Csr:
    """A counting sort of the entries by column."""
    places = np.zeros(width + 2, np.int64)
    for column in columns:
        places[column + 2] += 1
    for column in range(width):
        places[column + 2] += places[column + 1]
    rows, moved = np.empty(len(values), np.uint32), np.empty(len(values))
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            place = places[columns[entry] + 1]
            rows[place], moved[place], places[columns[entry] + 1] = row, values[entry], place + 1
    return places[:-1], rows, moved


@plain_version_of(_transposed)
def _plain_transposed(starts: Ints, columns: Columns, values: Floats, width: int) -> Csr:
    order, rows = np.argsort(columns, kind="stable"), Sparse(starts, columns, values, width).rows()
    ends = np.bincount(columns, minlength=width).cumsum()
    return np.append(0, ends), rows[order].astype(np.uint32), values[order]


@jit(fastmath={"contract", "reassoc"})
def _times_vector(starts: Ints, columns: Columns, values: Floats, vector: Floats) -> Floats:
    out = np.empty(len(starts) - 1)
    for row in range(len(out)):
        total = 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += values[entry] * vector[columns[entry]]
        out[row] = total
    return out


@plain_version_of(_times_vector)
def _plain_times_vector(starts: Ints, columns: Columns, values: Floats, vector: Floats) -> Floats:
    table = Sparse(starts, columns, values, len(vector))
    return np.bincount(table.rows(), values * vector[columns], len(table)).astype(float, copy=False)


@jit(fastmath={"contract"})
def _times_matrix(starts: Ints, columns: Columns, values: Floats, matrix: Floats) -> Floats:
    out = np.zeros((len(starts) - 1, matrix.shape[1]))
    for row in range(len(out)):
        entries = slice(starts[row], starts[row + 1])
        add_rows(matrix, columns[entries], values[entries], out[row])
    return out


@jit(fastmath={"contract"})
def _weighted_sum(starts: Ints, columns: Columns, values: Floats, weights: Floats, width: int) -> Floats:
    out = np.zeros(width)
    for row in range(len(weights)):
        if weights[row]:
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                out[columns[entry]] += weights[row] * values[entry]
    return out


@plain_version_of(_weighted_sum)
def _plain_sum(starts: Ints, columns: Columns, values: Floats, weights: Floats, width: int) -> Floats:
    return np.bincount(columns, values * weights.repeat(np.diff(starts)), width).astype(float, copy=False)


@jit(fastmath={"contract"})
def _add_rare_products(
    starts: Ints,
    columns: Columns,
    values: Floats,
    column_starts: Ints,
    column_rows: Columns,
    column_values: Floats,
    dense_row: Ints,
    common: Floats,
    products: Floats,
) -> None:
    """Add m rows times the transpose of a table of n, which is given by column, to `products` (m, n).

    A column with a `dense_row` is left out, and its entries are written at that place in `common` (m, k).
    """
    for i in range(len(products)):
        row = products[i]
        for entry in range(starts[i], starts[i + 1]):
            column, value = columns[entry], values[entry]
            if dense_row[column] >= 0:
                common[i, dense_row[column]] = value
            else:
                for k in range(np.uint64(column_starts[column]), np.uint64(column_starts[column + 1])):
                    row[column_rows[k]] += value * column_values[k]


@plain_version_of(_add_rare_products)
def _plain_rare_products(starts: Ints, columns: Columns, values: Floats, *others: Any) -> None:
    column_starts, column_rows, column_values, dense_row, common, products = others
    for i, row in enumerate(products):
        own, weights = columns[starts[i] : starts[i + 1]], values[starts[i] : starts[i + 1]]
        is_common = dense_row[own] >= 0
        common[i, dense_row[own[is_common]]] = weights[is_common]
        bounds, entries = _entries_of(column_starts, own[~is_common])
        terms = column_values[entries] * weights[~is_common].repeat(np.diff(bounds))
        row += np.bincount(column_rows[entries], terms, len(row))


@jit()
def fill_sparse_gaps(gamma: float, less: float, left: Csr, right: Csr, block: Floats) -> None:
    """`loops.fill_gaps` for sparse rows whose columns are in order."""
    (starts, columns, values), (other_starts, other_columns, other_values) = left, right
    for i in range(len(block)):
        for k in range(block.shape[1]):
            if math.isnan(block[i, k]):
                total, a, b, a_end, b_end = (
                    0.0,
                    starts[i],
                    other_starts[k],
                    starts[i + 1],
                    other_starts[k + 1],
                )
                while a < a_end or b < b_end:
                    takes_a = b == b_end or (a < a_end and columns[a] <= other_columns[b])
                    takes_b = a == a_end or (b < b_end and other_columns[b] <= columns[a])
                    difference = (values[a] if takes_a else 0.0) - (other_values[b] if takes_b else 0.0)
                    total, a, b = total + difference * difference, a + takes_a, b + takes_b
                block[i, k] = exp_less(-gamma * total, less)
