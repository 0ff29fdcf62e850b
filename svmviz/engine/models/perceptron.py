"""The perceptron, with any kernel."""

from dataclasses import replace

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.results.baseline import Baseline, register_baseline
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings


@register_baseline
class Perceptron(Baseline):
    name = "perceptron"
    title = "Perceptron"
    summary = "The same kernel; it stops at the first boundary that makes no mistake, however close it passes"

    def settings_beside(self, svm: Settings, own: Settings) -> Settings:
        """It has no C, so a change of C does not train it again."""
        return replace(super().settings_beside(svm, own), C=Settings.C)

    def fit(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Sliced[Predictor]:
        """`warm` is not used, since the result depends on where the perceptron starts."""
        from svmviz.engine.solvers.primal.perceptron import train

        return train(examples, settings, make_kernel(settings, examples.items))
