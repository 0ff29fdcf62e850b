"""Kernels and the expressions that combine them. Named kernels register themselves, in this order."""

# isort: off
from svmviz.engine.kernels import standard, features, strings, graphs, images

__all__ = ["features", "graphs", "images", "standard", "strings"]
