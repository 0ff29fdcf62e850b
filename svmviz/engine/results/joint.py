"""A model of three or more classes whose functions were trained together, so that it has no machines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.results.multiclass import Machine, Multiclass, MulticlassFunction
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.settings import Settings

NO_MACHINES = "Weston-Watkins trains all the classes together, so it has no two-class machines."


class JointFunction(MulticlassFunction):
    """Only the differences between its f have a meaning, and not their signs."""


@dataclass(frozen=True, eq=False, kw_only=True)
class JointMulticlass(Multiclass):
    """`w` has a row for each class. The f of the classes sum to 0 everywhere, and the largest wins."""

    machines: Sequence[Machine] = ()
    kernel: Kernel
    b: Floats  # for each class; −∞ where it has no points
    alpha: Floats  # a row for each example and a column for each class, with 0 at its own
    slack: Floats  # likewise
    penalty_term: float  # ½ Σ ‖w‖²
    loss_term: float
    dual: float
    gap: float  # as a share of the objective

    @property
    def primal(self) -> float:
        return self.penalty_term + self.loss_term

    @cached_property
    def support(self) -> Bools:
        """Whether each example has α > 0 against any class."""
        return self.alpha.max(axis=1) > 0

    @property
    def on_margin(self) -> Bools:
        """Whether the f of each example's own class is exactly 1 above that of some other class."""
        own = self.decision[np.arange(len(self.examples)), self.examples.labels]
        return (np.abs(own[:, None] - self.decision - 1) <= 1e-6).any(axis=1) & (self.examples.weights > 0)

    def after(self, preprocessor: Preprocessor, original: TrainingSet, settings: Settings) -> Self:
        functions = FunctionStack(self.function.machine_functions.functions, preprocessor)
        return replace(
            Predictor.after(self, preprocessor, original, settings),
            function=JointFunction(self.function.classes, original.class_count, functions),
        )
