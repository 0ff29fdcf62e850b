"""A start for many examples with few explicit features: Newton steps on w and b.

This is the augmented Lagrangian method (Yan and Li, 2020). For a step size σ and an earlier β⁰, any f gives
β = clip(β⁰ + σ·residual). Newton steps find the f with w = Σ βφ and Σβ = 0. Then β⁰ becomes β and σ grows.
A step costs two products with the features, and moves any number of α to their bounds.
"""

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.jit import jit
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.certificate import iterate_at
from svmviz.engine.solvers.dual.decomposition import Decomposition
from svmviz.engine.solvers.dual.explicit_features import ExplicitOperator
from svmviz.engine.solvers.dual.kernel_operator import KernelOperator
from svmviz.engine.solvers.dual.primal_estimate import PrimalEstimate
from svmviz.engine.solvers.dual.problem import Problem
from svmviz.engine.solvers.dual.warm_start import restore_equalities

_MIN_VARIABLES = 600  # fewer are solved in a working set or two
_MAX_FEATURES = 400
_MAX_VALUES = 5_000_000  # variables times features; with more, a step is too long a wait
_MAX_CONDITION = 1e9  # C·‖φ‖²; beyond it the Newton system has too few digits
_GROWTH = 5.0  # of σ
_MAX_STAGES, _MAX_STEPS = 7, 12  # values of σ, and Newton steps for each
_SPARE = 16


def suits_primal_newton(problem: Problem, operator: KernelOperator) -> bool:
    dual = problem.dual
    if not isinstance(operator, ExplicitOperator) or not dual.is_standard:
        return False
    width = len(operator.features)
    is_tall = len(dual) >= max(_MIN_VARIABLES, 2 * width) and width <= _MAX_FEATURES
    is_mild = float(dual.upper.max()) * operator.size <= _MAX_CONDITION * dual.unit
    return is_tall and is_mild and len(dual) * width <= _MAX_VALUES


def primal_newton_start(problem: Problem, operator: ExplicitOperator) -> Sliced[Decomposition]:
    dual, width = problem.dual, len(operator.features)
    features = np.ones((width + 1, len(dual)))  # the last is that of b
    features[:width] = operator.features if dual.is_one_to_one else operator.features[:, dual.item]
    penalised = np.append(np.ones(width), 0.0)
    w, beta, residual = np.zeros(width + 1), np.zeros(len(dual)), np.array(dual.targets)
    bounds, largest = (dual.lower, dual.upper), float(dual.upper.max())
    sigma, steps, free_before = 0.5 * largest / dual.unit, 0, 2 * len(dual)
    for _ in range(_MAX_STAGES):
        unclipped = beta + sigma * residual
        beta = np.clip(unclipped, *bounds)
        free = np.flatnonzero(beta == unclipped)
        for _ in range(_MAX_STEPS):
            gradient, inside = features @ beta - penalised * w, features.take(free, axis=1)
            hessian = sigma * (inside @ inside.T)
            hessian.flat[:: width + 2] += penalised + 1e-9 * sigma
            direction = np.linalg.solve(hessian, gradient)
            change, shrunk = direction @ features, direction * penalised
            terms = float(shrunk @ w), float(shrunk @ direction), float(gradient @ direction)
            length, crossed = _line_search(residual, unclipped, beta, *bounds, change, sigma, *terms)
            w += length * direction
            free, steps = (beta == unclipped).nonzero()[0], steps + 1
            yield
            # The last σ is solved exactly. It has few free β, or hardly fewer than the one before.
            is_last = len(free) <= 1.5 * width + _SPARE or 0.9 * free_before <= len(free) <= 0.9 * len(dual)
            if (length == 1 and not crossed) or (not is_last and crossed <= len(free) // 16):
                break
        if is_last:
            break
        sigma, free_before = sigma * _GROWTH, len(free)
    if len(free) > 2 * (width + _SPARE):
        _round_to_bounds(features, free, beta, *bounds)
    restore_equalities(dual, beta, residual)
    iterate = yield from iterate_at(problem, operator, beta, largest)
    estimate = PrimalEstimate(residual, float(w[:width] @ w[:width]))
    solver = Decomposition(dual, operator, problem.tol, iterate, estimate, warm_started=True, steps=steps)
    solver.near_optimum, solver.n_new = True, 64 + width
    return solver


@jit(fastmath={"contract", "reassoc"})
def _line_search(
    residual: Floats,
    unclipped: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    change: Floats,
    sigma: float,
    w_slope: float,
    w_curvature: float,
    descent: float,
) -> tuple[float, int]:
    """Move f by about the best multiple of `change`. Return it, and how many β met or left a bound.

    Along the line ½‖w‖² has the given slope and curvature, and the whole objective the slope −`descent`.
    """
    length, short, long, short_slope, long_slope = 1.0, 0.0, 1.0, -descent, 0.0
    for trial in range(30):
        slope = w_slope + length * w_curvature
        for k in range(len(beta)):
            slope -= change[k] * min(max(unclipped[k] - sigma * length * change[k], lower[k]), upper[k])
        if abs(slope) <= 0.1 * descent or (slope < 0 and trial == 0):
            break
        if slope < 0:
            short, short_slope, long_slope = length, slope, long_slope / 2
        else:
            long, long_slope, short_slope = length, slope, short_slope / (2 if trial else 1)
        length = short + (long - short) * short_slope / (short_slope - long_slope)
    length, crossed = length if 0 <= length <= 1 else 0.0, 0
    for k in range(len(beta)):
        was_free, before = beta[k] == unclipped[k], beta[k]
        residual[k] -= length * change[k]
        unclipped[k] -= sigma * length * change[k]
        beta[k] = min(max(unclipped[k], lower[k]), upper[k])
        crossed += beta[k] != unclipped[k] if was_free else beta[k] != before
    return length, crossed


@jit()
def _round_to_bounds(features: Floats, free: Ints, beta: Floats, lower: Floats, upper: Floats) -> None:
    """Put each free β on the bound that keeps Σ βφ nearest to what it was.

    Where many examples lie on the margin, as when w = 0, all are free here, but a few are enough.
    """
    error = np.zeros(len(features))
    for k in free:
        along = length = 0.0
        for axis in range(len(error)):
            along += error[axis] * features[axis, k]
            length += features[axis, k] * features[axis, k]
        rounded = upper[k] if beta[k] - along / length > (lower[k] + upper[k]) / 2 else lower[k]
        for axis in range(len(error)):
            error[axis] += (rounded - beta[k]) * features[axis, k]
        beta[k] = rounded
