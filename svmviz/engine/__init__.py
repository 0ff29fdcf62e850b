"""Kernels, problems and solvers. Nothing here depends on how they are drawn."""

from svmviz.engine import models

__all__ = ["models"]  # importing it registers the model types
