"""From a scene to the examples that a solver takes."""

from dataclasses import replace

from svmviz.engine.data.items import Items
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.tasks.data import Split


class NothingToLearn(InputError):
    """The scene is fine but has no model yet. The message says what to add."""


def inputs(scene: Scene) -> Items:
    """The input x of every point: its item, less the target column in regression."""
    return scene.task.inputs(scene.points.items)


def categorical(scene: Scene) -> tuple[int, ...]:
    """The columns whose numbers are codes for words."""
    names = scene.feature_names if scene.categories else ()
    return tuple(column for column, name in enumerate(names) if name in scene.categories)


def _split(scene: Scene, held_out: bool) -> Split:
    split = scene.task.split(scene, held_out)
    if not scene.categories and scene.whole_set is None:
        return split
    whole_set = None if scene.whole_set is None else scene.whole_set.items
    return Split(replace(split.examples, categorical=categorical(scene), whole_set=whole_set), split.rows)


def training_split(scene: Scene) -> Split:
    if not len(scene.points):
        raise NothingToLearn("There are no points yet.")
    split = _split(scene, False)
    if not scene.usable.any():
        raise NothingToLearn("Every point has a gap, so there is nothing to train on unless gaps are filled.")
    if reason := scene.task.why_nothing_to_learn(split.examples):
        raise NothingToLearn(reason)
    return split


def held_out_split(scene: Scene) -> Split | None:
    if not scene.points.held_out.any():
        return None
    split = _split(scene, True)
    return split if (split.examples.weights > 0).any() else None
