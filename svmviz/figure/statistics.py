"""Bounds on the optimum, from a solver's state."""

import math

from svmviz.engine.results.fit import Fit


def bounds(fit: Fit) -> tuple[float, float, float]:
    """Bounds on the optimum from a solver's state: the primal, the dual, and their relative gap.

    Under a hard margin, a model that misclassifies gives no upper bound. One that separates the classes is
    scaled up until it meets the constraints.
    """
    if fit.status in ("optimal", "stationary"):
        return fit.primal, fit.dual, abs(fit.gap)  # what is left may be rounding, of either sign
    if math.isfinite(fit.settings.C):
        return fit.primal, fit.dual, fit.gap
    worst = float(fit.slack[fit.upper > 0].max())
    if fit.status == "not_separable" or worst >= (fit.settings.tol if fit.model_type.has_targets else 1):
        return math.inf, fit.dual, 1.0
    primal = fit.primal / (1 - worst) ** 2
    return primal, fit.dual, (primal - fit.dual) / primal if primal else 0.0
