"""Whether a fit is the only optimum. With a valid kernel w always is, but α and b need not be.

In the terms of the dual problem, β + d is optimal too exactly when it stays within its bounds and d changes
neither w, Σβ nor the objective: Σ dφ = 0, Σd = 0 and Σ dt = 0. Only examples on the margin can take part.
"""

from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.standard import Linear, Poly
from svmviz.engine.problems.problem import build_dual
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.settings import Settings

# Of equations whose coefficients are at most about 1: a residual between these two decides nothing.
_ZERO, _NOT_ZERO = 1e-12, 1e-9
_LARGEST_VIOLATION = 1e-5  # of the KKT conditions; past it, which α are at a bound is not known
_MAX_OPERATIONS = 1e8  # of a matrix factorisation, and nanoseconds of kernel values
_MAX_VALUES = 2_000_000


def _within_limits(rows: int, columns: int) -> bool:
    return rows * columns <= _MAX_VALUES and rows * columns * min(rows, columns) <= _MAX_OPERATIONS


def _features(kernel: Kernel, items: Items, used: Ints) -> Floats | None:
    """A row for each used item, with the linear dependences of its φ. None where that costs too much."""
    some = items[used]
    if kernel.separates and items.dtype != object:
        # Distinct items are independent, however close to singular rounding makes their Gram matrix.
        distinct, index = np.unique(some, axis=0, return_inverse=True)
        within_limits = _within_limits(len(some), len(distinct))
        return (index.reshape(-1, 1) == np.arange(len(distinct))).astype(float) if within_limits else None
    if isinstance(kernel, Linear | Poly):
        sizes = np.abs(items).max(axis=0)
        scaled = some / np.where(sizes > 0, sizes, 1.0)
        if isinstance(kernel, Linear):
            return scaled
        if monomials := Poly(1.0, kernel.degree, float(kernel.coef0 != 0)).explicit(items.shape[1]):
            return monomials(scaled) if _within_limits(len(some), len(monomials)) else None
    if not _within_limits(len(some), len(some)) or kernel.estimated_ns(some, some) > _MAX_OPERATIONS:
        return None
    gram = kernel.matrix(some, some)
    return gram / (np.abs(gram).max() or 1.0)


def _nonnegative_least_squares(matrix: Floats, target: Floats) -> Floats:
    """The x ≥ 0 (n,) that brings matrix (m, n) @ x nearest the target (m,), by Lawson and Hanson (1974).

    The pseudo-inverse of the columns in use is updated as one comes or goes (Greville, 1960).
    """
    x, used, inverse = np.zeros(matrix.shape[1]), np.zeros(0, np.int64), np.zeros((0, len(matrix)))
    for _ in range(3 * len(x)):
        slopes = np.where(x > 0, 0.0, (target - matrix @ x) @ matrix)
        new, columns = slopes.argmax(), matrix[:, used]
        rest = matrix[:, new] - columns @ (inverse @ matrix[:, new])
        rest -= columns @ (inverse @ rest)  # twice is enough against rounding
        if slopes[new] <= _ZERO / 1000 or np.linalg.norm(rest) <= _ZERO:
            break
        row = rest / (rest @ rest)
        inverse, used = (
            np.vstack([inverse - np.outer(inverse @ matrix[:, new], row), row]),
            np.append(used, new),
        )
        while (step := inverse @ (target - matrix @ x)).size and (x[used] + step).min() <= 0:
            shares = np.where(x[used] + step <= 0, x[used] / np.maximum(-step, 1e-300), np.inf)
            place = shares.argmin()  # of the first to reach 0
            x[used] += shares[place] * step
            x[used[place]], row = 0.0, inverse[place]
            inverse = np.delete(inverse - np.outer(inverse @ row, row / (row @ row)), place, axis=0)
            used = np.delete(used, place)
        x[used] += step
        if not x[new]:  # rounding has stopped all progress
            break
    return np.maximum(x, 0.0)


def _has_direction(equations: Floats, up: Bools, down: Bools) -> bool | None:
    """Whether some d ≠ 0 has `equations @ d` = 0, positive only where `up` and negative only where `down`."""
    free, one_way = equations[:, up & down], (equations * np.where(up, 1, -1))[:, up != down]
    basis, singular, _ = np.linalg.svd(free, full_matrices=False)
    least = singular.min(initial=1.0) if len(singular) == free.shape[1] else 0.0
    if least < _NOT_ZERO:
        return True if least < _ZERO else None
    # What the free variables cannot cancel must cancel by itself: 0 is in the convex hull of these columns.
    rest = one_way - basis @ (basis.T @ one_way)
    if rest.shape[1] <= len(rest) and np.linalg.svd(rest, compute_uv=False).min(initial=1.0) > 1e-5:
        return False
    shares = _nonnegative_least_squares(
        np.vstack([rest, np.ones(rest.shape[1])]), np.append(np.zeros(len(rest)), 1)
    )
    nearest = rest @ shares
    distance = float(np.linalg.norm(nearest))
    if distance < _ZERO * shares.sum():
        return True
    # A plane between 0 and all the columns proves the opposite.
    return False if (nearest @ rest).min() > distance * max(_NOT_ZERO, 1e-14 / least) else None


class Undecided:
    """The answers for a fit that has no α: one by sgd or least squares, or of data that are not separable."""

    on_margin: Ints = np.empty(0, np.int64)
    alpha_is_unique = None
    b_interval = None


class Uniqueness:
    """The answers for a fit of the SVM's dual. Each is computed when it is first asked for."""

    def __init__(
        self, fit: Predictor, kernel: Kernel, equivalent: Settings, signed: Floats, b: float
    ) -> None:
        """`equivalent` is `Fit.equivalent`, and `signed` holds each example's α with its sign."""
        self._kernel, self._items = kernel, fit.examples.items
        self._dual = dual = build_dual(fit.examples, equivalent)
        self._fixes_alpha_sum = fit.model_type.fixed_sums > 1
        self._beta = np.clip(signed[dual.example], dual.lower, dual.upper)
        self._residual = dual.targets + dual.offset - dual.scores(fit.decision)
        self._b = b
        # With a squared loss the dual is strictly concave, so its optimum is unique.
        self._is_strictly_concave = dual.ridge is not None and fit.status == "optimal"
        solved = fit.status in ("optimal", "stationary")
        up, down = self._movable(0.0)
        violation = (
            max(self._residual[up].max(initial=0), -self._residual[down].min(initial=0)) / dual.f_scale
        )
        if dual.ridge is not None:
            violation = 0.0
        # A ν-SVR whose ε is 0 has two α for each point, and its ε-SVR has one.
        merged = self._fixes_alpha_sum and dual.has_tube and not equivalent.epsilon
        self._decidable = fit.status == "optimal" and violation <= _LARGEST_VIOLATION and not merged
        self._precision = max(100 * violation, 1e-9)  # of α, as a share of the largest
        self._tolerance = dual.f_scale * max(min(fit.settings.tol, 1e-6), 1e-9, 10 * violation * solved)

    def _movable(self, share: float) -> tuple[Bools, Bools]:
        """The β that can rise and those that can fall, by more than this share of the largest."""
        dual, beta = self._dual, self._beta
        least = share * np.minimum(np.abs(beta).max(), dual.upper - dual.lower)
        return dual.upper - beta > least, beta - dual.lower > least

    @cached_property
    def on_margin(self) -> Ints:
        """The examples with y·f = 1 or on the edge of the tube, ascending. Those of weight 0 are left out."""
        return np.unique(self._dual.example[np.abs(self._residual) <= self._tolerance])

    def _candidates(self) -> Ints:
        """The variables that d may use. One too many does no harm, since Σ dt = 0 is asked for as well."""
        dual = self._dual
        found = np.flatnonzero(np.abs(self._residual) <= 10 * self._tolerance)
        if self._kernel.separates and dual.has_equality and self._items.dtype != object:
            items = self._items[dual.item[found]]
            _, index, counts = np.unique(items, axis=0, return_inverse=True, return_counts=True)
            return found[counts[index.ravel()] > 1]
        return found

    def _equations(self, variables: Ints) -> Floats | None:
        """The left sides of Σ dφ = 0, Σd = 0 and Σ dt = 0, with a column for each variable."""
        part = self._dual.part(variables)
        ends = np.stack([part.item] if part.pair_loser_index is None else [part.item, part.pair_loser_index])
        used, index = np.unique(ends.ravel(), return_inverse=True)
        features = _features(self._kernel, self._items, used)
        if features is None or not _within_limits(len(part), features.shape[1]):
            return None
        first, *second = features[index.reshape(ends.shape)]
        size = np.abs(self._dual.targets).max() + abs(part.offset) or 1.0
        sums = [np.full(len(part), part.has_equality), part.targets / size]
        if self._fixes_alpha_sum:
            sums.append(np.where(part.upper > 0, 1.0, -1.0))
        return np.vstack([(first - sum(second)).T, *sums])

    @cached_property
    def alpha_is_unique(self) -> bool | None:
        """None where the fit is no precise optimum, the test is too large, or rounding hides the answer."""
        if self._is_strictly_concave:
            return True
        if not self._decidable:
            return None
        variables = self._candidates()
        if not variables.size:
            return True
        equations = self._equations(variables)
        if equations is None:
            return None
        # An α very near a bound may truly be at it, so an answer must hold whether it is or not.
        loose, strict = (np.array(self._movable(share))[:, variables] for share in (1e-13, self._precision))
        found = _has_direction(equations, *loose)
        if found is False:
            return True
        if not np.array_equal(loose, strict):
            found = _has_direction(equations, *strict)
        return False if found else None

    @cached_property
    def b_interval(self) -> tuple[float, float] | None:
        """The lowest and the highest optimal b, where they are known to differ."""
        dual = self._dual
        if not (self._decidable and dual.has_equality) or self._is_strictly_concave:
            return None
        up, down = self._movable(self._precision)
        at_bounds = np.where(up, np.where(down, 0.0, dual.lower), dual.upper)
        excess = at_bounds.sum() - dual.totals[0]
        if abs(excess) > 1e-12 * np.abs(at_bounds).sum() or not (up.any() and down.any()):
            return None
        low, high = float(self._residual[up].max()), float(self._residual[down].min())
        return (self._b + low, self._b + high) if high - low > 2 * self._tolerance else None
