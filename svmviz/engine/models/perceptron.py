"""Rosenblatt's perceptron with any kernel: a model of its own, and a baseline beside the SVM."""

from dataclasses import replace

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.models.classification import Classification
from svmviz.engine.problems.model_type import Baseline, register_baseline, register_variant
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.perceptron import PerceptronRun
from svmviz.errors import InputError


@register_variant
class Perceptron(Classification):
    variant = "perceptron"
    title = "Perceptron"
    is_kernel_machine = False
    parameters = ("kernel", "epochs", "average")

    def applies(self, settings: Settings) -> bool:
        return settings.loss == "perceptron"

    def conflict(self, settings: Settings) -> str:
        if settings.penalty != Settings.penalty:
            return f"The perceptron has no penalty, so it cannot take {settings.penalty.upper()}."
        return super().conflict(settings)

    def start(self, examples: TrainingSet, settings: Settings) -> PerceptronRun:
        if len(set(examples.targets[examples.weights > 0].tolist())) < 2:
            raise InputError("A boundary needs both classes, and only one has points to train on.")
        return PerceptronRun(examples, settings)

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        if not kernel_type_of(settings).is_linear:
            raise InputError("scikit-learn has the perceptron only with the linear kernel.")
        if settings.epochs is None:
            raise InputError("scikit-learn's perceptron stops by another rule. Set Epochs to a number first.")
        rule = 'loss="perceptron", penalty=None, learning_rate="constant", eta0=1, shuffle=False, tol=None'
        arguments = f"{rule}, max_iter={settings.epochs}, average={settings.average}"
        return Estimator("linear_model", "SGDClassifier", arguments)


@register_baseline
class PerceptronBaseline(Baseline):
    name = "perceptron"
    title = "Perceptron"
    summary = "The same kernel; it stops at the first boundary that makes no mistake, however close it passes"

    def settings_beside(self, svm: Settings, own: Settings) -> Settings:
        """It has no C, so a change of C does not train it again. Nor does it follow the epochs of sgd."""
        return replace(super().settings_beside(svm, own), C=Settings.C, epochs=None, average=False)

    def start(self, examples: TrainingSet, settings: Settings) -> PerceptronRun:
        return PerceptronRun(examples, settings)
