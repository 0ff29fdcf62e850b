"""Ridge regression: ½‖w‖² + C Σ weight·½(f − y)², whose optimum solves one linear system."""

import math
from collections.abc import Callable, Generator

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from svmviz.engine.data.arrays import Floats
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.primal.problem import PrimalPoint, Problem
from svmviz.engine.solvers.primal.stages import Stage, Stages, finite, least_squares, triangle_of

MAX_INVALID_ITEMS = 4_000  # without a valid kernel there is only the direct method
_DIRECT_ITEMS = 400
_SHOWN_STEPS = 30
_MAX_STEPS = 1_000
_MAX_RANK = 600
_FACTOR_VALUES = 20_000_000
_SOLVED = "The gradient of the objective is linear in the model, so one linear system gives the optimum."


def _stage(problem: Problem, coefficients: Floats, sums: Floats, sentence: str) -> Stage:
    """The model with these coefficients and the best intercept for them."""
    intercept = problem.start_intercept - float(problem.mean_weights @ finite(sums))
    w = None if problem.features is None else coefficients @ problem.features
    slopes = -coefficients / np.where(problem.upper > 0, problem.upper, 1)
    return Stage(PrimalPoint(w, coefficients, intercept, sums + intercept), sentence, slopes)


def _by_qr(problem: Problem, features: Floats) -> Stages:
    """QR keeps its digits on badly scaled features, where the normal equations would lose them."""
    system = yield from least_squares(problem)
    width = features.shape[1]
    triangle = triangle_of(np.vstack([system, np.eye(width, width + 1)]))
    square = triangle[:width, :width]
    w = solve_triangular(square, triangle[:width, width])
    # Residuals carry the rounding of w, magnified by C. A Newton step taken on them alone removes it.
    slopes = features @ w - problem.targets
    slopes -= features @ cho_solve((square, False), finite(w + (problem.upper * slopes) @ features))
    intercept = problem.start_intercept
    yield Stage(PrimalPoint(w, -problem.upper * slopes, intercept, features @ w + intercept), _SOLVED, slopes)


def _by_linear_system(problem: Problem) -> Stages:
    """(K + diag(1/upper))·c + b = y with Σc = 0."""
    present, features = problem.present, problem.features
    if features is None:
        yield from problem.compute_gram(always=True)
        assert problem.gram is not None
        gram = problem.gram[np.ix_(present, present)]
    else:
        gram = features[present] @ features[present].T
    system = np.pad(finite(gram + np.diag(1 / problem.upper[present])), (0, 1), constant_values=1)
    system[-1, -1] = 0
    sides = np.append(problem.targets[present], 0)
    try:
        solution = np.linalg.solve(system, sides)
    except np.linalg.LinAlgError:
        solution = np.linalg.lstsq(system, sides)[0]
    coefficients = np.zeros(len(problem.examples))
    coefficients[present] = solution[:-1]
    yield _stage(problem, coefficients, (yield from problem.product(coefficients)), _SOLVED)


def _preconditioner(problem: Problem) -> Sliced[Callable[[Floats], Floats]]:
    """The inverse of the system with K replaced by a pivoted Cholesky factor: exact where K's rank is low."""
    items, upper, features = problem.examples.items, problem.upper, problem.features
    factor = np.empty((max(1, min(_MAX_RANK, _FACTOR_VALUES // len(items))), len(items)))
    remainder, rank = problem.squares.copy(), 0
    enough = max(1e-3 / len(items), 1e-14 * float((remainder * upper).max()))
    while rank < len(factor) and (remainder * upper).max() > enough:
        pivot = int((remainder * upper).argmax())
        if features is None:
            row = problem.kernel.matrix(items[pivot : pivot + 1], items)[0]
        else:
            row = features @ features[pivot]
        factor[rank] = (row - factor[:rank, pivot] @ factor[:rank]) / math.sqrt(remainder[pivot])
        remainder -= factor[rank] ** 2
        rank += 1
        yield
    factor, weighted = factor[:rank], factor[:rank] * upper
    inner = np.eye(rank)
    for first in range(0, rank, 16):
        inner[first : first + 16] += weighted[first : first + 16] @ factor.T
        yield
    core = cho_factor(finite(inner))
    return lambda residual: upper * residual - cho_solve(core, finite(weighted @ residual)) @ weighted


def _conjugate_gradients(
    problem: Problem, inverse: Callable[[Floats], Floats], steps: int
) -> Generator[Stage | None, None, bool]:
    """Descend on the dual within Σc = 0, and say whether that reached the optimum."""
    upper, targets = problem.upper, problem.targets
    ridge = (upper > 0) / np.where(upper > 0, upper, 1)
    coefficients, sums, direction = np.zeros((3, len(targets)))
    normal, size_before = inverse(np.ones(len(targets))), math.inf
    for _ in range(steps):
        residual = targets - sums - ridge * coefficients
        residual -= problem.mean_weights @ residual
        gap, objective = upper @ residual**2, coefficients @ (sums + ridge * coefficients)
        preconditioned = inverse(residual)
        preconditioned -= normal * (preconditioned.sum() / normal.sum())
        size = float(residual @ preconditioned)
        if gap <= problem.settings.tol**2 * objective or size <= 0:
            return True
        direction, size_before = preconditioned + size / size_before * direction, size
        product = yield from problem.product(direction)
        length = size / float(direction @ (product + ridge * direction))
        coefficients, sums = coefficients + length * direction, sums + length * product
        sentence = "A conjugate gradient step: it follows the residuals without undoing any earlier step."
        yield _stage(problem, coefficients, sums, sentence)
    return False


def ridge(problem: Problem, stepwise: bool) -> Stages:
    features, count = problem.features, len(problem.examples)
    yield from problem.compute_gram()
    shown = stepwise and problem.kernel.is_psd
    if shown and (yield from _conjugate_gradients(problem, lambda r: problem.upper * r, _SHOWN_STEPS)):
        return
    if features is not None and features.shape[1] <= max(count, _DIRECT_ITEMS):
        yield from _by_qr(problem, features)
    elif count <= _DIRECT_ITEMS or not problem.kernel.is_psd:
        yield from _by_linear_system(problem)
    else:
        yield from _conjugate_gradients(problem, (yield from _preconditioner(problem)), _MAX_STEPS)
