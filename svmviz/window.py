"""Open the window from Python."""

import importlib
import sys
from typing import Any

from svmviz import display
from svmviz.api.scenes import given_labels, opening_scene


def _qt_is_running() -> bool:
    core = sys.modules.get("PySide6.QtCore")
    return core is not None and core.QCoreApplication.instance() is not None


def _other_binding() -> str | None:
    """Why PySide6 cannot be used beside another binding of Qt that this process has imported, if so."""
    for library, attribute in (("qtpy", "API_NAME"), ("pyqtgraph.Qt", "QT_LIB")):
        if (binding := getattr(sys.modules.get(library), attribute, "PySide6")) != "PySide6":
            return f"{library.partition('.')[0]} is already using {binding}"
    if "PyQt6.QtCore" in sys.modules:  # PySide6 then gets its Qt libraries, which have the same names
        try:
            importlib.import_module("PySide6.QtWidgets")
        except ImportError:
            return "PyQt6 has already loaded another version of Qt"
    return None


def show(X: Any = None, y: Any = None, block: bool = True, **settings: Any) -> Any:
    """Open the window and return it. With no display this raises RuntimeError.

    The window's `points` are the X and y now on its canvas, and its `solution` is their model or None.
    Both use the labels that were given, or else those that the window shows.

    Parameters
    ----------
    X, y : optional
        As in `fit`. With task="regress" y is the target, and with task="rank" it holds grades.
        With task="one_class" there is no y. A `Solution` in place of X brings its points and settings.
    block : bool
        Whether to wait until the window is closed.
    **settings
        task, the truth of `plot`, and those of `fit`. When X is given, the defaults are those of `fit` too.

    Examples
    --------
    >>> window = svmviz.show([[0, 0], [2, 1]], [-1, 1], block=False, kernel="linear")
    >>> window.close()
    True
    """
    scene = opening_scene("show", X, y, settings)
    obstacle = None if _qt_is_running() else display.obstacle(instead="svmviz.fit")
    if not obstacle and (cause := _other_binding()):
        obstacle = (
            f"The window needs PySide6, but {cause}. Restart Python, and call show before importing it."
        )
    if obstacle:
        raise RuntimeError(f"{obstacle}\nIn a notebook, svmviz.widget and svmviz.plot need no window.")

    from svmviz.ui import app

    return app.show(scene, block, given_labels(scene, X, y))
