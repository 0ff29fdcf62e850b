"""The proof that a point of the dual is optimal: its worst KKT violation and its duality gap.

Every status of a dual solver comes from `certify`. It is given f as computed in float64 on the true kernel,
and works out the primal value of that f and the dual value of β, each by its own formula.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.problems.dual import NO_SUM, NU_CLASSES, ONE_SUM, Dual
from svmviz.engine.runtime.jit import jit, plain_version_of
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.loop_helpers import FAST_SUMS, fast_max
from svmviz.engine.solvers.operators import EPS, KernelOperator, WeightVector

_LEAST_SCALE = 1e-6  # of the numbers that f is made of: `tol` is never a share of anything smaller
_OUTLINE_ROUNDINGS = 32.0  # how far inside a one-class outline its own points are put


@jit(fastmath=FAST_SUMS, is_internal=True)
def _extremes(
    residual: Floats, beta: Floats, lower: Floats, upper: Floats, targets: Floats
) -> tuple[float, float, int, float, float, float, float]:
    """The largest residual of a β that can rise, and the smallest of one that can fall; the number of free
    β, the sum of their residuals and their largest |target|; the largest |β|; and
    the largest distance of a β from its bounds."""
    top, depth, free, total, target, largest, spare = -math.inf, -math.inf, 0, 0.0, 0.0, 0.0, 0.0
    for k in range(len(beta)):
        rises, falls = beta[k] < upper[k], beta[k] > lower[k]
        value, size = residual[k], abs(targets[k])
        top = fast_max(top, value if rises else -math.inf)
        depth = fast_max(depth, -value if falls else -math.inf)
        free += rises & falls
        total += value if rises & falls else 0.0
        target = fast_max(target, size if rises & falls else 0.0)
        largest = fast_max(largest, abs(beta[k]))
        spare = fast_max(spare, min(beta[k] - lower[k], upper[k] - beta[k]))
    return top, -depth, free, total, target, largest, spare


@plain_version_of(_extremes)
def _plain_extremes(
    residual: Floats, beta: Floats, lower: Floats, upper: Floats, targets: Floats
) -> tuple[float, float, int, float, float, float, float]:
    rises, falls = beta < upper, beta > lower
    top, bottom = residual[rises].max(initial=-math.inf), residual[falls].min(initial=math.inf)
    free = rises & falls
    target = np.abs(targets[free]).max(initial=0.0)
    largest, spare = np.abs(beta).max(initial=0.0), np.minimum(beta - lower, upper - beta).max(initial=0.0)
    return top, bottom, int(free.sum()), residual[free].sum(), target, largest, spare


@jit(fastmath=FAST_SUMS, is_internal=True)
def _objective_terms(
    residual: Floats, b: float, beta: Floats, lower: Floats, upper: Floats, targets: Floats, noise: float
) -> tuple[float, float]:
    """C Σ ξ at the intercept b, without slack up to `noise` or of an infinite C; and Σ tβ."""
    loss = gain = 0.0
    for k in range(len(beta)):
        excess, least, most = residual[k] - b, lower[k], upper[k]
        bound = most if excess > 0 else least
        loss += bound * excess if (abs(excess) > noise) & (abs(bound) < math.inf) else 0.0
        gain += targets[k] * beta[k]
    return loss, gain


@plain_version_of(_objective_terms)
def _plain_objective_terms(
    residual: Floats, b: float, beta: Floats, lower: Floats, upper: Floats, targets: Floats, noise: float
) -> tuple[float, float]:
    excess = residual - b
    bound = np.where(excess > 0, upper, lower)
    counts = (np.abs(excess) > noise) & np.isfinite(bound)
    return bound[counts] @ excess[counts], targets @ beta  # type: ignore[return-value]


@jit(is_internal=True)
def _intercept(top: float, bottom: float, free: int, total: float) -> float:
    """The mean of what the free β ask for. With none, the middle of b's interval, as in LIBSVM."""
    if free:
        return total / free
    if math.isinf(top) or math.isinf(bottom):  # at the largest ν, the interval has only one end
        return bottom if math.isinf(top) else top
    return (top + bottom) / 2


@jit(fastmath=FAST_SUMS)
def certify(
    residual: Floats,
    beta: Floats,
    lower: Floats,
    upper: Floats,
    targets: Floats,
    ridge: Floats,
    form: tuple[int, int, float, float],
    sizes: tuple[float, float, float, float],
    tol: float,
    b: float,
) -> tuple[float, float, float, float, float, float, float, float, float, float, float, int, bool]:
    """The fields of an `Iterate` from `intercept` on. Each array has an entry for each variable.

    `residual` is t − Kβ − ridge·β, and `ridge` is empty but for a squared loss. `form` is `Dual.form`, and
    `sizes` is `WeightVector.sizes`. The intercept is `b`, unless that is NaN.
    """
    (kind, split, total, f_scale), (norm_squared, dual_norm, rounding, reach) = form, sizes
    one = residual[:split], beta[:split], lower[:split], upper[:split], targets[:split]
    two = residual[split:], beta[split:], lower[split:], upper[split:], targets[split:]
    top, bottom, free, free_sum, target, largest, spare = _extremes(*one)
    if kind == NO_SUM:
        b, top, bottom = 0.0, max(top, 0.0), min(bottom, 0.0)
    elif math.isnan(b):
        b = _intercept(top, bottom, free, free_sum)
    violation, second_b = max(top - bottom, 0.0), b
    if split < len(beta):
        top, bottom, more, free_sum, other_target, other_largest, other_spare = _extremes(*two)
        violation, second_b = max(violation, top - bottom), _intercept(top, bottom, more, free_sum)
        free, target = free + more, max(target, other_target)
        largest, spare = max(largest, other_largest), max(spare, other_spare)
    half_width = (b - second_b) / 2

    # The size of f, of which `tol` is a share. Where the dual has no targets, only the solution tells it.
    f_scale = max(f_scale, _LEAST_SCALE * target)
    if kind == NU_CLASSES:  # it is ρ, which is at least ‖w‖²/νn at the optimum, but can be 0 far from it
        least = abs(norm_squared) / (2 * total)
        f_scale = -half_width if -half_width > max(least / 2, 1e-150) else max(least, 1e-150)
    elif kind == ONE_SUM and reach > 0:
        terms = reach * reach / total  # the mean of Σ αK over the support vectors, if nothing cancelled
        f_scale = max(min(1.0, terms), _LEAST_SCALE * terms, min(norm_squared / total, 100 * rounding / tol))
    noise = min(4 * rounding + 16 * EPS * f_scale, tol * f_scale)

    if kind == ONE_SUM and norm_squared and violation <= tol * f_scale:
        # Only an α at its upper bound may have f < 0. So the outliers are at most a share ν, at any `tol`.
        b = second_b = max(b, top + min(_OUTLINE_ROUNDINGS * rounding, tol * f_scale / 4))
    loss, gain = _objective_terms(one[0], b, one[1], one[2], one[3], one[4], noise)
    second_loss, second_gain = _objective_terms(two[0], second_b, two[1], two[2], two[3], two[4], noise)
    loss, dual = loss + second_loss, gain + second_gain - dual_norm / 2
    if len(ridge):
        loss = 0.0
        for k in range(len(beta)):
            slack = max(targets[k] * (residual[k] + ridge[k] * beta[k] - b), 0.0)
            loss += slack * slack / (2 * ridge[k])
            dual -= ridge[k] * beta[k] * beta[k] / 2
    term = total * (b if kind == ONE_SUM else 2 * half_width) if total else 0.0  # of the fixed sums
    shift = -term if kind == NU_CLASSES else 0.0
    primal = norm_squared / 2 + loss + term
    size = max(abs(primal + shift), abs(dual + shift))
    gap = abs(primal - dual) / size if size else 0.0
    # A violation that is measured below the rounding of f may be luck.
    holds = max(violation, rounding / 16) <= tol * f_scale and gap <= tol
    b = (b + second_b) / 2
    return (
        b,
        half_width,
        violation,
        loss + term,
        dual,
        gap,
        shift,
        f_scale,
        noise,
        largest,
        spare,
        free,
        holds,
    )


@dataclass(frozen=True, eq=False)
class Iterate:
    """A point of the dual with its certificate. No array of it is written to, so runs can share it."""

    beta: Floats
    weights: WeightVector
    residual: Floats  # with two groups, from targets moved by `half_width`, so that both share `intercept`
    intercept: float  # what is added to the model's values to give f, before the targets' offset
    half_width: float  # with two groups: ε in ν-SVR, and −ρ in ν-SVC
    violation: float  # the worst violation of the KKT conditions
    loss: float  # C Σ ξ, and the term of the fixed sums
    dual: float
    gap: float  # as a share of the objective
    shift: float  # in ν-SVC, νnρ: added to an objective, it gives ρ² times that of the same C-SVM
    f_scale: float  # the size of f that the tolerance is a share of
    noise: float  # slack up to this is rounding: times a large C it would swamp the objective
    largest: float  # |β|
    spare: float  # the largest distance of a β from its bounds
    free: int
    is_within_tol: bool

    @property
    def primal(self) -> float:
        return self.weights.norm_squared / 2 + self.loss

    @property
    def is_certified(self) -> bool:
        return self.is_within_tol and self.weights.converged


NO_RIDGE = np.empty(0)


def assess(dual: Dual, beta: Floats, model: WeightVector, tol: float, intercept: float = math.nan) -> Iterate:
    """The intercept follows from the KKT conditions, unless the solver holds one of its own."""
    residual, ridge = dual.targets - dual.scores(model.values), NO_RIDGE
    if dual.ridge is not None:
        residual, ridge = residual - dual.ridge * beta, dual.ridge
    arrays = residual, beta, dual.lower, dual.upper, dual.targets, ridge
    found = certify(*arrays, dual.form, model.sizes, float(tol), intercept)
    if dual.has_groups:
        residual -= found[1] * dual.sides
    return Iterate(beta, model, residual, *found)


def iterate_at(
    dual: Dual, operator: KernelOperator, beta: Floats, tol: float, largest: float, w: Floats | None = None
) -> Sliced[Iterate]:
    """Compute f for this β, and assess it. `largest` is the size of α to expect, and `w` a guess at w."""
    scale = 0.0 if dual.normalised else largest / dual.f_scale  # ρ is not known yet
    model = yield from operator.model(dual.coefficients(beta), scale, w)
    return assess(dual, beta, model, tol)
