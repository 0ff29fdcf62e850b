"""Tools for teaching: each is a panel that takes over the canvas, in a dock of its own or within a lesson."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from svmviz.ui.features import late
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT

if TYPE_CHECKING:
    from svmviz.ui.features.teaching.panel import ToolPanel

ORDER = 50

_TITLES = {
    "own_line": ("Draw your own line", "Compare your line's margin and objective with the optimum's"),
    "geometry": ("Geometry", "The arrow w, a point's distance from the boundary, and rescaling by β"),
    "guess_support": ("Guess the support vectors", "Click the points that you think have α > 0"),
    "place_margins": ("Place the margins", "Find the boundary and margins from the support vectors"),
}


TOOLS: dict[str, Callable[[Host], "ToolPanel"]] = {
    name: late(__name__, f"{name}.{name.title().replace('_', '')}") for name in _TITLES
}


def install(window: Host) -> None:
    menu = window.menus["Teaching tools"] = window.menus["Lessons"].addMenu("Teaching tools")
    menu.setToolTipsVisible(True)
    for name, (title, tip) in _TITLES.items():
        window.add_dock(
            name,
            "Teaching tools",
            title,
            late(__name__, "exercise_dock.ExerciseDock", window, name, TOOLS[name]),
            LEFT,
            0.25,
            tip=tip,
        )
        window.docks[name].drives_canvas = True
    menu.addAction(window.commands["layer_hulls"])
    menu.addSeparator()
    tip = "The present boundary stays as a ghost"
    for name, text, support in (
        ("remove_support", "Remove the support vectors", True),
        ("remove_others", "Remove all other points", False),
    ):
        window.add_command(name, menu, text, late(__name__, "removal.remove", window, support), tip=tip)
    menu.addSeparator()
    tip = "The primal, the dual, their solution and the KKT conditions of a small scene"
    window.add_dock(
        "worked",
        "Teaching tools",
        "Worked solution",
        late(__name__, "worked.WorkedSolution", window),
        LEFT,
        0.33,
        tip=tip,
    )
