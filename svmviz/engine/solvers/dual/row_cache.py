"""Rows of the Gram matrix, kept from one working set to the next as in LIBSVM."""

import math

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.kernels.loops import add_rows, gather
from svmviz.engine.problems.dual import Dual
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.dual.kernel_operator import ImplicitOperator, KernelOperator, overflow

_MAX_BYTES = 200 << 20
_MIN_ROWS = 64  # with room for fewer, a row is evicted before it is used again


def with_row_cache(dual: Dual, operator: KernelOperator) -> "CachedOperator | None":
    """None where rows are not worth keeping: in the plane, sums are interpolated and need no rows."""
    items = operator.items
    if (
        not isinstance(operator, ImplicitOperator)
        or not operator.needs_rows
        or dual.pair_loser_index is not None
    ):
        return None
    in_plane = not operator.gram.computes_whole_rows and items.shape[1] <= 2
    capacity = min(len(items), _MAX_BYTES // (8 * len(items)))
    return None if in_plane or capacity < min(_MIN_ROWS, len(items)) else CachedOperator(operator, capacity)


class CachedOperator(ImplicitOperator):
    """It changes as it is used, so it serves one run."""

    def __init__(self, operator: ImplicitOperator, capacity: int) -> None:
        vars(self).update(vars(operator))
        self.rows = np.empty((capacity, len(self.items)))
        self.slot = np.full(len(self.items), -1)  # for each item, where its row is; −1 if it is not kept
        self._unused = np.arange(capacity - 1, -1, -1)  # a stack of slots
        self.room = capacity  # its height: how many more rows can be kept

    def _take_slots(self, wanted: int) -> Ints:
        room = self.room
        self.room = left = max(0, room - wanted)
        return self._unused[left:room][::-1]

    def add_row(self, item: int) -> None:
        """There must be room."""
        slot = self.slot[item] = self._take_slots(1)[0]
        self.gram.write_row(item, self.rows[slot])

    def keep_only(self, wanted: Bools) -> bool:
        """Evict the rows of the other items. Say if that left room for more than a few."""
        evicted = np.flatnonzero((self.slot >= 0) & ~wanted)
        self._unused[self.room : self.room + len(evicted)] = self.slot[evicted]
        self.room += len(evicted)
        self.slot[evicted] = -1
        return self.room >= _MIN_ROWS // 2

    def fill(self) -> Sliced[None]:
        """Compute every row. The cache must be empty, and have room for all."""
        self.slot[:], self.room = np.arange(len(self.items)), 0
        yield from self.gram.fill(self.rows)

    def _compute(self, items: Ints) -> Floats:
        """Whole rows, which are kept as far as there is room."""
        rows, slots = self.gram.block(items), self._take_slots(len(items))
        self.rows[slots], self.slot[items[: len(slots)]] = rows[: len(slots)], slots
        return rows

    def block(self, rows: Ints, columns: Ints, damping: Floats | None = None) -> Floats:
        slots = self.slot[rows]
        missing = np.flatnonzero(slots < 0)
        if not missing.size:
            computed = np.empty((0, len(columns)))
        elif len(columns) == len(self.items) and np.array_equal(columns, np.arange(len(columns))):
            computed = self._compute(rows[missing])
        elif self.gram.computes_whole_rows:
            computed = self._compute(rows[missing]).take(columns, axis=1)
        else:
            computed = self.gram.block(rows[missing], columns)
        if not math.isfinite(computed.sum()):
            raise overflow(self.kernel)
        if len(missing) == len(rows):
            return np.ascontiguousarray(computed)
        block = np.empty((len(rows), len(columns)))
        block[missing] = computed
        gather(self.rows, slots, columns, block)
        return block

    def times(self, coefficients: Floats) -> Sliced[Floats]:
        used, total = np.flatnonzero(coefficients), np.zeros(len(self.items))
        is_kept = self.slot[used] >= 0
        kept, missing = used[is_kept], used[~is_kept]
        if len(missing) > self.room:
            self.keep_only(coefficients != 0)
        for some in spans(len(kept), 0.5 * len(total)):
            add_rows(self.rows, self.slot[kept[some]], coefficients[kept[some]], total)
            yield
        for some in self.gram.row_spans(len(missing), len(total)):
            total += coefficients[missing[some]] @ self._compute(missing[some])
            yield
        return total
