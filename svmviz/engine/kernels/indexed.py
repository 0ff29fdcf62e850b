"""Kernels on strings, graphs and images: features are found once for a set of items, and values are kept.

Solvers ask for blocks of the same items again and again. An index of a set serves every subset of it, and
compares any other item with its members.
"""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.registry import NamedKernel
from svmviz.engine.kernels.sparse import Sparse, SparseProducts
from svmviz.errors import InputError

MAX_INDEXES = 32
MAX_BYTES = 400 << 20  # for all the indexes kept; the newest stays, whatever its size
MAX_CACHED_ROWS = 4000  # larger sets have their values worked out afresh
_MIN_FOR_FEATURES = 500  # items; for fewer, the values that are kept are quicker
MAX_ENTRIES = 10_000_000


class Index(ABC):
    """The features of a fixed list of items, its members."""

    diagonal: Floats
    size: int  # roughly, in bytes

    def sparse_features(self, rows: Ints) -> Sparse | None:
        """φ of some members, if it is mostly zeros."""
        return None

    @abstractmethod
    def among(self, rows: Ints) -> Floats:
        """K of some members with every member."""

    @abstractmethod
    def against(self, items: list[Any]) -> Floats:
        """K of any items with every member."""


def _keys(items: Items) -> list[Hashable]:
    """Hashing a graph would cost as much as comparing it, so all but strings go by identity."""
    listed = items.tolist()
    return listed if isinstance(listed[0], str) else list(map(id, listed))


class _CachedIndex:
    """An index with the values found so far. Threads that race to fill a row write the same numbers."""

    def __init__(self, kernel: "IndexedKernel", items: Items) -> None:
        distinct = dict(zip(_keys(items), items.tolist(), strict=True))
        self.kernel = kernel
        self.members = list(distinct.values())  # held, so that no other object takes their identities
        self.row_of = {key: row for row, key in enumerate(distinct)}
        self.index = kernel.index(self.members)
        count = len(distinct) if len(distinct) <= MAX_CACHED_ROWS else 0
        self.values, self.filled = np.empty((count, count)), np.zeros(count, bool)
        self.size = self.index.size + self.values.nbytes

    def rows(self, keys: list[Hashable]) -> Ints | None:
        try:
            return np.fromiter(map(self.row_of.__getitem__, keys), np.int64, len(keys))
        except KeyError:
            return None

    def _among(self, rows: Ints, columns: Ints) -> Floats:
        if not len(self.filled):
            return self.index.among(rows)[:, columns]
        if (missing := np.unique(rows[~self.filled[rows]])).size:
            self.values[missing] = self.index.among(missing)
            self.filled[missing] = True
        return self.values[rows].take(columns, axis=1)

    def matrix(self, items: Items, columns: Ints) -> Floats:
        rows = np.array([self.row_of.get(key, -1) for key in _keys(items)])
        values = np.empty((len(items), len(columns)))
        step = max(1, (1 << 21) // len(self.members))
        for first in range(0, len(items), step):
            part = slice(first, first + step)
            if (inside := rows[part] >= 0).any():
                values[part][inside] = self._among(rows[part][inside], columns)
            if not inside.all():
                values[part][~inside] = self.index.against(items[part][~inside].tolist())[:, columns]
        return values


# The most recently used first. If two threads replace it at once, an index is lost and made again.
_cache: list[_CachedIndex] = []


def _index_of(kernel: "IndexedKernel", items: Items) -> tuple[_CachedIndex, Ints]:
    """An index that holds all these items, and their rows in it."""
    keys = _keys(items)
    candidates = [cached for cached in tuple(_cache) if cached.kernel == kernel]
    # The largest is the likeliest to hold the other side of the block too.
    for cached in sorted(candidates, key=lambda cached: -len(cached.members)):
        if (rows := cached.rows(keys)) is not None:
            break
    else:
        cached = _CachedIndex(kernel, items)
        rows = np.array([cached.row_of[key] for key in keys])
    kept = [cached, *(other for other in tuple(_cache) if other is not cached)][:MAX_INDEXES]
    while len(kept) > 1 and sum(other.size for other in kept) > MAX_BYTES:
        kept.pop()
    _cache[:] = kept
    return cached, rows


class IndexedKernel(NamedKernel):
    is_psd = True

    @abstractmethod
    def index(self, members: list[Any]) -> Index: ...

    def matrix(self, left: Items, right: Items) -> Floats:
        if not len(left) or not len(right):
            return np.zeros((len(left), len(right)))
        if len(left) > len(right):
            return np.ascontiguousarray(self.matrix(right, left).T)
        cached, columns = _index_of(self, right)
        return cached.matrix(left, columns)

    def diagonal(self, items: Items) -> Floats:
        if not len(items):
            return np.zeros(0)
        cached, rows = _index_of(self, items)
        return cached.index.diagonal[rows]

    def sparse_features(self, items: Items) -> Sparse | None:
        if len(items) < _MIN_FOR_FEATURES:
            return None
        cached, rows = _index_of(self, items)
        return cached.index.sparse_features(rows)

    def matvec(self, centres: Items, coefficients: Floats, items: Items) -> Floats:
        # Index the larger side whole, or each block of centres would get an index of its own.
        self.diagonal(max(centres, items, key=len))
        return super().matvec(centres, coefficients, items)


class CountIndex(Index):
    """For a feature map that counts the pieces of an item: its substrings or node labels.

    K(x, z) = Σ weight(piece) · count of it in x · count of it in z.
    """

    def __init__(self, counts: Iterable[Mapping[Any, int]]) -> None:
        self._column_of: dict[Hashable, int] = {}
        features = self._sparse(counts, learn=True)
        self._weights = np.fromiter(map(self.weight, self._column_of), float)
        self._weighted = features.with_values(features.values * self._weights[features.columns])
        self.diagonal = features.with_values(features.values**2) @ self._weights
        self._products = SparseProducts(features)
        self.size = 16 * features.nnz + self._products.size + 400 * len(self._column_of)

    def weight(self, piece: Any) -> int:
        return 1

    @abstractmethod
    def weighted_counts(self, item: Any) -> Mapping[Any, int]:
        """Weight times count for the pieces of any item. Those that no member has may be left out."""

    def _sparse(self, rows: Iterable[Mapping[Any, int]], learn: bool) -> Sparse:
        column_of, columns, values, ends = self._column_of, array("i"), array("d"), array("i", [0])
        for row in rows:
            if learn:
                columns.extend([column_of.setdefault(piece, len(column_of)) for piece in row])
                values.extend(row.values())
            else:
                known = [piece for piece in row if piece in column_of]
                columns.extend(map(column_of.__getitem__, known))
                values.extend(map(row.__getitem__, known))
            if len(columns) > MAX_ENTRIES:
                raise InputError(
                    f"These items have over {MAX_ENTRIES:,} pieces to count: use fewer or smaller ones."
                )
            ends.append(len(columns))
        return Sparse.of(ends, columns, values, len(column_of))

    def sparse_features(self, rows: Ints) -> Sparse | None:
        features = self._weighted[rows]
        roots = np.sqrt(self._weights)[features.columns]
        return features.with_values(features.values / roots) if features.nnz else None

    def among(self, rows: Ints) -> Floats:
        return self._products(self._weighted[rows])

    def against(self, items: list[Any]) -> Floats:
        return self._products(self._sparse(map(self.weighted_counts, items), learn=False))
