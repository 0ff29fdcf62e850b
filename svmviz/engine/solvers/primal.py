"""The primal problem min ½R(w) + C Σ weight·loss, as sgd and least squares take it.

Its certificate is a lower bound on the objective, from a feasible point of the Fenchel dual.
"""

import copy
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import FeatureMap, Kernel
from svmviz.engine.kernels.polynomial import MAX_FEATURES, PolynomialMap, column_names, feature_count
from svmviz.engine.kernels.standard import Linear, Poly
from svmviz.engine.problems.losses import LOSSES, PENALTIES
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.functions import Expansion, Plane, Polynomial
from svmviz.engine.results.predictor import Function
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.run import Run
from svmviz.errors import InputError

GRAM_ITEMS = 2_048  # up to here the whole Gram matrix is kept
SLICE_VALUES = 1 << 18  # kernel values computed between two yields
MAX_FEATURE_VALUES = 50_000_000
_FEW_FEATURES = 300  # a polynomial map this small is always used
_LARGEST = 1e100  # beyond this, squares and their sums overflow
_PROJECTION_WORK = 30_000_000  # multiplications that a better L1 bound is worth


@dataclass(frozen=True, eq=False)
class PrimalPoint:
    """f, by its weights on the problem's features, its coefficients on the items, or both."""

    w: Floats | None
    coefficients: Floats | None
    intercept: float  # the intercept that goes with the centred features
    decision: Floats


@dataclass(frozen=True, eq=False)
class DualBound:
    """A feasible point of the dual and its value, which no model's objective can go below."""

    value: float
    multipliers: Floats  # for each example, αy


class PrimalProblem:
    def __init__(self, examples: TrainingSet, settings: Settings, kernel: Kernel, centred: bool) -> None:
        """Unless `centred`, points that lie around the origin are used as they are, as in a textbook."""
        self.examples, self.settings, self.kernel = examples, settings, kernel
        self.loss, self.penalty = LOSSES[settings.loss], PENALTIES[settings.penalty]
        self.upper = settings.C * examples.weights
        self.present = np.flatnonzero(examples.weights > 0)
        self.mean_weights = self._mean_weights()
        self.polynomial = self._polynomial()
        self.features: Floats | None = None
        self.centre = np.zeros(0)
        self.gram: Floats | None = None
        with np.errstate(over="ignore", invalid="ignore"):
            if self.polynomial is not None:
                self._set_features(self.polynomial(examples.items), centred=True)
            elif isinstance(kernel, Linear):
                self._set_features(examples.items, centred)
            rows = self.features
            self.squares = kernel.diagonal(examples.items) if rows is None else (rows * rows).sum(axis=1)
        if not (np.abs(self.squares) < _LARGEST).all():
            raise InputError("The kernel's values overflow on these points. Standardize them or lower gamma.")

    def _mean_weights(self) -> Floats:
        """Each item's weight in the mean. Absent examples have none, so they cannot alter the answer."""
        weights, pairs = self.examples.weights, self.examples.pairs
        if pairs is None:
            return weights / weights.sum()
        totals = np.bincount(pairs.ravel(), np.repeat(weights, 2), len(self.examples.items))
        return totals / totals.sum()

    def _polynomial(self) -> FeatureMap | None:
        kernel, items = self.kernel, self.examples.items
        if not isinstance(kernel, Poly) or not kernel.is_psd:
            return kernel.feature_map(items.shape[-1])
        count = feature_count(items.shape[1], kernel.degree, kernel.coef0)
        fits = count * len(items) <= MAX_FEATURE_VALUES
        worthwhile = fits and count <= min(max(_FEW_FEATURES, len(items) // 4), MAX_FEATURES)
        if self.settings.penalty == "l2" and not worthwhile:
            return None
        polynomial = PolynomialMap(items.shape[1], kernel.degree, kernel.gamma, kernel.coef0)
        if not fits:
            raise InputError(
                f"{count:,} explicit features for each of {len(items):,} points pass the limit of "
                f"{MAX_FEATURE_VALUES:,} values. Lower the degree or use the L2 penalty."
            )
        return polynomial

    def _set_features(self, features: Floats, centred: bool) -> None:
        """b is not penalised, so moving the origin to the mean changes the conditioning, not the optimum."""
        anchor = features[self.mean_weights.argmax()]
        moved = features - anchor  # a constant column becomes exactly 0
        mean = self.mean_weights @ moved
        moved -= mean
        self.centre = anchor + mean
        if not centred and self.centre @ self.centre <= self.mean_weights @ (moved * moved).sum(axis=1) / 4:
            moved, self.centre = features.copy(), np.zeros_like(mean)
        self.features = np.ascontiguousarray(moved, dtype=float)

    @cached_property
    def names(self) -> list[str]:
        return column_names(len(self.centre)) if self.polynomial is None else self.polynomial.names()

    @cached_property
    def start_intercept(self) -> float:
        return model_type_of(self.settings).start_intercept(
            self.examples.targets, self.mean_weights, self.present[0]
        )

    @cached_property
    def targets(self) -> Floats:
        """For the dual, where Σαy = 0 cancels any constant: without it, a large one costs no digits."""
        return self.examples.targets - self.start_intercept

    def _blocks(self) -> list[slice]:
        count = len(self.examples.items)
        rows = max(1, SLICE_VALUES // count)
        return [slice(first, first + rows) for first in range(0, count, rows)]

    def compute_gram(self, always: bool = False) -> Sliced[None]:
        """Compute the Gram matrix, if it is needed and small enough to keep."""
        items = self.examples.items
        if self.features is None and self.gram is None and (always or len(items) <= GRAM_ITEMS):
            gram = np.empty((len(items), len(items)))
            for block in self._blocks():
                gram[block] = self.kernel.matrix(items[block], items)
                yield
            self.gram = gram

    def product(self, coefficients: Floats) -> Sliced[Floats]:
        """Σ c K(item, ·) at every item."""
        if self.features is not None:
            return self.features @ (coefficients @ self.features)
        if self.gram is not None:
            return self.gram @ coefficients
        items, used = self.examples.items, np.flatnonzero(coefficients)
        centres, coefficients, total = items[used], coefficients[used], np.zeros(len(items))
        for block in self._blocks() if used.size else []:
            total[block] = self.kernel.matvec(centres, coefficients, items[block])
            yield
        return total

    def on_items(self, values: Floats) -> Floats:
        """From a factor on each example's φ to one on each item's."""
        pairs, count = self.examples.pairs, len(self.examples.items)
        if pairs is None:
            return values
        better, worse = (np.bincount(column, values, count) for column in pairs.T)
        return (better - worse).astype(float)

    @cached_property
    def no_bound(self) -> DualBound:
        return DualBound(0.0, np.zeros(len(self.examples)))

    def _function(self, model: PrimalPoint) -> Function:
        if model.w is not None:
            plane = Plane(model.w, self.centre, model.intercept)
            return plane if self.polynomial is None else Polynomial(self.polynomial, plane)
        assert model.coefficients is not None
        used = np.flatnonzero(model.coefficients)
        return Expansion(self.kernel, self.examples.items[used], model.coefficients[used], model.intercept)

    def fit(self, model: PrimalPoint, bound: DualBound, iterations: int) -> Fit:
        """The model as a Fit that is still `running`."""
        examples, w = self.examples, model.w
        slack = self.loss.value(examples.scores(model.decision), examples.targets, self.settings.epsilon)
        if w is None:
            assert model.coefficients is not None
            norm_squared = float(model.coefficients @ (model.decision - model.intercept))
        else:
            norm_squared = float(w @ w)
        if self.kernel.is_psd:
            norm_squared = max(norm_squared, 0.0)
        has_margin = not self.loss.smooth and self.settings.penalty == "l2"
        return Fit(
            examples=examples,
            settings=self.settings,
            kernel=self.kernel,
            status="running",
            function=self._function(model),
            decision=model.decision,
            coefficients=model.coefficients,
            b=model.intercept if w is None else model.intercept - float(w @ self.centre),
            alpha=np.abs(bound.multipliers) if has_margin else np.zeros(len(examples)),
            upper=self.upper,
            slack=slack,
            norm_squared=norm_squared,
            penalty_term=norm_squared / 2 if w is None else self.penalty.value(w),
            loss_term=float(self.upper @ slack),
            dual=bound.value,
            iterations=iterations,
            w=w if isinstance(self.kernel, Linear) else None,
            explicit=None if w is None else dict(zip(self.names, w.tolist(), strict=True)),
            has_support=False,
        )


def with_final_status(fit: Fit, note: str) -> Fit:
    """The last Fit of a run: `optimal` if its gap proves that, and else `stopped` with the note."""
    if fit.kernel.is_psd and abs(fit.gap) <= fit.settings.tol:
        return replace(fit, status="optimal")
    return replace(fit, status="stopped", note=note)


def _projected(problem: PrimalProblem, slopes: Floats, w: Floats) -> Floats:
    """Slopes moved as little as possible to meet the L1 optimum's conditions on the weights in use.

    The L1 bound falls in proportion to any error in those conditions, where the L2 bound hardly changes.
    """
    assert problem.features is not None
    used = np.flatnonzero(w)
    if len(slopes) * len(used) ** 2 > _PROJECTION_WORK:
        return slopes
    rows, wanted = problem.examples.scores(problem.features[:, used]), -np.sign(w[used]) / 2
    if problem.examples.pairs is None:
        rows, wanted = np.column_stack([rows, np.ones(len(rows))]), np.append(wanted, 0)
    for _ in range(3):
        freedom = np.abs(slopes) * (1 - np.abs(slopes)) if problem.loss.bounded else np.ones(len(slopes))
        normal = rows.T @ (rows * (problem.upper * freedom)[:, None])
        lengths = np.sqrt(normal.diagonal()) + (normal.diagonal() == 0)
        missing = (wanted - (problem.upper * slopes) @ rows) / lengths
        if not (np.isfinite(normal).all() and np.isfinite(missing).all()):
            break
        shift = np.linalg.lstsq(normal / np.outer(lengths, lengths), missing)[0] / lengths
        moved = slopes + freedom * (rows @ shift)
        sides = np.sign(slopes)
        slopes = sides * np.clip(sides * moved, 0, 1) if problem.loss.bounded else moved
    return slopes


def _dual_bound(problem: PrimalProblem, slopes: Floats) -> Sliced[DualBound]:
    """The dual point that an estimate of each example's ∂loss/∂f at the optimum leads to.

    Every loss has the slope 0, so shrinking slopes keeps them feasible. That is how Σαy = 0 is met.
    """
    if problem.examples.pairs is None:
        up, down = problem.upper @ np.maximum(slopes, 0), problem.upper @ np.maximum(-slopes, 0)
        if up != down:
            heavier = slopes > 0 if up > down else slopes < 0
            slopes = np.where(heavier, slopes * (min(up, down) / max(up, down)), slopes)
    coefficients = problem.on_items(-problem.upper * slopes)
    if problem.features is None:
        feasible_scale, cost = 1.0, float(coefficients @ (yield from problem.product(coefficients))) / 2
    else:
        w = coefficients @ problem.features
        feasible_scale, cost = problem.penalty.feasible_scale(w), problem.penalty.conjugate(w)

    def value(share: float) -> float:
        conjugates = problem.loss.conjugate(share * slopes, problem.targets, problem.settings.epsilon)
        return -float(problem.upper @ conjugates) - share * share * cost

    # Far from the optimum the slopes overshoot, and a fraction of them gives a better bound.
    best = value(feasible_scale)
    while best < (halved := value(feasible_scale / 2)) and feasible_scale > 1e-9:
        best, feasible_scale = halved, feasible_scale / 2
    return DualBound(best, -problem.upper * slopes * feasible_scale) if best > 0 else problem.no_bound


def certified_fit(
    problem: PrimalProblem, model: PrimalPoint, estimates: list[Floats], iterations: int
) -> Sliced[Fit]:
    """The model with the best bound that any of these estimates of the slopes gives."""
    if problem.settings.penalty == "l1" and model.w is not None:
        estimates = [*estimates, *(_projected(problem, slopes, model.w) for slopes in estimates)]
    best = problem.no_bound
    for slopes in estimates if problem.kernel.is_psd else []:
        best = max(best, (yield from _dual_bound(problem, slopes)), key=lambda bound: bound.value)
    return problem.fit(model, best, iterations)


class PrimalRun(Run):
    def __init__(self, problem: PrimalProblem, stepwise: bool) -> None:
        self._problem, self._stepwise = problem, stepwise
        self._work: Sliced[None] | None = None
        self._final: Fit | None = None

    @abstractmethod
    def _solve(self) -> Sliced[None]:
        """Go on from the present step to the end, and set `_final`."""

    @property
    def done(self) -> bool:
        return self._final is not None

    def work(self) -> None:
        if not self.done:
            self._work = self._work or self._solve()
            next(self._work, None)

    def copy(self) -> Self:
        clone = copy.copy(self)
        clone._work = None  # a generator cannot be copied
        return clone
