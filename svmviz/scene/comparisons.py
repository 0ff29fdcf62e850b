"""Baselines beside the SVM. Each is a ghost with no points, whose settings name its model type."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.engine.problems.model_type import BASELINES
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import check_each
from svmviz.engine.truth import TrueCurve, Truth
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.layers import shows
from svmviz.scene.scene import Ghost, Scene
from svmviz.scene.training import inputs
from svmviz.scene.truth import input_count, truth_of

BAYES = "bayes"  # the baseline that draws the truth, also that of a regression


def compared(scene: Scene) -> dict[str, Settings]:
    """The scene's baselines by name, each with its own settings."""
    return {ghost.scene.settings.task: ghost.scene.settings for ghost in scene.baselines}


def compare_with(scene: Scene, name: str, **own: Any) -> Scene:
    """Add a baseline or, if it is there, change its own settings."""
    baseline = BASELINES[name]
    if baseline.needs_truth:
        truth_of(scene)
    elif not scene.classes:
        raise InputError(f"“{baseline.title}” is a classifier, so it can be compared only with a classifier.")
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


def with_truth(scene: Scene, truth: Truth) -> Scene:
    """It is drawn too, unless that would push a pinned model out."""
    scene = replace(scene, truth=truth)
    return compare_with(scene, BAYES) if len(scene.ghosts) < edits.MAX_GHOSTS else scene


def with_true_curve(scene: Scene, formula: str) -> Scene:
    curve, items = TrueCurve.parse(formula, input_count(scene)), inputs(scene)
    curve.formula(items[~np.isnan(items).any(axis=1)])  # refuses one that has no value at a point
    return with_truth(scene, curve)
