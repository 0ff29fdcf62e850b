"""The penalties ½R(w). It imports no numba.

A new penalty is an entry here, its step in `sgd_loop.sgd_steps`, and its name in `registry.PENALTIES`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats

L2, L1 = range(2)


@dataclass(frozen=True)
class Penalty:
    code: int  # how compiled code knows it
    formula: str
    value: Callable[[Floats], float]
    feasible_scale: Callable[[Floats], float]  # the greatest t ≤ 1 at which the conjugate of t·z is finite
    conjugate: Callable[[Floats], float]  # up to that t, max of zᵀw − ½R(w); it grows as t²


def _half_square(vector: Floats) -> float:
    return float(vector @ vector) / 2


PENALTIES = {
    "l2": Penalty(L2, "½‖w‖²", _half_square, lambda z: 1.0, _half_square),
    "l1": Penalty(
        L1,
        "½‖w‖₁",
        lambda w: float(np.abs(w).sum()) / 2,
        lambda z: 0.5 / float(np.abs(z).max(initial=0.5)),
        lambda z: 0.0,
    ),
}
