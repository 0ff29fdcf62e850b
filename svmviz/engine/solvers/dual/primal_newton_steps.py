"""The loops of `primal_newton`. `features` has a row for each feature, and a last one of 1s for b."""

import math

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.loops import add_rows, gather
from svmviz.engine.runtime.jit import jit

_FAST_SUMS = {"contract", "reassoc"}
_CHUNK = 256  # examples whose features are gathered at a time


@jit(fastmath=_FAST_SUMS)
def _dot(one: Floats, other: Floats, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += one[k] * other[k]
    return total


@jit(fastmath=_FAST_SUMS)
def _add_outer_products(features: Floats, every: Ints, chosen: Ints, gathered: Floats, out: Floats) -> None:
    """Add Σ φφᵀ over the chosen examples to the lower triangle. The outputs have three rows to spare."""
    gather(features, every, chosen, gathered)
    for a in range(len(features)):
        row = gathered[a]
        for b in range(0, a + 1, 4):
            p = q = r = s = 0.0
            for k in range(len(chosen)):
                p += row[k] * gathered[b, k]
                q += row[k] * gathered[b + 1, k]
                r += row[k] * gathered[b + 2, k]
                s += row[k] * gathered[b + 3, k]
            out[b, a], out[b + 1, a] = out[b, a] + p, out[b + 1, a] + q
            out[b + 2, a], out[b + 3, a] = out[b + 2, a] + r, out[b + 3, a] + s


@jit(fastmath=_FAST_SUMS)
def _solve(products: Floats, sigma: float, gradient: Floats, direction: Floats) -> None:
    """The Newton direction, by Cholesky's method. The factor is written below the diagonal of `products`."""
    size = len(gradient)
    for a in range(size):
        row = products[a]
        for b in range(a):
            row[b] = (sigma * products[b, a] - _dot(row, products[b], b)) / products[b, b]
        least = 1.0 if a < size - 1 else 1e-9 * sigma  # b has no penalty
        row[a] = math.sqrt(max(sigma * row[a] - _dot(row, row, a), 0.0) + least)
        direction[a] = (gradient[a] - _dot(row, direction, a)) / row[a]
    for a in range(size - 1, -1, -1):
        value = direction[a] = direction[a] / products[a, a]
        for b in range(a):
            direction[b] -= value * products[a, b]


@jit(fastmath=_FAST_SUMS)
def _line_search(
    unclipped: Floats,
    lower: Floats,
    upper: Floats,
    change: Floats,
    sigma: float,
    terms: tuple[float, float, float],
) -> float:
    """About the best multiple of `change` to move f by, up to 1.

    `terms` are the slope and curvature of ½‖w‖² along the line, and how steeply the whole objective falls.
    """
    w_slope, w_curvature, descent = terms
    length, short, long, short_slope, long_slope = 1.0, 0.0, 1.0, -descent, 0.0
    for trial in range(30):
        slope = w_slope + length * w_curvature
        for k in range(len(change)):
            slope -= change[k] * min(max(unclipped[k] - sigma * length * change[k], lower[k]), upper[k])
        if abs(slope) <= 0.1 * descent or (slope < 0 and trial == 0):
            break
        if slope < 0:
            short, short_slope, long_slope = length, slope, long_slope / 2
        else:
            long, long_slope, short_slope = length, slope, short_slope / (2 if trial else 1)
        length = short + (long - short) * short_slope / (short_slope - long_slope)
    return length if 0 <= length <= 1 else 0.0


@jit(fastmath=_FAST_SUMS)
def newton_steps(
    features: Floats,
    w: Floats,
    table: Floats,
    lower: Floats,
    upper: Floats,
    sigma: float,
    steps: int,
    share: float,
    whole: bool,
) -> tuple[int, bool, int, float]:
    """Take up to `steps`. The rows of `table` are the residuals, β before clipping, and β.

    With `whole`, the first has no line search. It has converged once a full step makes no more than `share`
    of the free β meet or leave a bound.
    It returns the steps taken, whether it converged, how many β are free, and the largest residual of those.
    """
    residual, unclipped, beta = table[0], table[1], table[2]
    size, count = features.shape
    every, free = np.arange(size), np.empty(count + 1, np.int64)
    gathered, products = np.zeros((size + 3, _CHUNK)), np.empty((size + 3, size))
    gradient, direction, change = np.empty(size), np.empty(size), np.empty(count)
    taken, converged = 0, False
    while True:
        n_free = 0
        for k in range(count):
            free[n_free] = k
            n_free += beta[k] == unclipped[k]
        if converged or taken == steps:
            break
        for a in range(size):
            gradient[a] = _dot(features[a], beta, count) - (w[a] if a < size - 1 else 0.0)
        products[:] = 0.0
        for first in range(0, n_free, _CHUNK):
            _add_outer_products(
                features, every, free[first : min(first + _CHUNK, n_free)], gathered, products
            )
        _solve(products, sigma, gradient, direction)
        change[:] = 0.0
        add_rows(features, every, direction, change)
        terms = (
            _dot(direction, w, size - 1),
            _dot(direction, direction, size - 1),
            _dot(direction, gradient, size),
        )
        length = 1.0 if whole and not taken else _line_search(unclipped, lower, upper, change, sigma, terms)
        crossed = 0
        for a in range(size):
            w[a] += length * direction[a]
        for k in range(count):
            was_free, before = beta[k] == unclipped[k], beta[k]
            residual[k] -= length * change[k]
            moved = unclipped[k] = unclipped[k] - sigma * length * change[k]
            clipped = beta[k] = min(max(moved, lower[k]), upper[k])
            crossed += clipped != (moved if was_free else before)
        taken, converged = taken + 1, (length == 1 or length == 0) and crossed <= share * n_free
    worst = 0.0
    for a in range(n_free):
        worst = max(worst, abs(residual[free[a]]))
    return taken, converged, n_free, worst


@jit()
def round_to_bounds(features: Floats, free: Ints, beta: Floats, lower: Floats, upper: Floats) -> None:
    """Put each free β on the bound that keeps Σ βφ nearest to what it was.

    Where many examples lie on the margin, as when w = 0, all are free here, but a few are enough.
    """
    error = np.zeros(len(features))
    for k in free:
        along = length = 0.0
        for axis in range(len(error)):
            along += error[axis] * features[axis, k]
            length += features[axis, k] * features[axis, k]
        rounded = upper[k] if beta[k] - along / length > (lower[k] + upper[k]) / 2 else lower[k]
        for axis in range(len(error)):
            error[axis] += (rounded - beta[k]) * features[axis, k]
        beta[k] = rounded
