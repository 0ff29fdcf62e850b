"""The two-class scene of one machine of a multiclass model."""

from dataclasses import replace

import numpy as np

from svmviz.engine.preprocessing.preprocessor import without_preprocessing
from svmviz.engine.results.multiclass import Classes
from svmviz.scene.scene import Scene
from svmviz.tasks.classification import class_factors


def machine_scene(scene: Scene, classes: Classes, gamma: float | str) -> Scene:
    """The points of the machine's classes, with their ids. Training on it gives that machine again."""
    points, factors = scene.points.take(classes.includes(scene.points.labels)), class_factors(scene)
    positive = points.labels == classes.positive
    if classes.negative is None:  # the other classes can each have a weight of their own
        weights = np.where(positive, points.weights, points.weights * factors[points.labels])
        negative_factor = 1.0
    else:
        weights, negative_factor = points.weights, float(factors[classes.negative])
    learns_from_rows = scene.settings != without_preprocessing(scene.settings)
    return replace(
        scene,
        points=replace(points, labels=positive.astype(np.int64), weights=weights),
        settings=replace(scene.settings, gamma=gamma),
        class_names=classes.names(scene.class_names),
        class_weights=(negative_factor, float(factors[classes.positive])),
        whole_set=scene.points.take(scene.points.trained & scene.usable) if learns_from_rows else None,
        ghosts=(),
        recipe=None,
        truth=None,
    )
