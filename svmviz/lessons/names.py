"""The parts of the window that a lesson may name."""

DOCKS = (
    *("points", "c_path", "heat_map", "compare", "sweep", "alpha_path", "evaluate", "class_weights"),
    *("confusion", "roc", "precision_recall", "truth"),
    *("watch", "race", "loss_plot", "dual", "weights", "worked"),
    *("feature_space", "lift", "gram", "compose", "strings", "ranking", "differences"),
)
RENAMED_DOCKS = {"test_points": "evaluate"}  # the old names stay valid
_SHOWN_IN = RENAMED_DOCKS | {"lift": "feature_space"}


def dock_of(name: str) -> str:
    """The window's dock that shows the view of this name."""
    return _SHOWN_IN.get(name, name)
