"""Which views there are. Each registers itself when its group's package is imported, on first use."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from svmviz.draw.numerals import shortened
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.views.view import View


@dataclass(frozen=True)
class Group:
    """Views that answer one question. They are one entry of the menu Explore, and share a dock."""

    title: str
    summary: str
    keys: str = ""
    icon: str = ""  # a Material Design name
    share: float = 0.37  # of the window's width
    task: str = ""  # the one task that it is for, if any; it then opens and closes with that task
    in_explore: bool = True  # otherwise another menu lists its views one by one

    def serves(self, scene: Scene) -> bool:
        return self.task in ("", scene.settings.task)


GROUPS: dict[str, Group] = {  # by the name of their package in `views`
    "evaluate": Group(
        "Evaluate", "Errors, the confusion matrix, ROC curves and test points", icon="clipboard-check-outline"
    ),
    "tune": Group(
        "Tune",
        "Vary C or any other setting: its path, a heat map, or some values side by side",
        "Ctrl+P",
        "chart-bell-curve-cumulative",
        share=0.42,
    ),
    "solver": Group("Watch the solver", "Run the solver one step at a time, or race it against the others"),
    "optimum": Group("Losses, α and w", "Each point's loss and α, and the weight of each feature"),
    "space": Group("Feature space", "Where the boundary is flat, the lift, and kernel PCA", "Ctrl+F"),
    "kernel": Group("Kernel", "The Gram matrix, composed kernels, and strings, graphs and images", "Ctrl+K"),
    "ranking": Group("Ranking", "The order that f gives, in the Rank task", share=0.32, task="rank"),
    "exercises": Group("Teaching tools", "Exercises, and the worked solution", share=0.32, in_explore=False),
    "data": Group("Data", "Generate points, edit them in a table, and weigh the classes", in_explore=False),
}

_VIEWS: dict[str, type[View[Any]]] = {}
Subclass = TypeVar("Subclass", bound=type[View[Any]])


def register(view: Subclass) -> Subclass:
    """Offer a view in the window, on the web page, in lessons, and to `render` and `plot`."""
    _VIEWS[view.name] = view
    return view


def views_of(group: str) -> list[type[View[Any]]]:
    import_module(f"svmviz.views.{group}")
    return [view for view in _VIEWS.values() if view.group == group]


def all_views() -> dict[str, type[View[Any]]]:
    return {view.name: view for group in GROUPS for view in views_of(group)}


def view_named(name: str) -> type[View[Any]]:
    found = _VIEWS.get(name) or all_views().get(name)
    if found is None:
        raise InputError(f"There is no view “{shortened(name, 40)}”. The views are {', '.join(all_views())}.")
    return found
