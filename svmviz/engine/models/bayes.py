"""The Bayes classifier: it predicts the most probable class under the true distribution of the points."""

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import Baseline, register_baseline
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.truth import Truth
from svmviz.errors import InputError


@register_baseline
class Bayes(Baseline):
    name = "bayes"
    title = "Bayes boundary"
    summary = "The best possible model of these points, where their truth is known"
    is_binary = False
    needs_truth = True

    def fit(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Sliced[Predictor]:
        raise InputError("The Bayes boundary cannot be learnt from points: it needs their true distribution.")

    def from_truth(self, examples: TrainingSet, settings: Settings, truth: Truth) -> Predictor:
        note = f"Bayes rate {truth.bayes_error:.1%}: on average, no model does better on new points."
        return Predictor(examples, settings, truth.function, truth.function(examples.items), note=note)
