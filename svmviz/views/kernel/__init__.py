"""The kernel itself: its Gram matrix, the rules that compose it, and its values on items of other kinds."""

# isort: off
from svmviz.views.kernel import gram, compose, strings

__all__ = ["compose", "gram", "strings"]  # they register themselves, and are offered in this order
