"""The support vector machine with the squared hinge loss: minimise ½‖w‖² + C Σ ξ²."""

import math
from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.models.classification import Classification
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.model_type import register_variant
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.settings import Settings
from svmviz.errors import InputError


@register_variant
class SquaredHinge(Classification):
    variant = "squared_hinge"

    def applies(self, settings: Settings) -> bool:
        return settings.loss == "squared_hinge"

    def alpha_bound(self, settings: Settings) -> float:
        return math.inf

    def loss(self, slack: Floats) -> Floats:
        return slack**2

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        """The dual of a hard margin on K + I/(2C)."""
        if math.isinf(settings.C):
            return super().build_dual(examples, settings, present, upper)
        costs = settings.C * examples.weights[present]
        if not 1e-150 < costs.min() <= costs.max() < 1e150:
            raise InputError("C times the weights is too large or too small to compute with.")
        # α = 2Cξ, and no Cξ² is above the objective at f = 0. So no optimum comes near this finite bound.
        dual = super().build_dual(examples, settings, present, 4 * np.sqrt(costs * costs.sum()))
        return replace(dual, ridge=0.5 / costs)

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        if math.isinf(settings.C):
            return super().estimator(replace(settings, loss="hinge"), kernel_arguments)
        if not kernel_type_of(settings).is_linear:
            raise InputError("scikit-learn has the squared hinge loss only with the linear kernel.")
        # LinearSVC penalises b / intercept_scaling, which a large scaling makes negligible.
        arguments = 'C=C, loss="squared_hinge", dual=False, intercept_scaling=1000, tol=1e-12'
        return Estimator("svm", "LinearSVC", f"{arguments}, max_iter=1_000_000")
