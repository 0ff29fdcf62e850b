"""A point of the dual, with its KKT violation and duality gap."""

import math
from dataclasses import dataclass

from svmviz.engine.arrays import Floats
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.kernel_operator import EPS, KernelOperator, WeightVector
from svmviz.engine.solvers.dual.problem import Dual, Problem
from svmviz.engine.solvers.dual.scans import kkt_summary


@dataclass(frozen=True, eq=False)
class Iterate:
    """No array of it is ever written to, so runs and threads can share it."""

    beta: Floats
    model: WeightVector
    residual: Floats
    intercept: float  # what is added to the model's values to give f, before the targets' offset
    violation: float  # the worst violation of the KKT conditions
    loss: float  # C Σ ξ, and b times the total of the equality constraint
    dual: float
    free: int
    largest: float  # |β|
    noise: float  # slack up to this is rounding: times a large C it would swamp the objective

    @property
    def primal(self) -> float:
        return self.model.norm_squared / 2 + self.loss

    @property
    def gap(self) -> float:
        size = max(abs(self.primal), abs(self.dual))
        return abs(self.primal - self.dual) / size if size else 0.0

    def certified(self, dual: Dual, tol: float) -> bool:
        # A violation that is measured below the rounding of f may be luck.
        exact = max(self.violation, self.model.noise / 16) <= tol * dual.unit
        return exact and self.gap <= tol and self.model.converged


def assess(dual: Dual, beta: Floats, model: WeightVector, tol: float, intercept: float = math.nan) -> Iterate:
    """The intercept follows from the KKT conditions, unless the solver holds one of its own."""
    residual = dual.targets - dual.scores(model.values)
    noise = min(4 * model.noise + 16 * EPS * dual.unit, tol * dual.unit)
    intercept, violation, loss, free, largest = kkt_summary(
        residual, beta, dual.lower, dual.upper, dual.has_equality, noise, intercept
    )
    if any(dual.totals):
        loss += dual.totals[0] * intercept
    value = float(dual.targets @ beta) - model.dual_norm / 2
    return Iterate(beta, model, residual, intercept, violation, loss, value, free, largest, noise)


def iterate_at(
    problem: Problem, operator: KernelOperator, beta: Floats, largest: float, w: Floats | None = None
) -> Sliced[Iterate]:
    """Compute f for this β, and assess it. `largest` is the size of α to expect, and `w` a guess at w."""
    model = yield from operator.model(problem.dual.coefficients(beta), largest / problem.dual.unit, w)
    return assess(problem.dual, beta, model, problem.tol)
