"""The layers of the canvas that can be switched on and off."""

from dataclasses import dataclass

from svmviz.scene.scene import Scene


@dataclass(frozen=True)
class Layer:
    title: str
    summary: str
    shown: bool = True
    is_common: bool = False  # to every model; each variant of a task lists which of the others it has
    setting: str = ""  # the on-off setting that switches it, for a layer that needs more than the model
    needs_many_classes: bool = False
    beside: str = ""  # the layer that a variant lists, if that is not this one


LAYERS = {
    "boundary": Layer("Boundary", "Where f = 0; the curve in regression; the score's contours in ranking"),
    "machine_lines": Layer(
        "All pairwise lines",
        "The line of each pair of classes, in their two colours; or of each class against the rest",
        False,
        needs_many_classes=True,
        beside="boundary",
    ),
    "margins": Layer("Margins", "Where f = ±1; the edges of the ε-tube in regression"),
    "band": Layer("Band", "The strip between the margins"),
    "shading": Layer("Shading", "The sign and size of f"),
    "probability": Layer(
        "Probabilities",
        "Contours of the probability of a class, fitted by cross-validation",
        setting="probability",
    ),
    "points": Layer("Points", "The training points", is_common=True),
    "test": Layer("Test points", "Points that are held out, drawn hollow", is_common=True),
    "support": Layer("Support vectors", "Rings on the points with α > 0; a larger α has a larger ring"),
    "slack": Layer("Slack whiskers", "From each violator to its own margin, where that is a true length"),
    "slack_values": Layer(
        "Slack values", "ξ as a number, where there is room. Among many points, zoom in to see it."
    ),
    "alpha_values": Layer("α values", "α as a number beside each support vector", False, beside="support"),
    "terms": Layer("Terms of f", "Over a number line, what each support vector adds to f", beside="support"),
    "mistakes": Layer("Mistakes", "A cross on each misclassified point or wrongly ordered pair"),
    "pairs": Layer("Pairs", "An arrow from the better item to the worse"),
    "direction": Layer("Direction", "w, with the items projected on it"),
    "ghosts": Layer("Pinned models", "Earlier models, kept for comparison", is_common=True),
    "optimum": Layer(
        "Exact optimum beside sgd", "The exact solution as a ghost, while sgd is the solver", False
    ),
    "hulls": Layer("Convex hulls", "The hull of each class and the shortest segment between them", False),
    "similarity": Layer("Kernel around the selection", "Shades with K(x, ·) for the selected point x", False),
    "grid": Layer("Grid", "Faint lines at the ticks", is_common=True),
    "legend": Layer("Legend", "What the marks mean", is_common=True),
    "unsolved": Layer("Hide the solution", "Only the points, to solve them by hand first", False, True),
}


def has_layer(scene: Scene, name: str) -> bool:
    if LAYERS[name].needs_many_classes and not scene.is_multiclass:
        return False
    return LAYERS[name].is_common or (LAYERS[name].beside or name) in scene.variant.layers


def shows(scene: Scene, name: str) -> bool:
    if scene.layers.get("unsolved") and not LAYERS[name].is_common:
        return False
    if setting := LAYERS[name].setting:
        return bool(getattr(scene.settings, setting))
    return scene.layers.get(name, LAYERS[name].shown)
