"""Compiled loops for kernel values. Every array is C-ordered, and writable unless it is said to be not."""

import math
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.jit import jit, plain_version_of

SQUARED, ABSOLUTE, PRODUCT = 0, 1, 2  # what is summed over the coordinates
_TILE = 512  # items at a time: their coordinates stay in the fastest cache
MAX_EXPONENT = 8.0  # up to this γ‖x‖², rounding in ‖x‖² + ‖z‖² − 2xᵀz hardly shows in the kernel
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest whole number in the low bits


@jit(fastmath={"contract"})
def exp_less(x: float, less: float) -> float:
    """exp(x) − less for x ≤ 0, as exact as expm1 when less is 1. With no call in it, loops vectorise."""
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
    return np.expm1(x) + (1.0 - less) if less else np.exp(x)


@jit(fastmath={"contract"})
def kernel_row(kind: int, gamma: float, shift: float, centre: Floats, tile: Floats, out: Floats) -> None:
    """One centre against the columns of the tile: exp(−γ·sum) − shift, or tanh(γ·sum + shift)."""
    count = len(out)
    for k in range(count):
        out[k] = 0.0
    grouped = len(centre) // 4 * 4 if kind == SQUARED else 0
    for axis in range(0, grouped, 4):  # four axes in one pass take half the time of four passes
        a, b, c, d = centre[axis], centre[axis + 1], centre[axis + 2], centre[axis + 3]
        first, second, third, fourth = tile[axis], tile[axis + 1], tile[axis + 2], tile[axis + 3]
        for k in range(count):
            p, q, r, s = first[k] - a, second[k] - b, third[k] - c, fourth[k] - d
            out[k] = out[k] + p * p + q * q + r * r + s * s
    for axis in range(grouped, len(centre)):
        at, along = centre[axis], tile[axis]
        if kind == SQUARED:
            for k in range(count):
                out[k] += (along[k] - at) * (along[k] - at)
        elif kind == ABSOLUTE:
            for k in range(count):
                out[k] += abs(along[k] - at)
        else:
            for k in range(count):
                out[k] += along[k] * at
    if kind == PRODUCT:
        for k in range(count):
            x = gamma * out[k] + shift
            drop = exp_less(-2.0 * abs(x), 1.0)
            out[k] = (-drop if x > 0 else drop) / (2.0 + drop) + 0.0 * x  # an overflow must show, as NaN
    else:
        for k in range(count):
            out[k] = exp_less(-gamma * out[k], shift)


@plain_version_of(kernel_row)
def _plain_row(kind: int, gamma: float, shift: float, centre: Floats, tile: Floats, out: Floats) -> None:
    if kind == PRODUCT:
        x = gamma * (centre @ tile[:, : len(out)]) + shift
        out[:] = np.tanh(x) + 0.0 * x
    else:
        distances = np.abs(tile[:, : len(out)] - centre[:, None]) ** (2 if kind == SQUARED else 1)
        out[:] = _plain_exp_less(-gamma * distances.sum(axis=0), shift)


@jit(fastmath={"contract"})
def evaluate(
    kind: int, gamma: float, shift: float, centres: Floats, coefficients: Floats, items: Floats, out: Floats
) -> None:
    """Fill `out` with the matrix or, given coefficients, add their weighted sum to its one row."""
    tile = np.empty((items.shape[1], min(_TILE, len(items))))
    scratch = np.empty(_TILE)
    for first in range(0, len(items), _TILE):
        count = min(_TILE, len(items) - first)
        for k in range(count):
            for axis in range(items.shape[1]):
                tile[axis, k] = items[first + k, axis]
        for i in range(len(centres)):
            row = scratch[:count] if len(coefficients) else out[i][first : first + count]
            kernel_row(kind, gamma, shift, centres[i], tile, row)
            if len(coefficients):
                total, coefficient = out[0][first : first + count], coefficients[i]
                for k in range(count):
                    total[k] += coefficient * row[k]


@plain_version_of(evaluate)
def _plain_evaluate(
    kind: int, gamma: float, shift: float, centres: Floats, coefficients: Floats, items: Floats, out: Floats
) -> None:
    tile, scratch = items.T.copy(), np.empty(len(items))
    for i, centre in enumerate(centres):
        _plain_row(kind, gamma, shift, centre, tile, scratch if len(coefficients) else out[i])
        if len(coefficients):
            out[0] += coefficients[i] * scratch


@jit(fastmath={"contract"})
def chebyshev_rows(places: Floats, rows: Floats) -> None:
    for degree in range(len(rows)):
        row, last, before = rows[degree], rows[max(degree - 1, 0)], rows[max(degree - 2, 0)]
        if degree < 2:
            for k in range(len(places)):
                row[k] = places[k] if degree else 1.0
        else:
            for k in range(len(places)):
                row[k] = 2.0 * places[k] * last[k] - before[k]


@jit(fastmath={"contract"})
def decay(
    products: Floats,
    gamma: float,
    left_lengths: Floats,
    right_lengths: Floats,
    left: Floats,
    rows: Ints,
    right: Floats,
    columns: Ints,
) -> None:
    """Turn the dot products of left[rows] and right[columns] into exp(−γ‖x − z‖²) − 1.

    `left` and `right` are `read_only`.
    The squared lengths are measured from the same origin as the products. Their rounding moves K by about
    γ‖x‖²·K·ε, so where that is large, ‖x − z‖² is found by subtracting the coordinates.
    """
    for i in range(len(rows)):
        row, own = products[i], left_lengths[i]
        for k in range(len(columns)):
            exponent = gamma * (2.0 * row[k] - own - right_lengths[k])
            row[k] = exp_less(exponent if exponent < 0 else 0.0, 1.0)
        if not gamma * own <= MAX_EXPONENT:
            near = MAX_EXPONENT / (gamma * own) - 1.0 if gamma * own < 1e12 else -math.inf
            for k in range(len(columns)):
                if row[k] > near:
                    row[k] = exp_less(-gamma * _squared_distance(left[rows[i]], right[columns[k]]), 1.0)


@jit(fastmath={"contract", "reassoc"})
def _squared_distance(one: Floats, other: Floats) -> float:
    total = 0.0
    for axis in range(len(one)):
        difference = one[axis] - other[axis]
        total += difference * difference
    return total


@jit(fastmath={"contract"})
def sparse_products(
    row_starts: Ints,
    row_columns: Any,
    row_values: Floats,
    column_starts: Ints,
    column_rows: Any,
    column_values: Floats,
    dense_place: Ints,
    common: Floats,
    products: Floats,
) -> None:
    """Add a CSR matrix times the transpose of a CSC matrix to `products`.

    A column with a `dense_place` is left out, and its entries are written there in `common`.
    """
    for i in range(len(products)):
        row = products[i]
        for entry in range(row_starts[i], row_starts[i + 1]):
            column, value = row_columns[entry], row_values[entry]
            if dense_place[column] >= 0:
                common[i, dense_place[column]] = value
            else:
                first, end = column_starts[column], column_starts[column + 1]
                others, values = column_rows[first:end], column_values[first:end]
                for k in range(len(others)):
                    row[others[k]] += value * values[k]


@jit()
def compress_rows(items: Floats, ends: Any, columns: Any, values: Floats) -> int:
    """List and count the non-zero values of `read_only` items. `ends` goes on from its first entry."""
    found = np.uint64(0)
    for i in range(len(items)):
        for k in range(items.shape[1]):
            columns[found], values[found] = k, items[i, k]  # kept only if counted, which needs no branch
            found += np.uint64(items[i, k] != 0)
        ends[i + 1] = ends[0] + np.int64(found)
    return int(found)


@jit()
def gather(matrix: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    """Copy matrix[rows][:, columns] to `out`, leaving out the rows that are negative."""
    for a in range(len(rows)):
        if rows[a] >= 0:
            source, target = matrix[rows[a]], out[a]
            for k in range(len(columns)):
                target[k] = source[np.uint64(columns[k])]


@jit(fastmath={"contract"})
def add_rows(matrix: Floats, rows: Ints, weights: Floats, total: Floats) -> None:
    """Add weights @ matrix[rows] to `total`. Four rows at a time read memory faster than one."""
    count = len(rows)
    for a in range(0, count - 3, 4):
        one, two = matrix[rows[a]], matrix[rows[a + 1]]
        three, four = matrix[rows[a + 2]], matrix[rows[a + 3]]
        p, q, r, s = weights[a], weights[a + 1], weights[a + 2], weights[a + 3]
        for k in range(len(total)):
            total[k] += p * one[k] + q * two[k] + r * three[k] + s * four[k]
    for a in range(count - count % 4, count):
        one, p = matrix[rows[a]], weights[a]
        for k in range(len(total)):
            total[k] += p * one[k]
