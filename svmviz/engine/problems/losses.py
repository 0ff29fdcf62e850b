"""The losses, as functions of the score f, the target y and the tube's ε, and the penalties ½R(w)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats

HINGE, LOGISTIC, SQUARE, EPSILON = range(4)
L2, L1 = range(2)


@dataclass(frozen=True)
class Loss:
    code: int  # how compiled code knows it
    formula: str
    value: Callable[[Floats, Floats, float], Floats]  # of (f, y, ε)
    conjugate: Callable[[Floats, Floats, float], Floats]  # of (g, y, ε): max of g·f − loss, for a slope g
    smooth: bool  # it has no kink
    bounded: bool  # its slope stays within ±1


def _negative_entropy(share: Floats) -> Floats:
    both = np.clip([share, 1 - share], np.finfo(float).tiny, 1)
    return (both * np.log(both)).sum(axis=0)


LOSSES = {
    "hinge": Loss(
        HINGE,
        "max(0, 1 − y·f)",
        lambda f, y, _: np.maximum(0, 1 - y * f),
        lambda g, y, _: g * y,
        smooth=False,
        bounded=True,
    ),
    "logistic": Loss(
        LOGISTIC,
        "log(1 + exp(−y·f))",
        lambda f, y, _: np.logaddexp(0, -y * f),
        lambda g, y, _: _negative_entropy(-g * y),
        smooth=True,
        bounded=True,
    ),
    "square": Loss(
        SQUARE,
        "½(f − y)²",
        lambda f, y, _: (f - y) ** 2 / 2,
        lambda g, y, _: g * y + g * g / 2,
        smooth=True,
        bounded=False,
    ),
    "epsilon": Loss(
        EPSILON,
        "max(0, |f − y| − ε)",
        lambda f, y, epsilon: np.maximum(0, np.abs(f - y) - epsilon),
        lambda g, y, epsilon: g * y + epsilon * np.abs(g),
        smooth=False,
        bounded=True,
    ),
}


def margin_curves(margins: Floats) -> dict[str, Floats]:
    """Each loss for two classes against y·f, with the 0/1 loss that they stand in for."""
    ones = np.ones_like(margins)
    curves = {name: LOSSES[name].value(margins, ones, 0) for name in ("hinge", "logistic", "square")}
    squared = curves["hinge"] ** 2
    huberised = np.where(margins < -1, -4 * margins, squared)
    return {
        "0/1": np.where(margins > 0, 0.0, 1.0),
        **curves,
        "squared_hinge": squared,
        "huberised": huberised,
    }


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
