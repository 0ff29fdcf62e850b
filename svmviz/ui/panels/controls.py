"""Kernel, C and solver, each with just the parameters that apply."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QWidget

from svmviz.engine.kernels.build import parameters
from svmviz.engine.registry import PENALTIES, SCHEDULES, SOLVERS, conflict
from svmviz.errors import InputError
from svmviz.figure.numerals import number
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.ui.panels.kernel import KernelControl
from svmviz.ui.panels.setting import PARAMETERS, GammaControl, SettingControl
from svmviz.ui.widgets import Choice, ElidedLabel, Label, describe, named

EXPLANATIONS = {
    "solver": "The method that finds the optimum.",
    "loss": "What a point costs, given f at that point.",
    "penalty": "What the weights cost.",
    "schedule": "How the step size falls as the run goes on.",
    "hinge": "max(0, 1 − y·f): the support vector machine.",
    "logistic": "log(1 + exp(−y·f)): logistic regression.",
    "square": "½(f − y)²: ridge with L2, lasso with L1.",
    "epsilon": "max(0, |f − y| − ε): support vector regression.",
    "l2": "½‖w‖², which keeps the weights small.",
    "l1": "½‖w‖₁, which sets some weights to exactly 0.",
    "decay": "Falls like 1/t.",
    "sqrt": "Falls like 1/√t.",
    "constant": "Stays as it is.",
    **{name: solver.summary for name, solver in SOLVERS.items()},
}
GROUPS = {
    "kernel": ("kernel", "expression", "gamma", "degree", "coef0"),
    "C": ("C", "C_slider", "spellings", "epsilon"),
    "solver": ("solver", "loss", "penalty", "step_size", "schedule", "epochs", "random_state"),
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
        self._gamma = GammaControl(document)
        self._numbers = {
            name: self._gamma if name == "gamma" else SettingControl(document, name) for name in PARAMETERS
        }
        self._choices = {
            name: Choice(name.title(), EXPLANATIONS[name])
            for name in ("solver", "loss", "penalty", "schedule")
        }
        for name, choice in self._choices.items():
            choice.setObjectName(name)
            choice.chosen.connect(partial(self._choose, name))
        self._hard = named(QCheckBox("Hard margin"), "hard")
        self._hard.toggled.connect(self._set_hard)
        self._spellings = ElidedLabel(tone="muted")
        describe(
            self._spellings,
            "Other spellings of C",
            "The same model as other courses write it: ‖w‖² + C′Σξ with C′ = 2C, "
            "and (λ/N)‖w‖² + (1/N)Σ loss with λ = 1/(2C).",
        )
        self._lay_out()
        document.scene_changed.connect(self.refresh)
        self.refresh()

    def show_only(self, names: Collection[str] | None) -> None:
        """Names of GROUPS or of single rows; None brings everything back."""
        self._only = None if names is None else {row for name in names for row in GROUPS.get(name, (name,))}
        self.refresh()

    def refresh(self) -> None:
        scene = self._document.scene
        settings = scene.settings
        shown_for = (settings, scene.points.kind, self._only, self._kernel.choice.currentText())
        if shown_for == self._shown_for:  # as in every frame of a drag
            return
        self._kernel.refresh()
        self._shown_for = (*shown_for[:-1], self._kernel.choice.currentText())
        for control in self._numbers.values():
            control.refresh()
        offered = {
            "solver": SOLVERS,
            "loss": settings.model_type.losses,
            "penalty": PENALTIES,
            "schedule": SCHEDULES,
        }
        for name, options in offered.items():
            reasons = {option: self._refusal(name, option) for option in options}
            refusals = {option: reason for option, reason in reasons.items() if reason}
            explained = {option: EXPLANATIONS[option] for option in options}
            self._choices[name].offer(explained, getattr(settings, name), refusals)
        reason = conflict(replace(settings, C=math.inf))
        self._hard.setEnabled(reason is None)
        describe(self._hard, "Hard margin", reason or "C = ∞: no slack is allowed at all.")
        with QSignalBlocker(self._hard):
            self._hard.setChecked(math.isinf(settings.C))
        self._spellings.setText(f"C′ = 2C = {number(2 * settings.C, 3)}    λ = {number(0.5 / settings.C, 3)}")
        shown = self._applicable() if self._only is None else self._applicable() & self._only
        if "gamma" in shown and isinstance(settings.gamma, str):
            shown.add("gamma_rule")
        for name, widgets in self._rows.items():
            for widget in widgets:
                if widget.isHidden() == (name in shown):
                    widget.setVisible(name in shown)

    def _applicable(self) -> set[str]:
        settings = self._document.scene.settings
        rows = set(settings.model_type.parameters)
        if "C" in rows:
            rows.update(("C_slider", "spellings"))
        if not settings.model_type.is_kernel_machine:
            return rows
        rows.update(SOLVERS[settings.solver].parameters)
        rows.update(parameters(settings.kernel))
        if self._kernel.wanted:
            rows.add("expression")
        if settings.loss == "epsilon":
            rows.add("epsilon")
        if settings.solver == "sgd":
            rows.add("loss")
        if settings.solver == "sgd" or settings.loss == "square":
            rows.add("penalty")
        return rows

    def _refusal(self, name: str, option: str) -> str:
        try:
            edits.configure(self._document.scene, **{name: option})
        except InputError as error:
            return str(error)
        return ""

    def _choose(self, name: str, option: str) -> None:
        if not self._document.configure(False, **{name: option}):
            self._shown_for = None
            self.refresh()

    def _set_hard(self, hard: bool) -> None:
        self._document.configure(C=math.inf if hard else self._document.last_finite_c)

    def _add(self, name: str, widget: QWidget, title: str = "") -> None:
        row = self._grid.rowCount()
        self._rows[name] = [widget]
        if title:
            label = Label(title, "heading" if name in GROUPS else "")
            label.setToolTip(PARAMETERS[name].explanation if name in PARAMETERS else widget.toolTip())
            self._grid.addWidget(label, row, 0)
            self._rows[name].append(label)
        self._grid.addWidget(widget, row, 1 if title else 0, 1, 1 if title else 2)

    def _lay_out(self) -> None:
        self._add("kernel", self._kernel.choice, "Kernel")
        self._add("expression", self._kernel)
        self._add("gamma", self._gamma, PARAMETERS["gamma"].title)
        self._add("gamma_rule", self._gamma.rule)
        for name in ("degree", "coef0"):
            self._add(name, self._numbers[name], PARAMETERS[name].title)
        self._grid.setRowMinimumHeight(self._grid.rowCount(), 4)
        # C spans nine decades, so its slider has a row to itself.
        c = self._numbers["C"]
        row = c.layout()
        assert isinstance(row, QHBoxLayout) and c.slider is not None
        row.addWidget(self._hard)
        self._add("C", c, "C")
        self._add("C_slider", c.slider)
        self._add("spellings", self._spellings)
        self._add("epsilon", self._numbers["epsilon"], "ε")
        self._grid.setRowMinimumHeight(self._grid.rowCount(), 4)
        for name in GROUPS["solver"]:
            if name in self._choices:
                self._add(name, self._choices[name], name.title())
            else:
                self._add(name, self._numbers[name], PARAMETERS[name].title)
