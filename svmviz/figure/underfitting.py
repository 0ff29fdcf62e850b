"""Whether a model learnt nothing from its training points, and the likely cause."""

import math

import numpy as np

from svmviz.draw.numerals import number, shortened
from svmviz.engine.results.predictor import Predictor
from svmviz.figure.outcome import Outcome, loss_has_margin
from svmviz.scene.preprocessed import needs_scaling
from svmviz.scene.scene import Scene

LEAST_R_SQUARED = 0.01  # a regression that explains less of the variance is no better than the mean


def _general_cause(scene: Scene, model: Predictor, unit: float) -> str:
    """`unit` is the size of f that the targets ask for. With a bounded kernel, f varies by at most nC."""
    C = scene.settings.C
    has_c = "C" in scene.model_type.parameters and math.isfinite(C)
    if needs_scaling(scene):
        return "One column's numbers are much larger than another's: standardise the features."
    if has_c and C * len(model.examples) < 10 * unit:
        return f"C = {number(C, 3)} is probably too small: try a larger one."
    return f"The kernel may not suit these points: try another{', or a larger C' * has_c}."


def _one_class_for_all(outcome: Outcome, model: Predictor) -> str:
    scene, present = outcome.scene, model.examples.weights > 0
    predicted, labels = outcome.predicted[outcome.rows][present], model.examples.labels[present]
    if np.ptp(predicted) or not np.ptp(labels):
        return ""
    label = int(predicted[0])
    totals = np.bincount(labels, model.examples.weights[present], scene.class_count)
    is_favoured = totals[label] / totals.sum() > 1.001 * np.mean(labels == label)
    if scene.threshold and (model.predicted[present] != label).any():
        cause = f"The threshold {number(scene.threshold)} is {'below' if label else 'above'} every f."
    elif is_favoured and scene.class_weights != "balanced":
        cause = "The weights favour that class."
    else:
        cause = _general_cause(scene, model, 1.0)
        if totals[label] > 0.75 * totals.sum():
            cause += " Balanced class weights may help too."
    return f"The model predicts {shortened(scene.class_names[label], 30)} for every training point. {cause}"


def _no_better_than_mean(outcome: Outcome, model: Predictor) -> str:
    scene, targets = outcome.scene, model.examples.targets[model.examples.weights > 0]
    spread = float(targets.std())
    if not np.ptp(targets) or model.error**2 < (1 - LEAST_R_SQUARED) * spread**2:
        return ""
    beside = f"a target whose standard deviation is {number(spread, 3)}"
    if loss_has_margin(scene) and scene.settings.nu is None and scene.settings.epsilon >= spread:
        cause = f"ε = {number(scene.settings.epsilon, 3)} is too large for {beside}"
        cause += f": try ε = {number(spread / 10, 1)}."
    elif "C" in scene.model_type.parameters and spread / 100 > scene.settings.C:
        cause = f"C = {number(scene.settings.C, 3)} is too small for {beside}: try C = {number(spread, 1)}."
    else:
        cause = _general_cause(scene, model, spread)
    return f"The model predicts no better than the mean. {cause}"


_CHECKS = {"classes": _one_class_for_all, "targets": _no_better_than_mean}


def underfitting(outcome: Outcome) -> str:
    """Says that a finished model learnt nothing, and what to try. Empty for any other."""
    model, check = outcome.model, _CHECKS.get(outcome.model_type.supervision)
    return check(outcome, model) if model and check and model.status != "running" else ""
