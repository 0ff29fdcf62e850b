"""The loop of Platt's 1998 paper, written so that it can pause before any step."""

import math

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.jit import jit
from svmviz.engine.solvers.dual.loop_helpers import PAUSED, SOLVED, UNBOUNDED, move_within_bounds

SEARCHING = -4  # it has looked for long, and has not found the next step yet

LARGEST_ERROR, ANY_FREE, ANY = 0, 1, 2  # how the partner was chosen


@jit()
def _step(
    row: Floats,
    diagonal: Floats,
    residual: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    i: int,
    j: int,
) -> float:
    """How far βᵢ should rise and βⱼ fall; 0 if that would be no progress."""
    slope, curvature = residual[i] - residual[j], diagonal[i] + diagonal[j] - 2.0 * row[j]
    if i == j or abs(slope) <= 1e-15 * abs(residual[i]):
        return 0.0
    least = max(lower[i] - beta[i], beta[j] - upper[j])
    most = min(upper[i] - beta[i], beta[j] - lower[j])
    step = max(least, min(most, slope / curvature if curvature > 0 else slope * math.inf))
    # A step to a bound counts however short it is: an α left just above 0 would fix the threshold.
    at_bound = (step == least) | (step == most)
    return step if at_bound or abs(step) > 1e-14 * (abs(beta[i]) + abs(beta[j])) else 0.0


@jit()
def platt_steps(
    rows: Floats,
    slots: Ints,
    diagonal: Floats,
    residual: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    tolerance: float,
    steps: int,
    trace: Floats,
    state: Floats,
) -> tuple[int, int]:
    """As `pair_steps`. `trace` also gets how the partner was chosen.

    `state` carries the place in the sweep, whether it is over all the variables or only the free ones, the
    steps taken in it, the threshold b, and the number of violators examined.
    """
    count, taken, effort = len(beta), 0, 0
    while effort < 1_000_000:
        if state[0] == count:
            if state[1] and not state[2]:
                return taken, SOLVED
            state[0], state[1], state[2] = 0.0, 0.0 if state[1] or state[2] else 1.0, 0.0
        i, b = int(state[0]), state[3]
        rises, falls, error = beta[i] < upper[i], beta[i] > lower[i], residual[i] - b
        effort += 1
        if not (
            (state[1] or (rises and falls)) and abs(error) > tolerance and (rises if error > 0 else falls)
        ):
            state[0] += 1
            continue
        if slots[i] < 0:
            return taken, i
        row, j, widest, choice = rows[slots[i]], i, 0.0, LARGEST_ERROR
        for k in range(count):
            if lower[k] < beta[k] < upper[k] and abs(residual[k] - residual[i]) > widest:
                j, widest = k, abs(residual[k] - residual[i])
        step = _step(row, diagonal, residual, beta, lower, upper, i, j)
        first = int(state[4] * 0.6180339887498949 % 1.0 * count)  # stands in for the paper's random start
        for attempt in range(0 if step else 2 * count):
            choice, j = ANY_FREE if attempt < count else ANY, (first + attempt) % count
            if choice == ANY or lower[j] < beta[j] < upper[j]:
                step = _step(row, diagonal, residual, beta, lower, upper, i, j)
                effort += 8
                if step:
                    break
        effort += 2 * count if choice == LARGEST_ERROR else 6 * count
        if step:
            if not abs(step) * (abs(diagonal[i]) + abs(diagonal[j]) + abs(row[j])) < 1e100:
                return taken, UNBOUNDED
            if taken == steps:
                return taken, PAUSED
            if slots[j] < 0:
                return taken, j
            other = rows[slots[j]]
            trace[0], trace[1], trace[2], trace[3] = i, j, beta[i], beta[j]
            trace[4], trace[5] = residual[i] - residual[j], diagonal[i] + diagonal[j] - 2.0 * row[j]
            trace[6] = choice
            move_within_bounds(beta, lower, upper, i, step)
            move_within_bounds(beta, lower, upper, j, -step)
            for k in range(count):
                residual[k] -= step * (row[k] - other[k])
            if lower[i] < beta[i] < upper[i]:
                state[3] = residual[i]
            else:
                state[3] = residual[j] if lower[j] < beta[j] < upper[j] else (residual[i] + residual[j]) / 2
            state[2] += 1
            taken += 1
        state[0] += 1
        state[4] += 1
    return taken, SEARCHING
