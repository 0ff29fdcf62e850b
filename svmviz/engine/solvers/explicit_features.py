"""The items as explicit features, for the linear kernel and for poly where its features are few."""

import copy
from typing import Literal

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.base import FeatureMap, Kernel
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.functions import Plane, Polynomial
from svmviz.engine.results.predictor import Function
from svmviz.engine.runtime.slices import SLICE, Sliced, spans
from svmviz.engine.solvers.linear_algebra import pivoted_qr
from svmviz.engine.solvers.operators import (
    EPS,
    ImplicitOperator,
    KernelOperator,
    SparseOperator,
    WeightVector,
    overflow,
)

_MAX_FEATURE_VALUES = 10_000_000  # 80 MB
_MANY_FEATURES = 32  # with more, those of an item lie together in memory, so that a block is quick to gather
_MAX_CONDITION = 1e11  # the most that α·‖φ‖² may be before a Gram matrix loses the margin in rounding
_NEAR_ROUNDING = 1e3  # a sum that cancels to within this many roundings of its terms counts as 0


class ExplicitOperator(KernelOperator):
    """Holds w itself: at a large C, Σ cφ is a small difference of huge terms, and has too few digits.

    Where even that is not enough, w follows only a share of each change in Σ cφ. That is the proximal point
    method: it has the same solution, and keeps one huge feature from hiding the others in its rounding.
    """

    def __init__(self, kernel: Kernel, items: Floats, features: Floats, mapped: FeatureMap | None) -> None:
        super().__init__(kernel, items)
        self.mapped, self.ns_per_value = mapped, 0.5 + 0.04 * len(features)
        sample = np.sort(features[:, :: 1 + len(items) // 32], axis=1)
        self.centre = sample[:, sample.shape[1] // 2]
        features -= self.centre[:, None]
        self.features = features  # a row for each feature
        self.sizes = np.maximum(features.max(axis=1), -features.min(axis=1))
        if not self.sizes.max() < 1e145:
            raise overflow(kernel)
        self.size = float(self.sizes @ self.sizes)
        # A mapped feature was rounded before it was centred; a coordinate is exact as it is given.
        self.roundings = self.sizes if mapped is None else self.sizes + np.abs(self.centre)
        self.spreads = self.sizes  # what the damping is computed from
        self.rotation: Floats | None = None  # the axes of a rotated operator, as columns
        self.unrotated: ExplicitOperator | None = None

    def block(self, rows: Ints, columns: Ints, damping: Floats | None = None) -> Floats:
        left = self._of_items(rows)  # numpy takes half the time over a matrix times its own transpose
        right = left if np.array_equal(rows, columns) else self._of_items(columns)
        return (left.T if damping is None else left.T * damping) @ right

    def rows(self, rows: Ints) -> Floats:
        return self._of_items(rows).T @ self.features

    def iter_matrix(self) -> Sliced[Floats]:
        if self.ns_per_value * len(self.items) ** 2 > 8 * SLICE:
            return (yield from super().iter_matrix())
        return self.features.T @ self.features

    @property
    def lengths(self) -> Floats:  # type: ignore[override]
        return np.sqrt(self.diagonal())

    def _of_items(self, items: Ints) -> Floats:
        features = self.features
        return features.take(items, axis=1) if features.flags.c_contiguous else features.T[items].T

    def diagonal(self) -> Floats:
        return np.einsum("ij,ij->j", self.features, self.features)

    def rotated(self, differences: Floats, origin: int) -> Sliced["ExplicitOperator"]:
        """The features centred on one item and rotated, by a pivoted QR factorisation of `differences`.

        Where support vectors all but lie in one plane, the Gram matrix has no digits left for the direction
        across it. On these axes, damping the wide directions brings that one back.
        """
        original = self.unrotated or self
        order = np.argsort(-np.abs(differences).max(axis=1))  # large rows first keeps the small ones exact
        axes, triangle = yield from pivoted_qr(differences[order])
        clone = copy.copy(original)
        clone.unrotated, clone.rotation = original, axes[np.argsort(order)]
        clone.centre = original.centre + original.features[:, origin]
        clone.features = clone.rotation.T @ (original.features - original.features[:, origin, None])
        clone.sizes = np.abs(clone.rotation.T) @ original.sizes
        clone.roundings = np.abs(clone.rotation.T) @ original.roundings
        clone.spreads = np.abs(triangle).max(axis=1)
        return clone

    def equalising_scale(self) -> float:
        """The `scale` at which damping brings every direction down to about the thinnest."""
        real = self.spreads > 8 * EPS * self.sizes
        return float(1e-3 * _MAX_CONDITION / self.spreads[real].min(initial=np.inf) ** 2)

    def make_model(self, coefficients: Floats, w: Floats | None, scale: float) -> WeightVector:
        """Move w towards Σ cφ, where they differ by more than the rounding of that sum."""
        summed = self.features @ coefficients
        rounding = (2 * EPS * float(np.abs(coefficients).sum())) * self.sizes
        condition = scale * self.spreads**2
        damping, converged = None, True
        if condition.max() > _MAX_CONDITION:
            damping = _MAX_CONDITION / np.maximum(condition, _MAX_CONDITION)
        if w is None:
            w = summed if damping is None else damping * summed
        error = np.where(np.abs(summed - w) > rounding, summed - w, 0.0)
        if damping is not None:
            converged = bool(error @ error <= 1e-14 * (w @ w))
            error *= damping
        w = w + error
        w[(np.abs(w) <= rounding) & (np.abs(w) * self.sizes <= 1e-13)] = 0.0
        noise = 4 * EPS * float(np.abs(w) @ self.roundings)
        values = w @ self.features
        return WeightVector(
            coefficients, values, float(w @ w), float(summed @ summed), noise, 0.0, 0.0, w, damping, converged
        )

    def model(self, coefficients: Floats, scale: float, w: Floats | None = None) -> Sliced[WeightVector]:
        yield
        return self.make_model(coefficients, w, scale)

    def after_step(
        self, model: WeightVector, coefficients: Floats, change: Floats, scale: float
    ) -> Sliced[WeightVector]:
        assert model.w is not None
        step = self.features @ change
        w = model.w + (step if model.damping is None else model.damping * step)
        return (yield from self.model(coefficients, scale, w))

    def is_rounding(self, model: WeightVector) -> bool:
        rounding = EPS * float(np.abs(model.coefficients).sum()) * self.sizes
        return bool((np.abs(self.features @ model.coefficients) <= _NEAR_ROUNDING * rounding).all())

    def weights(self, model: WeightVector) -> Floats:
        """w on the features' own axes."""
        assert model.w is not None
        return model.w.copy() if self.rotation is None else self.rotation @ model.w

    def function(self, model: WeightVector, intercept: float) -> tuple[Function, float]:
        plane = Plane(self.weights(model), self.centre, intercept)
        b = intercept - float(plane.w @ self.centre)
        return (plane if self.mapped is None else Polynomial(self.mapped, plane)), b


def operator_for(problem: Problem, may_map: bool = True) -> Sliced[KernelOperator]:
    """Unless `may_map`, a kernel with a `feature_map` is left as a kernel."""
    kernel, items = problem.kernel, problem.examples.items
    rows = kernel.sparse_features(items)
    if rows is not None and (sparse := SparseOperator(kernel, items, rows)).is_precise_for(
        problem.dual, problem.tol
    ):
        return sparse
    if sum(problem.dual.totals):  # centring the features or shifting the kernel needs Σβ = 0
        return ImplicitOperator(kernel, items, shift=False)
    if isinstance(kernel, Linear):
        order: Literal["C", "F"] = "F" if items.shape[1] > _MANY_FEATURES else "C"
        return ExplicitOperator(kernel, items, np.array(items.T, float, order=order), None)
    mapped = kernel.feature_map(items.shape[-1]) if may_map else None
    if mapped is None or len(mapped) * len(items) > _MAX_FEATURE_VALUES:
        return ImplicitOperator(kernel, items)
    features = np.empty((len(mapped), len(items)))
    for some in spans(len(items), mapped.ns_per_item):
        features[:, some] = mapped(items[some]).T
        yield
    return ExplicitOperator(kernel, items, features, mapped)
