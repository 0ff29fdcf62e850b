"""A C for each class: the same, balanced or typed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QRadioButton, QWidget

from svmviz.draw.numerals import number
from svmviz.figure.captions import shortened
from svmviz.scene.edits import weigh_class
from svmviz.scene.training import class_factors
from svmviz.ui.dock_view import DockView
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox
from svmviz.ui.parts import sentence
from svmviz.ui.slide.layout import Column, Part, Zoomed
from svmviz.ui.slide.table import TablePart
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import LEFT, RIGHT, ElidedLabel, NumberBox, describe, named

_HEADINGS = ("Class", "Points", "Weight", "Its C")
MODES = {
    "none": "All classes have the same C.",
    "balanced": "Each weight is n / (classes · its count), so a rare class counts as much as a common one.",
    "typed": "Slack costs more in a class with a larger weight, so the boundary moves away from it.",
}


class ClassWeights(DockView):
    scrolls = True
    full_size = (300, 100)

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "class_weights", caption=sentence(tone="muted"))
        self._typed_mode = False  # Typed was chosen, though the weights are still equal
        self._form = QWidget()
        self._modes = {mode: named(QRadioButton(mode.title()), f"class_weights_{mode}") for mode in MODES}
        self._rows: list[tuple[ElidedLabel, ElidedLabel, NumberBox, ElidedLabel]] = []
        self._grid = grid = QGridLayout(self._form)
        grid.setContentsMargins(0, 4, 0, 4)
        grid.setHorizontalSpacing(12)
        for mode, radio in self._modes.items():
            describe(radio, f"Class weights: {mode}", MODES[mode])
            radio.clicked.connect(partial(self._choose, mode))
        grid.addLayout(hbox(*self._modes.values()), 0, 0, 1, 4)
        self._lay_out_row([ElidedLabel(title, "heading") for title in _HEADINGS])
        self.arrange(self._form, self.caption, STRETCH)

    def _lay_out_row(self, widgets: Sequence[ElidedLabel | NumberBox]) -> None:
        row = self._grid.rowCount()
        for column, widget in enumerate(widgets):
            self._grid.addWidget(widget, row, column)
            self._grid.setColumnStretch(column, 1 if column else 2)
            if column:
                widget.setAlignment(RIGHT)

    def _show_rows(self, count: int) -> None:
        for label in range(len(self._rows), count):
            box = named(NumberBox("Class weight", "The factor on this class's C."), f"class_weight_{label}")
            box.entered.connect(partial(self._set_weight, label))
            box.refused.connect(self.document.refused)
            self._rows.append((ElidedLabel(), ElidedLabel(), box, named(ElidedLabel(), f"class_C_{label}")))
            self._lay_out_row(self._rows[-1])
        for label, widgets in enumerate(self._rows):
            for widget in widgets:
                widget.setVisible(label < count)

    def refresh(self) -> None:
        scene = self.document.scene
        points, C = scene.points, scene.settings.C
        self._form.setVisible(scene.model_type.has_classes)
        if not scene.model_type.has_classes:
            self.show_reason("This task has no classes. To weigh single points, select them: Edit, Weight.")
            return
        mode = "none" if set(scene.class_weights) == {1.0} and not self._typed_mode else "typed"
        mode = "balanced" if scene.class_weights == "balanced" else mode
        self.reason.clear()
        self._modes[mode].setChecked(True)
        counts = np.bincount(
            points.labels[~points.held_out & (points.weights > 0)], minlength=scene.class_count
        )
        has_C = "C" in scene.model_type.parameters
        self._show_rows(scene.class_count)
        for label, factor in enumerate(class_factors(scene).tolist()):
            name, count, box, class_C = self._rows[label]
            name.setText(shortened(scene.class_names[label], 40))
            count.setText(f"{counts[label]:,}")
            box.setAccessibleName(f"Weight of class {name.text()}")
            box.setMaximumWidth(round(72 * self.look.scale))
            box.show_value(float(f"{factor:.4g}") if mode == "balanced" else factor)
            class_C.setText(number(C * factor) if has_C else "—")
        notes = [MODES[mode]]
        if not has_C:
            notes.append("This model has no C: a point of weight 2 counts as two points.")
        elif np.isinf(C):
            notes.append("A hard margin allows no slack, so weights make no difference.")
        elif (points.weights != 1).any():
            notes.append("A point's own weight multiplies the C of its class.")
        self.caption.setText(" ".join(notes))

    def slide_content(self) -> Part:
        rows = [[cell.text() for cell in row] for row in self._rows[: self.document.scene.class_count]]
        table = TablePart(_HEADINGS, rows, (LEFT, RIGHT, RIGHT, RIGHT))
        return Zoomed(Column(table, Text(self.caption.text(), centred=True)), 1.5 if len(rows) < 6 else 1)

    def _choose(self, mode: str) -> None:
        scene, self._typed_mode = self.document.scene, mode == "typed"
        typed = tuple(class_factors(scene).tolist())
        if scene.class_weights == "balanced":  # as they are shown; a scene with no points has none
            typed = tuple(float(f"{factor:.4g}") or 1.0 for factor in typed)
        changed = replace(
            scene,
            class_weights="balanced"
            if mode == "balanced"
            else typed
            if self._typed_mode
            else (1.0,) * len(typed),
        )
        self.document.edit(changed, "change of class weights")
        self.refresh()

    def _set_weight(self, label: int, weight: float) -> None:
        self.document.attempt(partial(weigh_class, label=label, weight=weight), "change of class weights")
