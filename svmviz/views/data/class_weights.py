"""A C for each class: the same, balanced or typed."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from svmviz.draw.layout import Part
from svmviz.draw.marks import Mark, point_mark
from svmviz.draw.numerals import number, shortened
from svmviz.draw.style import Style
from svmviz.draw.table import Table, TableLine
from svmviz.errors import InputError
from svmviz.scene.edits import weigh_class
from svmviz.tasks.classification import class_factors
from svmviz.views.controls import Choice, Control, Number, Option
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View

MODES = {
    "none": "All classes have the same C.",
    "balanced": "Each weight is n / (classes · its count), so a rare class counts as much as a common one.",
    "typed": "Slack costs more in a class with a larger weight, so the boundary moves away from it.",
}
_MOST_BOXES = 6  # with more classes there is one box, for the class that is chosen in the table
_EDIT = "change of class weights"


def _class_mark(label: int, style: Style) -> Mark:
    return point_mark(style, label, 5 * style.scale)


@register
class ClassWeightsView(View[None]):
    name, title, group = "class_weights", "Class weights", "data"
    summary = "Give each class a C of its own"
    reveals_answer = False
    area = 300 * 200

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.table = Table("class_table", self._choose_class)
        self._chosen_class = 0
        self._is_typing = False  # Typed was chosen, though the weights are still equal

    @property
    def mode(self) -> str:
        weights = self.document.scene.class_weights
        if weights == "balanced":
            return "balanced"
        return "typed" if self._is_typing or set(weights) != {1.0} else "none"

    @property
    def _weights(self) -> list[float]:
        """As they are shown."""
        factors = class_factors(self.document.scene).tolist()
        return [float(f"{factor:.4g}") for factor in factors] if self.mode == "balanced" else factors

    @property
    def _edited_classes(self) -> range | list[int]:
        total = self.document.scene.class_count
        return range(total) if total <= _MOST_BOXES else [min(self._chosen_class, total - 1)]

    def controls(self) -> list[Control]:
        scene, weights = self.document.scene, self._weights
        if "class_weight" not in scene.task.own_settings:
            return []
        modes = {mode: Option(mode.title(), explanation) for mode, explanation in MODES.items()}
        controls: list[Control] = [
            Choice("class_weights_mode", "Weights", "", self.mode, modes, self._set_mode, True)
        ]
        for index, label in enumerate(self._edited_classes):
            title, about = f"Class {shortened(scene.class_names[label], 20)}", "The factor on this class's C."
            enter = partial(self._set_weight, label)
            controls.append(
                Number(f"class_weight_{index}", title, about, weights[label], enter, new_line=True)
            )
        return controls

    def content(self, result: None) -> Part:
        scene = self.document.scene
        if "class_weight" not in scene.task.own_settings:
            raise InputError("This task has no classes. To weigh single points, select them: Edit, Weight.")
        points, lines = scene.points, []
        counts = np.bincount(
            points.labels[~points.held_out & (points.weights > 0)], minlength=scene.class_count
        )
        C = scene.settings.C if "C" in scene.model_type.parameters else math.nan
        for label, factor in enumerate(class_factors(scene).tolist()):
            cells = (
                shortened(scene.class_names[label], 40),
                f"{counts[label]:,}",
                number(factor),
                number(C * factor),
            )
            lines.append(TableLine(cells, sample=partial(_class_mark, label)))
        self.table.selected = self._edited_classes if scene.class_count > _MOST_BOXES else ()
        return self.table.fill(("Class", "Points", "Weight", "Its C"), lines)

    def caption(self, result: None) -> str:
        scene, note = self.document.scene, ""
        if "C" not in scene.model_type.parameters:
            note = "This model has no C: a point of weight 2 counts as two points."
        elif math.isinf(scene.settings.C):
            note = "A hard margin allows no slack, so weights make no difference."
        elif (scene.points.weights != 1).any():
            note = "A point's own weight multiplies the C of its class."
        return f"{MODES[self.mode]} {note}".strip()

    def hint(self) -> str:
        return "To type the weight of a class, choose its row." * (
            self.document.scene.class_count > _MOST_BOXES
        )

    def _choose_class(self, label: int, extend: bool) -> None:
        self._chosen_class = label
        self.redraw()

    def _set_mode(self, mode: str) -> None:
        typed = tuple(weight or 1.0 for weight in self._weights)  # a class with no points has no weight
        self._is_typing, scene = mode == "typed", self.document.scene
        if mode == "balanced":
            self.document.edit(replace(scene, class_weights="balanced"), _EDIT)
        else:
            self.document.edit(
                replace(scene, class_weights=typed if self._is_typing else (1.0,) * len(typed)), _EDIT
            )
        self.redraw()

    def _set_weight(self, label: int, weight: float) -> None:
        self.document.edit(weigh_class(self.document.scene, label=label, weight=weight), _EDIT)
