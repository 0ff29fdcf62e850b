"""Logistic regression with any valid kernel: the SVM's objective, with the logistic loss for the hinge."""

import math
from dataclasses import replace

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.results.baseline import Baseline, register_baseline
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

C_BESIDE_HARD_MARGIN = 1000.0  # at C = ∞, separable classes have no optimum


@register_baseline
class LogisticRegression(Baseline):
    name = "logistic"
    title = "Logistic regression"
    summary = "The same kernel and C, with the logistic loss in place of the hinge"
    losses = ("logistic",)

    def settings_beside(self, svm: Settings, own: Settings) -> Settings:
        C = C_BESIDE_HARD_MARGIN if math.isinf(svm.C) else svm.C
        return replace(super().settings_beside(svm, own), C=C)

    def caption(self, settings: Settings) -> str:
        return f"{self.title}, C = {settings.C:.4g}"

    def fit(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Sliced[Predictor]:
        from svmviz.engine.solvers.primal.logistic import minimise

        kernel = make_kernel(settings, examples.items)
        if not kernel.is_psd:
            raise InputError(f"Logistic regression needs a valid kernel, and {kernel.text} may not be one.")
        return (yield from minimise(examples, settings, kernel, _guess(examples, warm)))


def _guess(examples: TrainingSet, warm: Predictor | None) -> Floats | None:
    """The earlier f at each example, if the examples are the same ones, moved or not."""
    return warm.decision if warm and np.array_equal(warm.examples.targets, examples.targets) else None
