"""What the compiled loops share: their outcomes, a fast maximum, clipping and small linear algebra."""

from typing import Any

from svmviz.engine.data.arrays import Floats, Ints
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


@jit(fastmath={"contract"}, is_internal=True)
def add_rows(matrix: Floats, rows: Ints, weights: Floats, total: Floats) -> None:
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
def _plain_add_rows(matrix: Floats, rows: Ints, weights: Floats, total: Floats) -> None:
    total += weights @ matrix[rows, : len(total)]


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


@jit(fastmath={"contract"})
def add_multiple(total: Floats, factor: float, row: Floats) -> None:
    for k in range(len(total)):
        total[k] += factor * row[k]


@plain_version_of(add_multiple)
def _plain_add_multiple(total: Floats, factor: float, row: Floats) -> None:
    total += factor * row


@jit()
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for k in range(len(left)):
        total += left[k] * right[k]
    return total


@plain_version_of(dot)
def _plain_dot(left: Floats, right: Floats) -> float:
    return float(left @ right)
