"""From a trained model back to a scene, so that it can be drawn and edited."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.columns import Names
from svmviz.engine.results.predictor import Predictor
from svmviz.files.scene_parts import checked_feature_names
from svmviz.scene.points import Points
from svmviz.scene.scene import Pairs, Scene
from svmviz.tasks.base import task_of


def training_scene(model: Predictor, columns: Names, class_names: Names, target: str) -> Scene:
    """The points and settings that a model was trained on. The weights of ranked pairs are left out."""
    examples, task = model.original, task_of(model.model_type)
    items, names = examples.items, columns or checked_feature_names(None, examples.items)
    # A model knows the words of a column only by their codes.
    codes = {names[column]: range(int(np.nanmax(items[:, column])) + 1) for column in examples.categorical}
    categories = {name: tuple(map(str, used)) for name, used in codes.items()}
    scene = Scene(settings=model.settings, feature_names=names, categories=categories)
    if examples.pairs is not None:
        return replace(scene, points=Points.of(items), pairs=Pairs(examples.pairs))
    point_columns, fields = task.from_examples(examples, class_names)
    return replace(
        scene, points=Points.of(**point_columns), feature_names=task.column_names(names, target), **fields
    )
