"""A solver at work: one step at a time, and in a race against the others."""

# isort: off
from svmviz.views.solver import watch, race

__all__ = ["race", "watch"]  # they register themselves, and are offered in this order
