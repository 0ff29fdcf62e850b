"""Newton steps on w and b, where the examples are many more than the features or the kernel's rank.

For step sizes σ and an earlier β⁰, any f gives β = clip(β⁰ + σ·residual). Newton steps find the f with
w = Σ βφ and Σβ = 0. A step costs two products with the features, and moves any number of α to their bounds.

For the hinge and the tube, β⁰ then becomes β and σ grows: the augmented Lagrangian method (Yan and Li, 2020).
For the squared hinge, σ = 2C solves the problem itself: the finite Newton method (Keerthi and DeCoste, 2005).
"""

import math

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.loops import add_rows
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.problem import Problem
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import SLICE, Sliced, spans
from svmviz.engine.solvers.accelerated.decomposition import Decomposition, PrimalEstimate
from svmviz.engine.solvers.certificate import Iterate, iterate_at
from svmviz.engine.solvers.explicit_features import ExplicitOperator
from svmviz.engine.solvers.loop_helpers import FAST_SUMS, substitute
from svmviz.engine.solvers.low_rank import Factor
from svmviz.engine.solvers.operators import KernelOperator

MAX_CONDITION = 1e9  # C·‖φ‖²; beyond it the Newton system of the hinge has too few digits
MAX_FEATURES = 500  # a step costs their cube, and is one slice
_GROWTH = 4.0  # of σ
_MAX_STAGES, _MAX_STEPS = 14, 30  # values of σ or corrections, and Newton steps for each
_EXACT = 1e-3  # the share of `tol` to aim for: the last digits take a step or two
_ROUGH = 0.15  # the share of the free β that may still meet or leave a bound when σ grows
_BLAS_WORK = 1_500_000  # multiplications in a Hessian, from which BLAS repays a return to Python
_NO_PRODUCTS = np.empty((0, 0))
_CACHED_VALUES = 1 << 16  # features that are gathered at a time


@jit(fastmath=FAST_SUMS, is_internal=True)
def _step_length(table: Floats, change: Floats, w_slope: float, w_curvature: float, descent: float) -> float:
    """About the best multiple of `change` to move f by, up to 1, by the method of false position.

    The numbers are the slope and curvature of ½‖w‖² along the line, and how steeply the objective falls.
    """
    unclipped, sigma, lower, upper = table[1], table[3], table[4], table[5]
    length, short, long, short_slope, long_slope = 1.0, 0.0, 1.0, -descent, 0.0
    for trial in range(30):
        slope = w_slope + length * w_curvature
        for k in range(len(change)):
            slope -= change[k] * min(max(unclipped[k] - sigma[k] * length * change[k], lower[k]), upper[k])
        if abs(slope) <= 0.1 * descent or (slope < 0 and trial == 0):
            break
        if slope < 0:
            short, short_slope, long_slope = length, slope, long_slope / 2
        else:
            long, long_slope, short_slope = length, slope, short_slope / (2 if trial else 1)
        length = short + (long - short) * short_slope / (short_slope - long_slope)
    return length if 0 <= length <= 1 else 0.0


@jit(fastmath=FAST_SUMS, is_internal=True)
def _dot(one: Floats, other: Floats, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += one[k] * other[k]
    return total


@jit(fastmath=FAST_SUMS, is_internal=True)
def _products(features: Floats, sigma: Floats, free: Ints) -> Floats:
    """The lower triangle of Σ σφφᵀ over the free variables."""
    size = len(features)
    part, scaled, products = np.empty((size, len(free))), np.empty(len(free)), np.empty((size, size))
    for a in range(size):
        for k in range(len(free)):
            value = part[a, k] = features[a, np.uint64(free[k])]
            scaled[k] = value * sigma[np.uint64(free[k])]
        for b in range(a + 1):
            products[a, b] = _dot(scaled, part[b], len(free))
    return products


@jit(fastmath=FAST_SUMS, is_internal=True)
def _direction(products: Floats, gradient: Floats, b_penalty: float) -> Floats:
    """Solve (products + the penalty's Hessian)·d = gradient by Cholesky's method, which overwrites them."""
    size, direction = len(gradient), np.empty(len(gradient))
    for a in range(size):
        row = products[a]
        for b in range(a):
            row[b] = (row[b] - _dot(row, products[b], b)) / products[b, b]
        row[a] = math.sqrt(max(row[a] - _dot(row, row, a), 0.0) + (1.0 if a < size - 1 else b_penalty))
    substitute(products, size, gradient.copy(), direction)
    return direction


@jit(fastmath=FAST_SUMS)
def _newton_steps(
    features: Floats,
    table: Floats,
    w: Floats,
    free: Ints,
    count: int,
    products: Floats,
    steps: tuple[int, int],
    share: float,
) -> tuple[int, bool, int]:
    """Take the steps numbered from steps[0] up to steps[1]. Step 0 is whole, with no line search.

    free[:count] lists the free variables, and is kept up to date. `products` are those of the first step, or
    empty. It has converged once a full step makes no more than `share` of the free β meet or leave a bound.
    Returns the number of the next step, whether it converged, and the new count.
    """
    residual, unclipped, beta, sigma, lower, upper = (
        table[0],
        table[1],
        table[2],
        table[3],
        table[4],
        table[5],
    )
    size, gradient, every = len(w), np.empty(len(w)), np.arange(len(w))
    for step in range(steps[0], steps[1]):
        if step > steps[0] or not len(products):
            products = _products(features, sigma, free[:count])
        for a in range(size):
            gradient[a] = _dot(features[a], beta, len(beta)) - w[a]
        direction = _direction(products, gradient, 1e-9 * sigma[0])  # no β may be free to fix b
        change = np.zeros(len(beta))
        add_rows(features, every, direction, change)
        slope, curvature = _dot(direction, w, size - 1), _dot(direction, direction, size - 1)
        length = (
            _step_length(table, change, slope, curvature, _dot(direction, gradient, size)) if step else 1.0
        )
        for a in range(size - 1):
            w[a] += length * direction[a]
        count = crossed = 0
        for k in range(len(beta)):
            was_free, before = beta[k] == unclipped[k], beta[k]
            residual[k] -= length * change[k]
            moved = unclipped[k] = unclipped[k] - sigma[k] * length * change[k]
            clipped = beta[k] = min(max(moved, lower[k]), upper[k])
            crossed += clipped != (moved if was_free else before)
        for k in range(len(beta)):
            free[count] = k
            count += beta[k] == unclipped[k]
        if (length == 1 or length == 0) and crossed <= share * count:
            return step + 1, True, count
    return steps[1], False, count


@jit()
def _round_to_bounds(features: Floats, free: Ints, beta: Floats, lower: Floats, upper: Floats) -> None:
    """Put each free β on the bound that keeps Σ βφ nearest to what it was.

    Where many examples lie on the margin, as when w = 0, all are free here, but a few are enough.
    """
    error = np.zeros(len(features))
    for k in free:
        along = length = 0.0
        for axis in range(len(error)):
            along += error[axis] * features[axis, k]
            length += features[axis, k] * features[axis, k]
        rounded = upper[k] if beta[k] - along / length > (lower[k] + upper[k]) / 2 else lower[k]
        for axis in range(len(error)):
            error[axis] += (rounded - beta[k]) * features[axis, k]
        beta[k] = rounded


def _features_of(dual: Dual, rows: Floats) -> Sliced[Floats]:
    """From the features of the items, (r, n), to those of the variables and of b, (r + 1, m)."""
    features = np.empty((len(rows) + 1, len(dual)))
    for some in spans(len(dual), 2.0 * len(rows)):
        features[:-1, some] = rows[:, some] if dual.is_one_to_one else rows[:, dual.item[some]]
        if dual.pair_loser_index is not None:
            features[:-1, some] -= rows[:, dual.pair_loser_index[some]]
        yield
    features[-1] = dual.has_equality
    return features


class _Newton:
    """`features` is (r + 1, m): a column for each variable, and a last row for b. `w` ends with a 0 for b."""

    def __init__(self, dual: Dual, features: Floats) -> None:
        self.features = features
        self.table, self.w, self.steps = np.zeros((6, len(dual))), np.zeros(len(features)), 0
        self.residual, self.unclipped, self.beta, self.sigma, lower, upper = self.table
        self.residual[:], lower[:], upper[:] = dual.targets, dual.lower, dual.upper
        self.listed = np.arange(len(dual) + 1)
        self.free = self.listed[:-1]
        self._sum, self._is_summed = _NO_PRODUCTS, np.zeros(len(dual), bool)

    @property
    def has_few_free(self) -> bool:
        """As at the optimum of the hinge, which as a rule has no more than one free β for each feature."""
        return len(self.free) <= 2 * len(self.w) + 14

    def _large_products(self) -> Sliced[Floats]:
        """`_products` by BLAS, in slices. Where few variables have changed sides, the last sum is updated."""
        is_free, block = np.zeros(len(self.beta), bool), max(256, _CACHED_VALUES // len(self.w))
        is_free[self.free] = True
        if np.count_nonzero(is_free != self._is_summed) > len(self.free) / 2:
            self._sum, self._is_summed = np.zeros((len(self.w),) * 2), np.zeros_like(is_free)
        for changed, add in ((is_free > self._is_summed, np.add), (is_free < self._is_summed, np.subtract)):
            (chosen,) = changed.nonzero()
            for first in range(0, len(chosen), block):
                part = self.features.take(chosen[first : first + block], axis=1)
                part *= np.sqrt(self.sigma[chosen[first : first + block]] / self.sigma[0])
                add(self._sum, part @ part.T, out=self._sum)
                yield
        self._is_summed = is_free
        return self.sigma[0] * self._sum

    def minimise(self, share: float) -> Sliced[bool]:
        """Solve for the present σ, from β as β⁰. Say whether the steps converged."""
        size, step, converged = len(self.w), 0, False
        np.add(self.beta, self.sigma * self.residual, out=self.unclipped)
        self.beta[self.free] = self.unclipped[self.free]  # the first step supposes that the same β stay free
        while not converged and step < _MAX_STEPS + size // 2:
            work, products = size * size * len(self.free), _NO_PRODUCTS
            end = min(step + 1 + int(SLICE / ((size + 10) * len(self.beta) + work)), _MAX_STEPS + size // 2)
            if work > _BLAS_WORK:
                products, end = (yield from self._large_products()), step + 1
            arrays = self.features, self.table, self.w, self.listed, len(self.free), products
            step, converged, count = _newton_steps(*arrays, (step, end), share)
            self.free = self.listed[:count]
            yield
        self.steps += step
        return converged


def solve_hinge(problem: Problem, operator: ExplicitOperator) -> Sliced[Decomposition]:
    """A solver that as a rule has ended. If not, a working set or two will finish."""
    dual, largest = problem.dual, float(problem.dual.upper.max())
    newton, sigma = (
        _Newton(dual, (yield from _features_of(dual, operator.features))),
        0.5 * largest / dual.f_scale,
    )
    for stage in range(_MAX_STAGES):
        free, steps, earlier = len(newton.free), newton.steps, (newton.table[:3].copy(), newton.w.copy())
        newton.sigma.fill(sigma)
        if not (yield from newton.minimise(0.0 if newton.has_few_free else _ROUGH)) and stage:
            newton.table[:3], newton.w = earlier
            break
        # Many β that stay free lie exactly on the margin, as when w = 0.
        is_degenerate = not newton.has_few_free and 0.9 * free < len(newton.free) <= 0.9 * len(dual)
        worst = np.abs(newton.residual[newton.free]).max(initial=0.0)
        if is_degenerate or worst <= _EXACT * problem.tol * dual.f_scale:
            break
        if sigma * operator.size > 1e3 * MAX_CONDITION:
            break
        sigma *= _GROWTH ** (3 if newton.has_few_free and newton.steps == steps + 1 else 1)
    residual, beta, is_bound = newton.residual, newton.beta.copy(), newton.beta != newton.unclipped
    if not newton.has_few_free:
        _round_to_bounds(newton.features, np.flatnonzero(~is_bound), beta, dual.lower, dual.upper)
    dual.restore_equalities(beta, residual * is_bound)
    iterate = yield from iterate_at(dual, operator, beta, problem.tol, largest)
    estimate = PrimalEstimate(residual.copy(), float(newton.w @ newton.w))
    solver = Decomposition(dual, operator, problem.tol, iterate, estimate, warm_started=True)
    solver.near_optimum, solver.n_new, solver.steps = True, 64 + len(newton.w), newton.steps
    return solver


def solve_squared_hinge(
    problem: Problem, operator: KernelOperator, iterate: Iterate, factor: Factor
) -> Sliced[Decomposition | None]:
    """On a factor of the Gram matrix with at most MAX_FEATURES rows. None where the steps overflow.

    Each stage solves for the change in β, with the factor in place of the kernel, from the true residuals.
    So it adds digits, as in iterative refinement.
    """
    dual = problem.dual
    assert dual.ridge is not None
    newton = _Newton(dual, (yield from _features_of(dual, factor.rows)))
    newton.sigma[:] = 1 / dual.ridge
    newton.table[4:] = np.where(newton.table[4:] == 0, 0.0, np.copysign(math.inf, newton.table[4:]))
    for stage in range(_MAX_STAGES):
        newton.beta[:], newton.residual[:] = iterate.beta, iterate.residual - iterate.intercept
        newton.w[:-1] = newton.features[:-1] @ iterate.beta
        free = np.flatnonzero(iterate.beta if iterate.free else newton.sigma)
        newton.listed[: len(free)], newton.free = free, newton.listed[: len(free)]
        yield from newton.minimise(0.0)
        beta = np.clip(newton.beta, dual.lower, dual.upper)
        dual.restore_equalities(beta, (beta == 0).astype(float))
        w = None
        if iterate.weights.w is not None and factor.pivots is None:  # Σ βφ has fewer digits than its change
            w = iterate.weights.w + (newton.w[:-1] - newton.features[:-1] @ iterate.beta)
        before, iterate = iterate, (yield from iterate_at(dual, operator, beta, problem.tol, 0.0, w))
        if not np.isfinite(iterate.residual).all():
            return None
        if iterate.is_certified or (stage > 2 and iterate.violation > before.violation / 2):
            break
    return Decomposition(dual, operator, problem.tol, iterate, warm_started=True, steps=newton.steps)
