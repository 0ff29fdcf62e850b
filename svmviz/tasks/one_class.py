"""One class: the points have no labels, and the model draws an outline round most of them."""

from typing import ClassVar

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.settings import Settings
from svmviz.tasks.base import PLAIN_LAYERS, Task, Variant, register
from svmviz.tasks.data import SceneData

_ONE_CLASS_SVM = Variant(
    layers=(*PLAIN_LAYERS, "support", "optimum", "slack_values", "similarity"),
    canvas_hint="Click to add a point, and drag a point to move it. ν sets how many may lie outside.",
    loss_title="Cost Σξ − νnρ",
    loss_formula="max(0, −f)",
    slack_words="outliers",
    support_description=(
        "Those with α > 0. A free one (α < 1) lies on the outline; a bound one (α = 1) on it or outside."
    ),
)


@register
class OneClass(Task):
    supervision = "none"
    variants: ClassVar = {"": _ONE_CLASS_SVM}
    opening = ("cloud", 50, 0.1, 1)
    opening_settings: ClassVar = {"kernel": "rbf", "gamma": 0.3, "nu": 0.15}

    # Columns

    table_columns = ("f(x)", "α", "ξ", "status")

    # Examples

    def mistakes(self, scene: SceneData, model: Predictor, decision: Floats) -> Bools:
        return (model.model_type.predictions(decision) < 0) & scene.usable

    # Marks

    levels = (0,)
    term_labels = (0,)
    legend = ("outline", "rings", "mistakes")
    metrics = ("points", "outliers")
    has_margin_width = False

    def loss_curves(self, settings: Settings, along: Floats) -> dict[str, Floats]:
        return {}

    def loss_landmarks(self, settings: Settings) -> dict[float, str]:
        return {0.0: self.zero_name}

    # Wording

    svm_name = "One-class SVM"
    margin_noun = "outline"
    error_name = "outliers"
    error_description = "The share of points outside the outline"
    wrong_word = "outlier"
    right_word = "inside the outline"
    slack_regions = ("outside the outline", "on the outline", "inside the outline")
    loss_argument_name = "f(x)"
    bound_symbol = "1"
    coefficient_symbol = "αᵢ"
    w_term = "αᵢxᵢ"
    equality_constraint = "Σα = νn"
    balance_note = "They sum to νn, where n is the number of points."
    zero_w_note = "w = 0: with this kernel the points surround the origin, so there is no outline. Try rbf."

    def prediction_sentence(self, scene: SceneData, decision: Floats) -> str:
        name = "inside the outline" if decision[0] >= 0 else "an outlier"
        return f"Predicted: {name}, with f = {number(decision[0], 3)}."
