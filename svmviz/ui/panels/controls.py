"""Kernel, C and solver, each with just the parameters that apply."""

import math
from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from svmviz.engine.model_type import VARIANTS
from svmviz.engine.ranges import Expression
from svmviz.engine.registry import PARAMETERS, conflict
from svmviz.figure.controls import applicable
from svmviz.figure.numerals import number
from svmviz.live.document import Document
from svmviz.ui.panels.kernel import KernelControl
from svmviz.ui.panels.model import ModelChoice, NuReadings
from svmviz.ui.panels.setting import Control, NumberControl, make_control
from svmviz.ui.widgets import ElidedLabel, Label, describe, named

_EXTRA_ROWS = {
    "multiclass": (),
    "kernel": ("expression",),
    "C": ("C_slider", "spellings", "nu_shares", "nu_equivalent"),
    "solver": (),
}
GROUPS = {
    group: (*(name for name, parameter in PARAMETERS.items() if parameter.group == group), *extra)
    for group, extra in _EXTRA_ROWS.items()
}


class Controls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._only: set[str] | None = None
        self._shown_for: object = None
        self._rows: dict[str, list[QWidget]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnStretch(1, 1)
        self._kernel = KernelControl(document)
        self._controls: list[Control] = []
        self._hard = named(QCheckBox("Hard margin"), "hard")
        self._hard.toggled.connect(self._set_hard)
        self._gamma_rule = named(ElidedLabel(tone="muted"), "gamma_rule")
        self._conventions = ElidedLabel(tone="muted")
        describe(
            self._conventions,
            "C in other conventions",
            "The same model as other courses write it: ‖w‖² + C′Σξ with C′ = 2C, "
            "and (λ/N)‖w‖² + (1/N)Σ loss with λ = 1/(2C).",
        )
        self._model, self._nu_readings = ModelChoice(document), NuReadings(document)
        label = Label("Model", "heading")
        self._rows["model"] = [self._model, label]
        self._grid.addWidget(label, 0, 0)
        self._grid.addWidget(self._model, 0, 1)
        for name, parameter in PARAMETERS.items():
            if parameter.group:
                self._add_setting(name)
        document.scene_changed.connect(self.refresh)
        document.figure_changed.connect(self._nu_readings.refresh)
        self.refresh()

    def show_only(self, names: Collection[str] | None) -> None:
        """Names of GROUPS or of single rows; None brings everything back."""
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
        describe(self._hard, "Hard margin", reason or "C = ∞: no slack is allowed at all.")
        with QSignalBlocker(self._hard):
            self._hard.setChecked(math.isinf(settings.C))
        self._conventions.setText(
            f"C′ = 2C = {number(2 * settings.C, 3)}    λ = {number(0.5 / settings.C, 3)}"
        )
        shown = self._applicable() if self._only is None else self._applicable() & self._only
        if shown & {"gamma", "sigma"} and isinstance(settings.gamma, str):
            self._gamma_rule.setText(f"“{settings.gamma}”: γ is set from the data.")
            shown.add("gamma_rule")
        for name, widgets in self._rows.items():
            for widget in widgets:
                if widget.isHidden() == (name in shown):
                    widget.setVisible(name in shown)

    def _applicable(self) -> set[str]:
        settings = self._document.scene.settings
        rows = applicable(self._document.scene)
        if "C" in rows:
            rows.update(("C_slider", "spellings"))
        if settings.task in VARIANTS:
            rows.add("model")
        if "nu" in rows:
            rows.add("nu_shares")
        if settings.model_type.replaced_by_nu:
            rows.add("nu_equivalent")
        if settings.model_type.is_kernel_machine and self._kernel.wanted:
            rows.add("expression")
        return rows

    def _set_hard(self, hard: bool) -> None:
        self._document.configure(C=math.inf if hard else self._document.last_finite_c)

    def _add_row(self, name: str, widget: QWidget) -> None:
        row, parameter = self._grid.rowCount(), PARAMETERS.get(name)
        self._rows[name] = [widget]
        if parameter:
            label = Label(parameter.title, "heading" if name in GROUPS else "")
            label.setToolTip(parameter.explanation)
            self._grid.addWidget(label, row, 0)
            self._rows[name].append(label)
        self._grid.addWidget(widget, row, 1 if parameter else 0, 1, 1 if parameter else 2)

    def _add_setting(self, name: str) -> None:
        if name in GROUPS and self._rows.keys() - {"model", "multiclass"}:
            self._grid.setRowMinimumHeight(self._grid.rowCount(), 4)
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
        elif name == "C":  # it spans nine decades, so its slider has a row to itself
            assert isinstance(control, NumberControl) and control.slider is not None
            control.row.addWidget(self._hard)
            self._add_row("C_slider", control.slider)
            self._add_row("spellings", self._conventions)
