"""Keeping other models on the plane as ghosts: a pinned model, pinned settings, or a baseline."""

from dataclasses import replace
from functools import partial
from itertools import count

from svmviz.errors import InputError
from svmviz.figure.model_captions import model_label
from svmviz.live.document import Document
from svmviz.live.incremental_solver import same_problem
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with, compared, stop_comparing
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split


def pinned(scene: Scene, following: bool = False) -> Scene:
    """The scene with its present model pinned, under a label that no other ghost has.

    With `following`, only the settings are pinned, so the ghost is trained on the scene's points.
    """
    training_split(scene)
    if not (scene.has_own_axes or (scene.settings.project == 2 == scene.task.plane_inputs)):
        raise InputError(
            "Only a model of points in the plane can be pinned: here each model has its own axes."
        )
    if not shows(scene, "ghosts"):
        scene = edits.show_layer(scene, "ghosts", True)
    model = Scene(settings=scene.settings, class_weights=scene.class_weights) if following else scene
    if any(same_problem(ghost.scene, model) for ghost in scene.ghosts):
        return scene
    taken, name = {ghost.label for ghost in scene.ghosts}, model_label(scene) + ", live" * following
    labels = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return edits.pin(scene, next(label for label in labels if label not in taken), model)


def pin(document: Document, following: bool = False) -> str:
    """Returns a sentence for the user, or nothing after a refusal, which the document announces."""
    before = document.scene.ghosts
    if document.solved and document.solved.model is None:
        document.refused.emit("There is no model to pin: these points have no hard margin.")
        return ""
    if not document.attempt(partial(pinned, following=following), "pinning"):
        return ""
    ghosts = document.scene.ghosts
    if ghosts is before:
        return "This model is already pinned."
    if len(ghosts) == len(before):
        return f"Pinned “{ghosts[-1].label}” in place of the oldest, “{before[0].label}”."
    hint = "Change the settings, then drag a point" if following else "Change the model"
    return f"Pinned “{ghosts[-1].label}”. {hint} to see the difference."


def unpin(document: Document, index: int | None = None) -> None:
    """One ghost or, by default, all."""
    ghosts = document.scene.ghosts
    kept = () if index is None else ghosts[:index] + ghosts[index + 1 :]
    document.edit(replace(document.scene, ghosts=kept), "unpinning")


def toggle_baseline(document: Document, name: str) -> str:
    """Returns a sentence for the user, if one is needed."""
    if name in compared(document.scene):
        document.attempt(partial(stop_comparing, name=name), "end of a comparison")
    elif document.attempt(partial(compare_with, name=name), "comparison") and document.outcome.embedding:
        return "Its errors are beside the SVM's. Its boundary needs two features."
    return ""
