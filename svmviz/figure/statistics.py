"""The numbers that sum up a model, each with its name in words and symbols."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.draw.numerals import count, duration, number, percent
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.multiclass import Multiclass, kernel_machines
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.training.parameters import has_margin
from svmviz.figure.outcome import Outcome, bound_words, has_support, loss_has_margin
from svmviz.figure.regions import is_undecided
from svmviz.scene.scene import Scene
from svmviz.scene.training import held_out_split

STATUS_WORDS = {"running": "solving…", "not_separable": "not separable"}
_FEATURES = (
    "The model sees the features this way, and w, b, γ and the margin are in those units. "
    "The table keeps the original values. Data ▸ Preprocessing changes it."
)
_PENALTY = "The first term of the objective. It is small when the model is simple and the margin wide."
_LOSS = "The second term of the objective: what the points' errors cost."
_OBJECTIVE = "The sum of the two terms above. The best model is the one that makes it smallest."
_GAP = "(primal − dual) / primal: the objective is within this share of the best possible."


@dataclass(frozen=True)
class Statistic:
    key: str
    title: str
    explanation: str
    value: Callable[[Outcome, Any], str]  # takes a Fit, but for the errors, which any Predictor has


def _weights(outcome: Outcome, fit: Fit) -> str:
    if fit.w is None:
        return "—"
    if len(fit.w) > 2:
        return f"{count(len(fit.w), 'weight')}"
    return number(fit.w[0]) if len(fit.w) == 1 else f"({number(fit.w[0])}, {number(fit.w[1])})"


def _error(share: float, scene: Scene, weights: Floats) -> str:
    total = np.count_nonzero(weights)
    if not scene.model_type.error_is_share:
        return number(share)
    return f"{round(share * total):,} of {total:,}, {percent(share)}" if total < 1000 else percent(share, 3)


def _training_error(outcome: Outcome, fit: Predictor) -> str:
    return _error(fit.error, outcome.scene, fit.examples.weights)


def _test_error(outcome: Outcome, fit: Predictor) -> str:
    split = held_out_split(outcome.scene)
    if split is None:
        return "—"
    share = fit.model_type.error(split.examples, outcome.decision[split.rows])
    return _error(share, outcome.scene, split.examples.weights)


def _support(outcome: Outcome, fit: Fit) -> str:
    if not bound_words(outcome.scene):
        return f"{fit.free.sum():,}"
    return f"{fit.free.sum():,} free, {fit.bound.sum():,} bound"


def _gap_text(gap: float) -> str:
    return "< 1e−12" if abs(gap) < 1e-12 else number(gap, 2)


def _gap(outcome: Outcome, fit: Fit) -> str:
    # Under a hard margin, a state that still has slack is no primal point, and bounds nothing.
    if fit.status == "stationary" or (math.isinf(fit.settings.C) and outcome.has_slack.any()):
        return "—"
    return _gap_text(fit.gap)


def _largest_gap(outcome: Outcome, model: Multiclass) -> str:
    if model.status == "stationary" or (math.isinf(model.settings.C) and model.status != "optimal"):
        return "—"
    return _gap_text(max(abs(fit.gap) for fit in kernel_machines(model)))


def _undecided(outcome: Outcome, model: Multiclass) -> str:
    present = model.examples.weights > 0
    return count(int(is_undecided(model.function, model.decision[present]).sum()), "point")


def _of_many_classes(scene: Scene, errors: list[Statistic]) -> list[Statistic]:
    about = "Each separates two classes, or one class from the rest. Choose one under Show."
    found = [Statistic("machines", "Machines", about, lambda _, model: f"{len(model.machines):,}")]
    if has_support(scene):
        about = "The points with α > 0 in at least one machine."
        found.append(
            Statistic("support", "Support vectors", about, lambda _, model: f"{model.support.sum():,}")
        )
    if scene.settings.multiclass == "ovo":
        about = "Training points at which the vote ties. The first of the tied classes is predicted."
        found.append(Statistic("undecided", "Tied votes", about, _undecided))
    else:
        about = "Training points at which no machine has f > 0. The largest f still decides."
        found.append(Statistic("undecided", "No f > 0", about, _undecided))
    gap = Statistic("gap", "Largest duality gap", f"Of any machine. {_GAP}", _largest_gap)
    return [*found, *errors, gap] if scene.model_type.is_kernel_machine else [*found, *errors]


def status(outcome: Outcome) -> str:
    if outcome.fit is None:
        return "no model"
    word = STATUS_WORDS.get(outcome.fit.status, outcome.fit.status)
    return f"{word}, {duration(outcome.seconds)}" if outcome.seconds else word


def _features(outcome: Outcome, fit: Predictor) -> str:
    scaler, projection = fit.preprocessor.scaler, fit.preprocessor.projection
    return ", ".join([*([scaler.adjective] if scaler else []), *(["projected"] if projection else [])])


def statistics(scene: Scene) -> list[Statistic]:
    """Which numbers apply depends on the settings alone, so none comes or goes during a drag."""
    found = _model_statistics(scene)
    if not (scene.settings.scale or scene.settings.project):
        return found
    titles = {"w": "w, in those units"}
    found = [replace(each, title=titles.get(each.key, each.title)) for each in found]
    return [Statistic("features", "Features", _FEATURES, _features), *found]


def readings(outcome: Outcome) -> list[tuple[str, str, str]]:
    """The title, value and explanation of each statistic, and then of the status."""
    model = outcome.model
    found = [
        (each.title, each.value(outcome, model) if model else "—", each.explanation)
        for each in statistics(outcome.scene)
    ]
    is_pending = outcome.fit is None and not outcome.hint
    return [
        *found,
        ("Status", "solving…" if is_pending else status(outcome), outcome.fit.note if outcome.fit else ""),
    ]


def _model_statistics(scene: Scene) -> list[Statistic]:
    settings, model_type = scene.settings, scene.model_type
    linear, margins = kernel_type_of(settings).is_linear, loss_has_margin(scene)
    where = "" if linear else " It is a length in feature space, not on the canvas."
    error, described = model_type.error_name, model_type.error_description
    errors = [Statistic("error", f"Training {error}", f"{described} in the training set.", _training_error)]
    if scene.points.held_out.any():
        errors.append(Statistic("test", f"Test {error}", f"{described} in the test set.", _test_error))
    if scene.is_multiclass:
        return _of_many_classes(scene, errors)
    if not model_type.is_kernel_machine:
        return errors
    found = [Statistic("w", "Weights w", "The w of f(x) = w·x + b.", _weights)] if linear else []
    if model_type.has_intercept:
        found.append(Statistic("b", "Intercept b", "The constant in f.", lambda _, fit: number(fit.b)))
    if has_margin(settings) and model_type.has_margin_width:
        about = f"The distance from the boundary to each dashed line. The band is 2/‖w‖ wide.{where}"
        found.append(Statistic("margin", "Margin 1/‖w‖", about, lambda _, fit: number(fit.margin)))
    penalty = "Penalty ½‖w‖²" if settings.penalty == "l2" else "Penalty ½‖w‖₁"
    loss = model_type.loss_title if margins else "Loss C·Σ loss"
    found += [
        Statistic("penalty", penalty, _PENALTY, lambda _, fit: number(fit.penalty_term, 5)),
        Statistic("loss", loss, _LOSS, lambda _, fit: number(fit.loss_term, 5)),
        Statistic("objective", "Objective", _OBJECTIVE, lambda _, fit: number(fit.primal, 6)),
    ]
    if has_support(scene):
        title = f"{model_type.support_noun.capitalize()}s"
        found.append(Statistic("support", title, model_type.support_description, _support))
    return [*found, *errors, Statistic("gap", "Duality gap", _GAP, _gap)]


def bounds(fit: Fit) -> tuple[float, float, float]:
    """Bounds on the optimum from a solver's state: the primal, the dual, and their relative gap.

    Under a hard margin, a model that misclassifies gives no upper bound. One that separates the classes is
    scaled up until it meets the constraints.
    """
    if fit.status in ("optimal", "stationary"):
        return fit.primal, fit.dual, abs(fit.gap)  # what is left may be rounding, of either sign
    if math.isfinite(fit.settings.C):
        return fit.primal, fit.dual, fit.gap
    worst = float(fit.slack[fit.upper > 0].max())
    if fit.status == "not_separable" or worst >= (fit.settings.tol if fit.model_type.has_targets else 1):
        return math.inf, fit.dual, 1.0
    primal = fit.primal / (1 - worst) ** 2
    return primal, fit.dual, (primal - fit.dual) / primal if primal else 0.0
