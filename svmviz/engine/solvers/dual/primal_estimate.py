"""The best f found so far, which predicts which examples will end near their margins.

At a large C the f oscillates from round to round, but a line search between them converges early.
"""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.engine.fit import Fit
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.certificate import Iterate
from svmviz.engine.solvers.dual.problem import Dual


@dataclass(frozen=True, eq=False)
class PrimalEstimate:
    excess: Floats  # for each variable, its residual less b: 0 on the margin
    norm_squared: float

    @staticmethod
    def of(iterate: Iterate) -> "PrimalEstimate":
        return PrimalEstimate(iterate.residual - iterate.intercept, iterate.model.norm_squared)

    @staticmethod
    def from_fit(dual: Dual, fit: Fit) -> "PrimalEstimate":
        return PrimalEstimate(dual.targets + dual.offset - dual.scores(fit.decision), fit.norm_squared)

    def line_search(self, dual: Dual, iterate: Iterate) -> Sliced["PrimalEstimate"]:
        """The f with the least primal value on the line from this one to the iterate's."""
        other = PrimalEstimate.of(iterate)
        if dual.hard:
            return other
        shared = float(iterate.beta @ (dual.targets - self.excess))  # the product of the two w
        change, inside = other.excess - self.excess, self.excess > 0
        slope = shared - self.norm_squared + np.where(inside, dual.upper, dual.lower) @ change
        curvature = max(self.norm_squared - 2 * shared + other.norm_squared, 1e-300)
        if not slope < 0:
            return self
        # The slope jumps wherever an example crosses its margin.
        yield
        crossing = np.flatnonzero(inside != (other.excess > 0))
        places = -self.excess[crossing] / change[crossing]
        yield
        order = np.argsort(places)
        yield
        crossing, places = crossing[order], places[order]
        slopes = slope + np.cumsum((dual.upper[crossing] - dual.lower[crossing]) * np.abs(change[crossing]))
        passed = int(np.searchsorted(slopes + curvature * places, 0.0))
        share = -(slopes[passed - 1] if passed else slope) / curvature
        share = float(min(share, places[passed] if passed < len(places) else 1.0))
        rest = 1 - share
        norm_squared = (
            rest * rest * self.norm_squared + 2 * rest * share * shared + share**2 * other.norm_squared
        )
        return PrimalEstimate(self.excess + share * change, norm_squared)
