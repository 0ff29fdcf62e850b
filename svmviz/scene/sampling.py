"""Subsample a large scene, for views that solve many times."""

import math
from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.scene import edits
from svmviz.scene.preprocessed import training_features
from svmviz.scene.scene import Scene
from svmviz.scene.training import all_pairs

MOST_POINTS = 3000  # to train on, and as many to test
MOST_PAIRS = 5000
_FEWEST = 5  # of a rare class, so that it can still be cross-validated


def _some(rows: Ints, share: float) -> Ints:
    count = min(len(rows), max(_FEWEST, round(share * len(rows))))
    return np.random.default_rng(0).choice(rows, count, replace=False)


def _trained_pairs(scene: Scene) -> int:
    return int((~scene.points.held_out[all_pairs(scene)].any(axis=1)).sum())


def _fewer_pairs(scene: Scene) -> Scene:
    total, points = _trained_pairs(scene), scene.points
    if total <= MOST_PAIRS:
        return scene
    kept = _some(points.ids, math.sqrt(MOST_PAIRS / total))
    small = edits.remove(scene, points.ids[~points.mask(kept)])
    if not (left := _trained_pairs(small)):
        return scene
    weights = small.points.weights * math.sqrt(total / left)
    return replace(small, points=replace(small.points, weights=weights))


def _fewer_points(scene: Scene) -> Scene:
    points = scene.points
    labels = points.labels * (scene.model_type.has_classes)
    weights, kept = points.weights.copy(), np.ones(len(points), bool)
    for part in (points.held_out, ~points.held_out):
        present = part & (points.weights > 0)
        if present.sum() > MOST_POINTS:
            kept[part] = False
            for label in np.unique(labels[present]):
                rows = np.flatnonzero(present & (labels == label))
                chosen = _some(rows, MOST_POINTS / present.sum())
                kept[chosen] = True
                weights[chosen] *= len(rows) / len(chosen)
            if labels.any() and scene.class_weights == "balanced":  # these make up for each class's count
                weights[present] = points.weights[present] * present.sum() / kept[part].sum()
    if kept.all():
        return scene
    return replace(scene, points=replace(points, weights=weights).take(kept))


def sampled(scene: Scene) -> tuple[Scene, str]:
    """The scene itself, or a seeded sample with a sentence that says so.

    Each point that stays takes on the weight of those that go, so that C and γ mean what they did.
    """
    small = _fewer_pairs(scene) if scene.model_type.has_pairs else _fewer_points(scene)
    if small is scene:
        return scene, ""
    gamma = resolve_gamma(scene.settings.gamma, training_features(scene))
    noun = scene.model_type.item_noun + "s"
    note = f"From a sample of {len(small.points):,} of the {len(scene.points):,} {noun}."
    return replace(small, settings=replace(small.settings, gamma=gamma)), note
