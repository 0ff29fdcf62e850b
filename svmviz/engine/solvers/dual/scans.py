"""Compiled passes over all the variables: how far from optimal they are, and which to work on next."""

import math

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.jit import jit


@jit()
def _take_best(keys: Floats, wanted: int, taken: Ints) -> None:
    """Mark the variables with the largest keys, leaving out those marked before and keys of −∞."""
    heap, held = np.empty(wanted + 1), np.empty(wanted + 1, np.int64)
    for a in range(wanted + 1):
        heap[a], held[a] = -math.inf, -1
    heap[wanted] = math.inf
    for k in range(len(keys)):
        if keys[k] > heap[0] and not taken[k]:
            place = 0
            while 2 * place + 1 < wanted:
                child = 2 * place + 1
                child += heap[child + 1] < heap[child]
                if heap[child] >= keys[k]:
                    break
                heap[place], held[place], place = heap[child], held[child], child
            heap[place], held[place] = keys[k], k
    for a in range(wanted):
        if held[a] >= 0:
            taken[held[a]] = 1


@jit()
def choose_working_set(
    residual: Floats,
    b: float,
    estimate: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    with_free: bool,
    worst: int,
    nearest: int,
    taken: Ints,
) -> None:
    """Mark the free variables, the worst violators each way, and those whose `estimate` is nearest to 0."""
    keys = np.empty(len(beta))
    if with_free:
        for k in range(len(beta)):
            taken[k] |= (beta[k] > lower[k]) & (beta[k] < upper[k])
    for k in range(len(beta)):
        keys[k] = residual[k] if (beta[k] < upper[k]) & (residual[k] >= b) else -math.inf
    _take_best(keys, worst, taken)
    for k in range(len(beta)):
        keys[k] = -residual[k] if (beta[k] > lower[k]) & (residual[k] <= b) else -math.inf
    _take_best(keys, worst, taken)
    for k in range(len(beta)):
        violates = beta[k] < upper[k] if residual[k] > b else beta[k] > lower[k]
        keys[k] = -abs(estimate[k]) * (1.0 if violates else 3.0)
    _take_best(keys, nearest, taken)


@jit()
def fill_subproblem(
    residual: Floats, b: float, beta: Floats, lower: Floats, upper: Floats, chosen: Ints, table: Floats
) -> None:
    """Fill the table's rows: residual, change in β, and the change's bounds."""
    table[0, -1], table[1, -1], table[2, -1], table[3, -1] = 0.0, 0.0, -math.inf, math.inf
    for a in range(len(chosen)):
        k = chosen[a]
        table[0, a], table[1, a] = residual[k] - b, 0.0
        table[2, a], table[3, a] = lower[k] - beta[k], upper[k] - beta[k]


@jit()
def apply_changes(
    beta: Floats, lower: Floats, upper: Floats, chosen: Ints, table: Floats, row: Floats, unit: float
) -> tuple[float, int]:
    """Add a subproblem's changes to β. Returns the largest |β| and how many variables left a bound.

    A variable that is free only by rounding would count as a support vector and fix the intercept, so it is
    put on its bound. `row` is any row of the kernel, for its size.
    """
    size, largest, n_released = 0.0, 0.0, 0
    for a in range(len(chosen)):
        size, largest = max(size, abs(row[a])), max(largest, abs(beta[chosen[a]] + table[1, a]))
    negligible = 1e-13 * min(largest, unit / size)
    for a in range(len(chosen)):
        k, change = chosen[a], table[1, a]
        n_released += (change != 0) & ((beta[k] == lower[k]) | (beta[k] == upper[k]))
        beta[k] += change
        rounding = negligible + 1e-15 * abs(beta[k])
        if change <= table[2, a] or beta[k] <= lower[k] + rounding:
            beta[k] = lower[k]
        elif change >= table[3, a] or beta[k] >= upper[k] - rounding:
            beta[k] = upper[k]
    for k in range(len(beta)):
        largest = math.inf if math.isnan(beta[k]) else max(largest, abs(beta[k]))
    return largest, n_released
