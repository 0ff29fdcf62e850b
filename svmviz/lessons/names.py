"""The parts of the window that a lesson may name."""

CONTROLS = (
    *("kernel", "expression", "gamma", "sigma", "degree", "coef0", "C", "epsilon", "nu", "multiclass"),
    *("solver", "loss", "penalty", "step_size", "schedule", "epochs", "random_state", "conventions"),
)
NUMBERS = (
    *("w", "b", "margin", "penalty", "loss", "objective"),
    *("support", "error", "test", "gap", "status", "machines", "undecided", "features", "tool"),
    *("epsilon", "threshold"),
)
DOCKS = (
    *("points", "c_path", "heat_map", "compare", "evaluate", "class_weights"),
    *("watch", "race", "loss_plot", "dual", "weights", "worked"),
    *("feature_space", "lift", "gram", "compose", "strings", "ranking", "differences"),
)
RENAMED_DOCKS = {"test_points": "evaluate"}  # the old names stay valid
_SHOWN_IN = RENAMED_DOCKS | {"lift": "feature_space"}
CURVES = {  # of the docks that can leave some out
    "c_path": ("training_error", "cv_error", "test_error", "margin", "support", "penalty_term", "loss_term"),
    "loss_plot": ("0/1", "hinge", "logistic", "square", "epsilon"),
}
TOOL_VALUES = {
    "own_line": tuple(
        f"{whose}_{name}" for whose in ("my", "best") for name in ("margin", "slack", "mistakes", "objective")
    ),
    "geometry": (
        *("beta", "w1", "w2", "b", "norm", "min_yf", "unit_distance"),
        *("probe_x1", "probe_x2", "probe_f", "probe_distance", "probe_class", "foot_x1", "foot_x2"),
    ),
    "guess_support": ("guessed", "support_count", "missing", "extra"),
    "place_margins": ("my_margin", "best_margin", "angle"),
}
ALWAYS_SHOWN = ("points", "grid", "legend")  # layers


def dock_of(name: str) -> str:
    """The window's dock that shows the view of this name."""
    return _SHOWN_IN.get(name, name)
