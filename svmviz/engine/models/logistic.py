"""Logistic regression with any valid kernel: the SVM's objective, with the logistic loss for the hinge.

It is solved by Newton's method, in which each step is one weighted ridge regression (IRLS).
"""

import math
from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.problems.model_type import Baseline, register_baseline
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.solvers import least_squares
from svmviz.errors import InputError

C_BESIDE_HARD_MARGIN = 1000.0  # at C = ∞, separable classes have no optimum
MAX_STEPS = 100
_CONVERGED = 1e-10  # the Newton decrement, as a share of the objective
_LEAST_CURVATURE = 1e-12  # keeps the weights of the ridge regression above 0
_CURVATURE_PER_SLOPE = 1e-4  # keeps its targets near f where a point is far on the wrong side
_LENGTHS = 0.5 ** np.arange(30)


@register_baseline
class LogisticRegression(Baseline):
    name = "logistic"
    title = "Logistic regression"
    summary = "The same kernel and C, with the logistic loss in place of the hinge"
    losses = ("logistic",)

    def settings_beside(self, svm: Settings, own: Settings) -> Settings:
        C = C_BESIDE_HARD_MARGIN if math.isinf(svm.C) else svm.C
        return replace(super().settings_beside(svm, own), C=C)

    def caption(self, settings: Settings) -> str:
        return f"{self.title}, C = {settings.C:.4g}"

    def fit(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Sliced[Predictor]:
        kernel = make_kernel(settings, examples.items)
        if not kernel.is_psd:
            raise InputError(f"Logistic regression needs a valid kernel, and {kernel.text} may not be one.")
        return (yield from _minimise(examples, settings, kernel, _guess(examples, warm)))


def _guess(examples: TrainingSet, warm: Predictor | None) -> Floats | None:
    """The earlier f at each example, if the examples are the same ones, moved or not."""
    return warm.decision if warm and np.array_equal(warm.examples.targets, examples.targets) else None


def _newton_point(examples: TrainingSet, C: float, kernel: Kernel, decision: Floats) -> Sliced[Fit]:
    """The minimum of the objective, with each loss replaced by its parabola at `decision`."""
    slopes = np.exp(-np.logaddexp(0.0, examples.targets * decision))
    curvatures = np.maximum(slopes * np.maximum(1 - slopes, _CURVATURE_PER_SLOPE), _LEAST_CURVATURE)
    targets = decision + examples.targets * slopes / curvatures
    weighted = TrainingSet(examples.items, targets, examples.weights * curvatures)
    ridge = Settings(task="regress", loss="square", C=C, tol=1e-8)
    run = least_squares.start(weighted, ridge, kernel, None, False)
    while not run.done:
        run.work()
        yield
    return run.fit()


def _minimise(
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
