"""What the compiled loops share: their outcomes, a maximum that vectorises, and clipping."""

from typing import Any

from svmviz.engine.runtime.jit import intrinsic, jit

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


@jit()
def moved_within(value: float, change: float, lower: float, upper: float) -> float:
    """value + change, exactly on a bound that it reaches but for rounding."""
    moved, rounding = value + change, 1e-15 * max(abs(change), abs(value))
    if change > 0 and moved >= upper - rounding:
        return upper
    return lower if change < 0 and moved <= lower + rounding else moved
