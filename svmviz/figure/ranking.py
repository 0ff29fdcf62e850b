"""Measures of a ranking, and ranking shown as the classification of pairwise differences."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.models.classification import Classification
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

FIRST_ID = 1 << 30  # of a difference: no point of the scene has it, so the two are never selected together


def agreement(leads: Floats) -> tuple[float, float]:
    """The share of pairs in order, and Kendall's τ over those pairs, from each f(better) − f(worse)."""
    return float(np.mean(leads > 0)), float(np.mean(np.sign(leads)))


def differences(outcome: Outcome) -> Outcome:
    """Each pair as better − worse in class +1, then each as worse − better in class −1, under the same w."""
    scene, fit = outcome.preprocessed.scene, outcome.preprocessed.machine
    if not outcome.model_type.has_pairs:
        raise InputError("This view belongs to the Rank task.")
    if not scene.is_plane or not kernel_type_of(scene.settings).is_linear:
        raise InputError("Differences can be drawn for plane points with the linear kernel.")
    ahead = np.subtract(*scene.points.items[outcome.pairs.T])
    points = Points.of(np.vstack([ahead, -ahead]), np.repeat([1, 0], len(ahead)), FIRST_ID)
    mirrored = Scene(
        points,
        replace(scene.settings, task=Classification.name),
        class_names=("worse − better", "better − worse"),
        feature_names=(f"difference in {scene.feature_names[0]}", f"difference in {scene.feature_names[1]}"),
        layers={**scene.layers, "hulls": False},
    )
    if fit is None:
        return Outcome(mirrored)
    twice: dict[str, Any] = {name: np.tile(getattr(fit, name), 2) for name in ("alpha", "upper", "slack")}
    examples = TrainingSet(points.items, points.signs, np.tile(fit.examples.weights, 2))
    decision = np.tile(fit.examples.scores(fit.decision), 2) * points.signs
    fit = replace(
        fit, examples=examples, settings=mirrored.settings, decision=decision, coefficients=None, **twice
    )
    return Outcome(mirrored, fit, np.arange(len(points)))
