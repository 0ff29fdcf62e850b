"""Remove the support vectors, or all other points, and describe how the model changed."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Bools
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.training.parameters import has_margin
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome, has_support
from svmviz.live.document import Document
from svmviz.live.incremental_solver import same_problem
from svmviz.scene import edits
from svmviz.scene.classes import first_two_classes
from svmviz.scene.preprocessed import filled_inputs
from svmviz.scene.scene import Scene
from svmviz.views.exercises.preconditions import UnmetPrecondition, soft_margin
from svmviz.views.view import Surroundings

MOST_TRIED = 500  # removed points that the new model is tried on
SAME = 1e-3  # a change in f, as a share of its size, that no eye sees


def rows_to_remove(outcome: Outcome, support: bool) -> Bools:
    """In ranking, the support vectors are the items of the support pairs. Test points always stay."""
    points, supporting = outcome.scene.points, outcome.example_rows[outcome.free | outcome.bound]
    held = np.isin(np.arange(len(points)), supporting)
    return ~points.held_out & (held == support)


def without(scene: Scene, outcome: Outcome, support: bool) -> Scene:
    """The scene less those points, with the model of `outcome` pinned."""
    ids = outcome.scene.points.ids[rows_to_remove(outcome, support)]
    if not len(ids):
        raise InputError("There are no support vectors." if support else "Every point is a support vector.")
    smaller = edits.remove(scene, ids)
    if not (scene.is_plane and smaller.is_plane):
        return smaller
    label = f"before: {count(len(scene.points), 'point')}"
    return edits.show_layer(edits.pin(smaller, label, scene), "ghosts", True)


def _why_it_moved(before: Outcome) -> str:
    scene = before.scene
    if before.fit and before.fit.examples.is_balanced:
        return "The model moved, because balanced class weights depend on how many points there are."
    if before.preprocessor.changes_units or scene.points.has_gaps:
        return "The model moved, because the preprocessing is learnt from all the points."
    if scene.settings.gamma == "scale" and not kernel_type_of(scene.settings).is_linear:
        return "The model moved, because γ = scale depends on all the points."
    if not before.free.any():
        return "Only b moved: with no free support vector it is the middle of an interval, which has grown."
    return "The model moved a little, as far as the solver's tolerance allows."


def _margin(before: float | None, after: float | None) -> str:
    if before is None or after is None:
        return ""
    if math.isclose(before, after, rel_tol=SAME):
        return f"The margin is still {number(after)}."
    verb = "widened" if after > before else "narrowed"
    return f"The margin {verb} from {number(before)} to {number(after)}."


def removal_summary(before: Outcome, after: Outcome, support: bool) -> str:
    rows, points = np.flatnonzero(rows_to_remove(before, support)), before.scene.points
    noun = "support vector" if support else "other point"
    parts = [f"Removed {count(len(rows), noun)}."]
    if not len(after.scene.points):
        return f"{parts[0]} No point is left."
    if before.machine is None or after.machine is None:
        return f"{parts[0]} {after.hint or 'What is left has no solution.'}"
    tried = rows[:: math.ceil(len(rows) / MOST_TRIED)]
    now = after.machine.function(filled_inputs(before.scene)[tried])
    if not support:
        then = before.decision[np.r_[tried, points.rows(after.scene.points.ids)]]
        same = np.abs(np.r_[now, after.decision] - then).max() <= SAME * np.abs(then).max()
        parts.append("The model is the same." if same else _why_it_moved(before))
    if before.task.has_margin_width and has_margin(before.scene.settings):
        parts.append(_margin(before.machine.margin, after.machine.margin))
    if len(before.scene.classes) == 2:
        wrong, earlier = int(((now > 0) != (points.labels[tried] > 0)).sum()), int(before.wrong[tried].sum())
        among = "the" if len(tried) == len(rows) else f"a sample of {len(tried)}"
        aside = f" ({earlier} before)" if earlier else ""
        parts.append(f"Of {among} removed points, {wrong or 'none'} would now be misclassified{aside}.")
    return " ".join(filter(None, parts))


def removal_obstacle(document: Document) -> UnmetPrecondition | None:
    scene, solved = document.scene, document.solved
    if scene.is_multiclass:
        return UnmetPrecondition(
            "This is for two classes.", "Keep the first two classes", first_two_classes, True
        )
    if not has_support(scene) or (solved and solved.machine and not solved.machine.has_support):
        loss = model_type_of(scene.settings).losses[0]
        exact = partial(edits.configure, solver="smo", loss=loss, penalty="l2")
        return UnmetPrecondition("Only the exact SVM has support vectors.", "Solve it with smo", exact)
    if "support" in document.concealed:
        return UnmetPrecondition("The support vectors are hidden for now. Reveal them first.")
    if solved is None:
        return UnmetPrecondition(document.outcome.hint or "The solver has not finished yet.")
    if solved.model is None:
        sentence = "The hard margin has no solution here, so there are no support vectors."
        return replace(soft_margin(document), sentence=sentence)
    return None


def remove(workspace: Surroundings, support: bool) -> UnmetPrecondition | None:
    """One edit, or the reason why not. A summary follows, unless the scene changes before its model."""
    document, before = workspace.document, workspace.document.solved
    if (obstacle := removal_obstacle(document)) or before is None:
        return obstacle

    def summarise() -> None:
        if same_problem(document.scene, smaller):
            if not (document.solved or document.at_rest):
                return
            workspace.notified.emit(removal_summary(before, document.outcome, support))
        document.figure_changed.disconnect(summarise)

    label = f"removal of the {'support vectors' if support else 'other points'}"
    if document.attempt(lambda scene: without(scene, before, support), label):
        smaller = document.scene
        document.figure_changed.connect(summarise)
    return None
