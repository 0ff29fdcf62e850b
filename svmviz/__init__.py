"""See support vector machines.

The names in `__all__` are the whole public interface. Each is imported when first used, and only `show`
imports Qt.
"""

TYPE_CHECKING = False  # as in `typing`, whose import would slow the launcher
if TYPE_CHECKING:
    from svmviz.api.loading import load
    from svmviz.api.models import c_path, fit, gram, one_class, rank, regress
    from svmviz.api.plotting import plot
    from svmviz.api.solution import Solution
    from svmviz.api.widgets import widget
    from svmviz.errors import InputError
    from svmviz.files.data import Dataset
    from svmviz.window import show

__version__ = "2.0.0"
__all__ = [
    "Dataset",
    "InputError",
    "Solution",
    "c_path",
    "fit",
    "gram",
    "load",
    "one_class",
    "plot",
    "rank",
    "regress",
    "show",
    "widget",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'svmviz' has no attribute {name!r}")
    if name in ("Dataset", "load"):
        from svmviz.api import loading
        from svmviz.files import data

        return loading.load if name == "load" else data.Dataset
    if name == "show":
        from svmviz import window

        return window.show
    if name in ("plot", "widget"):
        from svmviz.api import plotting, widgets

        return plotting.plot if name == "plot" else widgets.widget
    from svmviz.api import models

    return getattr(models, name)


def __dir__() -> list[str]:
    return __all__
