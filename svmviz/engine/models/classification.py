"""The two-class support vector machine (C-SVC)."""

import math

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.model_type import ModelType, register
from svmviz.engine.problems.sklearn_code import Estimator, linear_estimator
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.errors import InputError


@register
class Classification(ModelType):
    name = "classify"
    title = "Classify"
    summary = "Separate two classes"
    supervision = "classes"
    losses = ("hinge", "squared_hinge", "logistic", "square", "perceptron")
    not_separable_note = "No boundary separates the classes: with this kernel their convex hulls meet."

    def conflict(self, settings: Settings) -> str:
        is_usual = (settings.loss, settings.penalty, settings.nu) == ("hinge", "l2", None)
        if settings.is_joint and not (is_usual and solver_of(settings).is_exact):
            return "Weston-Watkins is a C-SVM: it needs the hinge loss, the L2 penalty, no ν and no sgd."
        return ""

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        """β = αy lies in [0, C] for class +1 and in [−C, 0] for class −1."""
        signs = examples.targets[present].astype(float)
        positive = signs > 0
        if np.count_nonzero(positive) in (0, len(signs)):
            raise InputError("A boundary needs both classes, and only one has points to train on.")
        lower, upper = np.where(positive, 0.0, -upper), np.where(positive, upper, 0.0)
        return Dual(signs, lower, upper, present, present, None, len(examples.items), math.isinf(settings.C))

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        if (settings.loss, settings.penalty) != ("hinge", "l2"):
            return linear_estimator(settings)
        return Estimator("svm", "SVC", f"{kernel_arguments}, C=C, tol=1e-6", takes_kernel=True)
