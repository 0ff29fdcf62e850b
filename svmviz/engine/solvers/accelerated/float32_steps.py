"""`pair_steps` in float32, for rbf and laplacian, with each kernel row computed when a step needs it.

A row holds 1 − K, which is half the curvature of each pair. The coordinates have a column for each variable,
and are scaled so that K = 2^−distance. `WIDTH` and `DEPTH` divide their numbers of columns and rows.
"""

from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, Singles
from svmviz.engine.runtime.jit import jit
from svmviz.engine.solvers.loop_helpers import fast_max, moved_within

WIDTH, DEPTH = 64, 4  # so that vectorised loops have no remainder
EXCLUDED = np.float32(-1e30)  # added to the key of a variable that cannot move

_ZERO, _ONE, _TINY, _FAR = (np.float32(each) for each in (0, 1, 1e-12, 40))
_ROUNDER = np.float32(1.5 * 2**23 + 127)  # adding it leaves a whole number's exponent field in the low bits
# (2^x − 1)/x for |x| ≤ ½, to within the rounding of float32
_A, _B, _C, _D, _E, _F = (
    np.polynomial.Chebyshev.interpolate(lambda x: np.expm1(x * np.log(2)) / x, 5, [-0.5, 0.5])
    .convert(kind=np.polynomial.Polynomial)
    .coef.astype(np.float32)
)
_RELAXATION = 1.4  # going this far past the parabola's peak zigzags less, and saves a third of the steps
_SMALL_CACHE = 1 << 19  # values; beyond them, the row of a variable at a bound makes way for a new one


@jit(fastmath={"contract"})
def _compute_row(coordinates: Singles, squared: bool, i: int, out: Singles) -> None:
    for k in range(len(out)):
        out[k] = _ZERO
    for axis in range(0, len(coordinates), DEPTH):
        one, two = coordinates[axis], coordinates[axis + 1]
        three, four = coordinates[axis + 2], coordinates[axis + 3]
        a, b, c, d = one[i], two[i], three[i], four[i]
        if squared:
            for k in range(len(out)):
                p, q, r, s = one[k] - a, two[k] - b, three[k] - c, four[k] - d
                out[k] = out[k] + p * p + q * q + r * r + s * s
        else:
            for k in range(len(out)):
                out[k] += abs(one[k] - a) + abs(two[k] - b) + abs(three[k] - c) + abs(four[k] - d)
    for k in range(len(out)):
        distance = out[k] if out[k] < _FAR else _FAR
        rounded = _ROUNDER - distance
        x = (_ROUNDER - rounded) - distance
        power = np.int32(np.float32(rounded).view(np.int32) << 23).view(np.float32)
        out[k] = (_ONE - power) - power * x * (_A + x * (_B + x * (_C + x * (_D + x * (_E + x * _F)))))


@jit()
def _free_slot(owners: Ints, counts: Ints, up: Singles, low: Singles, kept: int) -> int:
    """Where to put a new row. `counts` holds how many slots are in use, and the last one that was reused."""
    used = counts[0]
    is_full = used == len(owners)
    if is_full or used * len(up) > _SMALL_CACHE:
        for tried in range(min(used, 64)):
            slot = counts[1] = (counts[1] + 1) % used
            owner = owners[slot]
            if owner != kept and (up[owner] + low[owner] < 0 or (is_full and tried >= min(used, 64) - 2)):
                return slot
    counts[0] += 1
    return used


@jit(inline="always")
def _key(value: float, index: int, mask: int) -> Any:
    """The value with the index in its last bits, so that a plain maximum tells where it was."""
    bits = np.int32(np.float32(value).view(np.int32) & np.int32(~mask))  # numba would widen each term
    return np.int32(bits + np.int32(index)).view(np.float32)


@jit(fastmath={"contract"})
def _update_and_choose_first(
    residual: Singles,
    step: np.float32,
    middle: np.float32,
    row_i: Singles,
    row_j: Singles,
    up: Singles,
    low: Singles,
    mask: int,
) -> tuple[Any, Any]:
    """Apply a step. Return the variables of the worst violation, or −1 if none can rise or none can fall."""
    highest = lowest = EXCLUDED
    for k in range(len(residual)):
        value = residual[k] = residual[k] + (step * (row_i[k] - row_j[k]) - middle)
        highest = fast_max(highest, _key(up[k] + value, k, mask))
        lowest = fast_max(lowest, _key(low[k] - value, k, mask))
    if min(highest, lowest) < EXCLUDED / 2:
        return -1, -1
    return np.float32(highest).view(np.int32) & mask, np.float32(lowest).view(np.int32) & mask


@jit(fastmath={"contract"})
def _choose_second(i: int, row_i: Singles, residual: Singles, low: Singles, mask: int) -> Any:
    top, best = residual[i], EXCLUDED
    for k in range(len(residual)):
        slope = fast_max(top - residual[k] + low[k], _ZERO)
        best = fast_max(best, _key(slope * slope / (row_i[k] + _TINY), k, mask))
    return np.float32(best).view(np.int32) & mask


@jit(fastmath={"contract"})
def float32_steps(
    coordinates: Singles,
    squared: bool,
    rows: Singles,
    slots: Ints,
    owners: Ints,
    counts: Ints,
    table: Singles,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    tolerance: float,
    effort: float,
    row_effort: float,
) -> tuple[int, int, float, float]:
    """Work for `effort` steps' time. Return the steps, the rows computed, the dual's rise and the violation.

    The rows of `table` are the residuals, and 0 or `EXCLUDED` for rising and for falling. The residuals are
    kept centred on 0, where float32 has most digits.
    """
    residual, up, low = table[0], table[1], table[2]
    mask = WIDTH - 1
    while mask < len(residual) - 1:
        mask = 2 * mask + 1
    taken, computed, rise = 0, 0, 0.0
    step, middle, row_i, row_j = 0.0, _ZERO, up, up
    while True:
        i, j = _update_and_choose_first(residual, np.float32(step), middle, row_i, row_j, up, low, mask)
        violation = 0.0 if i < 0 else np.float64(residual[i] - residual[j])
        if not violation > tolerance or taken + row_effort * computed >= effort:
            return taken, computed, rise, violation
        middle = np.float32((residual[i] + residual[j]) / 2)
        for is_second in range(2):
            k = j = _choose_second(i, row_i, residual, low, mask) if is_second else i
            if slots[k] < 0:
                slot = _free_slot(owners, counts, up, low, i)
                slots[owners[slot]] = -1
                slots[k], owners[slot] = slot, k
                _compute_row(coordinates, squared, k, rows[slot])
                computed += 1
            row_i = rows[slots[i]]
        row_j = rows[slots[j]]
        slope, curvature = np.float64(residual[i] - residual[j]), 2.0 * (row_i[j] + _TINY)
        step = min(upper[i] - beta[i], beta[j] - lower[j], _RELAXATION * slope / curvature)
        beta[i] = moved_within(beta[i], step, lower[i], upper[i])
        beta[j] = moved_within(beta[j], -step, lower[j], upper[j])
        for k in (i, j):
            up[k], low[k] = EXCLUDED * (beta[k] >= upper[k]), EXCLUDED * (beta[k] <= lower[k])
        rise += step * (slope - step * curvature / 2)
        taken += 1
