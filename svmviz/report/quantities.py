"""The table of a model's numbers. Each value takes an outcome that has a model."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from svmviz.draw.numerals import count, duration, number, percent
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Multiclass, kernel_machines, two_class_models
from svmviz.engine.results.perceptron import PerceptronFit
from svmviz.engine.training.parameters import has_margin
from svmviz.figure.outcome import Outcome, bound_words, has_support, loss_has_margin
from svmviz.figure.regions import can_be_undecided, is_undecided
from svmviz.report.metrics import held_out_scores, training_scores
from svmviz.report.quantity import COUNT, Quantity, Reading, digits, plain
from svmviz.scene.scene import Scene
from svmviz.scene.truth import bayes_error, reports_truth

_STATUS_WORDS = {"running": "solving…", "not_separable": "not separable"}
_ABOUT_STATUS = (
    "“optimal”: no model has a smaller objective, as the duality gap proves. "
    "“stationary”: the kernel is not valid on these points, so a better model may exist. "
    "“stopped”: the solver ended early."
)


def _of_machine(value: Callable[[Fit], Any]) -> Callable[[Outcome], Any]:
    return lambda outcome: value(outcome.machine) if outcome.machine else None


def _is_one_machine(scene: Scene) -> bool:
    return scene.model_type.is_kernel_machine and not scene.is_multiclass


def _is_joint(scene: Scene) -> bool:
    return scene.is_multiclass and scene.settings.is_joint


def _has_one_objective(scene: Scene) -> bool:
    return _is_one_machine(scene) or _is_joint(scene)


def _of_objective(value: Callable[[Fit | JointMulticlass], float]) -> Callable[[Outcome], float | None]:
    return lambda outcome: value(outcome.model) if isinstance(outcome.model, Fit | JointMulticlass) else None


def _has_one_function(scene: Scene) -> bool:
    return "kernel" in scene.model_type.parameters and not scene.is_multiclass


def _of_function(value: Callable[[Fit | PerceptronFit], Any]) -> Callable[[Outcome], Any]:
    return lambda outcome: value(outcome.model) if isinstance(outcome.model, Fit | PerceptronFit) else None


def _makes_passes(scene: Scene) -> bool:
    return "epochs" in scene.model_type.parameters


def _passes(outcome: Outcome) -> int:
    models = two_class_models(outcome.model) if outcome.model else []
    return max((model.passes for model in models if isinstance(model, PerceptronFit)), default=0)


def _penalty_symbol(scene: Scene) -> str:
    return "½Σ‖w‖²" if _is_joint(scene) else "½‖w‖²" if scene.settings.penalty == "l2" else "½‖w‖₁"


def _is_preprocessed(scene: Scene) -> bool:
    return bool(scene.settings.scale or scene.settings.project)


def _features(outcome: Outcome) -> str:
    scaler, projection = outcome.preprocessor.scaler, outcome.preprocessor.projection
    return ", ".join([*([scaler.adjective] if scaler else []), *(["projected"] if projection else [])])


def _weights_text(w: Floats | None) -> str:
    if w is None:
        return "—"
    if len(w) > 2:
        return count(len(w), "weight")
    return number(w[0]) if len(w) == 1 else f"({number(w[0])}, {number(w[1])})"


def _about_margin(scene: Scene) -> str:
    where = " It is a length in feature space, not on the canvas."
    about = "The distance from the boundary to each dashed line. The band is 2/‖w‖ wide."
    return about if kernel_type_of(scene.settings).is_linear else about + where


def _support(outcome: Outcome) -> int:
    if isinstance(outcome.model, Multiclass):
        return int(outcome.model.support.sum())
    return int(outcome.free.sum() + outcome.bound.sum())


def _support_text(total: int, outcome: Outcome) -> str:
    if outcome.scene.is_multiclass or not bound_words(outcome.scene):
        return f"{total:,}"
    return f"{outcome.free.sum():,} free, {outcome.bound.sum():,} bound"


def _about_support(scene: Scene) -> str:
    if _is_joint(scene):
        return "The points with α > 0 against at least one other class."
    if scene.is_multiclass:
        return "The points with α > 0 in at least one machine."
    return scene.variant.support_description


def _undecided(outcome: Outcome) -> int | None:
    if not isinstance(model := outcome.model, Multiclass):
        return None
    return int(is_undecided(model.function, model.decision[model.examples.weights > 0]).sum())


def _about_undecided(scene: Scene) -> str:
    if scene.settings.multiclass == "ovo":
        return "Training points at which the vote ties. The first of the tied classes is predicted."
    return "Training points at which no machine has f > 0. The largest f still decides."


def _error_text(error: float, total: int, scene: Scene) -> str:
    if not scene.task.error_is_share:
        return number(error)
    return f"{round(error * total):,} of {total:,}, {percent(error)}" if total < 1000 else percent(error, 3)


def _test_error(outcome: Outcome) -> float:
    scores = held_out_scores(outcome)
    return scores.error if scores else math.nan


def _test_error_text(error: float, outcome: Outcome) -> str:
    scores = held_out_scores(outcome)
    return _error_text(error, scores.count, outcome.scene) if scores else "—"


def _about_true_error(scene: Scene) -> str:
    where = "over the range of the points" if scene.is_plane else "at the points"
    return scene.task.true_error_description.format(where=where)


def _true_error_text(error: float | None, outcome: Outcome) -> str:
    if error is None or math.isnan(error):
        return "—"
    return f"{error:.1%}" if outcome.task.error_is_share else number(error)


def _gap(outcome: Outcome) -> float:
    """Under a hard margin, a state that still has slack is no primal point, and bounds nothing."""
    model = outcome.model
    assert model is not None
    if isinstance(model, JointMulticlass):
        return model.gap if math.isfinite(model.gap) and model.status != "stationary" else math.nan
    is_feasible = model.status == "optimal" if outcome.machines else not outcome.has_slack.any()
    if model.status == "stationary" or (math.isinf(model.settings.C) and not is_feasible):
        return math.nan
    if isinstance(model, Multiclass) and (solved := model.solved):
        sizes = np.maximum(np.abs(solved.primal), np.abs(solved.dual))
        return float((np.abs(solved.primal - solved.dual) / np.where(sizes > 0, sizes, 1)).max())
    gaps = [fit.gap for fit in kernel_machines(model)]
    return float(np.abs(gaps).max()) if outcome.machines else gaps[0]


_TABLE: tuple[Quantity[Outcome], ...] = (
    Quantity(
        "features",
        "Features",
        "",
        "The model sees the features this way, and w, b, γ and the margin are in those units. "
        "The table keeps the original values. Data ▸ Preprocessing changes it.",
        _features,
        plain(str),
        applies=_is_preprocessed,
    ),
    Quantity(
        "machines",
        "Machines",
        "",
        "Each separates two classes, or one class from the rest. Choose one under Show.",
        lambda outcome: len(outcome.machines) or 1,
        COUNT,
        applies=lambda scene: scene.is_multiclass and not _is_joint(scene),
    ),
    Quantity(
        "w",
        lambda scene: "" if _is_preprocessed(scene) else "Weights",
        lambda scene: "w, in those units" if _is_preprocessed(scene) else "w",
        "The w of f(x) = w·x + b.",
        _of_function(lambda fit: fit.w),
        plain(_weights_text),
        applies=lambda scene: _has_one_function(scene) and kernel_type_of(scene.settings).is_linear,
    ),
    Quantity(
        "b",
        "Intercept",
        "b",
        "The constant in f.",
        _of_function(lambda fit: fit.b),
        applies=lambda scene: _has_one_function(scene) and scene.model_type.has_intercept,
    ),
    Quantity(
        "margin",
        "Margin",
        "1/‖w‖",
        _about_margin,
        _of_machine(lambda fit: fit.margin),
        applies=lambda scene: (
            _is_one_machine(scene) and has_margin(scene.settings) and scene.task.has_margin_width
        ),
    ),
    Quantity(
        "epsilon",
        "Tube",
        "ε",
        "Half the width of the tube, which ν-SVR finds by itself.",
        _of_machine(lambda fit: fit.equivalent.epsilon),
        applies=lambda scene: scene.model_type.replaced_by_nu == "epsilon",
    ),
    Quantity(
        "penalty",
        "Penalty",
        _penalty_symbol,
        "The first term of the objective. It is small when the model is simple and the margin wide.",
        _of_objective(lambda fit: fit.penalty_term),
        digits(5),
        applies=_has_one_objective,
    ),
    Quantity(
        "loss",
        lambda scene: scene.variant.loss_title if loss_has_margin(scene) else "Loss C·Σ loss",
        "",
        "The second term of the objective: what the points' errors cost.",
        _of_objective(lambda fit: fit.loss_term),
        digits(5),
        applies=_has_one_objective,
    ),
    Quantity(
        "objective",
        "Objective",
        "",
        "The sum of the two terms above. The best model is the one that makes it smallest.",
        _of_objective(lambda fit: fit.primal),
        digits(6),
        applies=_has_one_objective,
    ),
    Quantity(
        "support",
        lambda scene: f"{scene.task.support_noun.capitalize()}s",
        "",
        _about_support,
        _support,
        _support_text,
        applies=has_support,
    ),
    Quantity(
        "updates",
        "Updates",
        "",
        "How often the perceptron met a mistake and changed f, in all its passes and machines.",
        lambda outcome: outcome.model and outcome.model.iterations,
        COUNT,
        applies=_makes_passes,
    ),
    Quantity(
        "passes",
        lambda scene: "Most passes" if scene.is_multiclass else "Passes",
        "",
        "How often it visited every point. Unless Epochs is set, it stops after a pass with no update.",
        _passes,
        COUNT,
        applies=_makes_passes,
    ),
    Quantity(
        "undecided",
        lambda scene: "Tied votes" if scene.settings.multiclass == "ovo" else "No f > 0",
        "",
        _about_undecided,
        _undecided,
        plain(lambda total: count(total, "point")),
        applies=lambda scene: scene.is_multiclass and can_be_undecided(scene.settings),
    ),
    Quantity(
        "threshold",
        "Threshold",
        "",
        "A point is predicted as +1 where f is above this. Evaluate changes it.",
        lambda outcome: outcome.scene.threshold,
        applies=lambda scene: scene.threshold != 0,
    ),
    Quantity(
        "error",
        "Training {task.error_name}",
        "",
        "{task.error_description} in the training set.",
        lambda outcome: training_scores(outcome).error,
        lambda error, outcome: _error_text(error, training_scores(outcome).count, outcome.scene),
    ),
    Quantity(
        "test",
        "Test {task.error_name}",
        "",
        "{task.error_description} in the test set.",
        _test_error,
        _test_error_text,
        applies=lambda scene: bool(scene.points.held_out.any()),
    ),
    Quantity(
        "true_error",
        "True {task.error_name}",
        "",
        _about_true_error,
        lambda outcome: None if outcome.is_postponed("true_error") else outcome.true_error,
        _true_error_text,
        applies=reports_truth,
    ),
    Quantity(
        "gap",
        lambda scene: (
            "Largest duality gap" if scene.is_multiclass and not _is_joint(scene) else "Duality gap"
        ),
        "",
        "(primal − dual) / primal: the objective is within this share of the best possible.",
        _gap,
        plain(lambda gap: "< 1e−12" if abs(gap) < 1e-12 else number(gap, 2)),
        applies=lambda scene: scene.model_type.is_kernel_machine,
    ),
)
SUMMARY = (*(quantity.key for quantity in _TABLE), "status")  # what a front end lists, in this order

_DETAILS: tuple[Quantity[Outcome], ...] = (
    Quantity(
        "dual",
        "Dual",
        "",
        "A value that no model's objective is below, if the kernel is valid.",
        _of_objective(lambda fit: fit.dual),
        digits(6),
    ),
    Quantity(
        "bayes_error",
        "Bayes rate",
        "",
        "The least error that any classifier can expect on new points.",
        lambda outcome: bayes_error(outcome.scene),
        _true_error_text,
    ),
    Quantity("free", "Free", "", "Support vectors with 0 < α < C.", lambda o: int(o.free.sum()), COUNT),
    Quantity("bound", "Bound", "", "Support vectors with α = C.", lambda o: int(o.bound.sum()), COUNT),
    Quantity(
        "mistakes",
        "Mistakes",
        "",
        "How many training examples are {task.wrong_word}.",
        lambda outcome: training_scores(outcome).mistakes,
        COUNT,
    ),
    Quantity(
        "equivalent_C",
        "Equivalent",
        "C",
        "The C with which the usual SVM has the same f as this ν-SVM.",
        _of_machine(lambda fit: fit.equivalent.C),
    ),
)
QUANTITIES = {quantity.key: quantity for quantity in (*_TABLE, *_DETAILS)}


def penalty_share(outcome: Outcome) -> float | None:
    """The penalty's share of the objective, where both terms are known and neither is negative."""
    if not isinstance(model := outcome.model, Fit | JointMulticlass):
        return None
    is_known = min(model.penalty_term, model.loss_term) >= 0 and 0 < model.primal < math.inf
    return float(model.penalty_term / model.primal) if is_known else None


def _status(outcome: Outcome) -> Reading:
    if (fit := outcome.fit) is None:
        return Reading("Status", "no model" if outcome.hint else "solving…", _ABOUT_STATUS)
    variant = outcome.scene.variant
    word = (_STATUS_WORDS | dict(variant.status_words)).get(fit.status, fit.status)
    text = f"{word}, {duration(outcome.seconds)}" if outcome.seconds else word
    return Reading("Status", text, fit.note or variant.about_status or _ABOUT_STATUS)


def readings(outcome: Outcome, concealed: bool = False) -> dict[str, Reading]:
    """Those of `SUMMARY` that apply to the scene, by key. `concealed` shows dashes for all but the status."""
    scene, subject = outcome.scene, outcome if outcome.model and not concealed else None
    found = {quantity.key: quantity.read(scene, subject) for quantity in _TABLE if quantity.applies(scene)}
    return found | {"status": _status(outcome)}
