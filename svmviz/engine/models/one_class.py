"""The one-class SVM (Schölkopf and others, 2001): an outline round most of some unlabelled points."""

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.dual import Dual, filled
from svmviz.engine.problems.model_type import ModelType, register
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.settings import Settings

DEFAULT_NU = 0.5  # as in scikit-learn


@register
class OneClass(ModelType):
    name = "one_class"
    title = "One class"
    summary = "Draw an outline round unlabelled points"
    supervision = "none"
    fixed_sums = 1
    default_nu = DEFAULT_NU
    parameters = ("kernel", "nu", "solver")

    def alpha_bound(self, settings: Settings) -> float:
        return 1.0

    def build_dual(self, examples: TrainingSet, settings: Settings, present: Ints, upper: Floats) -> Dual:
        """The α sum to νn, where n is the total weight."""
        total, zeros = (settings.nu or DEFAULT_NU) * float(upper.sum()), np.zeros(len(present))
        items, start = len(examples.items), filled(upper, total)
        return Dual(zeros, zeros, upper, present, present, None, items, False, totals=(total,), start=start)

    def loss_argument(self, scores: Floats, targets: Floats) -> Floats:
        return scores

    def shortfall(self, scores: Floats, targets: Floats) -> Floats:
        return -scores

    def predictions(self, decision: Floats) -> Ints:
        return np.where(decision < 0, -1, 1)

    def mistakes(self, examples: TrainingSet, decision: Floats) -> Bools:
        return decision < 0

    def estimator(self, settings: Settings, kernel_arguments: str) -> Estimator:
        arguments = f"{kernel_arguments}, nu={settings.nu or DEFAULT_NU!r}, tol=1e-6"
        return Estimator("svm", "OneClassSVM", arguments, takes_kernel=True)
