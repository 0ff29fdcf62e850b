"""Adding and dropping classes, and scenes of two. A class keeps its index and colour while it exists."""

from dataclasses import replace

import numpy as np

from svmviz.engine.preprocessing.preprocessor import without_preprocessing
from svmviz.engine.results.multiclass import Classes
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.tasks.classification import class_factors

MAX_CLASSES = 100


def class_names(scene: Scene, count: int) -> tuple[str, ...]:
    """The names of at least `count` classes. New classes are numbered, as then are a new scene's two."""
    if count <= len(scene.class_names):
        return scene.class_names
    names = [] if scene.class_names == Scene.class_names else list(scene.class_names)
    while len(names) < count:
        name = str(len(names) + 1)
        while name in names:
            name += "′"
        names.append(name)
    return tuple(names)


def with_classes(scene: Scene, count: int) -> Scene:
    """The scene with at least `count` classes."""
    if count <= len(scene.class_names):
        return scene
    if count > MAX_CLASSES:
        raise InputError(f"A scene can have at most {MAX_CLASSES} classes.")
    return replace(scene, class_names=class_names(scene, count))


def without_empty_last_classes(scene: Scene) -> Scene:
    """Drop the last classes if they have no points. Two classes always stay."""
    count = max(2, int(scene.points.labels.max(initial=0)) + 1)
    return replace(scene, class_names=scene.class_names[:count])


def first_two_classes(scene: Scene) -> Scene:
    """The points of the first two classes that have any, as a scene of two classes."""
    counts = np.bincount(scene.points.labels, minlength=len(scene.class_names))
    kept = np.sort(np.argsort(counts == 0, kind="stable")[:2])
    points = scene.points.take(np.isin(scene.points.labels, kept))
    weights = scene.class_weights
    return replace(
        scene,
        points=replace(points, labels=np.searchsorted(kept, points.labels)),
        class_names=tuple(scene.class_names[label] for label in kept),
        class_weights=weights if weights == "balanced" else tuple(weights[label] for label in kept),
        ghosts=(),
        recipe=None,
        truth=None,
    )


def next_class(scene: Scene, label: int) -> int:
    """The class after `label`, and the first after the last: with two classes, the other one."""
    return (label + 1) % max(len(scene.class_names), label + 1)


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
