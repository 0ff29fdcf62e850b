"""The best f found so far, which predicts which examples will end near their margins.

At a large C the f oscillates from round to round, but a line search between them converges early.
"""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.dual import Dual
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.certificate import Iterate


@dataclass(frozen=True, eq=False)
class PrimalEstimate:
    excess: Floats  # for each variable, its residual less b: 0 on the margin
    norm_squared: float
    constraint_term: float = 0.0  # see `Dual.constraint_term`

    @staticmethod
    def of(dual: Dual, iterate: Iterate) -> "PrimalEstimate":
        term = dual.constraint_term(iterate.intercept, iterate.half_width)
        return PrimalEstimate(iterate.residual - iterate.intercept, iterate.model.norm_squared, term)

    @staticmethod
    def from_fit(dual: Dual, fit: Fit) -> "PrimalEstimate":
        """On the dual's own scale, which in ν-SVC is ρ times the fit's."""
        rho = 1 / fit.equivalent.C if dual.normalised else 1.0
        excess, half_width = dual.targets + dual.offset - rho * dual.scores(fit.decision), 0.0
        if dual.has_groups:
            half_width = -rho if dual.normalised else fit.equivalent.epsilon
            excess -= half_width * dual.sides
        return PrimalEstimate(excess, rho * fit.norm_squared * rho, dual.constraint_term(fit.b, half_width))

    def primal(self, dual: Dual) -> float:
        return self.norm_squared / 2 + dual.loss(self.excess) + self.constraint_term

    def line_search(self, dual: Dual, iterate: Iterate) -> Sliced["PrimalEstimate"]:
        """The f with the least primal value on the line from this one to the iterate's."""
        other = PrimalEstimate.of(dual, iterate)
        if dual.hard or dual.ridge is not None:
            return other
        # The product of the two w.
        shared = float(iterate.beta @ (dual.targets - self.excess)) - self.constraint_term
        change, inside = other.excess - self.excess, self.excess > 0
        slope = shared - self.norm_squared + np.where(inside, dual.upper, dual.lower) @ change
        slope += other.constraint_term - self.constraint_term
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
        term = rest * self.constraint_term + share * other.constraint_term
        return PrimalEstimate(self.excess + share * change, norm_squared, term)
