"""Support vector regression (ε-SVR) and, with the square loss, ridge regression and the lasso."""

import math

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.model_type import ModelType, register
from svmviz.engine.problems.sklearn_code import Estimator, linear_estimator
from svmviz.engine.settings import Settings

_WILD = 100.0  # times the median distance from the median target


@register
class Regression(ModelType):
    name = "regress"
    title = "Regress"
    summary = "Fit a curve to points (x, y)"
    supervision = "targets"
    parameters = (*ModelType.parameters, "loss")
    losses = ("epsilon", "square")
    closed_form_losses = ("square",)

    not_separable_note = "No curve of this kernel keeps every point inside the tube."

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        """Each point has one variable for the upper edge of the tube and one for the lower."""
        targets, epsilon = examples.targets[present].astype(float), settings.epsilon
        offset = float(np.partition(targets, len(targets) // 2)[len(targets) // 2])
        targets -= offset
        # A few wild targets must not loosen the tolerance for all the others.
        sizes = np.sort(np.abs(targets))
        spread = float(min(sizes[-1], _WILD * sizes[len(sizes) // 2] or sizes[-1]))
        f_scale = max(min(1.0, spread), 1e-6 * spread) or 1.0
        lower = -upper
        if epsilon > 0:
            none = np.zeros(len(present))
            targets, present = np.concatenate([targets - epsilon, targets + epsilon]), np.tile(present, 2)
            lower, upper = np.concatenate([none, lower]), np.concatenate([upper, none])
        items, hard = len(examples.items), math.isinf(settings.C)
        return Dual(
            targets, lower, upper, present, present, None, items, hard, f_scale, offset, has_tube=True
        )

    def loss_argument(self, scores: Floats, targets: Floats) -> Floats:
        return targets - scores

    def slack(self, scores: Floats, targets: Floats, settings: Settings) -> Floats:
        return np.maximum(np.abs(scores - targets) - settings.epsilon, 0.0)

    def kkt_shortfall(
        self, scores: Floats, targets: Floats, alpha: Floats, coefficients: Floats | None, settings: Settings
    ) -> Floats:
        """From the edge of the tube that a point supports or, with α = 0, from the nearer one."""
        residuals = targets - scores
        side = np.sign(residuals if coefficients is None else np.where(alpha > 0, coefficients, residuals))
        return side * residuals - settings.epsilon

    def start_intercept(self, targets: Floats, mean_weights: Floats, first: int) -> float:
        """The mean target, which is exact if the targets are equal."""
        return float(targets[first] + mean_weights @ (targets - targets[first]))

    def mistakes(self, examples: TrainingSet, decision: Floats) -> Bools:
        return np.zeros(len(examples), bool)

    def error(self, examples: TrainingSet, decision: Floats) -> float:
        return float(np.sqrt(np.mean((decision - examples.targets)[examples.weights > 0] ** 2)))

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        if (settings.loss, settings.penalty) != ("epsilon", "l2"):
            return linear_estimator(settings)
        arguments = f"{kernel_arguments}, C=C, epsilon={float(settings.epsilon)!r}, tol=1e-6"
        return Estimator("svm", "SVR", arguments, "model.predict({})", takes_kernel=True)
