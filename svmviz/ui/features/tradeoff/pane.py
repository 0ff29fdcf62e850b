"""One of the three plots of the Compare dock, with its C and its statistics."""

import math
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.draw.events import Pointer
from svmviz.draw.numerals import count, number
from svmviz.engine.selection.sweep import model_values
from svmviz.engine.training.parameters import check, conflict, has_margin
from svmviz.errors import InputError
from svmviz.figure.captions import failure
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.pipeline import Pipeline
from svmviz.report.metrics import errors_of
from svmviz.report.quantity import error_text
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.layouts import STRETCH, hbox, set_layout, vbox
from svmviz.ui.parts import button, sentence
from svmviz.ui.slide.layout import Column, Part
from svmviz.ui.slide.plane import PlanePart
from svmviz.ui.slide.text import Text, heading
from svmviz.ui.widgets import CENTER, Label, NumberBox, named
from svmviz.views.plane.plane import PlanePart as Plane
from svmviz.views.plane.tools import PanTool

CS = {"small": 0.01, "medium": 1.0, "large": 100.0}


def _key_numbers(outcome: Outcome) -> str:
    fit, model_type = outcome.model, outcome.model_type
    if fit is None or failure(outcome):
        return failure(outcome)
    if fit.status == "running":
        return "Solving…"
    values, geometry = model_values(fit), []
    if outcome.machine and has_margin(fit.settings) and not model_type.has_targets:
        geometry.append(f"margin {number(outcome.machine.margin, 3)}")
    if not math.isnan(values.get("support_vectors", math.nan)):
        geometry.append(count(int(values["support_vectors"]), model_type.support_noun))
    if not geometry and "penalty_term" in values:
        geometry.append(f"penalty {number(values['penalty_term'], 3)}")
    found = errors_of(outcome)
    named = {f"training {model_type.error_name}": found.training, "test": found.test}
    errors = [f"{name} {error_text(error, model_type)}" for name, error in named.items() if error is not None]
    return "\n".join(", ".join(line) for line in (geometry, errors))


class _ClickTool(PanTool):
    def __init__(self, canvas: "PaneCanvas") -> None:
        super().__init__(canvas.plane)
        self._canvas = canvas

    def click(self, pointer: Pointer) -> None:
        if not pointer.right:
            self._canvas.clicked.emit()


class PaneCanvas(Canvas):
    clicked = Signal()
    view_changed = Signal(object)  # the view, after a pan or a zoom

    def __init__(self, document: Document) -> None:
        super().__init__(Plane(document, "", with_legend=False))
        self.setMinimumSize(150, 100)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plane.set_tool(_ClickTool(self))
        self.plane.moved.connect(lambda: self.view_changed.emit(self.plane.viewport.view))


class Pane(QWidget):
    c_changed = Signal()

    def __init__(self, document: Document, size: str) -> None:
        super().__init__()
        self.C, self.pipeline, self._document, self._default_C = CS[size], Pipeline(), document, CS[size]
        self.canvas = named(PaneCanvas(document), f"compare_{size}")
        self.canvas.setAccessibleName(f"The model with the {size} C")
        self.canvas.clicked.connect(self._use_C)
        self._box = named(NumberBox(f"{size.title()} C", "The C of this picture."), f"compare_{size}_C")
        self._box.entered.connect(self._set_C)
        self._box.refused.connect(document.refused)
        self._use = button(f"compare_{size}_use", "Use", "Give the main canvas this C.", self._use_C)
        self._numbers = sentence(f"compare_{size}_numbers")
        self._numbers.setAlignment(CENTER)
        head = hbox(STRETCH, Label(f"{size.title()} C", "heading"), self._box, self._use, STRETCH)
        set_layout(self, vbox(head, (self.canvas, 1), self._numbers, spacing=3))

    def refresh(self, scale: float) -> None:
        settings = self._document.scene.settings
        if conflict(replace(settings, C=self.C)):  # ∞, typed before a solver was chosen that has none
            self.C = self._default_C
        self._box.show_value(self.C)
        for widget in (self._box, self._use):
            widget.setFixedWidth(round(56 * scale))
        self._use.setText("In use" if settings.C == self.C else "Use")
        self._numbers.setFixedHeight(round(32 * scale))

    def show_figure(self, figure: Figure) -> None:
        self.canvas.plane.show_figure(figure)
        self._numbers.setText(_key_numbers(self._document.disclosed(figure.outcome)))

    def part(self) -> Part:
        numbers = Text(self._numbers.text(), centred=True, size=12)
        return Column(heading(f"C = {number(self.C)}"), PlanePart(self.canvas, with_legend=False), numbers)

    def _use_C(self) -> None:
        self._document.configure(C=self.C)

    def _set_C(self, C: float) -> None:
        try:
            check(replace(self._document.scene.settings, C=C))
        except InputError as error:
            self._document.refused.emit(str(error))
        else:
            self.C = C
            self.c_changed.emit()
