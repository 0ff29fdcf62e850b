"""Remove the support vectors, or all other points, and describe how the model changed."""

import math

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Bools
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.training.parameters import has_margin
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.scene import edits
from svmviz.scene.preprocessed import filled_inputs
from svmviz.scene.scene import Scene

MOST_TRIED = 500  # removed points that the new model is tried on
SAME = 1e-3  # a change in f, as a share of its size, that no eye sees


def rows_to_remove(outcome: Outcome, support: bool) -> Bools:
    """In ranking, the support vectors are the items of the support pairs. Test points always stay."""
    points, held = outcome.scene.points, outcome.free | outcome.bound
    if outcome.model_type.has_pairs:
        held = np.isin(np.arange(len(points)), outcome.pairs[held])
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
    if scene.class_weights == "balanced" and before.model_type.has_classes:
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
    if before.model_type.has_margin_width and has_margin(before.scene.settings):
        parts.append(_margin(before.machine.margin, after.machine.margin))
    if before.model_type.has_classes:
        wrong, earlier = int(((now > 0) != (points.labels[tried] > 0)).sum()), int(before.wrong[tried].sum())
        among = "the" if len(tried) == len(rows) else f"a sample of {len(tried)}"
        aside = f" ({earlier} before)" if earlier else ""
        parts.append(f"Of {among} removed points, {wrong or 'none'} would now be misclassified{aside}.")
    return " ".join(filter(None, parts))
