"""How well the model does on its training points, on test points and in cross-validation."""

# isort: off
from svmviz.views.evaluate import scores, holdout

__all__ = ["holdout", "scores"]  # they register themselves, and are offered in this order
