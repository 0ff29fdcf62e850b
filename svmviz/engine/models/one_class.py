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
    has_margin_width = False
    fixed_sums = 1
    default_nu = DEFAULT_NU
    opening_settings = (("kernel", "rbf"), ("gamma", 0.3), ("nu", 0.15))
    parameters = ("kernel", "nu", "solver")
    layers = (*ModelType.layers, "support", "optimum", "slack_values", "similarity")

    canvas_hint = "Click to add a point, and drag a point to move it. ν sets how many may lie outside."
    margin_noun = "outline"
    error_name = "outliers"
    error_description = "The share of points outside the outline"
    wrong_word = "outlier"
    right_word = "inside the outline"
    loss_argument_name = "f(x)"
    slack_words = "outliers"
    bound_symbol = "1"
    equality_constraint = "Σα = νn"
    loss_formula = "max(0, −f)"
    loss_title = "Cost Σξ − νnρ"
    support_description = (
        "Those with α > 0. A free one (α < 1) lies on the outline; a bound one (α = 1) on it or outside."
    )
    coefficient_symbol = "αᵢ"
    w_term = "αᵢxᵢ"
    zero_w_note = "w = 0: with this kernel the points surround the origin, so there is no outline. Try rbf."
    balance_note = "They sum to νn, where n is the number of points."
    slack_regions = ("outside the outline", "on the outline", "inside the outline")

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
