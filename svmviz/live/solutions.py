"""Between a scene with its outcome, which front ends draw, and the arrays and `Solution` that Python gets."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.data.items import Items
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.solution import Solution
from svmviz.figure.outcome import Outcome
from svmviz.files.scene_parts import feature_names
from svmviz.live.document import Document
from svmviz.scene.points import Points
from svmviz.scene.scene import Pairs, Scene
from svmviz.scene.training import inputs


class Results:
    """The `points` and `solution` of a window or a widget."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._solution: Solution | None = None
        self._solved: object = None

    def points(self) -> tuple[Items, Ints]:
        scene = self._document.scene
        return inputs(scene).copy(), scene.targets.astype(float if scene.model_type.has_targets else np.int64)

    def solution(self) -> Solution | None:
        """The same object for as long as the model is."""
        solved = self._document.solved
        if solved is None or solved.fit is None:
            return None
        scene, items = solved.scene, solved.fit.original.items
        if (known := (solved.fit, scene.feature_names, scene.class_names)) != self._solved:
            columns = scene.feature_names[: items.shape[1]] if items.ndim == 2 else ()
            columns = () if columns == feature_names(None, items) else columns  # x₁, x₂, … name nothing
            self._solved, self._solution = known, Solution(solved.fit, None, columns, scene.class_names)
        return self._solution


def _with_class_weights(scene: Scene) -> Scene:
    """A weight that all the points of a class share becomes the weight of that class."""
    points = scene.points
    found = (np.unique(points.weights[points.labels == label]) for label in range(scene.class_count))
    factors = np.array([weights[0] if len(weights) == 1 and weights[0] else 1.0 for weights in found])
    points = replace(points, weights=points.weights / factors[points.labels])
    return replace(scene, points=points, class_weights=tuple(factors.tolist()))


def training_scene(model: Predictor, columns: tuple[str, ...], class_names: tuple[str, ...]) -> Scene:
    """The points and settings that a model was trained on. The weights of ranked pairs are left out."""
    examples, model_type = model.original, model.model_type
    items, names = examples.items, columns or feature_names(None, examples.items)
    # A model knows the words of a column only by their codes.
    codes = {names[column]: range(int(np.nanmax(items[:, column])) + 1) for column in examples.categorical}
    categories = {name: tuple(map(str, used)) for name, used in codes.items()}
    scene = Scene(settings=model.settings, feature_names=names, categories=categories)
    if examples.pairs is not None:
        return replace(scene, points=Points.of(items), pairs=Pairs(examples.pairs))
    if model_type.has_targets and items.ndim == 2:
        items, scene = np.column_stack([items, examples.targets]), replace(scene, feature_names=(*names, "y"))
    if not model_type.has_classes:
        return replace(scene, points=Points.of(items, weights=examples.weights))
    points = Points.of(items, examples.labels, weights=examples.weights)
    if class_names not in (("-1", "1"), ("-1.0", "1.0")):
        scene = replace(scene, class_names=class_names)
    return _with_class_weights(replace(scene, points=points))


def outcome_of(solution: Solution) -> Outcome:
    model, names = solution._fit, solution.class_names
    scene = training_scene(model, solution._columns, () if names is None else tuple(names.tolist()))
    return Outcome(scene, model, np.arange(len(scene.points)))
