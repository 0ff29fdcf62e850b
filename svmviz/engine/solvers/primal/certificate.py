"""Lower bounds on the objective, from feasible points of the Fenchel dual."""

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.primal.problem import DualBound, PrimalPoint, Problem

_PROJECTION_WORK = 30_000_000  # multiplications that a better L1 bound is worth


def _projected(problem: Problem, slopes: Floats, w: Floats) -> Floats:
    """Slopes moved as little as possible to meet the L1 optimum's conditions on the weights in use.

    The L1 bound falls in proportion to any error in those conditions, where the L2 bound hardly changes.
    """
    assert problem.features is not None
    used = np.flatnonzero(w)
    if len(slopes) * len(used) ** 2 > _PROJECTION_WORK:
        return slopes
    rows, wanted = problem.examples.scores(problem.features[:, used]), -np.sign(w[used]) / 2
    if problem.examples.pairs is None:
        rows, wanted = np.column_stack([rows, np.ones(len(rows))]), np.append(wanted, 0)
    for _ in range(3):
        freedom = np.abs(slopes) * (1 - np.abs(slopes)) if problem.loss.bounded else np.ones(len(slopes))
        normal = rows.T @ (rows * (problem.upper * freedom)[:, None])
        lengths = np.sqrt(normal.diagonal()) + (normal.diagonal() == 0)
        missing = (wanted - (problem.upper * slopes) @ rows) / lengths
        if not (np.isfinite(normal).all() and np.isfinite(missing).all()):
            break
        shift = np.linalg.lstsq(normal / np.outer(lengths, lengths), missing)[0] / lengths
        moved = slopes + freedom * (rows @ shift)
        sides = np.sign(slopes)
        slopes = sides * np.clip(sides * moved, 0, 1) if problem.loss.bounded else moved
    return slopes


def _dual_bound(problem: Problem, slopes: Floats) -> Sliced[DualBound]:
    """The dual point that an estimate of each example's ∂loss/∂f at the optimum leads to.

    Every loss has the slope 0, so shrinking slopes keeps them feasible. That is how Σαy = 0 is met.
    """
    if problem.examples.pairs is None:
        up, down = problem.upper @ np.maximum(slopes, 0), problem.upper @ np.maximum(-slopes, 0)
        if up != down:
            heavier = slopes > 0 if up > down else slopes < 0
            slopes = np.where(heavier, slopes * (min(up, down) / max(up, down)), slopes)
    coefficients = problem.on_items(-problem.upper * slopes)
    if problem.features is None:
        feasible_scale, cost = 1.0, float(coefficients @ (yield from problem.product(coefficients))) / 2
    else:
        w = coefficients @ problem.features
        feasible_scale, cost = problem.penalty.feasible_scale(w), problem.penalty.conjugate(w)

    def value(share: float) -> float:
        conjugates = problem.loss.conjugate(share * slopes, problem.targets, problem.settings.epsilon)
        return -float(problem.upper @ conjugates) - share * share * cost

    # Far from the optimum the slopes overshoot, and a fraction of them gives a better bound.
    best = value(feasible_scale)
    while best < (halved := value(feasible_scale / 2)) and feasible_scale > 1e-9:
        best, feasible_scale = halved, feasible_scale / 2
    return DualBound(best, -problem.upper * slopes * feasible_scale) if best > 0 else problem.no_bound


def certified_fit(
    problem: Problem, model: PrimalPoint, estimates: list[Floats], iterations: int
) -> Sliced[Fit]:
    """The model with the best bound that any of these estimates of the slopes gives."""
    if problem.settings.penalty == "l1" and model.w is not None:
        estimates = [*estimates, *(_projected(problem, slopes, model.w) for slopes in estimates)]
    best = problem.no_bound
    for slopes in estimates if problem.kernel.is_psd else []:
        best = max(best, (yield from _dual_bound(problem, slopes)), key=lambda bound: bound.value)
    return problem.fit(model, best, iterations)
