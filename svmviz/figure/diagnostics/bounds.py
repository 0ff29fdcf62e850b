"""What a solver's state proves about the optimum."""

import math

from svmviz.engine.fit import Fit


def bounds(fit: Fit) -> tuple[float, float, float]:
    """The primal, the dual, and the gap between them as a share of the objective.

    A model that breaks a hard margin bounds nothing. One that separates is scaled up until it meets it.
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
