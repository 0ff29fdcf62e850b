"""Compiled loops for kernel values, each with the numpy code that takes its place without numba.

exp(−γ·distance) is found in two ways: `decay_of_differences` subtracts the coordinates, and
`decay_of_products` starts from a matrix product. Every array is C-ordered.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.jit import jit, plain_version_of

SQUARED, ABSOLUTE = 0, 1  # what a distance sums over the coordinates
_TILE = 512  # items at a time: their coordinates stay in the processor's cache
_MAX_EXPONENT = 8.0  # up to this γ‖x‖², rounding in ‖x‖² + ‖z‖² − 2xᵀz hardly shows in the kernel
_HOPELESS_EXPONENT = 1e12  # from this γ‖x‖² on, that sum cannot even tell which points are near
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest whole number in the low bits
_PLAIN_BLOCK = 1 << 16  # values that the numpy versions work on at a time


@jit(fastmath={"contract"}, is_internal=True)
def exp_less(x: float, less: float) -> float:
    """exp(x) − less for x ≤ 0, as exact as expm1 when less is 1. With no call in it, loops vectorise.

    It writes x = n·ln 2 + r (Cody and Waite, 1980), and sums 13 terms of the Taylor series of exp(r).
    """
    clipped = x if x > -700.0 else -700.0
    rounded = clipped * 1.4426950408889634 + _ROUNDER
    twos = rounded - _ROUNDER
    r = clipped - twos * 0.6931471803691238 - twos * 1.9082149292705877e-10
    r2 = r * r
    r4 = r2 * r2
    low = 1 / 2 + r * (1 / 6) + r2 * (1 / 24 + r * (1 / 120))
    middle = 1 / 720 + r * (1 / 5040) + r2 * (1 / 40320 + r * (1 / 362880))
    high = 1 / 3628800 + r * (1 / 39916800) + r2 * (1 / 479001600 + r * (1 / 6227020800))
    series = r + r2 * (low + r4 * (middle + r4 * high))
    power = np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64)
    power = power if x > -700.0 else np.float64(0.0)
    return power * series + (power - less)


@plain_version_of(exp_less)
def _plain_exp_less(x: Any, less: float) -> Any:
    return np.expm1(x) if less else np.exp(x)


@jit(fastmath={"contract"}, is_internal=True)
def _add_distances(kind: int, point: Floats, columns: Floats, first: int, out: Floats) -> None:
    """Add to `out` (k,) the distances from `point` (d,) to the k columns of (d, n) from the `first` on."""
    count, grouped = len(out), len(point) // 4 * 4
    for axis in range(0, grouped, 4):  # four axes in one pass take half the time of four passes
        a, b, c, d = point[axis], point[axis + 1], point[axis + 2], point[axis + 3]
        one, two = columns[axis][first:], columns[axis + 1][first:]
        three, four = columns[axis + 2][first:], columns[axis + 3][first:]
        for k in range(count):
            p, q, r, s = one[k] - a, two[k] - b, three[k] - c, four[k] - d
            out[k] += p * p + q * q + r * r + s * s if kind == SQUARED else abs(p) + abs(q) + abs(r) + abs(s)
    for axis in range(grouped, len(point)):
        a, one = point[axis], columns[axis][first:]
        for k in range(count):
            p = one[k] - a
            out[k] += p * p if kind == SQUARED else abs(p)


@jit()
def distances(kind: int, left: Floats, columns: Floats) -> Floats:
    """Σ (x − z)² or Σ |x − z|, shaped (m, n), between the rows of (m, d) and the columns of (d, n)."""
    out = np.zeros((len(left), columns.shape[1]))
    for first in range(0, columns.shape[1], _TILE):
        for i in range(len(left)):
            _add_distances(kind, left[i], columns, first, out[i][first : first + _TILE])
    return out


@plain_version_of(distances)
def _plain_distances(kind: int, left: Floats, columns: Floats) -> Floats:
    out = np.empty((len(left), columns.shape[1]))
    step = 1 + _PLAIN_BLOCK // max(1, columns.size)
    for first in range(0, len(left), step):
        differences = left[first : first + step, :, None] - columns
        terms = (np.square if kind == SQUARED else np.abs)(differences, out=differences)
        terms.sum(axis=1, out=out[first : first + step])
    return out


@jit(fastmath={"contract"})
def decay_of_differences(kind: int, gamma: float, less: float, left: Floats, columns: Floats) -> Floats:
    """exp(−γ·distance) − less, for the `distances` of these rows and columns."""
    block = distances(kind, left, columns)
    for i in range(len(block)):
        row = block[i]
        for k in range(len(row)):
            row[k] = exp_less(-gamma * row[k], less)
    return block


@plain_version_of(decay_of_differences)
def _plain_differences(kind: int, gamma: float, less: float, left: Floats, columns: Floats) -> Floats:
    return _plain_exp_less(-gamma * _plain_distances(kind, left, columns), less)


@jit(fastmath={"contract"})
def decay_of_products(
    gamma: float, less: float, left_squares: Floats, right_squares: Floats, block: Floats
) -> bool:
    """Turn the products xᵀz in `block` (m, n) into exp(−γ‖x − z‖²) − less, given ‖x‖² (m,) and ‖z‖² (n,).

    Rounding moves K by about γ‖x‖²·K·ε. Where that is too much, it writes NaN and returns True. The caller
    must then find those values by subtracting the coordinates.
    """
    has_gaps = False
    for i in range(len(block)):
        row, own = block[i], left_squares[i]
        for k in range(len(row)):
            exponent = gamma * (2.0 * row[k] - (own + right_squares[k]))
            row[k] = exp_less(0.0 if exponent > 0 else exponent, less)
        if not gamma * own <= _MAX_EXPONENT:
            limit = _MAX_EXPONENT / (gamma * own) - less if gamma * own < _HOPELESS_EXPONENT else -math.inf
            for k in range(len(row)):
                has_gaps |= row[k] > limit
                row[k] = math.nan if row[k] > limit else row[k]
    return has_gaps


@plain_version_of(decay_of_products)
def _plain_products(
    gamma: float, less: float, left_squares: Floats, right_squares: Floats, block: Floats
) -> bool:
    exponents, sizes = gamma * (2 * block - (left_squares[:, None] + right_squares)), gamma * left_squares
    block[:] = _plain_exp_less(np.minimum(exponents, 0.0), less)
    limits = np.where(sizes < _HOPELESS_EXPONENT, _MAX_EXPONENT / sizes - less, -math.inf)
    gaps = ~(block <= limits[:, None])
    block[gaps] = math.nan
    return bool(gaps.any())


@jit(fastmath={"contract", "reassoc"}, is_internal=True)
def _squared_distance(one: Floats, other: Floats) -> float:
    total = 0.0
    for axis in range(len(one)):
        difference = one[axis] - other[axis]
        total += difference * difference
    return total


@jit()
def fill_gaps(gamma: float, less: float, left: Floats, right: Floats, block: Floats) -> None:
    """Replace each NaN in `block` (m, n) by exp(−γ‖x − z‖²) − less, for the rows of (m, d) and (n, d)."""
    for i in range(len(left)):
        for k in range(len(right)):
            if math.isnan(block[i, k]):
                block[i, k] = exp_less(-gamma * _squared_distance(left[i], right[k]), less)


@plain_version_of(fill_gaps)
def _plain_fill_gaps(gamma: float, less: float, left: Floats, right: Floats, block: Floats) -> None:
    for point, row in zip(left, block, strict=True):
        gaps = np.isnan(row)
        row[gaps] = _plain_exp_less(-gamma * np.square(right[gaps] - point).sum(axis=1), less)


@jit(fastmath={"contract"})
def apply_tanh(gamma: float, coef0: float, values: Floats) -> None:
    """Replace each of the values (n,) by tanh(γ·value + coef0). An overflow must show, so it gives NaN."""
    for k in range(len(values)):
        x = gamma * values[k] + coef0
        drop = exp_less(-2.0 * abs(x), 1.0)
        values[k] = (-drop if x > 0 else drop) / (2.0 + drop) + 0.0 * x


@plain_version_of(apply_tanh)
def _plain_tanh(gamma: float, coef0: float, values: Floats) -> None:
    x = gamma * values + coef0
    values[:] = np.tanh(x) + 0.0 * x


@jit(fastmath={"contract"}, is_internal=True)
def add_rows(matrix: Floats, rows: NDArray[np.integer], weights: Floats, total: Floats) -> None:
    """Add weights @ matrix[rows, :len(total)] to `total`. Four rows at a time read memory faster than one."""
    count = len(rows)
    for a in range(0, count - 3, 4):
        one, two, three, four = matrix[rows[a]], matrix[rows[a + 1]], matrix[rows[a + 2]], matrix[rows[a + 3]]
        p, q, r, s = weights[a], weights[a + 1], weights[a + 2], weights[a + 3]
        for k in range(len(total)):
            total[k] += p * one[k] + q * two[k] + r * three[k] + s * four[k]
    for a in range(count - count % 4, count):
        one, p = matrix[rows[a]], weights[a]
        for k in range(len(total)):
            total[k] += p * one[k]


@plain_version_of(add_rows)
def _plain_add_rows(matrix: Floats, rows: NDArray[np.integer], weights: Floats, total: Floats) -> None:
    total += weights @ matrix[rows, : len(total)]
