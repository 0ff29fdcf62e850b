"""Which settings have a control, under which heading it stands, and how far its slider goes."""

from typing import NamedTuple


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
