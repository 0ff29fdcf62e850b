"""What the compiled step loops share: their outcomes, an argmax that vectorises, and clipping."""

from collections.abc import Callable
from struct import Struct
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.jit import jit, plain_version_of

# Why a compiled loop returned. A value of 0 or more is the variable whose kernel row it needs.
PAUSED, SOLVED, UNBOUNDED = -1, -2, -3
StepLoop = Callable[..., tuple[int, int]]  # with the signature of `smo.pair_steps`

_INDEX = (1 << 22) - 1  # the last bits of a key
_FLOAT, _INTEGER = Struct("d"), Struct("q")
EXCLUDED = -1e300  # added to the key of a variable that cannot move


def _maximum(typing: Any, left: Any, right: Any) -> Any:
    """The larger of two numbers that are not NaN. A running `max` does not vectorise, and this does."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        number = values[0].type
        function = builder.module.declare_intrinsic(
            "llvm.maxnum", [number], ir.FunctionType(number, [number] * 2)
        )
        return builder.call(function, values, fastmath=("nnan", "nsz"))

    return left(left, left), generate


fast_max: Any = intrinsic(_maximum)
plain_version_of(fast_max)(max)


@jit()
def argmax_key(value: float, index: int) -> float:
    """The value with the index in its last bits, so that a plain maximum tells where it was."""
    return np.int64((np.float64(value).view(np.int64) & ~_INDEX) | (_INDEX - index)).view(np.float64)


@plain_version_of(argmax_key)
def _plain_argmax_key(value: float, index: int) -> float:
    """numpy's `view` of a scalar would take most of the time of a step."""
    (bits,) = _INTEGER.unpack(_FLOAT.pack(value))
    return _FLOAT.unpack(_INTEGER.pack((bits & ~_INDEX) | (_INDEX - index)))[0]


@jit()
def index_of(key: float, count: int) -> int:
    return min(_INDEX - (np.float64(key).view(np.int64) & _INDEX), count - 1)  # type: ignore[return-value]


@jit()
def move_within_bounds(beta: Floats, lower: Floats, upper: Floats, k: int, change: float) -> None:
    """Move one variable, and land exactly on a bound that it reaches but for rounding."""
    moved, rounding = beta[k] + change, 1e-15 * max(abs(change), abs(beta[k]))
    if change > 0 and moved >= upper[k] - rounding:
        moved = upper[k]
    elif change < 0 and moved <= lower[k] + rounding:
        moved = lower[k]
    beta[k] = moved
