"""A fitted scikit-learn estimator or pipeline as an `Outcome`, which the layers draw like any other."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.data.columns import Names, column_names, matched, series_name
from svmviz.engine.data.training_set import TrainingSet, class_targets
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.registry import KERNELS
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.results.multiclass import (
    Classes,
    Machine,
    Multiclass,
    MulticlassFunction,
    TrainingScores,
    kernel_machines,
)
from svmviz.engine.results.predictor import PointwiseFunction, Predictor
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.training_scene import training_scene
from svmviz.notebook.sklearn_model import (
    FittedModel,
    Scores,
    split_pipeline,
    support_vector_machines,
    transformed,
)
from svmviz.tasks.base import task_of

# By scikit-learn's type of estimator: the settings of a model with a margin, and of one without.
_SETTINGS = {
    "classifier": (Settings(), Settings(solver="sgd", loss="logistic")),
    "regressor": (Settings("regress", loss="epsilon"), Settings("regress", loss="square")),
    "outlier_detector": (Settings("one_class"), Settings("one_class", solver="sgd", loss="logistic")),
}
_LOSSES_WITH_MARGIN = ("hinge", "squared_hinge", "epsilon_insensitive", "squared_epsilon_insensitive")
_TOLERANCE = 1e-3  # scikit-learn's default


@dataclass(frozen=True, eq=False, kw_only=True)
class _Multiclass(Multiclass):
    support_mask: Bools

    @property
    def support(self) -> Bools:
        return self.support_mask


class _Columns:
    """Each column of some scores as a function. All are computed together, once for the same items."""

    def __init__(self, scores: Scores) -> None:
        self._scores, self._items, self._values = scores, np.empty(0), np.empty(0)

    def __call__(self, column: int, items: Floats) -> Floats:
        if not np.array_equal(items, self._items):
            self._items, self._values = items, self._scores(items)
        return self._values[:, column]


def _settings(model: FittedModel) -> Settings:
    """What the layers need to know. Transformers that bend the plane count as a kernel that is not linear."""
    estimator, machines = model.estimator, support_vector_machines(model.estimator)
    with_margin, without = _SETTINGS[get_tags(estimator).estimator_type]
    if model_type_of(with_margin).has_classes and not (
        model.predicts_by_f or model.scoring_method == "decision_function"
    ):
        settings = replace(without, kernel="linear")
    elif machines:
        first = machines[0]
        settings = replace(with_margin, tol=first.tol, epsilon=getattr(first, "epsilon", 0.0))
        own = getattr(first, "solution_", None)  # of svmviz's estimators, whose kernel may be an expression
        if own and not own._fit.settings.precomputed:
            settings = replace(settings, kernel=kernel_machines(own._fit)[0].kernel.text)
        elif first.kernel in KERNELS:
            gamma = float(getattr(first, "_gamma", 0.0)) or first.gamma
            settings = replace(settings, kernel=first.kernel, gamma=gamma)
            settings = replace(settings, degree=first.degree, coef0=first.coef0)
    else:
        has_margin = getattr(estimator, "loss", None) in _LOSSES_WITH_MARGIN
        settings = replace(with_margin, solver="sgd", tol=_TOLERANCE) if has_margin else without
        settings = replace(settings, kernel="linear")
        if has_margin and model_type_of(settings).has_targets:
            settings = replace(settings, epsilon=estimator.epsilon)
    if not model.steps:
        return settings
    return replace(settings, scale="standard") if model.scaler else replace(settings, kernel="rbf")


def _made_positive(scores: Scores, items: Floats) -> Floats:
    """Without a margin, f > 0 means nothing, so no region is to be hatched for lack of it."""
    values = scores(items)
    return values - values.min(axis=1, keepdims=True) + 1e-9


def _multiclass(model: FittedModel, examples: TrainingSet, settings: Settings) -> Multiclass:
    count, scores = examples.class_count, model.pair_scores()
    sides = [Classes(*pair) for pair in combinations(range(count), 2)]
    if scores is None:
        sides = [Classes(None, label) for label in range(count)]
        settings, scores = replace(settings, multiclass="ovr"), model.class_scores
        if settings.loss != Settings.loss:
            scores = partial(_made_positive, scores)
    columns, rows = _Columns(scores), np.arange(len(examples))
    functions = [PointwiseFunction(partial(columns, column)) for column in range(len(sides))]
    machines = tuple(
        Machine(classes, rows, Predictor(examples, settings, each, each(examples.items)))
        for classes, each in zip(sides, functions, strict=True)
    )
    found = [model.support_rows(machine) for machine in support_vector_machines(model.estimator)]
    function = MulticlassFunction(sides, count, FunctionStack(functions))
    return _Multiclass(
        examples,
        settings,
        function=function,
        scores=TrainingScores(function, examples.items, function(examples.items)),
        machines=machines,
        support_mask=np.isin(rows, np.concatenate([[], *found])),
    )


def _fit(model: FittedModel, examples: TrainingSet, settings: Settings) -> Fit:
    """It has α, slack and ‖w‖ where the estimator gives them, and no certificate."""
    estimator, model_type, items = model.estimator, model_type_of(settings), examples.items
    name = "predict" if model_type.has_targets else "decision_function"
    scores = model.class_scores if model_type.has_classes else model.method(name)
    function = PointwiseFunction(lambda items: scores(items).astype(float).ravel())
    decision, kernel = function(items), make_kernel(settings, items)
    w = (
        validation.items(estimator.coef_.reshape(1, -1))[0]
        if kernel.is_linear and model.predicts_by_f and hasattr(estimator, "coef_")
        else None
    )
    alpha, norm_squared = np.zeros(len(items) + 1), math.nan if w is None else float(w @ w)
    if has_support := hasattr(estimator, "support_vectors_"):
        coefficients = validation.items(estimator.dual_coef_)[0] if len(estimator.support_) else np.empty(0)
        alpha[model.support_rows(estimator)] = np.abs(coefficients)  # the last takes those that X lacks
        if w is None and not model.steps and estimator.support_vectors_.shape[0]:
            at_vectors = function(validation.items(estimator.support_vectors_))
            norm_squared = float(coefficients @ (at_vectors - estimator.intercept_[0]))
    alpha = alpha[:-1]
    if model_type.has_targets and hasattr(estimator, "nu") and alpha.any():  # a ν-SVR does not keep its ε
        settings = replace(settings, epsilon=float(np.abs(decision - examples.targets)[alpha > 0].min()))
    slack = model_type.slack(decision, examples.targets, settings)
    factors = getattr(estimator, "class_weight_", ())
    bound = getattr(estimator, "C", 0.0) * (factors[examples.labels] if len(factors) else 1.0)
    is_bound = np.isclose(alpha, bound, rtol=1e-9, atol=0) | (slack > 10 * settings.tol)
    return Fit(
        examples,
        settings,
        function,
        decision,
        w=w,
        kernel=kernel,
        coefficients=None,
        b=float(np.ravel(getattr(estimator, "intercept_", math.nan))[0]),
        alpha=alpha,
        upper=np.where(is_bound, alpha, math.inf),
        slack=slack,
        norm_squared=norm_squared,
        penalty_term=math.nan,
        loss_term=math.nan,
        dual=math.nan,
        has_support=has_support,
    )


def _check_drawable(estimator: Any) -> None:
    name = type(estimator).__name__
    if "precomputed" in (getattr(estimator, "kernel", None), getattr(estimator, "metric", None)):
        raise InputError("A model of a precomputed matrix has no value between its points, so no picture.")
    if not hasattr(estimator, "predict"):
        remedy = next(
            (f": fit it with {flag}=True" for flag in ("novelty", "refit") if hasattr(estimator, flag)), ""
        )
        raise InputError(f"This {name} cannot predict at new points, so it has no picture{remedy}.")
    if isinstance(getattr(estimator, "classes_", None), list):
        raise InputError(f"This {name} predicts several labels for each point, and a picture shows one.")


def _model_on_plane(model: Any, X: Any, columns: int) -> tuple[FittedModel, Names]:
    """The whole model on X if X has so many columns of numbers. Otherwise its last step, on its features."""
    steps, estimator = split_pipeline(model)
    _check_drawable(estimator)
    known = tuple(getattr(model, "feature_names_in_", ()))
    X = matched(X, known, "X", "the training data") if known else X
    try:
        items = validation.items(X)
    except InputError:  # gaps or words, which the transformers may take
        if not steps:
            raise
    else:
        if (expected := getattr(model, "n_features_in_", None)) and items.shape[1:] != (expected,):
            raise InputError(f"X has shape {items.shape}, but the model was trained on {expected} columns.")
        if not steps or items.shape[1:] == (columns,):
            return FittedModel(steps, estimator, items, X), column_names(X) or known
    features = transformed(steps, X)
    items, names = validation.items(features), column_names(features)
    if not names and items.shape[1] == columns:
        names = tuple(f"feature {column + 1} from {type(steps[-1]).__name__}" for column in range(columns))
    return FittedModel([], estimator, items, features), names


def outcome_of_estimator(model: Any, X: Any, y: Any) -> Outcome:
    kind = get_tags(model).estimator_type
    if kind not in _SETTINGS:
        raise InputError(f"{type(model).__name__} is no classifier, regressor or outlier detector.")
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise InputError(f"This {type(model).__name__} is not fitted yet: call its fit first.") from None
    model_type = model_type_of(_SETTINGS[kind][0])
    task = task_of(model_type)
    if X is None or (y is None and task.needs_y):
        raise InputError(f"A scikit-learn model keeps no points, so plot needs X{' and y' * task.needs_y}.")
    fitted, names = _model_on_plane(model, X, task.plane_inputs)
    if callable(getattr(fitted.estimator, "kernel", None)) and fitted.items.shape[1] > 2:
        raise InputError("A scikit-learn model whose kernel is a function can be drawn only on two columns.")
    items, class_names = fitted.items, tuple(map(str, getattr(fitted.estimator, "classes_", ())))
    targets, count = np.ones(len(items)), max(2, len(class_names))
    if model_type.has_classes:
        targets = class_targets(task.read_y(y, len(items), fitted.estimator.classes_)[0], count)
    elif model_type.has_targets:
        targets = validation.targets(y, len(items))
    examples = TrainingSet(items, targets, np.ones(len(items)), class_count=count)
    predictor = (_multiclass if examples.is_multiclass else _fit)(fitted, examples, _settings(fitted))
    if fitted.steps:
        predictor = replace(predictor, preprocessor=Preprocessor(scaler=fitted.scaler))
    scene = training_scene(predictor, names, class_names, series_name(y))
    return Outcome(scene, predictor, np.arange(len(items)))
