"""The public names, which `svmviz` passes on."""

from svmviz.api.loading import load
from svmviz.api.models import c_path, fit, gram, rank, regress
from svmviz.api.window import show
from svmviz.engine.solution import Solution
from svmviz.errors import InputError
from svmviz.files.data import Dataset

__all__ = ["Dataset", "InputError", "Solution", "c_path", "fit", "gram", "load", "rank", "regress", "show"]
