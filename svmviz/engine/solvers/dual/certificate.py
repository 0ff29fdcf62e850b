"""A point of the dual, with its KKT violation and duality gap."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.dual.kernel_operator import EPS, KernelOperator, WeightVector
from svmviz.engine.solvers.dual.problem import Dual, Problem
from svmviz.engine.solvers.dual.scans import kkt_summary


@dataclass(frozen=True, eq=False)
class Iterate:
    """No array of it is ever written to, so runs and threads can share it."""

    beta: Floats
    model: WeightVector
    residual: (
        Floats  # with two groups, from targets that are moved by `half_width`, so both share `intercept`
    )
    intercept: float  # what is added to the model's values to give f, before the targets' offset
    violation: float  # the worst violation of the KKT conditions
    loss: float  # C Σ ξ, and the term of the equality constraints
    dual: float
    free: int
    largest: float  # |β|
    noise: float  # slack up to this is rounding: times a large C it would swamp the objective
    unit: float  # the size of f that the tolerance is a share of
    half_width: float = 0.0  # with two groups: ε in ν-SVR, and −ρ in ν-SVC
    shift: float = 0.0  # in ν-SVC, νnρ: added to an objective, it gives ρ² times that of the same C-SVM

    @property
    def primal(self) -> float:
        return self.model.norm_squared / 2 + self.loss

    @property
    def gap(self) -> float:
        size = max(abs(self.primal + self.shift), abs(self.dual + self.shift))
        return abs(self.primal - self.dual) / size if size else 0.0

    def certified(self, tol: float) -> bool:
        # A violation that is measured below the rounding of f may be luck.
        exact = max(self.violation, self.model.noise / 16) <= tol * self.unit
        return exact and self.gap <= tol and self.model.converged


def _summary(
    dual: Dual, group: slice, residual: Floats, beta: Floats, noise: float, intercept: float
) -> tuple[float, float, float, int, float]:
    """`kkt_summary` of one group of variables."""
    arrays = residual[group], beta[group], dual.lower[group], dual.upper[group]
    summary = kkt_summary(*arrays, dual.has_equality, noise, intercept)
    if math.isinf(summary[0]) and any(dual.totals):
        # At the largest ν every α is at its upper bound, and the interval of b has only one end.
        end = arrays[0].max() if summary[0] > 0 else arrays[0].min()
        return kkt_summary(*arrays, True, noise, float(end))
    return summary


def _unit(dual: Dual, beta: Floats, model: WeightVector, residual: Floats) -> float:
    """The size of f. Where the dual has no targets, only the solution can tell it."""
    if dual.normalised:
        first, second = (_summary(dual, group, residual, beta, 0.0, math.nan)[0] for group in dual.groups)
        # At the optimum ρ is at least ‖w‖²/νn. Far from it, ρ can be 0 or less.
        rho, least = (second - first) / 2, abs(model.norm_squared) / (2 * dual.totals[0])
        return rho if rho > least / 2 and rho > 1e-150 else max(least, 1e-150)
    if sum(dual.totals):
        largest = model.noise / EPS  # that Σ αK can be
        return max(min(1.0, largest), 1e-6 * largest) or 1.0
    return dual.unit


def assess(dual: Dual, beta: Floats, model: WeightVector, tol: float, intercept: float = math.nan) -> Iterate:
    """The intercept follows from the KKT conditions, unless the solver holds one of its own."""
    residual = dual.targets - dual.scores(model.values)
    value = float(dual.targets @ beta) - model.dual_norm / 2
    if dual.ridge is not None:
        residual -= dual.ridge * beta
        value -= float(dual.ridge @ np.square(beta)) / 2
    unit, half_width = _unit(dual, beta, model, residual), 0.0
    noise = min(4 * model.noise + 16 * EPS * unit, tol * unit)
    intercept, violation, loss, free, largest = _summary(
        dual, dual.groups[0], residual, beta, noise, intercept
    )
    if dual.has_groups:
        second = _summary(dual, dual.groups[1], residual, beta, noise, math.nan)
        intercept, half_width = (intercept + second[0]) / 2, (intercept - second[0]) / 2
        violation, largest = max(violation, second[1]), max(largest, second[4])
        loss, free = loss + second[2], free + second[3]
        residual -= half_width * dual.sides
    if dual.ridge is not None:
        loss = dual.loss(residual + dual.ridge * beta - intercept)
    term = dual.constraint_term(intercept, half_width)
    loss += term
    if total := sum(dual.totals):
        # A one-class objective is −½‖w‖². Where w is 0 but for rounding, so are both sides of the gap.
        primal = model.norm_squared / 2 + loss
        value = primal if abs(primal - value) <= 4 * model.noise * total else value
    shift = -term if dual.normalised else 0.0
    return Iterate(
        beta,
        model,
        residual,
        intercept,
        violation,
        loss,
        value,
        free,
        largest,
        noise,
        unit,
        half_width,
        shift,
    )


def iterate_at(
    problem: Problem, operator: KernelOperator, beta: Floats, largest: float, w: Floats | None = None
) -> Sliced[Iterate]:
    """Compute f for this β, and assess it. `largest` is the size of α to expect, and `w` a guess at w."""
    dual = problem.dual
    scale = 0.0 if dual.normalised else largest / dual.unit  # ρ is not known yet
    model = yield from operator.model(dual.coefficients(beta), scale, w)
    return assess(dual, beta, model, problem.tol)
