"""The control for each setting, built from its entry in the table of settings."""

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QWidget

from svmviz.engine.ranges import Boolean, Options
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.figure import controls
from svmviz.live.document import Document
from svmviz.ui.widgets import Choice, NumberBox, Slider, describe, named


class BooleanControl(QCheckBox):
    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self._document, self._name = document, name
        describe(named(self, name), PARAMETERS[name].title, PARAMETERS[name].explanation)
        self.clicked.connect(self._set)

    def refresh(self) -> None:
        self.setChecked(getattr(self._document.scene.settings, self._name))

    def _set(self) -> None:
        self._document.configure(False, **{self._name: self.isChecked()})
        self.refresh()


class ChoiceControl(Choice):
    """An option that conflicts with the other settings is disabled, with the reason as its tooltip."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(PARAMETERS[name].title, PARAMETERS[name].explanation)
        self._document, self._name, self._parameter = document, name, PARAMETERS[name]
        self.setObjectName(name)
        self.chosen.connect(self._choose)

    def refresh(self) -> None:
        scene = self._document.scene
        options, refusals = controls.options(scene, self._name)
        self.offer(options, str(controls.shown_value(scene, self._name)), refusals)

    def _choose(self, option: str) -> None:
        if not self._document.configure(False, **{self._name: self._parameter.convert(option)}):
            self.refresh()


class NumberControl(QWidget):
    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self._document, self._name = document, name
        self._parameter = parameter = PARAMETERS[name]
        self.box = NumberBox(parameter.title, parameter.explanation, parameter.words)
        self.box.setObjectName(name)
        self.box.entered.connect(self._set)
        self.box.refused.connect(document.refused)
        self.slider: Slider | None = None
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        if parameter.slider:
            self.slider = Slider(
                f"{parameter.title} slider", parameter.explanation, *parameter.slider, parameter.log
            )
            self.slider.setObjectName(f"{name}_slider")
            self.slider.swept.connect(self._sweep)
            self.slider.sliderReleased.connect(document.end_gesture)
            self.row.addWidget(self.slider, 1)
        self.row.addWidget(self.box)

    def refresh(self) -> None:
        self.show_value(controls.shown_value(self._document.scene, self._name))

    def show_value(self, value: float | str) -> None:
        self.box.show_value(value)
        if self.slider and not isinstance(value, str):
            self.slider.show_value(value, controls.slider_scale(self._document.scene, self._name))

    def _sweep(self, value: float) -> None:
        self._set(value, gesture=True)

    def _set(self, value: float | str | None, gesture: bool = False) -> None:
        self._document.configure(gesture, **{self._name: self._parameter.convert(value)})


class DataDependentControl(NumberControl):
    """γ and σ under “scale” change with the points, and so do the sliders of C and ε in regression."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document, name)
        document.scene_changed.connect(self._follow_points)

    def _follow_points(self) -> None:
        document = self._document
        follows_drag = self._name in ("gamma", "sigma") and isinstance(document.scene.settings.gamma, str)
        if follows_drag or not document.history.in_gesture:
            self.refresh()


Control = BooleanControl | ChoiceControl | NumberControl


def make_control(document: Document, name: str) -> Control:
    if isinstance(PARAMETERS[name].range, Boolean):
        return BooleanControl(document, name)
    if isinstance(PARAMETERS[name].range, Options):
        return ChoiceControl(document, name)
    if name in ("gamma", "sigma", "C", "epsilon"):
        return DataDependentControl(document, name)
    return NumberControl(document, name)
