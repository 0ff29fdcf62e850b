"""Regression with the square loss, solved exactly: ridge with the L2 penalty, the lasso with L1.

Each method is a generator of the models that it passes through.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced, finish, spans
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.linear_algebra import cholesky_solve, pivoted_cholesky, solve_lower, solve_upper
from svmviz.engine.solvers.primal import (
    PrimalPoint,
    PrimalProblem,
    PrimalRun,
    certified_fit,
    with_final_status,
)
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.steps import LassoStep, RidgeStep, Step
from svmviz.errors import InputError

_SLICE_WORK = 10_000_000  # multiplications between two yields
MAX_INVALID_ITEMS = 4_000  # without a valid kernel there is only the direct method
_DIRECT_ITEMS = 400  # up to here one linear system is quicker than conjugate gradients
_SHOWN_STEPS = 30  # plain conjugate gradient steps that a stepwise run takes first, to have something to show
_MAX_GRADIENT_STEPS = 1_000
_DIRECT = RidgeStep((), is_direct=True)
_ROUNDING = 8 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Stage:
    model: PrimalPoint
    step: Step | None
    slopes: Floats | None = None  # an estimate of f − y at the optimum, besides the model's own


Stages = Generator[Stage | None, None, None]  # None is a pause within a step


def _finite(values: Floats) -> Floats:
    """The values, unless they have overflowed."""
    if not np.isfinite(values).all():
        raise InputError("The square loss overflows here. Lower C, or scale the points and targets down.")
    return values


def _triangle_of(matrix: Floats) -> Floats:
    """R of the QR factorisation."""
    return _finite(np.asarray(np.linalg.qr(matrix, mode="r")))


def _reduced_system(problem: PrimalProblem) -> Sliced[Floats]:
    """[A t], reduced by QR to at most a square, with ½‖Aw − t‖² the loss term at the best intercept."""
    features = problem.features
    assert features is not None
    width = features.shape[1] + 1
    system, rows = np.empty((0, width)), max(width, min(_SLICE_WORK // width**2, 50_000))
    for first in range(0, len(problem.present), rows):
        block = problem.present[first : first + rows]
        more = np.column_stack([features[block], problem.targets[block]]) * np.sqrt(
            problem.upper[block, None]
        )
        system = _triangle_of(np.vstack([system, more]))
        yield
    return system


def _stage(problem: PrimalProblem, coefficients: Floats, sums: Floats, step: Step) -> Stage:
    """The model with these coefficients and the best intercept for them."""
    intercept = problem.start_intercept - float(problem.mean_weights @ _finite(sums))
    w = None if problem.features is None else coefficients @ problem.features
    slopes = -coefficients / np.where(problem.upper > 0, problem.upper, 1)
    return Stage(PrimalPoint(w, coefficients, intercept, sums + intercept), step, slopes)


def _by_qr(problem: PrimalProblem, features: Floats) -> Stages:
    """QR keeps its digits on badly scaled features, where the normal equations would lose them."""
    system = yield from _reduced_system(problem)
    width = features.shape[1]
    triangle = _triangle_of(np.vstack([system, np.eye(width, width + 1)]))
    square = triangle[:width, :width]
    w = solve_upper(square, triangle[:width, width])
    # Residuals carry the rounding of w, magnified by C. A Newton step taken on them alone removes it.
    slopes = features @ w - problem.targets
    slopes -= features @ cholesky_solve(square.T, _finite(w + (problem.upper * slopes) @ features))
    intercept = problem.start_intercept
    yield Stage(PrimalPoint(w, -problem.upper * slopes, intercept, features @ w + intercept), _DIRECT, slopes)


def _by_linear_system(problem: PrimalProblem) -> Stages:
    """(K + diag(1/upper))·c + b = y with Σc = 0."""
    present, features = problem.present, problem.features
    if features is None:
        yield from problem.compute_gram(always=True)
        assert problem.gram is not None
        gram = problem.gram[np.ix_(present, present)]
    else:
        gram = features[present] @ features[present].T
    system = np.pad(_finite(gram + np.diag(1 / problem.upper[present])), (0, 1), constant_values=1)
    system[-1, -1] = 0
    sides = np.append(problem.targets[present], 0)
    try:
        solution = np.linalg.solve(system, sides)
    except np.linalg.LinAlgError:
        solution = np.linalg.lstsq(system, sides)[0]
    coefficients = np.zeros(len(problem.examples))
    coefficients[present] = solution[:-1]
    yield _stage(problem, coefficients, (yield from problem.product(coefficients)), _DIRECT)


def _preconditioner(problem: PrimalProblem) -> Sliced[Callable[[Floats], Floats]]:
    """The inverse of the system with K replaced by a low-rank factor, by Woodbury's identity."""
    items, roots, features = problem.examples.items, np.sqrt(problem.upper), problem.features

    def rows_of(some: Ints) -> Floats:
        rows = problem.kernel.matrix(items[some], items) if features is None else features[some] @ features.T
        return roots[some, None] * rows * roots

    diagonal = problem.squares * problem.upper
    negligible = max(1e-3 / len(items), 1e-14 * float(diagonal.max()))
    factor = (yield from pivoted_cholesky(rows_of, diagonal, negligible))[0]
    inner = np.eye(len(factor))
    for some in spans(len(factor), 0.1 * factor.size):
        inner[some] += factor[some] @ factor.T
        yield
    core, weighted = np.linalg.cholesky(_finite(inner)), factor * roots

    def inverse(residual: Floats) -> Floats:
        return problem.upper * residual - cholesky_solve(core, _finite(weighted @ residual)) @ weighted

    return inverse


def _conjugate_gradients(
    problem: PrimalProblem, inverse: Callable[[Floats], Floats], steps: int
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
        yield _stage(problem, coefficients, sums, RidgeStep((), is_direct=False))
    return False


def _ridge(problem: PrimalProblem, stepwise: bool) -> Stages:
    """Minimise ½‖w‖² + C Σ weight·½(f − y)², whose optimum solves one linear system."""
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
        yield from _conjugate_gradients(problem, (yield from _preconditioner(problem)), _MAX_GRADIENT_STEPS)


def _first_zero(weights: Floats, direction: Floats) -> tuple[float, int]:
    """How far the weights can go before one changes sign, and which that is."""
    lengths = np.full(len(weights) + 1, math.inf)
    np.divide(-weights, direction, out=lengths[:-1], where=weights * direction < 0)
    return float(lengths.min()), int(lengths.argmin())


def _lasso(problem: PrimalProblem) -> Stages:
    """Minimise ½‖w‖₁ + ½‖Aw − t‖² by an active-set method (Osborne, Presnell and Turlach, 2000).

    With the signs of the weights fixed it is least squares, which QR solves however alike the features are.
    Each step adds the feature most correlated with the residual, or goes on until a weight reaches 0.
    """
    features = problem.features
    assert features is not None
    system = yield from _reduced_system(problem)
    columns, target = system[:, :-1], system[:, -1]
    lengths = np.linalg.norm(columns, axis=0)
    intercept = problem.start_intercept
    w, at_minimum = np.zeros(len(lengths)), True
    for _ in range(100 + 50 * min(columns.shape)):
        used = np.flatnonzero(w)
        basis, triangle = np.linalg.qr(columns[:, used])
        penalty_shift = solve_lower(triangle.T, np.sign(w[used]) / 2)
        direction = np.zeros(len(w))
        if at_minimum:
            # The residual at the optimum for these signs, found without the cancellation in t − Aw.
            outside = target - basis @ (basis.T @ target)
            residual = outside - basis @ (basis.T @ outside - penalty_shift)
            correlation = residual @ columns
            excess = np.abs(correlation) - 0.5 - _ROUNDING * lengths * np.linalg.norm(residual) - 1e-11
            excess[used] = 0
            if excess.max() <= 0:
                return
            new = int((excess / np.where(lengths > 0, lengths, 1)).argmax())
            known = basis.T @ columns[:, new]
            direction[new], direction[used] = 1, -solve_upper(triangle, known)
            direction *= np.sign(correlation[new])
            # A feature in the span of the others has no curvature: it grows until it has replaced one.
            curvature = float(np.sum((columns[:, new] - basis @ known) ** 2))
            independent = curvature > (_ROUNDING * lengths[new]) ** 2 and len(used) < len(columns)
            best = (abs(correlation[new]) - 0.5) / curvature if independent else math.inf
            step = LassoStep((), new, float(abs(correlation[new])), None)
        else:
            direction[used] = solve_upper(triangle, basis.T @ target - penalty_shift) - w[used]
            best, step = 1.0, LassoStep((), None, 0.0, None)
        length, zeroed = _first_zero(w, direction)
        if math.isinf(min(length, best)):
            return
        w, at_minimum = w + min(length, best) * direction, best < length
        if not at_minimum:
            w[zeroed], step = 0, replace(step, dropped=zeroed)
        model = PrimalPoint(w, None, intercept, features @ w + intercept)
        yield Stage(model, step)


class LeastSquaresRun(PrimalRun):
    iterations = 0

    def __init__(self, problem: PrimalProblem, stepwise: bool) -> None:
        super().__init__(problem, stepwise)
        count, intercept = len(problem.examples), problem.start_intercept
        w = None if problem.features is None else np.zeros(problem.features.shape[1])
        coefficients = np.zeros(count) if problem.settings.penalty == "l2" else None
        self._stage = Stage(PrimalPoint(w, coefficients, intercept, np.full(count, intercept)), None)

    @property
    def last_step(self) -> Step | None:
        return self._stage.step if self._stepwise else None

    def advancing(self, steps: int) -> Sliced[None]:
        until = self.iterations + steps
        while not self.done and self.iterations < until:
            self.work()
            yield

    def fit(self) -> Fit:
        problem = self._problem
        if self._final is not None:
            return self._final
        if not self.iterations or (problem.features is None and problem.gram is None):
            return problem.fit(self._stage.model, problem.no_bound, self.iterations)
        return finish(self._certified_fit())

    def _solve(self) -> Sliced[None]:
        """A copy of the run starts again from the first step, and passes over those already taken."""
        problem, replayed = self._problem, 0
        for stage in _lasso(problem) if problem.settings.penalty == "l1" else _ridge(problem, self._stepwise):
            replayed += stage is not None
            if stage is not None and replayed > self.iterations:
                self._stage, self.iterations = stage, replayed
            yield
        fit = yield from self._certified_fit()
        if problem.kernel.is_psd:
            note = (
                f"Rounding leaves a duality gap of {abs(fit.gap):.2g} of the objective. "
                "Standardize the points, or lower C or the degree."
            )
            self._final = with_final_status(fit, note)
        else:
            note = (
                "This kernel is not valid in general, so the gradient is 0 here but this may be no minimum."
            )
            self._final = replace(fit, status="stationary", dual=self._stationary_dual(fit), note=note)

    def _stationary_dual(self, fit: Fit) -> float:
        """The dual at the model's own coefficients. It bounds nothing, since the kernel is not valid."""
        c, upper = fit.coefficients, self._problem.upper
        assert c is not None
        squares = np.divide(c * c, upper, out=np.zeros(len(c)), where=upper > 0)
        return float(c @ self._problem.targets - squares.sum() / 2 - fit.norm_squared / 2)

    def _certified_fit(self) -> Sliced[Fit]:
        model, slopes = self._stage.model, self._stage.slopes
        residuals = model.decision - self._problem.examples.targets
        estimates = [residuals if slopes is None else slopes]
        return (yield from certified_fit(self._problem, model, estimates, self.iterations))


def start(examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool) -> Run:
    """`warm` is not used: a cold solve takes few steps."""
    if not kernel.is_psd and len(examples) > MAX_INVALID_ITEMS:
        raise InputError(
            f"With a kernel that is not valid, the square loss takes at most {MAX_INVALID_ITEMS:,} points, "
            f"not {len(examples):,}. Choose another kernel."
        )
    return LeastSquaresRun(PrimalProblem(examples, settings, kernel, centred=True), stepwise)
