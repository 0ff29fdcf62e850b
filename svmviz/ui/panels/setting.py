"""The control for each setting, built from its entry in the table of settings."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QWidget

from svmviz.engine.kernels.build import parameters, resolve_gamma
from svmviz.engine.ranges import Boolean, Options
from svmviz.engine.registry import PARAMETERS, range_of
from svmviz.engine.sigma import typed_as
from svmviz.errors import InputError
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.scene.preprocessed import training_features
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
        scene, refusals = self._document.scene, {}
        allowed = range_of(self._name, scene.settings)
        assert isinstance(allowed, Options)
        for option in allowed.explanations:
            try:
                edits.configure(scene, **{self._name: option})
            except InputError as error:
                refusals[option] = str(error)
        options = dict.fromkeys(self._parameter.words, "") | dict(allowed.explanations)
        self.offer(options, getattr(scene.settings, self._name) or self._parameter.none_word, refusals)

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
        settings = self._document.scene.settings
        value = settings.nu_in_use if self._name == "nu" else getattr(settings, self._name)
        self.show_value(self._parameter.none_word if value is None else value)

    def show_value(self, value: float | str) -> None:
        self.box.show_value(value)
        if self.slider and not isinstance(value, str):
            self.slider.show_value(value)

    def _sweep(self, value: float) -> None:
        self._set(value, gesture=True)

    def _set(self, value: float | str | None, gesture: bool = False) -> None:
        self._document.configure(gesture, **{self._name: self._parameter.convert(value)})


class GammaControl(NumberControl):
    """γ or σ, each of which follows the other. Under “scale” or “auto” it shows the value in use."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document, name)
        document.scene_changed.connect(self.refresh)

    def refresh(self) -> None:
        scene = self._document.scene
        settings = scene.settings
        if isinstance(settings.gamma, str) and "gamma" in parameters(settings.kernel):
            with suppress(InputError):  # the banner gives the cause
                settings = replace(settings, gamma=resolve_gamma(settings.gamma, training_features(scene)))
        value = getattr(settings, self._name) or ""
        is_typed = settings is scene.settings and typed_as(settings.gamma) == self._name
        self.show_value(value if is_typed or isinstance(value, str) else float(f"{value:.3g}"))


Control = BooleanControl | ChoiceControl | NumberControl


def make_control(document: Document, name: str) -> Control:
    if isinstance(PARAMETERS[name].range, Boolean):
        return BooleanControl(document, name)
    if isinstance(PARAMETERS[name].range, Options):
        return ChoiceControl(document, name)
    return (GammaControl if name in ("gamma", "sigma") else NumberControl)(document, name)
