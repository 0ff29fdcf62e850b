"""The steps of `solvers.smo`, compiled, on a working set whose Gram matrix is in memory.

Two things make it some ten times as quick. The pass that updates the residuals also chooses the next i. And
an argmax is a plain maximum, which vectorises, of values whose last bits are replaced by their index.
"""

import math

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.jit import jit, plain_version_of
from svmviz.engine.solvers.loop_helpers import PAUSED, SOLVED, UNBOUNDED, fast_max, moved_within

FEW_FREE = 80  # with this few free variables, second-order steps cost about as little as pair steps
OVER_RELAXATION = 1.4  # where steps zigzag, going this far past each peak saves a third of them
IN_ORDER = np.empty(0, np.int64)  # for `pair_steps`: variable k has row k and column k

_INDEX = (1 << 14) - 1  # the last bits of a key: a working set has fewer variables than this
_EXCLUDED = -1e300  # added to the key of a variable that cannot move
_FLAT = 1e-290  # stands in for a curvature of 0 or less


@jit(inline="always")
def _key(value: float, index: int) -> float:
    bits = (np.float64(value).view(np.int64) & ~_INDEX) | (_INDEX - np.int64(index))
    return np.int64(bits).view(np.float64)


@jit(inline="always")
def _index_of(key: float, first: int, end: int) -> int:
    """Within the range, even where a NaN has spoilt the key."""
    return max(first, min(_INDEX - (np.float64(key).view(np.int64) & _INDEX), end - 1))  # type: ignore[return-value]


@jit(inline="always")
def _update_and_choose_first(
    table: Floats, masks: Floats, rows: Floats, i: int, j: int, step: float, first: int, end: int
) -> tuple[int, float]:
    """Apply a step, given its two rows, to a group's residuals. Return its next i, and its KKT violation."""
    highest = lowest = _EXCLUDED
    row_i, row_j = np.uint64(i), np.uint64(j)  # an unsigned index needs no test for being negative
    for k in range(np.uint64(first), np.uint64(end)):
        value = table[0, k] = table[0, k] - step * (rows[row_i, k] - rows[row_j, k])
        highest = fast_max(highest, _key(masks[0, k] + value, k))
        lowest = fast_max(lowest, _key(masks[1, k] - value, k))
    if min(highest, lowest) < _EXCLUDED / 2:
        return first, -math.inf
    i, j = _index_of(highest, first, end), _index_of(lowest, first, end)
    return i, table[0, i] - table[0, j]


@plain_version_of(_update_and_choose_first)
def _plain_update_and_choose_first(
    table: Floats, masks: Floats, rows: Floats, i: int, j: int, step: float, first: int, end: int
) -> tuple[int, float]:
    residual = table[0, first:end]
    residual -= step * (rows[i, first:end] - rows[j, first:end])
    rising = masks[0, first:end] + residual
    i = int(rising.argmax())
    return first + i, rising[i] + (masks[1, first:end] - residual).max()


@jit(inline="always")
def _choose_second(
    table: Floats, masks: Floats, rows: Floats, row: int, i: int, least: float, first: int, end: int
) -> int:
    """The partner of i with the largest gain before clipping, among those with a slope above `least`."""
    row_i, residual_i, diagonal_i, best = np.uint64(row), table[0, i], table[4, i], -1.0
    for k in range(np.uint64(first), np.uint64(end)):
        slope = residual_i - table[0, k] + masks[1, k]
        curvature = diagonal_i + table[4, k] - 2.0 * rows[row_i, k]
        gain = slope * slope / (curvature if curvature > _FLAT else _FLAT)
        key = _key(gain if gain < 1e300 else 1e300, k)  # a key must be finite
        best = fast_max(best, key if slope > least else -1.0)
    return _index_of(best, first, end)


@plain_version_of(_choose_second)
def _plain_choose_second(
    table: Floats, masks: Floats, rows: Floats, row: int, i: int, least: float, first: int, end: int
) -> int:
    slopes = table[0, i] - table[0, first:end] + masks[1, first:end]
    curvatures = np.maximum(table[4, i] + table[4, first:end] - 2.0 * rows[row, first:end], _FLAT)
    return first + int(np.where(slopes > least, slopes * slopes / curvatures, -1.0).argmax())


@jit(is_internal=True)
def gather_row(matrix: Floats, row: int, columns: Ints, out: Floats, place: int) -> None:
    """Copy matrix[row, columns] to the start of out[place]."""
    source, target = np.uint64(row), np.uint64(place)
    for k in range(len(columns)):
        out[target, k] = matrix[source, np.uint64(columns[k])]


@plain_version_of(gather_row)
def _plain_gather_row(matrix: Floats, row: int, columns: Ints, out: Floats, place: int) -> None:
    out[place, : len(columns)] = matrix[row, columns]


@jit(fastmath={"contract"})
def pair_steps(
    gram: Floats, items: Ints, table: Floats, split: int, tolerance: float, steps: int, relaxation: float
) -> tuple[int, int, int]:
    """Take up to `steps`. Return how many, why no more, and how many variables are then free.

    `table` is (5, m), with the rows residual, β, lower, upper and kernel diagonal; the first two change.
    Variable k has the row and column items[k] of `gram`, or k itself given IN_ORDER. Variables beyond those
    are padding, fixed by their bounds. Those from `split` on are a second group, with its own Σβ (Chang and
    Lin, 2001). A step goes `relaxation` times as far as the parabola's peak.
    """
    beta, lower, upper, count, last = (
        table[1],
        table[2],
        table[3],
        table.shape[1],
        (len(items) or len(gram)) - 1,
    )
    masks = np.empty((2, count))  # 0 for the variables that can rise, and for those that can fall
    for k in range(count):
        masks[0, k], masks[1, k] = _EXCLUDED * (beta[k] >= upper[k]), _EXCLUDED * (beta[k] <= lower[k])
    rows = np.zeros((2, count)) if len(items) else gram  # those of the pair are rows[row_i] and rows[row_j]
    row_i = row_j = first = end = zero = count - count  # numba compiles a callee again for a literal 0
    taken, outcome, step = 0, SOLVED, 0.0
    while True:
        i, worst = -1, tolerance
        for a, b in ((zero, split), (split, count)):
            if a < b:
                k, violation = _update_and_choose_first(table, masks, rows, row_i, row_j, step, a, b)
                if violation > worst:
                    i, worst, first, end = k, violation, a, b
        if i < 0 or taken == steps:
            outcome = SOLVED if i < 0 else PAUSED
            break
        row_i = i = min(i, last)
        if len(items):
            row_i = zero
            gather_row(gram, items[i], items, rows, row_i)
        row_j = j = min(_choose_second(table, masks, rows, row_i, i, tolerance / 100, first, end), last)
        if len(items):
            row_j = zero + 1
            gather_row(gram, items[j], items, rows, row_j)
        slope, curvature = table[0, i] - table[0, j], table[4, i] + table[4, j] - 2.0 * rows[row_i, j]
        step = relaxation * slope / curvature if curvature > 0 else math.inf
        step = min(upper[i] - beta[i], beta[j] - lower[j], step)
        if not step * (abs(table[4, i]) + abs(table[4, j]) + abs(rows[row_i, j])) < 1e100:
            outcome = UNBOUNDED
            break
        for k, change in ((i, step), (j, -step)):
            beta[k] = moved_within(beta[k], change, lower[k], upper[k])
            masks[0, k], masks[1, k] = _EXCLUDED * (beta[k] >= upper[k]), _EXCLUDED * (beta[k] <= lower[k])
        taken += 1
    free = 0
    for k in range(count):
        free += masks[0, k] + masks[1, k] == 0
    return taken, outcome, free
