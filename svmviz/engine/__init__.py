"""Kernels, problems and solvers. Nothing here knows of a plane or a screen."""

from svmviz.engine import models

__all__ = ["models"]  # importing it registers the model types
