"""The lasso, ½‖w‖₁ + ½‖Aw − t‖², by an active-set method.

With the signs of the weights fixed the problem is least squares, which QR solves however alike the features
are. Each step adds the feature most correlated with the residual, or goes on until a weight reaches 0.
"""

import math

import numpy as np
from scipy.linalg import solve_triangular

from svmviz.engine.data.arrays import Floats
from svmviz.engine.solvers.primal.problem import PrimalPoint, Problem
from svmviz.engine.solvers.primal.stages import Stage, Stages, least_squares

_ROUNDING = 8 * np.finfo(float).eps


def _first_zero(weights: Floats, direction: Floats) -> tuple[float, int]:
    """How far the weights can go before one changes sign, and which that is."""
    lengths = np.full(len(weights) + 1, math.inf)
    np.divide(-weights, direction, out=lengths[:-1], where=weights * direction < 0)
    return float(lengths.min()), int(lengths.argmin())


def lasso(problem: Problem) -> Stages:
    features = problem.features
    assert features is not None
    system = yield from least_squares(problem)
    columns, target = system[:, :-1], system[:, -1]
    lengths = np.linalg.norm(columns, axis=0)
    intercept = problem.start_intercept
    w, at_minimum = np.zeros(len(lengths)), True
    for _ in range(100 + 50 * min(columns.shape)):
        used = np.flatnonzero(w)
        basis, triangle = np.linalg.qr(columns[:, used])
        penalty_shift = solve_triangular(triangle, np.sign(w[used]) / 2, trans="T")
        direction = np.zeros(len(w))
        if at_minimum:
            # The residual at the optimum for these signs, found without the cancellation in t − Aw.
            outside = target - basis @ (basis.T @ target)
            residual = outside - basis @ (basis.T @ outside - penalty_shift)
            correlation = residual @ columns
            excess = np.abs(correlation) - 0.5 - _ROUNDING * lengths * np.linalg.norm(residual) - 1e-11
            excess[used] = 0
            if excess.max() <= 0:
                return
            new = int((excess / np.where(lengths > 0, lengths, 1)).argmax())
            known = basis.T @ columns[:, new]
            direction[new], direction[used] = 1, -solve_triangular(triangle, known)
            direction *= np.sign(correlation[new])
            # A feature in the span of the others has no curvature: it grows until it has replaced one.
            curvature = float(np.sum((columns[:, new] - basis @ known) ** 2))
            independent = curvature > (_ROUNDING * lengths[new]) ** 2 and len(used) < len(columns)
            best = (abs(correlation[new]) - 0.5) / curvature if independent else math.inf
            named = [new]
            sentence = (
                f"{{}} gets a weight: the loss has a slope there of {abs(correlation[new]):.3g}, "
                "and the penalty holds back only 0.5."
            )
        else:
            direction[used] = solve_triangular(triangle, basis.T @ target - penalty_shift) - w[used]
            best = 1.0
            sentence, named = "The weights in use move towards their best values.", []
        length, zeroed = _first_zero(w, direction)
        if math.isinf(min(length, best)):
            return
        w, at_minimum = w + min(length, best) * direction, best < length
        if not at_minimum:
            w[zeroed] = 0
            sentence += " The weight of {} reaches 0 on the way, and it drops out."
            named.append(zeroed)
        model = PrimalPoint(w, None, intercept, features @ w + intercept)
        yield Stage(model, sentence, features=tuple(named))
