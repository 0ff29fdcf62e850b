"""The scene that a window or a widget opens on, from a caller's arrays or `Solution`."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.api.inputs import NAMES, checked, refuse_unknown
from svmviz.api.results import Labels
from svmviz.api.solution import Solution
from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Ints
from svmviz.engine.data.columns import Names, column_names, series_name
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.files.scene_parts import feature_names
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene


def _classes(y: Any, count: int) -> tuple[NDArray[Any], Ints]:
    """The classes, and each point's index into them. Where y has fewer than two, another is made up."""
    classes, indices = validation.labels(y, count)
    if len(classes) >= 2:
        return classes, indices
    if classes.dtype != bool and set(classes.tolist()) <= {-1, 1}:
        both = np.union1d(classes if count else [1], np.array([-1, 1], np.int8))
    elif classes.dtype.kind in "biuf":
        both = np.union1d(classes, classes == 0)
    else:
        return np.array(["another" if classes[0] == "other" else "other", classes[0]]), indices + 1
    return both, np.searchsorted(both, classes)[indices]


def _class_names(classes: NDArray[Any]) -> Names:
    return Scene.class_names if classes.tolist() == [-1, 1] else tuple(map(str, classes.tolist()))


def scene_of(X: Any, y: Any, settings: Settings, sample_weight: Any) -> Scene:
    items = validation.items(X, may_be_empty=True, gaps=settings.fills_gaps)
    names = column_names(X) or feature_names(None, items)
    weights = validation.weights(sample_weight, len(items))
    blank = Scene(settings=settings, feature_names=names)
    if model_type_of(settings).has_pairs:
        grades = np.nan if y is None else validation.targets(y, len(items))
        return replace(blank, points=Points.of(items, weights=weights, grades=grades))
    if not model_type_of(settings).has_labels:
        return replace(blank, points=Points.of(items, weights=weights))
    if y is None:
        raise InputError(f"The task “{model_type_of(settings).title}” needs y as well as X.")
    if model_type_of(settings).has_targets:
        if items.ndim != 2:
            raise InputError("A picture of a regression needs rows of numbers.")
        table = np.column_stack([items, validation.targets(y, len(items))])
        names = (*names, series_name(y) or "y")
        return replace(blank, points=Points.of(table, weights=weights), feature_names=names)
    classes, labels = _classes(y, len(items))
    return replace(blank, points=Points.of(items, labels, weights=weights), class_names=_class_names(classes))


def _scene_of_solution(solution: Solution) -> Scene:
    examples = solution._fit.original
    if solution._fit.settings.precomputed:
        raise InputError("A Solution that was trained on a Gram matrix has no points to edit.")
    if examples.pairs is not None and (examples.weights != 1).any():
        raise InputError("Only svmviz.plot can draw a ranking whose pairs have a sample_weight.")
    if solution._fit.model_type.has_targets and examples.items.ndim != 2:
        raise InputError("A picture of a regression needs rows of numbers.")
    return solution._outcome().scene


def given_labels(scene: Scene, X: Any, y: Any) -> Labels:
    """The caller's labels for the classes of the scene that `opening_scene` made of X and y."""
    if X is None or not scene.model_type.has_classes:
        return {}
    classes: Any = X.classes if isinstance(X, Solution) else _classes(y, len(scene.points))[0]
    return dict(zip(scene.class_names, classes, strict=True))


def opening_scene(function: str, X: Any, y: Any, keywords: dict[str, Any]) -> Scene:
    """`function` is the caller's name, for messages."""
    refuse_unknown(function, keywords, [*NAMES, "sample_weight"])
    weights = keywords.get("sample_weight")
    settings = {name: value for name, value in keywords.items() if name in NAMES}
    extra = "y" if y is not None else "sample_weight" if weights is not None else ""
    if isinstance(X, Solution):
        scene = _scene_of_solution(X)
        if extra or settings.get("task", scene.settings.task) != scene.settings.task:
            raise InputError(f"A Solution has its own {extra or 'task'}, so {function} takes none with it.")
        return edits.override(scene, settings)
    if X is not None:
        return edits.override(scene_of(X, y, checked(Settings(), settings), weights), settings)
    if extra:
        raise InputError(f"{function} needs X as well as {extra}.")
    chosen = checked(Scene().settings, settings)
    values = {name: getattr(chosen, name, value) for name, value in settings.items() if name != "task"}
    if values.pop("sigma", None) is not None:
        values["gamma"] = chosen.gamma
    return edits.configure(opening(chosen.task), **values)
