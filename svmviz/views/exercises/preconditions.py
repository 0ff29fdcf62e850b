"""What the teaching tools need of a scene, and the edit that would provide it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.applicability import is_plain_svm
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.scene.classes import first_two_classes
from svmviz.scene.generators import opening, switch_task
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views.controls import Button, Control


@dataclass(frozen=True)
class UnmetPrecondition:
    sentence: str
    offer: str = ""  # the name of the fix
    fix: Callable[[Scene], Scene] | None = None
    replaces_data: bool = False

    def apply_fix(self, document: Document) -> None:
        if self.fix:
            document.attempt(self.fix, "change for a teaching tool", replaces_data=self.replaces_data)


def fix_buttons(document: Document, unmet: UnmetPrecondition | None) -> list[Control]:
    """The button that makes a tool apply, if there is one."""
    if unmet is None or unmet.fix is None:
        return []
    return [Button("tool_fix", unmet.offer, "You can undo this.", partial(unmet.apply_fix, document))]


def soft_margin(document: Document) -> UnmetPrecondition:
    sentence = "No boundary separates these points, so there is no hard margin."
    return UnmetPrecondition(
        sentence, "Use a soft margin", partial(edits.configure, C=document.last_finite_c)
    )


def _plane_example(scene: Scene) -> Scene:
    return opening("classify", scene)


def small_example(scene: Scene) -> Scene:
    """Six points with whole coordinates, which can be solved by hand."""
    points = Points.of([(1, 1), (2, 0), (0, 0), (2, 3), (4, 2), (4, 4)], [0, 0, 0, 1, 1, 1])
    return replace(edits.blank(scene), points=points)


def unmet_by_preprocessing(scene: Scene) -> UnmetPrecondition | None:
    """For a tool that measures or calculates with the coordinates as they are shown."""
    if scene.settings.scale or scene.settings.project:
        sentence = "This works with the coordinates on the axes, and the model sees scaled or projected ones."
        switch_off = partial(edits.configure, scale=None, project=False)
        return UnmetPrecondition(sentence, "Train on the original values", switch_off)
    if scene.points.has_gaps:
        gaps = scene.points.ids[np.isnan(scene.points.items).any(axis=1)]
        sentence = "This needs every coordinate, and some points have gaps."
        return UnmetPrecondition(sentence, "Delete those points", partial(edits.remove, ids=gaps))
    return None


def unmet_precondition(scene: Scene, line: bool = False, optimum: bool = False) -> UnmetPrecondition | None:
    """What the scene lacks, if anything. `line` requires a linear boundary, `optimum` an exact SVM."""
    settings, points = scene.settings, scene.points
    if settings.task != "classify":
        switch = partial(switch_task, task="classify")
        return UnmetPrecondition("This is for telling two classes apart.", "Switch to Classify", switch, True)
    if scene.is_multiclass:
        sentence = f"This is for two classes, and there are {scene.class_count}."
        return UnmetPrecondition(sentence, "Keep the first two classes", first_two_classes, True)
    if line and not scene.is_plane:
        sentence = "This draws on the plane, and these items are not points of two numbers."
        return UnmetPrecondition(sentence, "Use an example on the plane", _plane_example, True)
    if line and (unmet := unmet_by_preprocessing(scene)):
        return unmet
    if line and not kernel_type_of(settings).is_linear:
        straighten = partial(edits.configure, kernel="linear")
        return UnmetPrecondition("This needs a straight boundary.", "Use the linear kernel", straighten)
    if optimum and (not solver_of(settings).is_exact or not is_plain_svm(settings)):
        exact = partial(edits.configure, solver="smo", loss="hinge", penalty="l2", nu=None)
        return UnmetPrecondition(
            "This needs the exact C-SVM, with the hinge loss and the L2 penalty.", "Solve it with smo", exact
        )
    labels = points.labels[points.trained]
    if labels.all() or not labels.any():
        return UnmetPrecondition("This needs training points of both classes. Add some on the canvas.")
    return None
