"""A function of one number as a function of a place on the canvas, whose height it ignores."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.multiclass import MulticlassFunction
from svmviz.engine.results.predictor import Function


@dataclass(frozen=True)
class AlongFirstAxis:
    function: Callable[[Floats], Floats]  # of rows of one number

    def __call__(self, items: Floats) -> Floats:
        return self.function(items[:, :1].copy())

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return np.repeat(self(xs[:, None])[None], len(ys), axis=0)


@dataclass(frozen=True)
class _MachinesAlongFirstAxis(AlongFirstAxis):
    """In place of a `FunctionStack`, whose values have the machines along their first axis."""

    function: Any

    def __len__(self) -> int:
        return len(self.function)

    @property
    def values_per_item(self) -> int:
        return int(self.function.values_per_item)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return super().grid(xs, ys).swapaxes(0, 1)


def along_line(function: Function) -> Function:
    """A model of many classes keeps its machines, from which its regions are traced."""
    if not isinstance(function, MulticlassFunction):
        return AlongFirstAxis(function)
    classes: Any = copy(function)
    classes.machine_functions = _MachinesAlongFirstAxis(function.machine_functions)
    return classes
