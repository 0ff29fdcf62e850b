"""Choose a few of the variables, and set up the dual in those alone, with the others held fixed.

The variables of that subproblem are the changes in β, which keep digits that adding them to β would lose.
"""

import math

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.runtime.jit import jit, plain_version_of
from svmviz.engine.solvers.loop_helpers import fast_max

_BISECTIONS = 24  # of the range of the keys; those that they leave together count as tied


@jit(is_internal=True)
def _take_largest(keys: Floats, wanted: int, taken: Bools) -> None:
    """Mark the `wanted` largest keys, or nearly those, that are above −∞. Their threshold is bisected."""
    high, depth, count = -math.inf, -math.inf, 0
    for k in range(len(keys)):
        high, depth = fast_max(high, keys[k]), fast_max(depth, -keys[k] if keys[k] > -math.inf else -math.inf)
        count += keys[k] > -math.inf
    low = -depth
    for _ in range(_BISECTIONS if low < high else 0):
        if count <= wanted + wanted // 16:
            break
        middle, above = (low + high) / 2, 0
        for k in range(len(keys)):
            above += keys[k] >= middle
        low, high, count = (middle, high, above) if above >= wanted else (low, middle, count)
    left = wanted + wanted // 16
    for k in range(len(keys)):
        if keys[k] >= high > -math.inf and left > 0:
            taken[k], left = True, left - 1
    for k in range(len(keys) if low < high else 0):
        if low <= keys[k] < high and left > 0:
            taken[k], left = True, left - 1


@plain_version_of(_take_largest)
def _plain_take_largest(keys: Floats, wanted: int, taken: Bools) -> None:
    largest = np.argsort(-keys, kind="stable")[:wanted]
    taken[largest[keys[largest] > -math.inf]] = True


@jit()
def choose_working_set(
    residual: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    b: float,
    with_free: bool,
    worst: int,
    band: float,
    estimate: Floats,
    nearest: int,
    taken: Bools,
) -> int:
    """Mark variables of one group in `taken`. Every array has an entry for each variable of the group.

    They are the free ones if `with_free`; the `worst` violators each way, where one that is within `band` of
    the intercept b counts too; and the `nearest` others whose `estimate` is nearest to 0.
    Returns how many violators there are beside the free variables that were taken.
    """
    rising, falling, violators = np.empty(len(beta)), np.empty(len(beta)), 0
    for k in range(len(beta)):
        rises, falls, excess = beta[k] < upper[k], beta[k] > lower[k], residual[k] - b
        taken[k] = is_taken = rises & falls & with_free
        rising[k] = excess if rises & (excess >= -band) & (not is_taken) else -math.inf
        falling[k] = -excess if falls & (excess <= band) & (not is_taken) else -math.inf
        violators += (rising[k] > 0) | (falling[k] > 0)
    _take_largest(rising, worst, taken)
    _take_largest(falling, worst, taken)
    if nearest:
        for k in range(len(beta)):
            violates = (rising[k] > 0) | (falling[k] > 0)
            rising[k] = -math.inf if taken[k] else -abs(estimate[k]) * (1.0 if violates else 3.0)
        _take_largest(rising, nearest, taken)
    return violators


@jit()
def subproblem(
    gram: Floats,
    chosen: Ints,
    split: int,
    residual: Floats,
    b: float,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    excesses: tuple[float, float],
) -> Floats:
    """The table that `pair_steps` takes. `gram` has a row for each chosen variable, and at least as many
    columns. The second group begins at chosen[split].

    `excesses` are what rounding has added to each group's Σβ. The variable that is farthest from its bounds
    gives it back.
    """
    table = np.zeros((5, gram.shape[1]))
    for a in range(len(chosen)):
        k = chosen[a]
        table[0, a], table[4, a] = residual[k] - b, gram[a, a]
        table[2, a], table[3, a] = lower[k] - beta[k], upper[k] - beta[k]
    for group in range(2):
        farthest, distance = -1, abs(excesses[group])
        for a in range(split if group else 0, len(chosen) if group else split):
            if excesses[group] and min(-table[2, a], table[3, a]) > distance:
                farthest, distance = a, min(-table[2, a], table[3, a])
        if farthest >= 0:
            table[1, farthest] = -excesses[group]
            for a in range(len(chosen)):
                table[0, a] += excesses[group] * gram[farthest, a]
    return table


@jit()
def apply_changes(
    beta: Floats, lower: Floats, upper: Floats, chosen: Ints, table: Floats, row: Floats, f_scale: float
) -> int:
    """Add a subproblem's changes to β. Returns how many variables left a bound.

    A variable that is free only by rounding would count as a support vector and fix the intercept, so it is
    put on its bound. `row` is any row of the subproblem's Gram matrix, for its size.
    """
    size, largest, released = 0.0, 0.0, 0
    for a in range(len(chosen)):
        size, largest = max(size, abs(row[a])), max(largest, abs(beta[chosen[a]] + table[1, a]))
    negligible = 1e-13 * min(largest, f_scale / size)
    for a in range(len(chosen)):
        k, change = chosen[a], table[1, a]
        released += (change != 0) & ((beta[k] == lower[k]) | (beta[k] == upper[k]))
        beta[k] += change
        rounding = negligible + 1e-15 * abs(beta[k])
        if change <= table[2, a] or beta[k] <= lower[k] + rounding:
            beta[k] = lower[k]
        elif change >= table[3, a] or beta[k] >= upper[k] - rounding:
            beta[k] = upper[k]
    return released
