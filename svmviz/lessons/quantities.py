"""The quantities that a lesson's expressions can name. NaN stands for an undefined one."""

import math
from collections.abc import Callable

import numpy as np

from svmviz.engine.fit import Fit
from svmviz.engine.hulls import convex_hull, shortest_segment
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.inspection import inspect
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.scene.scene import Scene
from svmviz.scene.training import held_out_split, inputs, training_split


class Unknown(InputError):
    """The present points give no answer: there is no model, say, or a marked point has gone."""


def model_of(outcome: Outcome) -> Fit:
    if outcome.machine is None:
        raise Unknown(outcome.hint or "There is no solution of an SVM on these points.")
    return outcome.machine


def row_of(scene: Scene, number: float) -> int:
    """The row of the point with this number, which is its id + 1 and survives deletions."""
    rows = scene.points.rows([int(number) - 1] if 1 <= number <= 2**31 else [])
    if not len(rows):
        raise Unknown("A point that this step speaks of is not there.")
    return int(rows[0])


def _weight(fit: Fit, index: int) -> float:
    return fit.w[index] if fit.w is not None and index < len(fit.w) else math.nan


def _built_weight(fit: Fit, index: int) -> float:
    items = fit.examples.items
    if not fit.model_type.has_classes or items.ndim != 2 or index >= items.shape[1]:
        return math.nan
    return float((fit.alpha * fit.examples.targets) @ items[:, index])


def _signed_scores(fit: Fit) -> np.ndarray:
    examples = fit.examples
    return (examples.targets * examples.scores(fit.decision))[examples.weights > 0]


def _mistakes(fit: Fit) -> int:
    return int(fit.model_type.mistakes(fit.examples, fit.decision)[fit.examples.weights > 0].sum())


def _hull_distance(scene: Scene) -> float:
    if not scene.is_plane or not scene.model_type.has_classes:
        return math.nan
    examples = training_split(Outcome(scene).preprocessed.scene).examples
    classes = (examples.items[(examples.targets == y) & (examples.weights > 0)] for y in (-1, 1))
    segment = shortest_segment(*map(convex_hull, classes))
    return 0.0 if segment is None else math.dist(*segment)


def _least_eigenvalue(scene: Scene) -> float:
    split = training_split(Outcome(scene).preprocessed.scene)
    items = split.examples.items
    return inspect(make_kernel(scene.settings, items), items, scene.points.labels[split.rows]).eigenvalues[-1]


def _test_error(outcome: Outcome) -> float:
    fit, split = model_of(outcome), held_out_split(outcome.scene)
    return math.nan if split is None else fit.model_type.error(split.examples, outcome.decision[split.rows])


def kernel_value(scene: Scene, one: int, other: int) -> float:
    items = inputs(Outcome(scene).preprocessed.scene)
    kernel = make_kernel(scene.settings, items[~scene.points.held_out])
    return float(kernel.matrix(items[[one]], items[[other]])[0, 0])


def separable(outcome: Outcome) -> bool:
    if outcome.fit is None:
        raise Unknown(outcome.hint)
    return outcome.model is not None


def _decision_on(outcome: Outcome, other: Outcome) -> np.ndarray:
    """f at the points of another scene. After an explicit map they are the same points with new columns."""
    fit, mine, theirs = model_of(outcome), outcome.scene.points, other.scene.points
    if mine.items.shape[1:] == theirs.items.shape[1:]:
        return fit.function(inputs(other.scene))
    if not np.array_equal(mine.ids, theirs.ids):
        raise Unknown("The two models have no points in common.")
    return outcome.decision


def _coordinate(scene: Scene, row: int, column: int) -> float:
    items = scene.points.items
    return items[row, column] if items.ndim == 2 and column < items.shape[1] else math.nan


def _of_model(measure: Callable[[Fit], float]) -> Callable[[Outcome], float]:
    return lambda outcome: measure(model_of(outcome))


OF_SCENE: dict[str, Callable[[Scene], float]] = {
    "C": lambda scene: scene.settings.C,
    "count": lambda scene: len(training_split(scene).examples),
    "hull_distance": _hull_distance,
    "least_eigenvalue": _least_eigenvalue,
}
OF_FIT: dict[str, Callable[[Fit], float]] = {
    "w1": lambda fit: _weight(fit, 0),
    "w2": lambda fit: _weight(fit, 1),
    "b": lambda fit: fit.b,
    "norm": lambda fit: math.sqrt(fit.norm_squared) if fit.norm_squared >= 0 else math.nan,
    "margin": lambda fit: fit.margin or math.nan,
    "penalty": lambda fit: fit.penalty_term,
    "cost": lambda fit: fit.loss_term,
    "objective": lambda fit: fit.primal,
    "dual": lambda fit: fit.dual,
    "slack_sum": lambda fit: fit.slack[fit.examples.weights > 0].sum(),
    "hinge_sum": lambda fit: np.maximum(0, 1 - _signed_scores(fit)).sum(),
    "min_yf": lambda fit: _signed_scores(fit).min(),
    "support": lambda fit: fit.free.sum() + fit.bound.sum(),
    "free": lambda fit: fit.free.sum(),
    "bound": lambda fit: fit.bound.sum(),
    "alpha_positive": lambda fit: fit.alpha[fit.examples.targets > 0].sum(),
    "alpha_negative": lambda fit: fit.alpha[fit.examples.targets < 0].sum(),
    "alpha_yx1": lambda fit: _built_weight(fit, 0),
    "alpha_yx2": lambda fit: _built_weight(fit, 1),
    "mistakes": _mistakes,
    "error": lambda fit: fit.error,
}
OF_OUTCOME: dict[str, Callable[[Outcome], float]] = {
    "test_error": _test_error,
    **{name: _of_model(measure) for name, measure in OF_FIT.items()},
}
OF_ITEM: dict[str, Callable[[Scene, int], float]] = {
    "x1": lambda scene, row: _coordinate(scene, row, 0),
    "x2": lambda scene, row: _coordinate(scene, row, 1),
    "y": lambda scene, row: scene.targets[row],
}
OF_POINT: dict[str, Callable[[Outcome, int], float]] = {
    "f": lambda outcome, row: outcome.decision[row],
    "alpha": lambda outcome, row: math.nan if outcome.model_type.has_pairs else outcome.alpha[row],
    "slack": lambda outcome, row: math.nan if outcome.model_type.has_pairs else outcome.slack[row],
}
BETWEEN: dict[str, Callable[[Outcome, Outcome], float]] = {
    "change_from": lambda one, other: np.abs(_decision_on(one, other) - other.decision).max(),
}
