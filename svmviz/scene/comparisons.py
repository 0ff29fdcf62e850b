"""Baselines beside the SVM. Each is a ghost with no points, whose settings name its model type."""

from dataclasses import replace
from typing import Any

from svmviz.engine.data.distribution import GaussianMixture
from svmviz.engine.problems.model_type import BASELINES
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import check_each
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.generators import GENERATORS
from svmviz.scene.layers import shows
from svmviz.scene.scene import Ghost, Scene


def compared(scene: Scene) -> dict[str, Settings]:
    """The scene's baselines by name, each with its own settings."""
    return {ghost.scene.settings.task: ghost.scene.settings for ghost in scene.baselines}


def distribution_of(scene: Scene) -> GaussianMixture:
    """The distribution that the points were drawn from. Raises InputError where it is not known."""
    recipe = scene.recipe
    generator = GENERATORS.get(recipe.name) if recipe and scene.is_plane else None
    if recipe is None or generator is None or generator.distribution is None:
        known = ", ".join(name for name, other in GENERATORS.items() if other.distribution)
        raise InputError(f"The Bayes boundary needs points from a generator with known densities: {known}.")
    distribution = generator.distribution(recipe.noise)
    if distribution.class_count != scene.class_count:
        raise InputError(
            f"The Bayes boundary is for the generator's {distribution.class_count} classes, "
            f"and there are now {scene.class_count}."
        )
    return distribution


def compare_with(scene: Scene, name: str, **own: Any) -> Scene:
    """Add a baseline or, if it is there, change its own settings."""
    baseline = BASELINES[name]
    if not scene.model_type.has_classes:
        raise InputError(f"“{baseline.title}” is a classifier, so it can be compared only with a classifier.")
    if baseline.needs_distribution:
        distribution_of(scene)
    settings = replace(Scene().settings, task=name, loss=baseline.losses[0])
    settings = replace(compared(scene).get(name, settings), **own)
    check_each(settings)
    if not shows(scene, "ghosts"):
        scene = edits.show_layer(scene, "ghosts", True)
    if name not in compared(scene):
        return edits.pin(scene, baseline.title, Scene(settings=settings))
    changed = Ghost(baseline.title, Scene(settings=settings))
    ghosts = (changed if ghost.scene.settings.task == name else ghost for ghost in scene.ghosts)
    return replace(scene, ghosts=tuple(ghosts))


def stop_comparing(scene: Scene, name: str) -> Scene:
    return replace(scene, ghosts=tuple(ghost for ghost in scene.ghosts if ghost.scene.settings.task != name))
