"""The SMO inner loop: pair updates with second-order selection (Fan, Chen and Lin, 2005)."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.jit import jit

# Why a compiled loop came back. A value of 0 or more is the variable whose kernel row it needs.
PAUSED, SOLVED, UNBOUNDED = -1, -2, -3

_INDEX = (1 << 22) - 1
_BARRED = -1e300  # added to the key of a variable that cannot move


def _maximum(typing: Any, left: Any, right: Any) -> Any:
    """The larger of two numbers that are not NaN. A running `max` does not vectorise, and this does."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        double = values[0].type
        function = builder.module.declare_intrinsic(
            "llvm.maxnum", [double], ir.FunctionType(double, [double] * 2)
        )
        return builder.call(function, values, fastmath=("nnan", "nsz"))

    return types.float64(types.float64, types.float64), generate


_larger: Any = intrinsic(_maximum)


@jit()
def _key(value: float, index: int) -> float:
    """The value with the index in its last bits, so that a plain maximum tells where it was."""
    return np.int64((np.float64(value).view(np.int64) & ~_INDEX) | (_INDEX - index)).view(np.float64)


@jit()
def _index(key: float, count: int) -> int:
    return min(_INDEX - (np.float64(key).view(np.int64) & _INDEX), count - 1)  # type: ignore[return-value]


@jit()
def shift(beta: Floats, lower: Floats, upper: Floats, k: int, change: float) -> None:
    """Move one variable, and land exactly on a bound that it reaches but for rounding."""
    moved, blur = beta[k] + change, 1e-15 * max(abs(change), abs(beta[k]))
    if change > 0 and moved >= upper[k] - blur:
        moved = upper[k]
    elif change < 0 and moved <= lower[k] + blur:
        moved = lower[k]
    beta[k] = moved


@jit(fastmath={"contract"})
def pair_steps(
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
) -> tuple[int, int]:
    """Take up to that many steps; return how many, and why no more.

    Variable k's kernel row is rows[slots[k]]. `trace` gets the last step: the variable that rose and the one
    that fell, their values before, the slope and the curvature.
    """
    count = len(beta)
    rises, falls = np.empty(count), np.empty(count)
    for k in range(count):
        rises[k], falls[k] = _BARRED * (beta[k] >= upper[k]), _BARRED * (beta[k] <= lower[k])
    step, rising, falling = 0.0, diagonal, diagonal
    for taken in range(steps + 1):
        # One pass applies the last step and finds the worst violator each way.
        highest = lowest = _BARRED
        for k in range(count):
            slope = residual[k] = residual[k] - step * (rising[k] - falling[k])
            highest = _larger(highest, _key(rises[k] + slope, k))
            lowest = _larger(lowest, _key(falls[k] - slope, k))
        i = _index(highest, count)
        top = residual[i]
        if min(highest, lowest) < _BARRED / 2 or not top - residual[_index(lowest, count)] > tolerance:
            return taken, SOLVED
        if taken == steps:
            break
        if slots[i] < 0:
            return taken, i
        rising, own, best = rows[slots[i]], diagonal[i], -1.0
        for k in range(count):
            slope = top - residual[k] + falls[k]
            curvature = own + diagonal[k] - 2.0 * rising[k]
            gain = slope * slope / (curvature if curvature > 1e-290 else 1e-290)
            gain = _key(gain if gain < 1e300 else 1e300, k)
            best = _larger(best, gain if slope > 0.01 * tolerance else -1.0)
        j = _index(best, count)
        if slots[j] < 0:
            return taken, j
        falling = rows[slots[j]]
        slope, curvature = top - residual[j], own + diagonal[j] - 2.0 * rising[j]
        step = min(upper[i] - beta[i], beta[j] - lower[j], slope / curvature if curvature > 0 else math.inf)
        if not step * (abs(own) + abs(diagonal[j]) + abs(rising[j])) < 1e100:
            return taken, UNBOUNDED
        trace[0], trace[1], trace[2], trace[3], trace[4], trace[5] = i, j, beta[i], beta[j], slope, curvature
        shift(beta, lower, upper, i, step)
        shift(beta, lower, upper, j, -step)
        for k in (i, j):
            rises[k], falls[k] = _BARRED * (beta[k] >= upper[k]), _BARRED * (beta[k] <= lower[k])
    return steps, PAUSED


@jit(fastmath={"contract"})
def single_steps(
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
) -> tuple[int, int]:
    """As `pair_steps`, where no constraint ties the variables: each step moves the worst violator."""
    for taken in range(steps + 1):
        i, worst = -1, tolerance / 2
        for k in range(len(beta)):
            if abs(residual[k]) > worst and (beta[k] < upper[k] if residual[k] > 0 else beta[k] > lower[k]):
                i, worst = k, abs(residual[k])
        if i < 0:
            return taken, SOLVED
        if taken == steps:
            break
        if slots[i] < 0:
            return taken, i
        row, slope, curvature = rows[slots[i]], residual[i], diagonal[i]
        step = slope / curvature if curvature > 0 else slope * math.inf
        step = max(lower[i] - beta[i], min(upper[i] - beta[i], step))
        if not abs(step * curvature) < 1e100:
            return taken, UNBOUNDED
        trace[0], trace[1], trace[2], trace[3], trace[4], trace[5] = i, i, beta[i], beta[i], slope, curvature
        shift(beta, lower, upper, i, step)
        for k in range(len(beta)):
            residual[k] -= step * row[k]
    return steps, PAUSED
