"""Open the window from Python."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz import display
from svmviz.api.keywords import NAMES, checked, refuse_unknown
from svmviz.engine import validation
from svmviz.engine.columns import column_names
from svmviz.engine.kernels.build import check_kernel
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.files.scene_parts import feature_names
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene


def _classes(y: Any, count: int) -> tuple[tuple[str, ...], Any]:
    """The class names and labels. Unlike `fit`, the window accepts fewer than two classes."""
    classes, labels = validation.labels(y, count)
    found, usual = classes.tolist(), Scene().class_names
    if all(label in (-1, 1) for label in found) and classes.dtype != bool:
        return usual, classes[labels] == 1
    names = tuple(map(str, found))
    if len(names) >= 2:
        return names, labels
    return ((names[0], "1"), 0) if found == [0] else (("other", *names), 1) if names else (usual, 0)


def scene_of(X: Any, y: Any, settings: Settings, sample_weight: Any) -> Scene:
    items = validation.items(X, may_be_empty=True, gaps=settings.fills_gaps)
    names = column_names(X) or feature_names(None, items)
    weights = validation.weights(sample_weight, len(items))
    blank = Scene(settings=settings, feature_names=names)
    if settings.model_type.has_pairs:
        grades = np.nan if y is None else validation.targets(y, len(items))
        return replace(blank, points=Points.of(items, weights=weights, grades=grades))
    if not settings.model_type.has_labels:
        return replace(blank, points=Points.of(items, weights=weights))
    if y is None:
        raise InputError("show needs y as well as X.")
    if settings.model_type.has_targets:
        if items.ndim != 2:
            raise InputError("The window needs rows of numbers for regression.")
        table = np.column_stack([items, validation.targets(y, len(items))])
        return replace(blank, points=Points.of(table, weights=weights), feature_names=(*names, "y"))
    class_names, labels = _classes(y, len(items))
    return replace(blank, points=Points.of(items, labels, weights=weights), class_names=class_names)


def _qt_is_running() -> bool:
    core = sys.modules.get("PySide6.QtCore")
    return core is not None and core.QCoreApplication.instance() is not None


def show(X: Any = None, y: Any = None, block: bool = True, **settings: Any) -> Any:
    """Open the window and return it. With no display this raises RuntimeError.

    The window's `points` are the X and y now on its canvas, and its `solution` is their model or None.
    Both use the labels −1 and +1 or, with more than two classes, the class index from 0.
    `solution.predict(X, names=True)` gives the names of the classes.

    Parameters
    ----------
    X, y : optional
        As in `fit`. With task="regress" y is the target, and with task="rank" it holds grades.
        With task="one_class" there is no y.
    block : bool
        Whether to wait until the window is closed.
    **settings
        task, and those of `fit`. When X is given, the defaults are those of `fit` too.

    Examples
    --------
    >>> window = svmviz.show([[0, 0], [2, 1]], [-1, 1], block=False, kernel="linear")
    >>> window.close()
    True
    """
    refuse_unknown("show", settings, [*NAMES, "sample_weight"])
    if X is None and (y is not None or settings.get("sample_weight") is not None):
        raise InputError(f"show needs X as well as {'sample_weight' if y is None else 'y'}.")
    chosen = checked(Scene().settings if X is None else Settings(), settings)
    scene = None if X is None else scene_of(X, y, chosen, settings.get("sample_weight"))
    check_kernel(chosen.kernel, scene.points.kind if scene else "numbers")
    if not _qt_is_running() and (obstacle := display.obstacle(instead="svmviz.fit")):
        raise RuntimeError(obstacle)

    from svmviz.ui import app

    return app.show(scene, {name: getattr(chosen, name) for name in settings if name in NAMES}, block)
