"""The scene that a window or a widget opens on, from a caller's arrays or `Solution`."""

import os
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from svmviz.api.inputs import NAMES, checked, refuse_unknown
from svmviz.api.results import Labels
from svmviz.api.solution import Solution
from svmviz.engine.data import validation
from svmviz.engine.data.columns import Names, column_names, series_name
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.files.data import add_truth
from svmviz.files.scene_parts import checked_feature_names
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.tasks.base import task_named

# As a data file spells them. A new scene's −1 and +1 are nobody's labels, so a third class renumbers them.
_GIVEN_SIGNS = ("-1", "+1")


def _class_names(classes: NDArray[Any]) -> Names:
    labels = classes.tolist()
    return _GIVEN_SIGNS if labels == [-1, 1] else tuple(map(str, labels)) or Scene.class_names


def scene_of(X: Any, y: Any, settings: Settings, sample_weight: Any) -> Scene:
    items = validation.items(X, may_be_empty=True, gaps=settings.fills_gaps)
    names = column_names(X) or checked_feature_names(None, items)
    weights = validation.weights(sample_weight, len(items))
    task = task_named(settings.task)
    if y is None and task.needs_y:
        raise InputError(f"The task “{model_type_of(settings).title}” needs y as well as X.")
    values, classes = task.read_y(y, len(items))
    points = Points.of(weights=weights, **task.point_columns(items, values))
    names = task.column_names(names, series_name(y))
    return Scene(points, settings, class_names=_class_names(classes), feature_names=names)


def _scene_of_solution(solution: Solution) -> Scene:
    examples = solution._fit.original
    if solution._fit.settings.precomputed:
        raise InputError("A Solution that was trained on a Gram matrix has no points to edit.")
    if examples.pairs is not None and (examples.weights != 1).any():
        raise InputError("Only svmviz.plot can draw a ranking whose pairs have a sample_weight.")
    scene = solution._outcome().scene
    return replace(scene, class_names=_GIVEN_SIGNS) if scene.classes == Scene.class_names else scene


def given_labels(scene: Scene, X: Any, y: Any) -> Labels:
    """The caller's labels for the classes of the scene that `opening_scene` made of X and y."""
    if X is None:
        return {}
    classes: Any = X.classes if isinstance(X, Solution) else scene.task.read_y(y, len(scene.points))[1]
    return {name: classes[label] for label, name in enumerate(scene.classes)}


def with_given_truth(scene: Scene, truth: object) -> Scene:
    """The scene with the argument `truth` of `plot`, `show` or `widget`."""
    if truth is None:
        return scene
    if not isinstance(truth, str | os.PathLike):
        raise InputError(f"truth must be a file's path or a formula, not {type(truth).__name__}.")
    return add_truth(scene, truth)[0]


def opening_scene(function: str, X: Any, y: Any, keywords: dict[str, Any]) -> Scene:
    """`function` is the caller's name, for messages."""
    refuse_unknown(function, keywords, [*NAMES, "sample_weight", "truth"])
    return with_given_truth(_configured_scene(function, X, y, keywords), keywords.get("truth"))


def _configured_scene(function: str, X: Any, y: Any, keywords: dict[str, Any]) -> Scene:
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
