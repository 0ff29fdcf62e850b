"""The parts of the window that a lesson may name, each with its title."""

from svmviz.engine.training.parameters import PARAMETERS
from svmviz.report import QUANTITIES, SUMMARY
from svmviz.scene.layers import LAYERS
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import CONTROL_GROUPS
from svmviz.views.exercises import EXERCISES
from svmviz.views.registry import all_views

ALWAYS_SHOWN = ("points", "grid", "legend")  # layers


def layers() -> dict[str, str]:
    return {name: each.title for name, each in LAYERS.items() if name not in (*ALWAYS_SHOWN, "unsolved")}


def controls() -> dict[str, str]:
    settings = {name: each.title for name, each in PARAMETERS.items() if name in CONTROL_GROUPS}
    return settings | {"model": "Model", "expression": "The kernel's expression", "conventions": "C′ and λ"}


def numbers() -> dict[str, str]:
    titles = {
        key: QUANTITIES[key].title(Scene()) if key in QUANTITIES else key.capitalize() for key in SUMMARY
    }
    return titles | {"tool": "The exercise's table"}


def docks() -> dict[str, str]:
    """An exercise is named as a step's tool. Views that are reached by name alone also show that name."""
    views = (view for view in all_views().values() if view.name not in EXERCISES)
    return {view.name: view.title if view.listed else f"{view.title} ({view.name})" for view in views}


def curves(view: str) -> tuple[str, ...]:
    """Those that a view can leave out."""
    return getattr(all_views()[view].options, "CURVES", ())


LISTS = {  # the fields of a step that list names
    "layers": ("On the plane", layers),
    "docks": ("Views", docks),
    "controls": ("Controls", controls),
    "numbers": ("Numbers", numbers),
}
