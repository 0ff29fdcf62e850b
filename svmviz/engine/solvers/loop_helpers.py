"""What the compiled loops share: their outcomes, a fast maximum, clipping and small linear algebra."""

from operator import mul
from typing import Any

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.jit import intrinsic, jit, plain_version_of

PAUSED, SOLVED, UNBOUNDED = -1, -2, -3  # why a loop of steps returned
FAST_SUMS = {"contract", "reassoc"}  # the compiler may add the terms of a sum in any order


@intrinsic(plain=max)
def fast_max(typing: Any, left: Any, right: Any) -> Any:
    """The larger of two numbers that are not NaN. A running `max` does not vectorise, and this does."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        from llvmlite import ir

        number = values[0].type
        function = builder.module.declare_intrinsic(
            "llvm.maxnum", [number], ir.FunctionType(number, [number] * 2)
        )
        return builder.call(function, values, fastmath=("nnan", "nsz"))

    return left(left, left), generate


@jit(is_internal=True)
def moved_within(value: float, change: float, lower: float, upper: float) -> float:
    """value + change, exactly on a bound that it reaches but for rounding."""
    moved, rounding = value + change, 1e-15 * max(abs(change), abs(value))
    if change > 0 and moved >= upper - rounding:
        return upper
    return lower if change < 0 and moved <= lower + rounding else moved


@jit(fastmath=FAST_SUMS, is_internal=True)
def substitute(factor: Floats, size: int, forward: Floats, direction: Floats) -> float:
    """Forward and back substitution with the Cholesky factor L = factor[:size, :size].

    It turns `forward` from h into L⁻¹h, puts L⁻ᵀL⁻¹h in `direction`, and returns ‖L⁻¹h‖².
    """
    total = 0.0
    for a in range(size):
        row, known = factor[a], 0.0
        for k in range(a):
            known += row[k] * forward[k]
        forward[a] = direction[a] = (forward[a] - known) / row[a]
        total += forward[a] * forward[a]
    for a in range(size - 1, -1, -1):
        row = factor[a]
        value = direction[a] = direction[a] / row[a]
        for k in range(a):
            direction[k] -= value * row[k]
    return total


@jit(is_internal=True)
def dot(vector: Floats, row: Floats) -> float:
    total = 0.0
    for k in range(len(vector)):
        total += vector[k] * row[k]
    return total


@jit(is_internal=True)
def add_multiple(vector: Floats, amount: float, row: Floats) -> None:
    for k in range(len(vector)):
        vector[k] += amount * row[k]


# Without numba a short vector may be a list, which Python reads faster than an array.


@plain_version_of(dot)
def _plain_dot(vector: Any, row: Any) -> float:
    return sum(map(mul, vector, row)) if type(vector) is list else float(vector @ row)


@plain_version_of(add_multiple)
def _plain_add(vector: Any, amount: float, row: Any) -> None:
    if type(vector) is list:
        add_multiple.__wrapped__(vector, amount, row)  # type: ignore[attr-defined]
    else:
        vector += amount * row
