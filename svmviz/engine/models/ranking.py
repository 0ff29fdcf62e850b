"""The ranking SVM: a score that puts the better item of each pair at least 1 above the worse."""

import math

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.model_type import ModelType, register
from svmviz.engine.problems.sklearn_code import Estimator, linear_estimator
from svmviz.engine.settings import Settings


@register
class Ranking(ModelType):
    name = "rank"
    title = "Rank"
    summary = "Learn an order from pairs"
    supervision = "pairs"
    has_intercept = False  # it cancels in f(better) − f(worse)
    losses = ("hinge", "logistic", "square")

    not_separable_note = (
        "No score puts every pair in order: with this kernel some pairs contradict each other."
    )

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        assert examples.pairs is not None
        ones, (better, worse) = np.ones(len(present)), examples.pairs[present].T.copy()
        hard = math.isinf(settings.C)
        return Dual(ones, 0.0 * ones, upper, present, better, worse, len(examples.items), hard, totals=())

    def mistakes(self, examples: TrainingSet, decision: Floats) -> Bools:
        # A tied pair is not in order, whichever way rounding tips it.
        return ~(examples.scores(decision) > 1e-9 * np.abs(decision).max(initial=0))

    def strata(self, examples: TrainingSet) -> list[Ints]:
        assert examples.pairs is not None
        return [np.flatnonzero(np.bincount(examples.pairs[examples.weights > 0].ravel()))]

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        return linear_estimator(settings, has_intercept=False)
