"""`svmviz.widget`."""

from typing import TYPE_CHECKING, Any

from svmviz.api.scenes import given_labels, opening_scene
from svmviz.errors import needing_extra

if TYPE_CHECKING:
    from svmviz.api.live_widget import Widget


def widget(X: Any = None, y: Any = None, **settings: Any) -> "Widget":
    """A canvas with the model's controls and numbers, live in a notebook's cell.

    Its `points` are the X and y now on the canvas, and its `solution` is their model or None. Both use the
    labels that were given, or else those shown. `show(widget.solution)` opens them in the window.

    Parameters
    ----------
    X, y, **settings
        As in `show`. With no X it opens on a small example.

    Examples
    --------
    >>> live = svmviz.widget([[0, 0], [2, 0]], ["cat", "dog"], kernel="linear", C=10)
    >>> round(live.solution.margin, 3)
    1.0
    >>> live.close()
    """
    with needing_extra("svmviz.widget"):
        from svmviz.api.live_widget import Widget

    scene = opening_scene("widget", X, y, settings)
    return Widget(scene, given_labels(scene, X, y))
