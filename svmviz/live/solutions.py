"""Between a scene with its outcome, which front ends draw, and the arrays and `Solution` that Python gets."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.columns import Names
from svmviz.engine.data.items import Items
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.solution import Solution
from svmviz.figure.outcome import Outcome
from svmviz.files.scene_parts import feature_names
from svmviz.live.document import Document
from svmviz.scene.points import Points
from svmviz.scene.scene import Pairs, Scene
from svmviz.scene.training import inputs

Labels = Mapping[str, Any]  # a caller's own label for each class, by the name that is shown


def _number_or_name(name: str) -> int | float | str:
    """The number that a class's name spells. One that would be written otherwise, such as 010, stays text."""
    text = name.replace("−", "-").removeprefix("+")
    for kind in (int, float):
        with suppress(ValueError):
            if str(number := kind(text)) == text and abs(number) < 2**53:
                return number
    return name


def _classes(names: Names, given: Labels) -> NDArray[Any]:
    """The label of each class: the one that was given, or else the one shown, as a number if all are."""
    if given.keys() >= set(names):
        return np.array([given[name] for name in names])
    labels = [given.get(name, _number_or_name(name)) for name in names]
    are_numbers = np.array(labels).dtype.kind in "iuf" and len(set(labels)) == len(labels)
    return np.array(labels if are_numbers else names)


class Results:
    """The `points` and `solution` of a window or a widget."""

    def __init__(self, document: Document, labels: Labels | None = None) -> None:
        self._document, self._labels = document, labels or {}
        self._solution: Solution | None = None
        self._solved: object = None

    def points(self) -> tuple[Items, NDArray[Any]]:
        scene = self._document.scene
        if scene.model_type.has_classes:
            y = _classes(scene.class_names, self._labels)[scene.points.labels]
        else:
            y = scene.points.grades if scene.model_type.has_pairs else scene.targets
        return inputs(scene).copy(), y.copy()

    def solution(self) -> Solution | None:
        """The same object for as long as the model is."""
        solved = self._document.solved
        if solved is None or solved.fit is None:
            return None
        scene, items = solved.scene, solved.fit.original.items
        threshold = self._document.scene.threshold
        if (known := (solved.fit, scene.feature_names, scene.class_names, threshold)) != self._solved:
            columns = scene.feature_names[: items.shape[1]] if items.ndim == 2 else ()
            columns = () if columns == feature_names(None, items) else columns  # x₁, x₂, … name nothing
            classes = _classes(scene.class_names, self._labels)
            target = scene.feature_names[-1] if scene.model_type.has_targets else ""
            self._solution = Solution(solved.fit, classes, columns, scene.class_names, target, threshold)
            self._solved = known
        return self._solution


def _with_class_weights(scene: Scene) -> Scene:
    """A weight that all the points of a class share becomes the weight of that class."""
    points = scene.points
    found = (np.unique(points.weights[points.labels == label]) for label in range(scene.class_count))
    factors = np.array([weights[0] if len(weights) == 1 and weights[0] else 1.0 for weights in found])
    points = replace(points, weights=points.weights / factors[points.labels])
    return replace(scene, points=points, class_weights=tuple(factors.tolist()))


def training_scene(model: Predictor, columns: Names, class_names: Names, target: str) -> Scene:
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
        items = np.column_stack([items, examples.targets])
        scene = replace(scene, feature_names=(*names, target or "y"))
    if not model_type.has_classes:
        return replace(scene, points=Points.of(items, weights=examples.weights))
    points = Points.of(items, examples.labels, weights=examples.weights)
    if class_names not in (("-1", "1"), ("-1.0", "1.0")):
        scene = replace(scene, class_names=class_names)
    return _with_class_weights(replace(scene, points=points))


def outcome_of(solution: Solution) -> Outcome:
    model, names = solution._fit, solution.class_names
    class_names = () if names is None else tuple(names.tolist())
    scene = training_scene(model, solution._columns, class_names, solution._target)
    return Outcome(replace(scene, threshold=solution._threshold), model, np.arange(len(scene.points)))
