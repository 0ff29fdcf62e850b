"""Regression: each point has a target, which is the last column of its item."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from svmviz.draw.numerals import exact, number
from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.data.columns import Names
from svmviz.engine.data.items import Items, kind_of
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.scaling import deviations
from svmviz.engine.problems.losses import LOSSES
from svmviz.engine.problems.model_type import ModelType, model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.settings import Settings
from svmviz.engine.truth import TrueCurve
from svmviz.errors import InputError
from svmviz.tasks.base import Array, Cause, Listing, Task, Variant, register
from svmviz.tasks.data import SceneData, Split

LEAST_R_SQUARED = 0.01  # a model that explains less of the variance is no better than the mean

_EPSILON_SVR = Variant(
    "ε-SVR",
    "ε is half the width of the tube.",
    {"nu": None},
    ("boundary", "margins", "band", "support", "optimum", "slack", "slack_values"),
    canvas_hint="Click to add a point, drag a point to move it, and drag the tube's edge to set ε.",
    not_separable_caption="No hard tube: no curve of this kernel passes within ε of every point.",
)
_NU_SVR = replace(
    _EPSILON_SVR,
    title="ν-SVR",
    summary="ν bounds the share of points outside the tube, and ε follows from it.",
    settings={"nu": 0.3, "loss": "epsilon"},
    canvas_hint="Click to add a point, and drag a point to move it. ν sets the width of the tube.",
    slack_words="outside",
    loss_title="Cost C(νnε + Σξ)",
)


@register
class Regression(Task):
    supervision = "targets"
    variants: ClassVar = {"": _EPSILON_SVR, "nu": _NU_SVR}
    opening = ("line", 24, 0.35, 2)
    example_settings: ClassVar = {"epsilon": 0.35}
    generated_names = ("x", "y")
    usual_count = 50

    # Columns

    kinds = ("numbers",)
    plane_inputs = 1
    needs_y = True
    label_title = "Target"
    table_columns = ("f(x)", "α", "ξ", "status")
    settings_in_units_of_y = ("C", "epsilon")

    def inputs(self, items: Items) -> Items:
        return np.ascontiguousarray(items[:, :-1])

    def input_names(self, names: Names) -> Names:
        return names[:-1]

    def target_name(self, scene: SceneData) -> str:
        return scene.feature_names[-1]

    def targets(self, scene: SceneData) -> Floats:
        return scene.points.items[:, -1]

    def read_y(self, y: Any, count: int, classes: Any = None) -> tuple[Any, Array]:
        return validation.targets(y, count), np.empty(0)

    def point_columns(self, inputs: Items, y: Any) -> dict[str, Any]:
        self.check_kind(kind_of(inputs))
        return {"items": np.column_stack([inputs, y])}

    def column_names(self, input_names: Names, target_name: str) -> Names:
        return (*input_names, target_name or "y")

    def check_y(self, scene: SceneData, categories: Mapping[str, Names]) -> None:
        if kind_of(scene.points.items) == "numbers":
            name, gaps = self.target_name(scene), np.flatnonzero(np.isnan(self.targets(scene)))
            if name in categories or gaps.size:
                cause = f"point {gaps[0] + 1} has a gap" if gaps.size else "it holds words"
                raise InputError(
                    f"Regression needs a number for every point in the last column, {name}: {cause}."
                )

    def suited_settings(self, scene: SceneData) -> dict[str, float]:
        if scene.settings.loss != "epsilon":
            return {}
        spread = float(deviations(self.targets(scene)[~scene.points.held_out, None])[0])
        values = {"C": Settings.C * spread}
        if scene.settings.nu is None:  # ν-SVR finds ε itself
            values["epsilon"] = Settings.epsilon * spread
        return {name: float(f"{value:.2g}") for name, value in values.items() if 0 < value < 1e300}

    def slider_unit(self, scene: SceneData) -> float:
        """A power of ten near the spread of the target. It is 1 for points of the canvas's size."""
        if kind_of(scene.points.items) != "numbers" or len(targets := self.targets(scene)) < 2:
            return 1.0
        spread = float(np.std(targets))
        is_usual = 0.1 <= spread <= 3 or not np.ptp(targets) or not 1e-200 < spread < math.inf
        return 1.0 if is_usual else 10.0 ** math.ceil(math.log10(spread / 2))

    # Splits

    def split(self, scene: SceneData, held_out: bool) -> Split:
        if kind_of(scene.points.items) != "numbers" or scene.points.items.shape[1] < 2:
            raise InputError("Regression needs a table of numbers whose last column is the target.")
        return super().split(scene, held_out)

    # Examples

    def slack_unit(self, scene: SceneData) -> float:
        return float(np.ptp(self.targets(scene)))

    def feasible_slack(self, settings: Settings) -> float:
        return settings.tol

    def is_on_edge(self, model_type: ModelType, score: float, is_support: bool) -> bool:
        return is_support

    def signed_alpha(self, fit: Fit) -> Floats:
        assert fit.coefficients is not None
        return fit.alpha * np.sign(fit.coefficients)

    def pulls_up(self, fit: Fit) -> Bools:
        return self.signed_alpha(fit) > 0

    # Marks

    legend = ("curve", "tube", "rings", "residuals")
    metrics = ("points", "rmse", "mae", "r2", "in_tube")
    has_margin_width = False
    coefficients_cancel = True

    def loss_curves(self, settings: Settings, along: Floats) -> dict[str, Floats]:
        losses = model_type_of(settings).losses
        return {name: LOSSES[name].value(0 * along, along, settings.epsilon) for name in losses}

    def loss_span(self, settings: Settings, along: Floats) -> tuple[float, float, list[float]]:
        reach = 1.1 * max(float(np.abs(along).max(initial=0)), 2 * settings.epsilon) or 1.0
        return -reach, reach, [-reach, reach]

    def loss_landmarks(self, settings: Settings) -> dict[float, str]:
        has_tube = settings.loss == "epsilon" and settings.epsilon
        return {-settings.epsilon: "−ε", settings.epsilon: "ε"} if has_tube else {}

    def loss_argument_slope(self, target: float) -> float:
        return -1.0

    # Wording

    names_by_loss: ClassVar = {"square": "ridge regression"}
    margin_noun = nu_group = "edge of the tube"
    edge_words = "the tube's edge"
    no_margin_note = "Regression has a tube of half-width ε, not a margin."
    no_plane_note = "A regression has no separating plane: its height is y"
    plateau_words = "the tube holds every point"
    error_name = "RMSE"
    error_description = "The root mean square error"
    error_is_share = False
    slack_regions = ("outside the tube", "on the tube", "inside the tube")
    loss_argument_name = "residual y − f(x)"
    negative_alpha_symbol = "α*"
    coefficient_symbol = "±αᵢ"
    w_term = "±αᵢxᵢ"
    balance_note = "They sum to {total} above the tube (+) and below it (−), so Σ±αᵢ = 0."
    zero_w_note = "w = 0: with these settings the best curve is flat, so f = {b} everywhere."

    def model_name(self, settings: Settings) -> str:
        return (
            "Lasso" if (settings.loss, settings.penalty) == ("square", "l1") else super().model_name(settings)
        )

    def zero_w_failure(self, note: str) -> str:
        return ""

    def value_text(self, scene: SceneData, decision: Floats, row: int) -> str:
        return (
            f"f(x) = {number(decision[row])}, y − f(x) = {number(self.targets(scene)[row] - decision[row])}"
        )

    def place_text(self, scene: SceneData, f: float) -> str:
        return f"predicts f = {number(f, 3)}"

    def underfitting(self, scene: SceneData, model: Predictor, general_cause: Cause) -> str:
        settings, targets = scene.settings, model.examples.targets[model.examples.weights > 0]
        spread = float(targets.std())
        if not np.ptp(targets) or model.error**2 < (1 - LEAST_R_SQUARED) * spread**2:
            return ""
        beside = f"a target whose standard deviation is {number(spread, 3)}"
        if settings.loss == "epsilon" and settings.nu is None and settings.epsilon >= spread:
            cause = f"ε = {number(settings.epsilon, 3)} is too large for {beside}"
            cause += f": try ε = {number(spread / 10, 1)}."
        elif "C" in model.model_type.parameters and spread / 100 > settings.C:
            cause = f"C = {number(settings.C, 3)} is too small for {beside}: try C = {number(spread, 1)}."
        else:
            cause = general_cause(spread)
        return f"The model predicts no better than the mean. {cause}"

    def data_rows(self, scene: SceneData, examples: TrainingSet) -> list[tuple[str, list[str]]]:
        return [("Target", [self.target_name(scene)])]

    # The truth

    truth_types = (TrueCurve,)
    truth_title, truth_words = "true curve", "true curve is"
    true_error_description = (
        "The root mean square distance between f and the true curve, {where}. It leaves the noise out."
    )

    # Exports

    def y_columns(self, scene: SceneData, class_names: list[str]) -> list[tuple[str, list[Any]]]:
        return [(self.target_name(scene), self.targets(scene).tolist())]

    def libsvm_lines(self, scene: SceneData, chosen: Bools) -> list[tuple[str, int]]:
        targets = self.targets(scene)
        return [(exact(targets[row]), row) for row in np.flatnonzero(chosen).tolist()]

    def script_variables(self, scene: SceneData, examples: TrainingSet, listing: Listing) -> dict[str, str]:
        return {"y": listing("y", examples.targets[examples.weights > 0])}
