"""Support vector regression (ε-SVR) and, with the square loss, ridge regression and the lasso."""

import math
from typing import Any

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
    variant_title = "ε-SVR"
    variant_summary = "ε is half the width of the tube."
    variant_settings: tuple[tuple[str, Any], ...] = (("nu", None),)
    has_margin_width = False
    error_is_share = False
    parameters = (*ModelType.parameters, "loss")
    losses = ("epsilon", "square")
    layers = ("boundary", "margins", "band", "support", "optimum", "slack", "slack_values")

    canvas_hint = "Click to add a point, drag a point to move it, and drag the tube's edge to set ε."
    label_title = "Target"
    margin_noun = "edge of the tube"
    output_name = "predicts f"
    error_name = "RMSE"
    error_description = "The root mean square error"
    wrong_word = ""
    right_word = ""
    loss_argument_name = "residual y − f(x)"
    coefficient_symbol = "±αᵢ"
    w_term = "±αᵢxᵢ"
    zero_w_note = "w = 0: with these settings the best curve is flat, so f = {b} everywhere."
    balance_note = "They sum to {total} above the tube (+) and below it (−), so Σ±αᵢ = 0."
    slack_regions = ("outside the tube", "on the tube", "inside the tube")
    not_separable_caption = "No hard tube: no curve of this kernel passes within ε of every point."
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

    def mistakes(self, examples: TrainingSet, decision: Floats) -> Bools:
        return np.zeros(len(examples), bool)

    def error(self, examples: TrainingSet, decision: Floats) -> float:
        return float(np.sqrt(np.mean((decision - examples.targets)[examples.weights > 0] ** 2)))

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        if (settings.loss, settings.penalty) != ("epsilon", "l2"):
            return linear_estimator(settings)
        arguments = f"{kernel_arguments}, C=C, epsilon={float(settings.epsilon)!r}, tol=1e-6"
        return Estimator("svm", "SVR", arguments, "model.predict({})", takes_kernel=True)
