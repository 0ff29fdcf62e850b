"""From a caller's keywords, X and kernel to the settings and items that a solver takes.

A Gram matrix, a kernel function and a large sparse table all become a `Precomputed` kernel.
"""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.columns import column_names, matched
from svmviz.engine.data.items import Items
from svmviz.engine.kernels import precomputed
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.precomputed import GramMatrix, Precomputed, SparseTable
from svmviz.engine.kernels.sparse import MAX_DENSITY
from svmviz.engine.preprocessing.preprocessor import same_preprocessing
from svmviz.engine.problems.model_type import MODEL_TYPES, models_of
from svmviz.engine.settings import DEFAULT_SETTINGS, Settings
from svmviz.engine.training.parameters import PARAMETERS, check, overridden
from svmviz.errors import InputError
from svmviz.tasks.base import task_of

KernelFunction = Callable[[Any, Any], Any]

NAMES = tuple(name for name, parameter in PARAMETERS.items() if parameter.is_public)

_MAX_ASYMMETRY = 1e-5  # as a share of the largest value: more than float32 loses
_ROUNDING = 3e-16  # of a sum, for each of its terms
_MIN_SPARSE_VALUES = 1_000_000  # a smaller sparse table is made dense
_RETURNED = "The kernel function's result"


def refuse_unknown(function: str, keywords: Iterable[str], known: list[str]) -> None:
    for name in keywords:
        if name not in known:
            raise InputError(f"{function} has no setting named {name!r}; it takes {', '.join(known)}.")


def checked(base: Settings, keywords: dict[str, Any]) -> Settings:
    settings = overridden(base, {name: value for name, value in keywords.items() if name in PARAMETERS})
    check(settings)
    return settings


@cache
def _keywords_of(task: str, without: str) -> list[str]:
    """Those that the function for this task takes."""
    model_type = MODEL_TYPES[task]
    applies = {"epsilon": "epsilon" in model_type.losses, "C": "C" in model_type.parameters}
    applies |= {
        name: name in task_of(model_type).own_settings
        for name in ("multiclass", "break_ties", "average", "class_weight")
    }
    applies["nu"] = any("nu" in model.parameters for model in models_of(task))
    left_out = ("task", without, *(name for name, is_used in applies.items() if not is_used))
    return [*(name for name in NAMES if name not in left_out), "sample_weight", "warm_start"]


def settings_for(function: str, task: str, keywords: dict[str, Any], without: str = "") -> Settings:
    """`function` is the caller's name, for messages."""
    given = [name for name in keywords if name != "max_iter"]  # the estimators' own
    refuse_unknown(function, given, _keywords_of(task, without))
    if callable(keywords.get("kernel")):  # `training_items` computes its Gram matrix
        keywords = {**keywords, "kernel": precomputed.NAME}
    return checked(DEFAULT_SETTINGS, {**keywords, "task": task})


@np.errstate(all="ignore")
def _is_symmetric(gram: Floats) -> bool:
    """To within rounding. Kv − Kᵀv shows any other entry of K − Kᵀ for a random v (Freivalds, 1977)."""
    probe = np.random.default_rng(0).uniform(-1, 1, len(gram))
    probe += np.sign(probe)  # so that no column counts for little
    rounding = _ROUNDING * len(gram) * np.abs(gram.diagonal()).max()
    return bool(np.abs(gram @ probe - probe @ gram).max() <= rounding)


def _symmetric(gram: Floats, name: str) -> Floats:
    if gram.shape != (len(gram), len(gram)):
        raise InputError(
            f"{name} must be a square matrix, with a row and a column for each training point, "
            f"but has shape {gram.shape}."
        )
    if len(gram) < 2:
        raise InputError(f"{name} has only 1 sample, and training needs two.")
    if _is_symmetric(gram):
        return gram
    differences = gram - gram.T
    if differences.max() > _MAX_ASYMMETRY * max(gram.max(), -gram.min()):
        row, column = divmod(int(differences.argmax()), len(gram))
        raise InputError(
            f"{name} must be symmetric, but has {gram[row, column]:g} at ({row}, {column}) "
            f"and {gram[column, row]:g} at ({column}, {row})."
        )
    return gram / 2 + gram.T / 2


def _matrix(values: Any, name: str) -> Floats:
    matrix = validation.items(values, name, may_be_empty=True)
    if matrix.ndim != 2:
        raise InputError(f"{name} must be a matrix of numbers.")
    return matrix


def _given_rows(count: int, X: Any) -> Floats:
    rows = _matrix(X, "X")
    if len(rows) and rows.shape[1] != count:
        raise InputError(
            f"With a precomputed kernel, X must have a column for each of the {count:,} training points, "
            f"but has shape {rows.shape}."
        )
    return rows


class _KernelFunction:
    """A caller's function with its training data. Calling this gives K of new rows with those.

    The function gets arrays, with numbers as floats. One that cannot work on those, as it indexes with whole
    numbers or reads a data frame's columns by name, gets X as it was given.
    """

    def __init__(self, function: KernelFunction, X: Any) -> None:
        self._function, self._columns = function, column_names(X)
        self._training, self._takes_arrays = validation.kernel_argument(X), True
        self._shape = self._training.shape
        if self._shape[0] ** 2 > validation.MAX_DENSE_VALUES:
            raise InputError(f"X has {self._shape[0]:,} points, too many to hold a kernel function's values.")

    def gram_matrix(self, X: Any) -> Floats:
        """K of the training data X with themselves."""
        try:
            values = self._function(self._training, self._training)
        except (AttributeError, LookupError, TypeError, ValueError):
            self._training, self._takes_arrays = deepcopy(X), False
            values = self._function(self._training, self._training)
        return self._checked(values, self._shape[0])

    def __call__(self, X: Any) -> Floats:
        X = matched(X, self._columns, "X", "the training data")
        array = validation.kernel_argument(X)
        if array.shape[1:] != self._shape[1:]:
            raise InputError(f"X has shape {array.shape}, but the training data have shape {self._shape}.")
        if not array.shape[0]:
            return np.empty((0, self._shape[0]))
        return self._checked(
            self._function(array if self._takes_arrays else X, self._training), array.shape[0]
        )

    def _checked(self, values: Any, count: int) -> Floats:
        if np.shape(values) != (shape := (count, self._shape[0])):
            raise InputError(
                f"{_RETURNED} must have shape {shape}, with K of each row of its first argument and each row "
                f"of its second, but has shape {np.shape(values)}."
            )
        return _matrix(values, _RETURNED)


def _of_sparse_table(X: Any, settings: Settings) -> Precomputed:
    table, gamma = validation.sparse_rows(X), settings.gamma
    count, width = table.shape
    if isinstance(gamma, str):
        variance = table.power(2).sum() / (count * width) - (table.sum() / (count * width)) ** 2
        gamma = 1 / width if gamma == "auto" else 1 / (width * variance) if variance > 0 else 1.0
    kernel = make_kernel(replace(settings, gamma=float(gamma)), np.empty((0, width)))
    return SparseTable(kernel, table)


def _stays_sparse(X: Any, settings: Settings) -> bool:
    """Whether X is sparse and large, and the settings need only the dot products of its rows."""
    if not hasattr(X, "tocsr") or X.ndim != 2:
        return False
    count, width = X.shape
    is_large = count > 1 and count * width >= _MIN_SPARSE_VALUES
    needs_rows = settings.penalty == "l1" or not same_preprocessing(settings, DEFAULT_SETTINGS)
    if needs_rows or not is_large or (count >= width and X.nnz > MAX_DENSITY * count * width):
        return False
    return make_kernel(settings, np.empty((0, width))).takes_sparse_rows


def _precomputed(X: Any, settings: Settings, function: KernelFunction | None) -> Precomputed | None:
    if settings.kernel != precomputed.NAME:
        return _of_sparse_table(X, settings) if _stays_sparse(X, settings) else None
    if not same_preprocessing(settings, DEFAULT_SETTINGS):
        raise InputError(
            "With a precomputed kernel or a kernel function, X cannot be scaled, projected or filled in: "
            "do that before the kernel."
        )
    if function is None:
        gram = _symmetric(_matrix(X, "X"), "With a precomputed kernel, X")
        return GramMatrix(gram, partial(_given_rows, len(gram)))
    rows_of, name = _KernelFunction(function, X), getattr(function, "__name__", "function")
    return GramMatrix(_symmetric(rows_of.gram_matrix(X), _RETURNED), rows_of, name)


def training_items(X: Any, settings: Settings, kernel: Any) -> tuple[Items, Settings]:
    """The items, and the settings with the Gram matrix if there is one. `kernel` is the caller's own."""
    found = _precomputed(X, settings, kernel if callable(kernel) else None)
    if found is None:
        return validation.items(X, gaps=settings.fills_gaps), settings
    return validation.frozen(found.items), replace(settings, kernel=precomputed.NAME, precomputed=found)
