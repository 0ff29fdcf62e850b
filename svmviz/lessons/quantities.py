"""The quantities that a lesson's expressions can name. NaN stands for an undefined one."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.geometry.hulls import convex_hull, shortest_segment
from svmviz.engine.kernels.build import make_kernel, resolve_gamma
from svmviz.engine.kernels.inspection import inspect
from svmviz.engine.problems.model_type import nu_in_use
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.calibration import calibrate
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.sigma import sigma_of
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.report import METRICS, QUANTITIES, Scores, held_out_scores, training_scores
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs, training_split


class Unknown(InputError):
    """The present points give no answer: there is no model, say, or a marked point has gone."""


def model_of(outcome: Outcome) -> Predictor:
    if outcome.model is None:
        raise Unknown(outcome.hint or "There is no solution of an SVM on these points.")
    return outcome.model


def machine_of(outcome: Outcome) -> Fit:
    if not isinstance(model := model_of(outcome), Fit):
        raise Unknown("This step speaks of one SVM with two classes.")
    return model


def row_of(scene: Scene, number: float) -> int:
    """The row of the point with this number, which is its id + 1 and survives deletions."""
    rows = scene.points.rows([int(number) - 1] if 1 <= number <= 2**31 else [])
    if not len(rows):
        raise Unknown("A point that this step speaks of is not there.")
    return int(rows[0])


def _weight(fit: Fit, index: int) -> float:
    """Of the columns, or of the features that the kernel lists."""
    w = fit.feature_weights if fit.kernel.feature_names else fit.w
    return w[index] if w is not None and index < len(w) else math.nan


def _built_weight(fit: Fit, index: int) -> float:
    items = fit.examples.items
    if not fit.model_type.has_classes or items.ndim != 2 or index >= items.shape[1]:
        return math.nan
    return float((fit.alpha * fit.examples.targets) @ items[:, index])


def _signed_scores(fit: Fit) -> np.ndarray:
    examples = fit.examples
    return (examples.targets * examples.scores(fit.decision))[examples.weights > 0]


def _hull_distance(scene: Scene) -> float:
    if not scene.is_plane or not scene.classes:
        return math.nan
    examples = training_split(Outcome(scene).preprocessed.scene).examples
    classes = (examples.items[(examples.targets == y) & (examples.weights > 0)] for y in (-1, 1))
    segment = shortest_segment(*map(convex_hull, classes))
    return 0.0 if segment is None else math.dist(*segment)


def _eigenvalues(scene: Scene) -> Floats:
    """Of the training points' Gram matrix, the largest first."""
    split = training_split(Outcome(scene).preprocessed.scene)
    items = split.examples.items
    return inspect(make_kernel(scene.settings, items), items, scene.points.labels[split.rows]).eigenvalues


def _with_slack(outcome: Outcome) -> float:
    machine_of(outcome)
    return int(outcome.has_slack.sum())


def _gamma(scene: Scene) -> float:
    seen = Outcome(scene).preprocessed.scene
    items = training_split(seen).examples.items
    return resolve_gamma(scene.settings.gamma, items) if items.ndim == 2 else math.nan


def _class_size(scene: Scene, label: int) -> float:
    examples = training_split(scene).examples
    return int((examples.labels == label).sum()) if label < len(scene.classes) else math.nan


def _of_feature(statistic: Callable[[Floats], float], scene: Scene, number: float) -> float:
    """Over the training points, in the original units."""
    items = training_split(scene).examples.items
    is_there = items.ndim == 2 and number in range(1, items.shape[1] + 1)
    return statistic(items[:, int(number) - 1]) if is_there else math.nan


def _two_class_scores(outcome: Outcome) -> Scores:
    """Of the test points or, with none, the training points."""
    if model_of(outcome).decision.ndim != 1 or len(outcome.scene.classes) != 2:
        raise Unknown("This step speaks of two classes.")
    return held_out_scores(outcome) or training_scores(outcome)


def _at_threshold(key: str, outcome: Outcome, threshold: float) -> float:
    return float(METRICS[key].value(replace(_two_class_scores(outcome), threshold=threshold)))


def _score(outcome: Outcome, point: float, label: float) -> float:
    """A class's votes or, one against the rest, its f."""
    if model_of(outcome).decision.ndim != 2 or label not in range(1, outcome.scene.class_count + 1):
        raise Unknown("A class that this step speaks of is not there.")
    return outcome.decision[row_of(outcome.scene, point), int(label) - 1]


def _f_at(outcome: Outcome, *place: float) -> float:
    model = machine_of(outcome)
    if not outcome.scene.is_plane or outcome.is_curve:
        raise Unknown("This step speaks of a place on the plane.")
    return model.function(np.array([place]))[0]


def probability(outcome: Outcome, row: int) -> Sliced[float]:
    """Of class +1."""
    calibration = yield from calibrate(machine_of(outcome))
    return calibration.probabilities(outcome.decision[None, [row]])[0, 1]


def cv_error(outcome: Outcome) -> Sliced[float]:
    """Over the folds that Tune and Evaluate use by default."""
    validation = CrossValPredict(model_of(outcome))
    for _ in validation.run():
        yield
    return SCORES["error"].at(outcome.scene.threshold).measure(outcome.model_type, validation.predictions)


def _predicts(outcome: Outcome, point: float) -> float:
    """The number of the class, counted from 1."""
    model_of(outcome)
    if not outcome.scene.classes:
        raise Unknown("This step speaks of classes.")
    return int(outcome.predicted[row_of(outcome.scene, point)]) + 1


def _kernel_value(scene: Scene, *points: float) -> float:
    one, other = (row_of(scene, number) for number in points)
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
    if fit.decision.shape[1:] != model_of(other).decision.shape[1:]:
        raise Unknown("The two models have different classes.")
    if mine.items.shape[1:] == theirs.items.shape[1:]:
        return fit.function(inputs(other.scene))
    if not np.array_equal(mine.ids, theirs.ids):
        raise Unknown("The two models have no points in common.")
    return outcome.decision


def _coordinate(scene: Scene, row: int, column: int) -> float:
    items = scene.points.items
    return items[row, column] if items.ndim == 2 and column < items.shape[1] else math.nan


def _of_machine(measure: Callable[[Fit], float]) -> Callable[[Outcome], float]:
    return lambda outcome: measure(machine_of(outcome))


def _reported(key: str, require: Callable[[Outcome], Predictor], outcome: Outcome) -> float:
    """A quantity of the shared table. `require` raises Unknown if the outcome lacks the model for it."""
    require(outcome)
    value = QUANTITIES[key].value(outcome)
    return math.nan if value is None else value


# A lesson's names for those of `QUANTITIES`, where they differ from the keys.
_KEYS = {"cost": "loss", "test_error": "test"}
_OF_ANY_MODEL = ("error", "test_error", "mistakes", "machines", "true_error", "bayes_error")
_OF_ONE_MACHINE = (
    *("b", "margin", "penalty", "cost", "objective", "dual"),
    *("support", "free", "bound", "epsilon", "equivalent_C"),
)

OF_SCENE: dict[str, Callable[[Scene], float]] = {
    "C": lambda scene: scene.settings.C,
    "gamma": _gamma,
    "sigma": lambda scene: sigma_of(_gamma(scene)),
    "nu": lambda scene: nu_in_use(scene.settings) or math.nan,
    "classes": lambda scene: scene.class_count,
    "negatives": lambda scene: _class_size(scene, 0),
    "positives": lambda scene: _class_size(scene, 1),
    "count": lambda scene: len(training_split(scene).examples),
    "hull_distance": _hull_distance,
    "least_eigenvalue": lambda scene: _eigenvalues(scene)[-1],
    "rank": lambda scene: int(np.count_nonzero(_eigenvalues(scene))),
}
OF_FIT: dict[str, Callable[[Fit], float]] = {
    "w1": lambda fit: _weight(fit, 0),
    "w2": lambda fit: _weight(fit, 1),
    "norm": lambda fit: math.sqrt(fit.norm_squared) if fit.norm_squared >= 0 else math.nan,
    "slack_sum": lambda fit: fit.slack[fit.examples.weights > 0].sum(),
    "hinge_sum": lambda fit: np.maximum(0, 1 - _signed_scores(fit)).sum(),
    "min_yf": lambda fit: _signed_scores(fit).min(),
    "alpha_positive": lambda fit: fit.alpha[fit.examples.targets > 0].sum(),
    "alpha_negative": lambda fit: fit.alpha[fit.examples.targets < 0].sum(),
    "alpha_yx1": lambda fit: _built_weight(fit, 0),
    "alpha_yx2": lambda fit: _built_weight(fit, 1),
}
OF_OUTCOME: dict[str, Callable[[Outcome], float]] = {
    **{name: partial(_reported, _KEYS.get(name, name), model_of) for name in _OF_ANY_MODEL},
    **{name: partial(_reported, _KEYS.get(name, name), machine_of) for name in _OF_ONE_MACHINE},
    "auc": lambda outcome: METRICS["auc"].value(_two_class_scores(outcome)),
    "with_slack": _with_slack,
    **{name: _of_machine(measure) for name, measure in OF_FIT.items()},
}
OF_ITEM: dict[str, Callable[[Scene, int], float]] = {
    "x1": lambda scene, row: _coordinate(scene, row, 0),
    "x2": lambda scene, row: _coordinate(scene, row, 1),
    "y": lambda scene, row: scene.targets[row],
}
OF_POINT: dict[str, Callable[[Outcome, int], float]] = {
    "f": lambda outcome, row: outcome.decision[row],
    "alpha": lambda outcome, row: outcome.on_points(outcome.alpha, math.nan)[row],
    "slack": lambda outcome, row: outcome.on_points(outcome.slack, math.nan)[row],
}
# Each with the count of the numbers that it takes after the scene or the outcome.
SCENE_FUNCTIONS: dict[str, tuple[int, Callable[..., float]]] = {
    "K": (2, _kernel_value),
    "mean": (1, partial(_of_feature, np.mean)),
    "std": (1, partial(_of_feature, np.std)),
}
MODEL_FUNCTIONS: dict[str, tuple[int, Callable[..., float]]] = {
    "f_at": (2, _f_at),
    "score": (2, _score),
    "predicts": (1, _predicts),
    "recall": (1, partial(_at_threshold, "recall")),
    "precision": (1, partial(_at_threshold, "precision")),
    "false_positive_rate": (
        1,
        lambda outcome, threshold: 1 - _at_threshold("specificity", outcome, threshold),
    ),
}
BETWEEN: dict[str, Callable[[Outcome, Outcome], float]] = {
    "change_from": lambda one, other: np.abs(_decision_on(one, other) - other.decision).max(),
}
