"""Kernel logistic regression by Newton's method: each step is one weighted ridge regression (IRLS)."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.sigmoid import logistic
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.primal import least_squares

MAX_STEPS = 100
_CONVERGED = 1e-10  # the Newton decrement, as a share of the objective
_LEAST_CURVATURE = 1e-12  # keeps the weights of the ridge regression above 0
_CURVATURE_PER_SLOPE = 1e-4  # keeps its targets near f where a point is far on the wrong side
_LENGTHS = 0.5 ** np.arange(30)


def _newton_point(examples: TrainingSet, C: float, kernel: Kernel, decision: Floats) -> Sliced[Fit]:
    """The minimum of the objective, with each loss replaced by its parabola at `decision`."""
    slopes = logistic(-examples.targets * decision)
    curvatures = np.maximum(slopes * np.maximum(1 - slopes, _CURVATURE_PER_SLOPE), _LEAST_CURVATURE)
    targets = decision + examples.targets * slopes / curvatures
    weighted = TrainingSet(examples.items, targets, examples.weights * curvatures)
    ridge = Settings(task="regress", loss="square", C=C, tol=1e-8)
    run = least_squares.start(weighted, ridge, kernel, None, False)
    while not run.done:
        run.work()
        yield
    return run.fit()


def minimise(
    examples: TrainingSet, settings: Settings, kernel: Kernel, guess: Floats | None
) -> Sliced[Predictor]:
    """Minimise ½‖w‖² + C Σ weight·log(1 + exp(−y·f)). `guess` is f at each item, from a similar problem."""
    costs = settings.C * examples.weights

    def objective(coefficients: Floats, decision: Floats) -> float:
        """The coefficients sum to 0, so ‖w‖² is their inner product with f."""
        return float(coefficients @ decision / 2 + costs @ np.logaddexp(0.0, -examples.targets * decision))

    coefficients, decision = np.zeros((2, len(examples)))
    if guess is not None:
        near = yield from _newton_point(examples, settings.C, kernel, guess)
        assert near.coefficients is not None
        if objective(near.coefficients, near.decision) < objective(coefficients, decision):
            coefficients, decision = near.coefficients, near.decision
    for steps in range(1, MAX_STEPS + 1):
        fit = yield from _newton_point(examples, settings.C, kernel, decision)
        assert fit.coefficients is not None
        model = Predictor(examples, settings, fit.function, fit.decision, iterations=steps, w=fit.w)
        step, change = fit.coefficients - coefficients, fit.decision - decision
        present = objective(coefficients, decision)
        decrement = step @ change + settings.C * fit.examples.weights @ change**2
        if decrement <= _CONVERGED * present:
            return model
        lower = (t for t in _LENGTHS if objective(coefficients + t * step, decision + t * change) < present)
        if (length := next(lower, None)) is None:
            break
        coefficients, decision = coefficients + length * step, decision + length * change
    note = "Newton's method did not converge in floating point. Try a smaller C, or rescale the points."
    return replace(model, status="stopped", note=note)
