"""Rows of a Gram matrix, computed when they are first needed and kept as far as memory allows."""

from collections.abc import Callable

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.slices import SLICE, Sliced, finish, spans

_BLOCK = 128  # rows: a matrix product with fewer runs well below its full speed


class RowCache:
    """Row k of the (n, n) matrix is values[slots[k]], or is not held if that slot is negative."""

    def __init__(
        self, values: Floats, compute: Callable[[Ints], Floats] | None = None, ns_per_value: float = 0.0
    ):
        """`values` is room for some rows, (capacity, n). Without `compute` it is the whole matrix.

        `compute` gives the rows with these indices, in about `ns_per_value` nanoseconds for each value.
        """
        self.values, self._compute, count = values, compute, values.shape[1]
        self.is_whole = compute is None
        self.slots = np.arange(count) if self.is_whole else np.full(count, -1)
        self._owners, self._stored = np.empty(len(values), np.int64), 0
        self._row_ns = max(SLICE / _BLOCK, count * ns_per_value / 8)  # no block takes over eight slices

    def _take_slots(self, count: int, priorities: Ints | None) -> Ints:
        """Unused slots, and then those of the oldest rows among the least important."""
        capacity, first = len(self.values), self._stored
        self._stored += count
        if self._stored <= capacity:
            return np.arange(first, first + count)
        self._owners[first:] = -1
        slots = (first + np.arange(count if priorities is None else capacity)) % capacity
        owners = self._owners[slots]
        if priorities is not None:
            order = np.argsort(np.where(owners < 0, -1, priorities[owners]), kind="stable")[:count]
            slots, owners = slots[order], owners[order]
        self.slots[owners[owners >= 0]] = -1
        return slots

    def fetch(self, wanted: Ints, priorities: Ints | None = None) -> Sliced[None]:
        """Compute the wanted rows that are not held, or as many as there is room for.

        `priorities` (n,) says which rows to keep longest.
        """
        missing = wanted[self.slots[wanted] < 0][: len(self.values)]
        slots = self._take_slots(len(missing), priorities)
        self._owners[slots] = missing
        for some in spans(len(missing), self._row_ns):
            assert self._compute is not None
            self.values[slots[some]], self.slots[missing[some]] = self._compute(missing[some]), slots[some]
            yield

    def row(self, k: int) -> Floats:
        if self.slots[k] < 0:
            finish(self.fetch(np.array([k])))
        return self.values[self.slots[k]].copy()
