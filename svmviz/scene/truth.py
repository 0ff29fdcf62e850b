"""A scene's truth: the one that the user gave or, failing that, the one that its generator knows."""

from contextlib import suppress

from svmviz.engine.problems.model_type import BASELINES
from svmviz.engine.truth import Truth
from svmviz.errors import InputError
from svmviz.scene.generators import GENERATORS
from svmviz.scene.scene import Scene


def input_count(scene: Scene) -> int:
    """The columns of x. Raises InputError where no truth can be stated for the scene."""
    if not scene.task.truth_types:
        raise InputError(
            f"The task “{scene.model_type.title}” has no truth: that is for classes and regression."
        )
    if scene.points.kind != "numbers" or scene.categories or scene.settings.precomputed:
        raise InputError("A truth needs points whose features are all numbers.")
    return int(scene.task.inputs(scene.points.items[:0]).shape[1])


def truth_of(scene: Scene) -> Truth:
    """Raises InputError, with the reason, where it is not known."""
    columns, recipe, truth = input_count(scene), scene.recipe, scene.truth
    if truth is None and recipe and recipe.name in GENERATORS and (known := GENERATORS[recipe.name].truth):
        truth = known(recipe.noise)
    if not isinstance(truth, scene.task.truth_types) or truth.columns != columns:
        what = scene.task.truth_words
        raise InputError(
            f"These points' {what} not known. Generate points whose truth is known, or use Data ▸ Truth."
        )
    if truth.class_count != scene.class_count:
        raise InputError(
            f"The truth is for {truth.class_count} classes, and there are now {scene.class_count}."
        )
    return truth


def known_truth(scene: Scene) -> Truth | None:
    with suppress(InputError):
        return truth_of(scene)
    return None


def bayes_error(scene: Scene) -> float | None:
    """The least error that a classifier can expect on new points; None where it is not known."""
    truth = known_truth(scene)
    return truth.bayes_error if truth else None


def draws_truth(scene: Scene) -> bool:
    return any(BASELINES[ghost.scene.settings.task].needs_truth for ghost in scene.baselines)


def reports_truth(scene: Scene) -> bool:
    """Whether the user has asked for it, by giving it or by drawing it."""
    return (scene.truth is not None or draws_truth(scene)) and known_truth(scene) is not None
