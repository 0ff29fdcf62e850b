"""Kernel, C and solver, each with just the parameters that apply."""

import math
from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from svmviz.draw.numerals import number
from svmviz.engine.problems.model_type import VARIANTS, model_type_of
from svmviz.engine.ranges import Expression
from svmviz.engine.training.parameters import PARAMETERS, conflict
from svmviz.figure.controls import applicable
from svmviz.live.document import Document
from svmviz.ui.panels.kernel import KernelControl
from svmviz.ui.panels.model import ModelChoice, NuReadings
from svmviz.ui.panels.setting import Control, NumberControl, make_control
from svmviz.ui.widgets import ElidedLabel, Label, describe, named

_EXTRA_ROWS = {
    "multiclass": (),
    "kernel": ("expression",),
    "C": ("C_slider", "nu_shares", "nu_equivalent"),
    "conventions": ("conventions",),
    "solver": (),
}
GROUPS = {
    group: (*(name for name, parameter in PARAMETERS.items() if parameter.group == group), *extra)
    for group, extra in _EXTRA_ROWS.items()
}


class Controls(QWidget):
    """In a column. A subclass can override `lay_out` and `show_rows`."""

    every_task = False  # whether the choice of model also lists those of other tasks

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._only: set[str] | None = None
        self._more = False
        self._shown_for: object = None
        self.rows: dict[str, list[QWidget]] = {}  # a control, and then its label if it has one
        self._kernel = KernelControl(document)
        self._controls: list[Control] = []
        self._hard = named(QCheckBox("Hard margin"), "hard")
        self._hard.toggled.connect(self._set_hard)
        self._gamma_rule = named(ElidedLabel(tone="muted"), "gamma_rule")
        self._conventions = named(ElidedLabel(tone="muted"), "conventions")
        describe(
            self._conventions,
            "C in other conventions",
            "The same model as other courses write it: ‖w‖² + C′Σξ with C′ = 2C, "
            "and (λ/N)‖w‖² + (1/N)Σ loss with λ = 1/(2C).",
        )
        self._model, self._nu_readings = ModelChoice(document, self.every_task), NuReadings(document)
        self.rows["model"] = [self._model, Label("Model", "heading")]
        for name, parameter in PARAMETERS.items():
            if parameter.group:
                self._add_setting(name)
        self.lay_out()
        document.scene_changed.connect(self.refresh)
        document.figure_changed.connect(self._nu_readings.refresh)
        self.refresh()

    def lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(5)
        grid.setColumnStretch(1, 1)
        for name, (control, *labels) in list(self.rows.items()):
            if labels and name in GROUPS and name not in ("multiclass", "kernel"):
                grid.setRowMinimumHeight(grid.rowCount(), 4)
            row = grid.rowCount()
            for label in labels:
                grid.addWidget(label, row, 0)
            grid.addWidget(control, row, len(labels), 1, 2 - len(labels))
            if name == "C":  # it spans nine decades, so its slider has a row to itself
                assert isinstance(control, NumberControl) and control.slider is not None
                grid.addWidget(control.slider, row + 1, 0, 1, 2)
                self.rows["C_slider"] = [control.slider]

    def show_rows(self, names: Collection[str]) -> None:
        for name, widgets in self.rows.items():
            for widget in widgets:
                if widget.isHidden() == (name in names):
                    widget.setVisible(name in names)

    def show_only(self, names: Collection[str] | None, more: bool = False) -> None:
        """Names of GROUPS or of single rows. None brings back the usual ones, and with `more` all."""
        self._more = more
        self._only = None if names is None else {row for name in names for row in GROUPS.get(name, (name,))}
        self.refresh()

    def refresh(self) -> None:
        scene = self._document.scene
        settings = scene.settings
        shown_for = (
            settings,
            scene.points.kind,
            scene.is_multiclass,
            self._only,
            self._more,
            self._kernel.choice.currentText(),
        )
        if shown_for == self._shown_for:  # as in every frame of a drag
            return
        self._kernel.refresh()
        self._shown_for = (*shown_for[:-1], self._kernel.choice.currentText())
        self._model.refresh()
        for control in self._controls:
            control.refresh()
        reason = conflict(replace(settings, C=math.inf))
        self._hard.setEnabled(reason is None)
        describe(
            self._hard,
            "Hard margin",
            reason or "C = ∞: every point must lie outside the band, on its own side.",
        )
        with QSignalBlocker(self._hard):
            self._hard.setChecked(math.isinf(settings.C))
        self._conventions.setText(
            f"C′ = 2C = {number(2 * settings.C, 3)}    λ = {number(0.5 / settings.C, 3)}"
        )
        shown = self._applicable() if self._only is None else self._applicable() & self._only
        if self._only is None and not self._more:
            shown.discard("conventions")
        if shown & {"gamma", "sigma"} and isinstance(settings.gamma, str):
            self._gamma_rule.setText(f"“{settings.gamma}”: γ is set from the data.")
            shown.add("gamma_rule")
        self.show_rows(shown)

    def _applicable(self) -> set[str]:
        settings = self._document.scene.settings
        rows = applicable(self._document.scene)
        if "C" in rows:
            rows.update(("C_slider", "conventions"))
        if settings.task in VARIANTS or self.every_task:
            rows.add("model")
        if "nu" in rows:
            rows.add("nu_shares")
        if model_type_of(settings).replaced_by_nu:
            rows.add("nu_equivalent")
        if model_type_of(settings).is_kernel_machine and self._kernel.wanted:
            rows.add("expression")
        return rows

    def _set_hard(self, hard: bool) -> None:
        self._document.configure(C=math.inf if hard else self._document.last_finite_c)

    def _add_row(self, name: str, widget: QWidget) -> None:
        self.rows[name] = [widget]
        if parameter := PARAMETERS.get(name):
            label = Label(parameter.title, "heading" if name in GROUPS else "")
            label.setToolTip(parameter.explanation)
            self.rows[name].append(label)

    def _add_setting(self, name: str) -> None:
        if isinstance(PARAMETERS[name].range, Expression):
            self._add_row(name, self._kernel.choice)
            self._add_row("expression", self._kernel)
            return
        control = make_control(self._document, name)
        self._controls.append(control)
        self._add_row(name, control)
        if name == "sigma":
            self._add_row("gamma_rule", self._gamma_rule)
        elif name == "nu":
            self._add_row("nu_shares", self._nu_readings.shares)
            self._add_row("nu_equivalent", self._nu_readings.equivalent)
        elif name == "C":
            assert isinstance(control, NumberControl)
            control.row.addWidget(self._hard)
            self._add_row("conventions", self._conventions)
