"""The Bayes classifier: it predicts the most probable class under the true distribution of the points."""

from functools import lru_cache

import numpy as np

from svmviz.engine.data.distribution import GaussianMixture
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.results.baseline import Baseline, register_baseline
from svmviz.engine.results.predictor import PointwiseFunction, Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.errors import InputError


@lru_cache(maxsize=4)
def _function(distribution: GaussianMixture) -> PointwiseFunction:
    """With two classes, the log odds. It is the same object after an edit, so it is not traced again."""
    if distribution.class_count > 2:
        return PointwiseFunction(distribution.log_densities)
    return PointwiseFunction(lambda items: np.diff(distribution.log_densities(items))[:, 0])


@register_baseline
class Bayes(Baseline):
    name = "bayes"
    title = "Bayes boundary"
    summary = "The best possible classifier for the generator of these points, and its expected error"
    is_binary = False
    needs_distribution = True

    def fit(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Sliced[Predictor]:
        raise InputError("The Bayes boundary cannot be learnt from points: it needs their true distribution.")

    def from_distribution(
        self, examples: TrainingSet, settings: Settings, distribution: GaussianMixture
    ) -> Predictor:
        function = _function(distribution)
        note = f"Bayes rate {distribution.bayes_rate:.1%}: on average, no model does better on new points."
        return Predictor(examples, settings, function, function(examples.items), note=note)
