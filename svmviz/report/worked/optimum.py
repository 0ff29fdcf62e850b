"""The optimum of a small problem in exact fractions, found from a solver's active set and then proved."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Bools, Ints
from svmviz.engine.kernels.features import Features
from svmviz.engine.kernels.standard import Linear, Poly
from svmviz.engine.results.fit import Fit
from svmviz.report.worked.features import exact_features
from svmviz.report.worked.notation import Number

Numbers = NDArray[Any]  # of Number

_EXACT_DEGREE = 6  # higher powers of long decimals make elimination slow


def as_typed(value: float) -> Number:
    """The decimal that was typed, or the small fraction such as 1/3 that was meant."""
    if math.isinf(value):
        return value
    small = Fraction(value).limit_denominator(1000)
    return small if float(small) == value else Fraction(repr(float(value)))


def all_as_typed(values: NDArray[Any]) -> Numbers:
    return np.vectorize(as_typed, otypes=[object])(values)


@dataclass(frozen=True, eq=False)
class Optimum:
    """A candidate solution (α, b) over the points of weight above 0, with its KKT conditions."""

    y: Numbers
    gram: Numbers
    upper: Numbers
    alpha: Numbers
    b: Number
    tolerance: float  # 0 for fractions

    @cached_property
    def signed(self) -> Numbers:
        """α·y at each point. Its product with the points is w, if the kernel is linear."""
        return self.alpha * self.y

    def decision(self, kernel_values: Numbers) -> Any:
        """f at a place, from its kernel value with each point; or at several, from a row for each."""
        return kernel_values @ self.signed + self.b

    @cached_property
    def margins(self) -> Numbers:
        """y·f at each point."""
        return self.y * self.decision(self.gram)

    @cached_property
    def slack(self) -> Numbers:
        return np.array([1 - margin if 1 - margin > self.tolerance else 0 for margin in self.margins], object)

    @cached_property
    def norm_squared(self) -> Number:
        return Fraction(0) + self.signed @ self.gram @ self.signed

    @property
    def loss_term(self) -> Number:
        return sum(u * xi for u, xi in zip(self.upper, self.slack, strict=True) if u < math.inf) + Fraction(0)

    @property
    def balanced(self) -> bool:
        return bool(abs(self.alpha @ self.y) <= self.tolerance * self.alpha.max())

    def holds(self, k: int) -> bool:
        """Whether point k meets its KKT conditions."""
        alpha, upper, excess = self.alpha[k], self.upper[k], self.margins[k] - 1
        may_be_outside, may_be_inside = alpha == 0, alpha == upper
        return bool(
            0 <= alpha <= upper
            and (may_be_outside or excess <= self.tolerance)
            and (may_be_inside or excess >= -self.tolerance)
        )

    @property
    def proved(self) -> bool:
        return self.balanced and all(map(self.holds, range(len(self.y))))

    @property
    def has_free(self) -> bool:
        return bool(((self.alpha > 0) & (self.alpha < self.upper)).any())

    @property
    def b_limits(self) -> tuple[Number, Number] | None:
        """The interval of optimal b, if no support vector is free."""
        if self.has_free:
            return None
        limits, from_below = self.y - self.gram @ self.signed, (self.alpha == 0) == (self.y > 0)
        if from_below.all() or not from_below.any():
            return None
        return limits[from_below].max(), limits[~from_below].min()


def _eliminate(system: Numbers, guesses: Numbers) -> Numbers:
    """Gauss–Jordan elimination on the augmented matrix. A free variable takes its value from `guesses`."""
    pivots: list[int] = []
    for column in range(len(guesses)):
        row = len(pivots)
        below = np.flatnonzero(system[row:, column])
        if below.size:
            system[[row, row + below[0]]] = system[[row + below[0], row]]
            unit = system[row] / Fraction(system[row, column])
            others = [other for other in np.flatnonzero(system[:, column]) if other != row]
            system[others, column:] -= np.outer(system[others, column], unit[column:])
            system[row] = unit
            pivots.append(column)
    values = guesses.copy()
    values[pivots] = 0
    values[pivots] = system[: len(pivots), -1] - system[: len(pivots), :-1] @ values
    return values


def on_active_set(problem: Optimum, free: Ints, bound: Bools, guesses: Numbers) -> Optimum:
    """Solve the KKT equations exactly, given the free and the bound support vectors.

    `guesses` has b and each free α, for those that the equations leave open. The result may not be `proved`.
    """
    y, alpha = problem.y, np.where(bound, problem.upper, 0)
    rows = np.column_stack([np.ones(len(free), object), problem.gram[np.ix_(free, free)] * y[free]])
    sides = np.append(y[free] - problem.gram[free] @ (alpha * y), -(alpha @ y))
    system = np.column_stack([np.vstack([rows, np.append(0, y[free])]), sides])
    b, *alpha[free] = _eliminate(system, guesses)
    found = replace(problem, alpha=alpha, b=b)
    limits = found.b_limits
    return replace(found, b=(limits[0] + limits[1]) / 2) if limits else found


def _near_solver(approximate: Optimum, nearness: float, denominator: int) -> Optimum:
    """On the solver's active set, taking an α within `nearness` of a bound to be at it."""
    near = nearness * approximate.alpha.max()
    bound = approximate.alpha >= approximate.upper - near
    free = np.flatnonzero(~bound & (approximate.alpha > near))
    guesses = [
        Fraction(value).limit_denominator(denominator) for value in (approximate.b, *approximate.alpha[free])
    ]
    return on_active_set(approximate, free, bound, np.array(guesses, object))


def typed_features(fit: Fit) -> Numbers | None:
    """φ of each present example in fractions, if the user gave the features and they have exact values."""
    if not isinstance(fit.kernel, Features):
        return None
    found = exact_features(fit.kernel, all_as_typed(fit.examples.items[fit.examples.weights > 0]).tolist())
    return None if found is None else np.array(found, object)


def has_exact_form(fit: Fit) -> bool:
    if typed_features(fit) is not None:
        return True
    return isinstance(fit.kernel, Linear) or (
        isinstance(fit.kernel, Poly) and fit.kernel.degree <= _EXACT_DEGREE
    )


def optimum_of(fit: Fit) -> Optimum:
    """The optimum in fractions if they meet the KKT conditions exactly, otherwise in the solver's floats."""
    examples, kernel = fit.examples, fit.kernel
    present = examples.weights > 0
    items, y = examples.items[present], examples.targets[present].astype(int).astype(object)
    tolerance = max(10 * fit.settings.tol, 1e-9)
    approximate = Optimum(
        y, kernel.matrix(items, items), fit.upper[present], fit.alpha[present], fit.b, tolerance
    )
    if not has_exact_form(fit):
        return approximate
    rows = all_as_typed(items) if (features := typed_features(fit)) is None else features
    gram = rows @ rows.T
    if isinstance(kernel, Poly):
        gram = (as_typed(kernel.gamma) * gram + as_typed(kernel.coef0)) ** kernel.degree
    upper = as_typed(fit.settings.C) * all_as_typed(examples.weights[present])
    typed = replace(approximate, gram=gram, upper=upper, tolerance=0)
    # Where α is not unique, the simplest guess that works gives the simplest fractions.
    tries = ((nearness, denominator) for nearness in (1e-12, 1e-5) for denominator in (1, 4, 20, 1000, 10**9))
    return next((found for pair in tries if (found := _near_solver(typed, *pair)).proved), approximate)
