"""Newton steps for the squared hinge, where thousands of α are free (Chapelle, 2007).

A step supposes that the examples with slack stay the same. Their β and b then solve the linear system
(K + ridge)·β + b = y with Σβ = 0, and a line search on the primal goes towards that solution.

The system needs a cheap stand-in for K. A wide kernel has a factor of low rank. A narrow one is nearly 0
between distant points, so it is a band once they are sorted along an axis. f comes from the true kernel.
"""

from typing import Protocol

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints, stable_sample
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.solvers.accelerated import primal_newton
from svmviz.engine.solvers.accelerated.decomposition import Decomposition
from svmviz.engine.solvers.certificate import Iterate, iterate_at
from svmviz.engine.solvers.linear_algebra import BlockedCholesky
from svmviz.engine.solvers.low_rank import factorise
from svmviz.engine.solvers.operators import KernelOperator

_MAX_BAND_VALUES = 40_000_000  # 320 MB
_GROWTH = 2.0  # of C at each step, from an easy problem up: that takes a third of the steps at a large C
_LONG_STEP = 0.7  # after a shorter one, C stays as it is
_NO_STEP = 1e-3  # a shorter one that changes no slack only follows rounding
_MAX_STEPS = 200
_MAX_REFINEMENTS = 8  # steps after which the same examples have slack
_AXES = np.array([[np.cos(turn), np.sin(turn)] for turn in np.arange(6) * np.pi / 6])  # to sort along
_STRIP = 64  # points of a band at a time
_GATHERED_VALUES = 1 << 19  # of the factor, at a time


class _System(Protocol):
    """A stand-in for K among the m variables."""

    def times(self, beta: Floats) -> Sliced[Floats]:
        """Kβ, (m,)."""

    def solve(self, active: Bools, ridge: Floats, right: Floats) -> Sliced[Floats | None]:
        """x (m, k) with (K + ridge)·x = right in the active variables, and 0 in the others."""


class _LowRankSystem:
    """K = VᵀV for a factor V (r, m). By Woodbury's identity the system has only r unknowns."""

    def __init__(self, factor: Floats, ridge: Floats) -> None:
        self._factor, self._ridge = factor, ridge
        self._products = np.zeros((len(factor),) * 2)  # the lower triangle of Σ vvᵀ/ridge over `_summed`
        self._summed = np.zeros(len(ridge), bool)

    def _update_products(self, active: Bools) -> Sliced[None]:
        changed, rank = np.flatnonzero(active != self._summed), len(self._factor)
        for some in np.array_split(changed, 1 + len(changed) * rank // _GATHERED_VALUES):
            part = self._factor.take(some, axis=1)
            weights = np.where(active[some], 1.0, -1.0) / self._ridge[some]
            yield
            for rows in spans(rank, 0.02 * part.size + 2 * rank):
                self._products[rows, : rows.stop] += (part[rows] * weights) @ part[: rows.stop].T
                yield
        self._summed = active

    def _combined(self, x: Floats) -> Sliced[Floats]:
        """(V x)ᵀ for x (k, m), shaped (k, r)."""
        w = np.empty((len(x), len(self._factor)))
        for rows in spans(len(self._factor), self._ridge.size):
            w[:, rows] = [self._factor[rows] @ each for each in x]
            yield
        return w

    def _scores(self, w: Floats) -> Sliced[Floats]:
        """w V for w (k, r), shaped (k, m)."""
        scores = np.zeros((len(w), self._ridge.size))
        for rows in spans(len(self._factor), self._ridge.size):
            scores += [each[rows] @ self._factor[rows] for each in w]
            yield
        return scores

    def times(self, beta: Floats) -> Sliced[Floats]:
        return (yield from self._scores((yield from self._combined(beta[None]))))[0]

    def solve(self, active: Bools, ridge: Floats, right: Floats) -> Sliced[Floats | None]:
        """`ridge` must be a multiple of the first."""
        yield from self._update_products(active)

        def block_of(rows: slice, columns: slice) -> Floats:
            block = self._products[rows, columns] * (self._ridge[0] / ridge[0])
            return block + np.eye(len(block), rows.stop, rows.start)

        cholesky = yield from BlockedCholesky.of_band(block_of, np.zeros(len(self._factor), np.int64))
        if cholesky is None:
            return None
        w = yield from self._combined(right.T * (active / ridge))
        w = yield from cholesky.solve(w.T)
        return ((right.T - (yield from self._scores(w.T.copy()))) * (active / ridge)).T


class _BandSystem:
    """K without its values between points that lie far apart. It must fall with their distance."""

    def __init__(self, problem: Problem, negligible: float) -> None:
        self._kernel, self._points = problem.kernel, problem.examples.items[problem.dual.item]
        columns = self._points.shape[1]
        distances = np.ptp(self._points, axis=0).sum() * np.geomspace(1e-5, 1.0, 400)
        probes = self._points[0] + np.outer(distances, np.eye(columns)[0])
        is_near = np.abs(self._kernel.matrix(self._points[:1], probes)[0]) > negligible
        self._reach = 1.03 * distances[is_near].max(initial=0.0)
        self._places_by_axis = _AXES[: len(_AXES) if columns > 1 else 1, :columns] @ self._points.T
        self._order, firsts, self._places = self._narrowest(np.arange(len(self._points)))
        self.width = float(np.mean(np.arange(len(firsts)) - firsts))

    def _narrowest(self, chosen: Ints) -> tuple[Ints, Ints, Floats]:
        """These variables in order along the best axis, where their rows begin, and all places on it."""
        sample = np.sort(self._places_by_axis[:, chosen[stable_sample(len(chosen), 2000)]])
        places = self._places_by_axis[
            np.argmax([row.searchsorted(row - self._reach).sum() for row in sample])
        ]
        order = chosen[places[chosen].argsort()]
        return order, places[order].searchsorted(places[order] - self._reach), places

    def times(self, beta: Floats) -> Sliced[Floats]:
        used, values = self._order[beta[self._order] != 0], np.empty(len(beta))
        centres, places, coefficients = self._points[used], self._places[used], beta[used]
        for rows in np.array_split(self._order, 1 + len(beta) // _STRIP):
            near = slice(*places.searchsorted(self._places[rows[[0, -1]]] + [-self._reach, self._reach]))
            values[rows] = self._kernel.matrix(self._points[rows], centres[near]) @ coefficients[near]
            yield
        return values

    def solve(self, active: Bools, ridge: Floats, right: Floats) -> Sliced[Floats | None]:
        order, firsts, _ = self._narrowest(np.flatnonzero(active))

        def block_of(rows: slice, columns: slice) -> Floats:
            block = self._kernel.matrix(self._points[order[rows]], self._points[order[columns]])
            block[:, -len(block) :] += np.diag(ridge[order[rows]])
            return block

        cholesky = yield from BlockedCholesky.of_band(block_of, firsts)
        if cholesky is None:
            return None
        x = np.zeros_like(right)
        x[order] = yield from cholesky.solve(right[order])
        return x


def _step_length(shortfall: Floats, gain: Floats, ridge: Floats, slope: float, curvature: float) -> float:
    """The t in (0, 1] that minimises slope·t + ½ curvature·t² + Σ max(shortfall − t·gain, 0)²/(2 ridge)."""
    short, long = 0.0, 1.0
    for _ in range(20):
        t = (short + long) / 2
        is_falling = slope + t * curvature < (gain / ridge) @ np.maximum(shortfall - t * gain, 0.0)
        short, long = (t, long) if is_falling else (short, t)
    return 1.0 if long > 0.99 else long


def _newton_steps(
    problem: Problem, operator: KernelOperator, start: Iterate, system: _System
) -> Sliced[Decomposition | None]:
    """None where rounding leaves no step to take. `values` are Kβ, and every array is (m,).

    Once the same examples keep their slack, the steps are iterative refinement from the true residuals.
    """
    dual, y = problem.dual, problem.dual.targets
    assert dual.ridge is not None
    beta, values, b, iterate = start.beta, dual.scores(start.weights.values), start.intercept, start
    easing = 1.0 if start.free else max(1.0, operator.size / float(dual.ridge.min()))  # C is divided by it
    active, refinements = y * (values + b) < 1, 0
    for step in range(1, _MAX_STEPS + 1):
        # 1. Solve for β or, once f is that of the true kernel, for its change from `base`.
        ridge, base, residual = easing * dual.ridge, np.zeros(len(y)), y - b
        if iterate.free:
            base = beta * active
            residual += (yield from system.times(beta - base)) - values - ridge * base
        solved = yield from system.solve(active, ridge, np.column_stack([residual, np.ones(len(y))]))
        if solved is None or not np.isfinite(solved).all() or not active.any():
            return None
        b_change = (base.sum() + solved[:, 0].sum()) / solved[:, 1].sum()
        change = base - beta + solved[:, 0] - b_change * solved[:, 1]

        # 2. Go the whole way if the same examples then have slack, and otherwise as far as is best.
        moved = yield from system.times(change)
        shortfall, gain, length = 1 - y * (values + b), y * (moved + b_change), 1.0
        if not np.array_equal(active, shortfall > gain):
            length = _step_length(shortfall, gain, ridge, change @ values, change @ moved)
        beta, values, b = beta + length * change, values + length * moved, b + length * b_change
        was_active, active = active, y * (values + b) < 1

        # 3. When they have settled, check the certificate on the true kernel.
        has_settled = easing == 1 and np.array_equal(active, was_active) and not _NO_STEP < length < 1
        if has_settled or step == _MAX_STEPS:
            beta, refinements = np.clip(beta * active, dual.lower, dual.upper), refinements + 1
            dual.restore_equalities(beta, (beta == 0).astype(float))
            iterate = yield from iterate_at(dual, operator, beta, problem.tol, 0.0)
            if iterate.is_certified or refinements == _MAX_REFINEMENTS:
                break
            values, b = dual.scores(iterate.weights.values), iterate.intercept
        easing = max(1.0, easing / _GROWTH) if length > _LONG_STEP else easing
    return Decomposition(dual, operator, problem.tol, iterate, warm_started=True, steps=step)


def newton(problem: Problem, operator: KernelOperator, start: Iterate) -> Sliced[Decomposition | None]:
    """None where neither a factor nor a band can stand in for the kernel."""
    dual, items = problem.dual, operator.items
    assert dual.ridge is not None
    ridge = float(dual.ridge.min())
    negligible, max_rank, band = 3 * ridge / len(dual), primal_newton.MAX_FEATURES, None
    if problem.kernel.separates_in_plane(items):
        band = _BandSystem(problem, negligible)
        max_rank = max(max_rank, int(band.width))  # a factor of more rows costs more than the band
    factor = yield from factorise(operator, negligible, max_rank)
    is_close = factor.remainder.sum() <= 20 * ridge  # steps converge if its largest eigenvalue is below ridge
    if is_close and len(factor.rows) <= primal_newton.MAX_FEATURES:
        return (yield from primal_newton.solve_squared_hinge(problem, operator, start, factor))
    if band is None:
        return None
    if is_close:
        rows = factor.rows if dual.is_one_to_one else factor.rows[:, dual.item]
        return (yield from _newton_steps(problem, operator, start, _LowRankSystem(rows, dual.ridge)))
    del factor
    if band.width * len(dual) > _MAX_BAND_VALUES:
        return None
    return (yield from _newton_steps(problem, operator, start, band))
