"""For more examples than explicit features: Newton steps on w and b.

This is the augmented Lagrangian method (Yan and Li, 2020). For a step size σ and an earlier β⁰, any f gives
β = clip(β⁰ + σ·residual). Newton steps find the f with w = Σ βφ and Σβ = 0. Then β⁰ becomes β and σ grows.
A step costs two products with the features, and moves any number of α to their bounds.
"""

import math
from typing import TypeGuard

import numpy as np

from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import SLICE, Sliced
from svmviz.engine.solvers.certificate import iterate_at
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import ExplicitOperator
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.primal_estimate import PrimalEstimate
from svmviz.engine.solvers.dual.primal_newton_steps import newton_steps, round_to_bounds
from svmviz.engine.solvers.dual.warm_start import restore_equalities

_MIN_VARIABLES = 600  # fewer are solved in a working set or two, unless they have many columns
_FEW_COLUMNS = 5
_MAX_FEATURES = 400
_MAX_VALUES = 5_000_000  # variables times features; with more, a step is too long a wait
_MAX_CONDITION = 1e9  # C·‖φ‖²; beyond it the Newton system has too few digits
_GROWTH = 4.0  # of σ
_MAX_STAGES, _MAX_STEPS = 14, 30  # values of σ, and Newton steps for each
_EXACT = 1e-3  # the share of `tol` to aim for: the last digits take a step or two


def suits_primal_newton(operator: KernelOperator, problem: Problem) -> TypeGuard[ExplicitOperator]:
    dual = problem.dual
    if not isinstance(operator, ExplicitOperator) or not dual.is_standard or compilation.in_progress():
        return False
    width = len(operator.features)
    is_tall = len(dual) >= max(2 * width, _MIN_VARIABLES * (operator.items.shape[1] <= _FEW_COLUMNS))
    is_mild = float(dual.upper.max()) * operator.size <= _MAX_CONDITION * dual.unit
    return is_tall and is_mild and width <= _MAX_FEATURES and len(dual) * width <= _MAX_VALUES


class _Newton:
    def __init__(self, dual: Dual, operator: ExplicitOperator) -> None:
        self.dual, self.width, self.steps, self.free = dual, len(operator.features), 0, len(dual)
        self.features = np.ones((self.width + 1, len(dual)))  # the last is that of b
        self.features[:-1] = operator.features if dual.is_one_to_one else operator.features[:, dual.item]
        self.w, self.table = np.zeros(self.width + 1), np.zeros((3, len(dual)))
        self.table[0] = dual.targets
        self.worst = math.inf  # the largest residual of a free β

    @property
    def has_few_free(self) -> bool:
        """As at the optimum, where as a rule there is no more than one free β for each feature, and b."""
        return self.free <= 2 * self.width + 16

    def minimise(self, sigma: float) -> Sliced[bool]:
        """Solve for one σ: roughly while many β are free. Say whether the steps converged."""
        residual, unclipped, beta = self.table
        dual, first, converged, was_free = self.dual, self.steps, False, beta == unclipped
        np.add(beta, sigma * residual, out=unclipped)
        np.copyto(beta, unclipped, where=was_free)  # the first step supposes that the same β stay free
        end = first + _MAX_STEPS + self.width // 2
        while not converged and self.steps < end:
            effort = (self.width + 10) * (len(dual) + 0.1 * self.width * self.free)
            most = min(1 + int(SLICE / effort), end - self.steps)
            taken, converged, self.free, self.worst = newton_steps(
                self.features, self.w, self.table, dual.lower, dual.upper,
                sigma, most, 0.0 if self.has_few_free else 0.15, self.steps == first,
            )  # fmt: skip
            self.steps += taken
            yield
        return converged


def primal_newton_start(problem: Problem, operator: ExplicitOperator) -> Sliced[Decomposition]:
    """A solver that as a rule has ended. If not, a working set or two will finish."""
    dual, largest = problem.dual, float(problem.dual.upper.max())
    newton, sigma = _Newton(dual, operator), 0.5 * largest / dual.unit
    for stage in range(_MAX_STAGES):
        free, steps, earlier = newton.free, newton.steps, (newton.table.copy(), newton.w.copy())
        if not (yield from newton.minimise(sigma)) and stage:
            newton.table, newton.w = earlier
            break
        # Many β that stay free lie exactly on the margin, as when w = 0.
        is_degenerate = not newton.has_few_free and 0.9 * free < newton.free <= 0.9 * len(dual)
        is_exact = newton.worst <= _EXACT * problem.tol * dual.unit
        if is_degenerate or is_exact or sigma * operator.size > 1e3 * _MAX_CONDITION:
            break
        sigma *= _GROWTH ** (3 if newton.has_few_free and newton.steps == steps + 1 else 1)
    (residual, unclipped, beta), w = newton.table, newton.w[:-1]
    if not newton.has_few_free:
        round_to_bounds(newton.features, np.flatnonzero(beta == unclipped), beta, dual.lower, dual.upper)
    restore_equalities(dual, beta, residual * (beta != unclipped))
    iterate = yield from iterate_at(problem.dual, operator, beta, problem.tol, largest)
    estimate = PrimalEstimate(residual, float(w @ w))
    solver = Decomposition(dual, operator, problem.tol, iterate, estimate, warm_started=True)
    solver.near_optimum, solver.n_new, solver.steps = True, 64 + len(w), newton.steps
    return solver
