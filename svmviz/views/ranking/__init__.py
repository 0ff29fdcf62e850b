"""The views of the Rank task: the order that f gives, and ranking as a classification."""

# isort: off
from svmviz.views.ranking import order, differences

__all__ = ["differences", "order"]  # they register themselves, and are offered in this order
