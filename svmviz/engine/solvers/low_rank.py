"""A low-rank factor of the Gram matrix, by Cholesky's method with the largest pivot first."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.explicit_features import ExplicitOperator
from svmviz.engine.solvers.linear_algebra import pivoted_cholesky
from svmviz.engine.solvers.operators import EPS, KernelOperator, WeightVector


@dataclass(frozen=True, eq=False)
class Factor:
    """Coordinates for φ(x) − φ(first item) in the span of the pivots, or the explicit features themselves."""

    rows: Floats  # one for each coordinate, with a column for each item
    remainder: Floats  # for each item, the squared length that the coordinates miss
    pivots: Ints | None = None
    offsets: Floats | None = None  # for each pivot, K(pivot, first) − K(first, first)
    features: Floats | None = None  # explicit ones that were too many to serve as the factor

    def model(self, w: Floats, coefficients: Floats, dual_norm: float) -> WeightVector:
        """The w that has these coordinates. Without explicit features it is a sum over the pivots."""
        values, norm = w @ self.rows, float(w @ w)
        if self.pivots is None or self.offsets is None:
            return WeightVector(coefficients, values, norm, dual_norm, 0.0, w=w)
        weights = np.linalg.solve(np.triu(self.rows[:, self.pivots]), w)
        coefficients = np.zeros(len(values))
        coefficients[self.pivots] = weights
        coefficients[0] -= weights.sum()
        explicit = None if self.features is None else self.features @ coefficients
        return WeightVector(coefficients, values + weights @ self.offsets, norm, dual_norm, 0.0, w=explicit)


def factorise(operator: KernelOperator, negligible: float, max_rank: int) -> Sliced[Factor]:
    """Stop when no item's remainder is more than `negligible`, or when the factor is at its size limit."""
    count = len(operator.items)
    if isinstance(operator, ExplicitOperator) and len(operator.features) <= max_rank:
        return Factor(operator.features, np.zeros(count))
    first = operator.rows(np.zeros(1, np.int64))[0]
    offsets = first - first[0]
    remainder = operator.diagonal() - first - offsets
    # Far from the origin the kernel's values, and so their rounding, are far larger than the remainders.
    negligible = max(negligible, 1e-13 * float(remainder.max()), 16 * EPS * operator.size)

    def rows_of(pivots: Ints) -> Floats:
        return operator.rows(pivots) - first - offsets[pivots, None]

    rows, remainder, pivots = yield from pivoted_cholesky(rows_of, remainder, negligible, max_rank)
    features = operator.features if isinstance(operator, ExplicitOperator) else None
    return Factor(rows, remainder, pivots, offsets[pivots], features)
