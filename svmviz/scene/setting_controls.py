"""The controls of the settings: which there are, what each shows and offers, and how far its slider goes."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from svmviz.engine.kernels.build import choices, parameters, resolve_gamma
from svmviz.engine.problems.model_type import nu_in_use
from svmviz.engine.ranges import Options
from svmviz.engine.sigma import typed_as
from svmviz.engine.training.applicability import settings_in_effect
from svmviz.engine.training.parameters import PARAMETERS, conflict, range_of
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.preprocessed import training_features
from svmviz.scene.scene import Scene

STEPS_PER_DECADE = 40
EXPRESSION_HELP = (
    "Combine kernels with +, *, ^, exp( ) and normalize( ), as in 2*rbf(gamma=0.5) + poly(degree=2)."
)
Offer = tuple[dict[str, str], dict[str, str]]  # each option's explanation, and why some cannot be chosen


class SliderRange(NamedTuple):
    """The box beside a slider takes any valid value. Whole limits give whole steps."""

    low: float
    high: float
    log: bool = False


# For each setting that has a control, the setting under which it stands.
CONTROL_GROUPS = {
    **dict.fromkeys(("multiclass", "break_ties"), "multiclass"),
    **dict.fromkeys(("kernel", "gamma", "sigma", "degree", "coef0"), "kernel"),
    **dict.fromkeys(("C", "nu", "epsilon"), "C"),
    **dict.fromkeys(
        ("solver", "loss", "penalty", "step_size", "schedule", "epochs", "average", "random_state"), "solver"
    ),
}
SLIDERS = {
    "gamma": SliderRange(1e-3, 1e3, log=True),
    "sigma": SliderRange(0.02, 20.0, log=True),
    "degree": SliderRange(1, 10),
    "coef0": SliderRange(-3.0, 3.0),
    "C": SliderRange(1e-3, 1e6, log=True),
    "nu": SliderRange(0.01, 1.0),
    "epsilon": SliderRange(0.0, 2.0),
    "neighbours": SliderRange(1, 25),
}


def applicable(scene: Scene) -> set[str]:
    """The settings that have an effect on the scene's model."""
    names = settings_in_effect(scene.settings)
    if scene.is_multiclass:
        names |= {"multiclass", "break_ties"} if scene.settings.multiclass == "ovo" else {"multiclass"}
        names -= {"solver"} if scene.settings.is_joint else set()  # it has methods of its own
    return names


def _gamma_or_sigma(scene: Scene, name: str) -> float | str:
    """Each follows the other. Under “scale” or “auto” it is the value in use."""
    settings = scene.settings
    if isinstance(settings.gamma, str) and "gamma" in parameters(settings.kernel):
        with suppress(InputError):  # the canvas gives the cause
            settings = replace(settings, gamma=resolve_gamma(settings.gamma, training_features(scene)))
    value = getattr(settings, name) or ""
    is_typed = settings is scene.settings and typed_as(settings.gamma) == name
    return value if is_typed or isinstance(value, str) else float(f"{value:.3g}")


def shown_value(scene: Scene, name: str) -> float | str:
    if name in ("gamma", "sigma"):
        return _gamma_or_sigma(scene, name)
    value = nu_in_use(scene.settings) if name == "nu" else getattr(scene.settings, name)
    return PARAMETERS[name].none_word if value is None else value


def options(scene: Scene, name: str) -> Offer:
    allowed, refusals = range_of(name, scene.settings), {}
    assert isinstance(allowed, Options)
    for option in allowed.explanations:
        try:
            edits.configure(scene, **{name: option})
        except InputError as error:
            refusals[option] = str(error)
    return dict.fromkeys(PARAMETERS[name].words, "") | dict(allowed.explanations), refusals


def kernel_options(scene: Scene) -> Offer:
    offered = choices(scene.points.kind)
    reasons = {name: conflict(replace(scene.settings, kernel=name)) for name in offered}
    return offered, {name: reason for name, reason in reasons.items() if reason}


@dataclass(frozen=True)
class SliderScale:
    """The whole-number positions of a slider, each of which is a round value."""

    low: float
    high: float
    log: bool = False

    @property
    def _unit(self) -> float:
        is_whole = isinstance(self.low, int)
        return 1.0 if is_whole else 10.0 ** math.floor(math.log10((self.high - self.low) / 50))

    @property
    def ends(self) -> tuple[int, int]:
        return self.position(self.low), self.position(self.high)

    def position(self, value: float) -> int:
        value = min(max(value, self.low), self.high)
        return round(STEPS_PER_DECADE * math.log10(value) if self.log else value / self._unit)

    def value(self, position: int) -> float:
        if self.log:
            return float(f"{10 ** (position / STEPS_PER_DECADE):.2g}")
        return float(f"{position * self._unit:.10g}")

    def extended_to(self, value: float) -> "SliderScale":
        """For a value outside its range, a logarithmic slider extends to a decade beyond that value."""
        if not (self.log and 1e-300 < value < 1e300):
            return self
        low = value / 10 if value < self.low else self.low
        return replace(self, low=low, high=value * 10 if value > self.high else self.high)


def slider_scale(scene: Scene, name: str) -> SliderScale:
    """The range of a setting's slider. In regression, C and ε are in the units of the target."""
    unit = scene.task.slider_unit(scene) if name in scene.task.settings_in_units_of_y else 1
    low, high, log = SLIDERS[name]
    return SliderScale(low * unit, high * unit, log)
