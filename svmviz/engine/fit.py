"""A model with all that is known about it: what a solver hands out, finished or not."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Protocol

import numpy as np

from svmviz.engine.arrays import Bools, Floats
from svmviz.engine.examples import Examples
from svmviz.engine.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.settings import Settings
from svmviz.engine.uniqueness import Undecided, Uniqueness

Status = Literal["running", "optimal", "not_separable", "stationary", "stopped"]


class Function(Protocol):
    """The decision function f, intercept included, in whichever form evaluates it most exactly."""

    def __call__(self, items: Items) -> Floats: ...

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """f at every (x, y), shaped (len(ys), len(xs)), for items of two numbers."""


@dataclass(frozen=True, eq=False)
class Fit:
    examples: Examples
    settings: Settings
    kernel: Kernel
    status: Status
    function: Function
    decision: Floats  # f at each item
    coefficients: Floats | None  # for each item, c of f = Σ c K(item, ·) + b; None with the L1 penalty
    b: float
    alpha: Floats  # for each example, ≥ 0; exactly 0 or exactly `upper` where it is at a bound
    upper: Floats  # for each example, C times its weight
    slack: Floats  # for each example, its loss: ξ for the hinge and the tube
    norm_squared: float  # ‖w‖²; may be negative where the kernel is not valid
    penalty_term: float  # ½‖w‖², or ½‖w‖₁
    loss_term: float  # C Σ weight · loss; 0 with a hard margin
    dual: float
    iterations: int
    w: Floats | None = None  # with the linear kernel
    explicit: dict[str, float] | None = None  # weights on named features, where the solver holds those
    witness: Floats | None = None  # not_separable: for each example, its share in the proof
    has_support: bool = True  # False where α, support vectors and the margin mean nothing
    note: str = ""  # why the status is not `optimal`, and what would help
    memory: object = field(default=None, repr=False)  # the solver's own aids for a warm start

    @property
    def primal(self) -> float:
        return self.penalty_term + self.loss_term

    @property
    def gap(self) -> float:
        """The duality gap as a share of the objective."""
        size = max(abs(self.primal), abs(self.dual))
        return (self.primal - self.dual) / size if size else 0.0

    @property
    def margin(self) -> float | None:
        """1/‖w‖, on each side of the boundary; None where ‖w‖ does not exist."""
        if self.norm_squared < 0:
            return None
        return 1 / math.sqrt(self.norm_squared) if self.norm_squared else math.inf

    @cached_property
    def bound(self) -> Bools:
        return (self.alpha > 0) & (self.alpha >= self.upper) & self.has_support

    @cached_property
    def free(self) -> Bools:
        return (self.alpha > 0) & (self.alpha < self.upper) & self.has_support

    @cached_property
    def violators(self) -> Bools:
        """The examples that break the KKT conditions: slack while α < C, or α > 0 with room to spare."""
        scores, targets, tol = self.examples.scores(self.decision), self.examples.targets, self.settings.tol
        if self.settings.task == "regress" and self.coefficients is not None:
            side = np.sign(np.where(self.alpha > 0, self.coefficients, targets - scores))
            shortfall = side * (targets - scores) - self.settings.epsilon
        else:
            shortfall = 1 - targets * scores
        broken = ((shortfall > tol) & (self.alpha < self.upper)) | ((shortfall < -tol) & (self.alpha > 0))
        return broken & (self.has_support and self.status not in ("optimal", "stationary"))

    @cached_property
    def uniqueness(self) -> Uniqueness | Undecided:
        return Uniqueness(self) if self.has_support and self.status != "not_separable" else Undecided()

    @property
    def error(self) -> float:
        """The training error."""
        return error_of(self.examples, self.decision, self.settings)


def mistakes(examples: Examples, decision: Floats) -> Bools:
    """The misclassified items, or the pairs that are not in order."""
    # A tied pair is not in order, whichever way rounding tips it.
    floor = 0.0 if examples.pairs is None else 1e-9 * np.abs(decision).max(initial=0)
    return (examples.scores(decision) > floor) != (examples.targets > 0)


def error_of(examples: Examples, decision: Floats, settings: Settings) -> float:
    """The share of mistakes, or the RMSE in regression, over the examples that are present."""
    present = examples.weights > 0
    if settings.task == "regress":
        return float(np.sqrt(np.mean((decision - examples.targets)[present] ** 2)))
    return float(mistakes(examples, decision)[present].mean())
