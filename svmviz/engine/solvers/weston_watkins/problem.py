"""The joint problem, and the duality gap that proves a solution.

Primal: minimise ½ Σ ‖w_c‖² + C Σ ξ_ic, with f_y(x_i) − f_c(x_i) ≥ 1 − ξ_ic for each class c but i's own y.
Dual: maximise Σ α_ic − ½ Σ ‖w_c‖², with 0 ≤ α_ic ≤ C, w_c = Σ β_ic φ(x_i) and Σ_i β_ic = 0.
There β_ic = −α_ic, and β_iy is the sum of i's α. Tables have a row for each point, a column for each class.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.explicit_features import ExplicitOperator
from svmviz.engine.solvers.low_rank import Factor
from svmviz.engine.solvers.operators import EPS, KernelOperator, WeightVector

_HARD_COST = 1e12  # C·‖φ‖² under a hard margin: a margin that needs a larger α is lost in rounding
_ON_MARGIN = 1e-6
_BALANCED = 1e-12  # Σ_i β_ic as a share of Σα: rounding


@dataclass(frozen=True, eq=False)
class Iterate:
    """The state of a method. Unless it gives w, in the coordinates of a factor, w_c = Σ β_ic φ(x_i)."""

    alpha: Floats
    b: Floats  # what each f is above the operator's values, or the factor's
    is_close: bool = False  # whether it is worth proving
    factor: Factor | None = None
    w: Floats | None = None  # a row for each class


@dataclass(frozen=True, eq=False)
class Certificate:
    iterate: Iterate
    vectors: list[WeightVector]
    b: Floats
    scores: Floats
    slack: Floats
    penalty_term: float
    loss_term: float
    dual: float
    gap: float  # as a share of the objective; infinite while a hard margin has slack


class JointProblem:
    """Every point has a weight above 0, and every class a point."""

    def __init__(self, operator: KernelOperator, labels: Ints, weights: Floats, C: float) -> None:
        self.operator, self.labels, self.is_hard = operator, labels, math.isinf(C)
        self.is_own = labels[:, None] == np.arange(labels.max() + 1)
        self.count, self.class_count = self.is_own.shape
        costs = np.full(len(labels), _HARD_COST / _smallest_size(operator)) if self.is_hard else C * weights
        self.upper = costs[:, None] * ~self.is_own

    def coefficients(self, alpha: Floats) -> Floats:
        """β."""
        return self.is_own * alpha.sum(axis=1, keepdims=True) - alpha

    def margins(self, scores: Floats) -> Floats:
        """By how much the f of each point's own class exceeds each f."""
        return scores[self.is_own][:, None] - scores

    def weight_vectors(self, iterate: Iterate) -> Sliced[list[WeightVector]]:
        """Each class's w, with its values and its norm on the true kernel."""
        vectors, factor = [], iterate.factor
        for label, coefficients in enumerate(np.ascontiguousarray(self.coefficients(iterate.alpha).T)):
            if factor is not None and iterate.w is not None:
                vector = factor.model(iterate.w[label], coefficients, 0.0)
                coefficients = vector.coefficients
            if factor is None or factor.pivots is not None:
                vector = yield from self.operator.model(coefficients, 0.0)
            vectors.append(vector)
            yield
        return vectors

    def _feasible(self, alpha: Floats) -> Floats:
        """α with each class's rows scaled down so that every Σ_i β_ic is 0. Failing that, α = 0."""
        sums = self.is_own.T @ self.coefficients(alpha)  # of the rows of each class
        factors = np.maximum(1 - np.linalg.lstsq(sums.T, sums.sum(axis=0), rcond=1e-13)[0], 0.0)
        factors /= max(factors.max(), 1.0)
        is_balanced = np.abs(factors @ sums).max() <= _BALANCED * alpha.sum()
        return alpha * factors[self.labels, None] * is_balanced

    def _dual(self, alpha: Floats) -> Sliced[float]:
        alpha = self._feasible(alpha)
        vectors = yield from self.weight_vectors(Iterate(alpha, np.zeros(self.class_count)))
        return float(alpha.sum()) - sum(vector.dual_norm for vector in vectors) / 2

    def _slack(self, scores: Floats) -> Floats:
        return np.maximum(1 - self.margins(scores), 0.0) * ~self.is_own

    def _stretch(self, scores: Floats, penalty: float, noise: float) -> float:
        """A factor on f that lifts the points on their margins clear of rounding, where that costs less.

        At a large C, a slack of 1e−15 would outweigh the gap.
        """
        margins = self.margins(scores)
        least = margins[margins > 1 - _ON_MARGIN].min(initial=1.0)
        rounding = float(min(4 * noise + 16 * EPS * np.abs(scores).max(), _ON_MARGIN))
        stretch = (1 + rounding) / least
        saved = (self.upper * (self._slack((1 - rounding) * scores) - self._slack(stretch * scores))).sum()
        return stretch if self.is_hard or saved > (stretch**2 - 1) * abs(penalty) else 1.0

    def certify(self, iterate: Iterate) -> Sliced[Certificate]:
        """The primal value of the iterate's f, and the dual value of a feasible α."""
        vectors, b = (yield from self.weight_vectors(iterate)), iterate.b - iterate.b.mean()
        values = np.column_stack([vector.values for vector in vectors])
        if iterate.factor is not None and iterate.factor.pivots is not None:
            b = b - values[0]  # the first item is the origin of such a factor
        scores = values + b
        penalty = sum(vector.norm_squared for vector in vectors) / 2
        stretch = self._stretch(scores, penalty, max(vector.noise for vector in vectors))
        scores, penalty = stretch * scores, stretch**2 * penalty
        slack, dual = self._slack(scores), (yield from self._dual(iterate.alpha))
        loss = 0.0 if self.is_hard else float((self.upper * slack).sum())
        gap = (penalty + loss - dual) / (max(abs(penalty + loss), abs(dual)) or 1.0)
        gap = math.inf if (self.is_hard and slack.any()) or math.isnan(gap) else gap
        vectors = [vector.scaled(stretch) for vector in vectors]
        return Certificate(iterate, vectors, stretch * b, scores, slack, penalty, loss, dual, gap)

    def proves_no_margin(self, iterate: Iterate) -> bool:
        """Whether α can grow for ever while every w stays 0, to within 1e−8 of each feature's spread."""
        if iterate.factor is None or not (alpha := self._feasible(iterate.alpha)).any():
            return False
        features = iterate.factor.rows
        sums = np.abs(features @ self.coefficients(alpha)).max(axis=1)
        return bool((sums <= 1e-8 * alpha.sum() * np.abs(features).max(axis=1)).all())


def _smallest_size(operator: KernelOperator) -> float:
    """The squared spread of the narrowest feature or, where they are not listed, of them all."""
    sizes = operator.sizes**2 if isinstance(operator, ExplicitOperator) else np.array([operator.size])
    return float(sizes[sizes > 1e-100].min()) if sizes.max() > 1e-100 else 1.0
