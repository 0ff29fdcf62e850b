"""What if a setting were different: its path, a heat map of two, some values side by side, and each α."""

# isort: off
from svmviz.views.tune import sweep, compare, alpha_path

__all__ = ["alpha_path", "compare", "sweep"]  # they register themselves, and are offered in this order
