"""The control for each numeric setting, built from a description of it."""

from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmviz.engine.kernels.build import parameters, resolve_gamma
from svmviz.errors import InputError
from svmviz.live.document import Document
from svmviz.scene.training import inputs
from svmviz.ui.widgets import ElidedLabel, NumberBox, Slider, named


@dataclass(frozen=True)
class Parameter:
    title: str
    explanation: str
    sweep: tuple[float, float] | None = None  # the slider's range; the box takes any value
    log: bool = False
    whole: bool = False
    words: tuple[str, ...] = ()  # that may be typed for a number


PARAMETERS = {
    "C": Parameter(
        "C",
        "The price of slack. A large C follows the data; a small C buys a wide margin.",
        (1e-3, 1e6),
        True,
    ),
    "gamma": Parameter(
        "γ",
        "Gamma: the larger it is, the shorter a point's reach. Type “scale” to set it from the data.",
        (1e-3, 1e3),
        log=True,
        words=("scale", "auto"),
    ),
    "degree": Parameter("Degree", "The power d of the kernel (γ·xᵀz + c)^d.", (1, 10), whole=True),
    "coef0": Parameter("c", "The constant added to γ·xᵀz; scikit-learn calls it coef0.", (-3.0, 3.0)),
    "epsilon": Parameter("ε", "Epsilon: errors up to this size cost nothing.", (0.0, 2.0)),
    "step_size": Parameter(
        "Step η", "The first step size. “auto” chooses it from the data.", words=("auto",)
    ),
    "epochs": Parameter("Epochs", "Passes over the data. “auto” chooses them.", whole=True, words=("auto",)),
    "random_state": Parameter("Seed", "The same seed samples the points in the same order.", whole=True),
}


class SettingControl(QWidget):
    def __init__(self, document: Document, name: str) -> None:
        super().__init__()
        self._document, self._name = document, name
        self._parameter = parameter = PARAMETERS[name]
        self.box = NumberBox(parameter.title, parameter.explanation, parameter.words)
        self.box.setObjectName(name)
        self.box.entered.connect(self._set)
        self.box.refused.connect(document.refused)
        self.slider: Slider | None = None
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        if parameter.sweep:
            self.slider = Slider(
                f"{parameter.title} slider", parameter.explanation, *parameter.sweep, parameter.log
            )
            self.slider.setObjectName(f"{name}_slider")
            self.slider.swept.connect(self._sweep)
            self.slider.sliderReleased.connect(document.end_gesture)
            row.addWidget(self.slider, 1)
        row.addWidget(self.box)

    def refresh(self) -> None:
        value = getattr(self._document.scene.settings, self._name)
        self.show_value("auto" if value is None else value)

    def show_value(self, value: float | str) -> None:
        self.box.show_value(value)
        if self.slider and not isinstance(value, str):
            self.slider.show_value(value)

    def _sweep(self, value: float) -> None:
        self._set(value, gesture=True)

    def _set(self, value: float | str | None, gesture: bool = False) -> None:
        if value == "auto" and self._name != "gamma":
            value = None
        elif self._parameter.whole and isinstance(value, float) and value.is_integer():
            value = int(value)
        self._document.configure(gesture, **{self._name: value})


class GammaControl(SettingControl):
    """Under “scale” or “auto” it shows the γ in use. `rule`, which says so, is placed by the caller."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "gamma")
        self.rule = named(ElidedLabel(tone="muted"), "gamma_rule")
        document.scene_changed.connect(self.refresh)

    def refresh(self) -> None:
        scene = self._document.scene
        gamma = scene.settings.gamma
        if isinstance(gamma, str) and "gamma" in parameters(scene.settings.kernel):
            self.rule.setText(f"“{gamma}”: γ is set from the data.")
            with suppress(InputError):  # the banner gives the cause
                gamma = float(f"{resolve_gamma(gamma, inputs(scene)[~scene.points.held_out]):.3g}")
        self.show_value(gamma)
