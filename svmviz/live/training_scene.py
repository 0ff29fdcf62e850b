"""From a trained model back to a scene, so that it can be drawn and edited."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.columns import Names
from svmviz.engine.results.predictor import Predictor
from svmviz.files.scene_parts import feature_names
from svmviz.scene.points import Points
from svmviz.scene.scene import Pairs, Scene
from svmviz.tasks.base import task_of
from svmviz.tasks.classification import class_factors


def _with_class_weights(scene: Scene, is_balanced: bool) -> Scene:
    """A weight that all the points of a class share becomes the weight of that class."""
    points = scene.points
    if is_balanced:
        weights = points.weights / class_factors(replace(scene, class_weights="balanced"))[points.labels]
        return replace(scene, points=replace(points, weights=weights), class_weights="balanced")
    found = (np.unique(points.weights[points.labels == label]) for label in range(scene.class_count))
    factors = np.array([weights[0] if len(weights) == 1 and weights[0] else 1.0 for weights in found])
    points = replace(points, weights=points.weights / factors[points.labels])
    return replace(scene, points=points, class_weights=tuple(factors.tolist()))


def training_scene(model: Predictor, columns: Names, class_names: Names, target: str) -> Scene:
    """The points and settings that a model was trained on. The weights of ranked pairs are left out."""
    examples, task = model.original, task_of(model.model_type)
    items, names = examples.items, columns or feature_names(None, examples.items)
    # A model knows the words of a column only by their codes.
    codes = {names[column]: range(int(np.nanmax(items[:, column])) + 1) for column in examples.categorical}
    categories = {name: tuple(map(str, used)) for name, used in codes.items()}
    scene = Scene(settings=model.settings, feature_names=names, categories=categories)
    if examples.pairs is not None:
        return replace(scene, points=Points.of(items), pairs=Pairs(examples.pairs))
    points = Points.of(weights=examples.weights, **task.point_columns(items, task.y_of(examples)))
    scene = replace(scene, points=points, feature_names=task.column_names(names, target))
    if not model.model_type.has_classes:
        return scene
    if class_names not in (("-1", "1"), ("-1.0", "1.0")):
        scene = replace(scene, class_names=class_names)
    return _with_class_weights(scene, examples.is_balanced)
