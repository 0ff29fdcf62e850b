"""The problem min ½R(w) + C Σ weight·loss: its features or kernel values, and the Fit of a model."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.polynomial import MAX_FEATURES, PolynomialMap, column_names, feature_count
from svmviz.engine.kernels.standard import Linear, Poly
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.functions import Expansion, Plane, Polynomial
from svmviz.engine.results.predictor import Function
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.primal.losses import LOSSES
from svmviz.engine.solvers.primal.penalties import PENALTIES
from svmviz.engine.training.parameters import has_margin
from svmviz.errors import InputError

GRAM_ITEMS = 2_048  # up to here the whole Gram matrix is kept
SLICE_VALUES = 1 << 18  # kernel values computed between two yields
MAX_FEATURE_VALUES = 50_000_000
_FEW_FEATURES = 300  # a polynomial map this small is always used
_LARGEST = 1e100  # beyond this, squares and their sums overflow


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


class Problem:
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

    def _polynomial(self) -> PolynomialMap | None:
        kernel, items = self.kernel, self.examples.items
        if not isinstance(kernel, Poly) or not kernel.is_psd:
            return None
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
        """Where f starts: 0, or in regression the mean target, which is exact if the targets are equal."""
        if not model_type_of(self.settings).has_targets:
            return 0.0
        anchor = self.examples.targets[self.present[0]]
        return float(anchor + self.mean_weights @ (self.examples.targets - anchor))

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
        return Fit(
            examples=examples,
            settings=self.settings,
            kernel=self.kernel,
            status="running",
            function=self._function(model),
            decision=model.decision,
            coefficients=model.coefficients,
            b=model.intercept if w is None else model.intercept - float(w @ self.centre),
            alpha=np.abs(bound.multipliers) if has_margin(self.settings) else np.zeros(len(examples)),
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
