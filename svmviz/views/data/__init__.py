"""Views of the data themselves. Their commands are in the Data menu."""

# isort: off
from svmviz.views.data import generate, points, class_weights, truth

__all__ = [
    "class_weights",
    "generate",
    "points",
    "truth",
]  # they register themselves, and are offered in this order
