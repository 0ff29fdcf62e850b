"""Kernels on strings, graphs and images: features are found once for a set of items, and values are kept.

Solvers ask for blocks of the same items again and again. An index of a set serves every subset of it, and
compares any other item with its members.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.registry import NamedKernel
from svmviz.engine.kernels.sparse import Sparse

MAX_INDEXES = 32
MAX_BYTES = 400 << 20  # for all the indexes kept; the newest stays, whatever its size
MAX_CACHED_ROWS = 4000  # larger sets have their values worked out afresh
_MIN_FOR_FEATURES = 500  # items; for fewer, the values that are kept are quicker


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
