"""The arrays and the `Solution` that Python gets from a window or a widget."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.api.solution import Solution
from svmviz.engine.data.columns import Names
from svmviz.engine.data.items import Items
from svmviz.files.scene_parts import checked_feature_names
from svmviz.live.document import Document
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
        y = scene.task.written_y(scene, _classes(scene.class_names, self._labels))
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
            columns = (
                () if columns == checked_feature_names(None, items) else columns
            )  # x₁, x₂, … name nothing
            classes = _classes(scene.class_names, self._labels)
            target = scene.task.target_name(scene)
            self._solution = Solution(solved.fit, classes, columns, scene.class_names, target, threshold)
            self._solved = known
        return self._solution
