"""A fitted scikit-learn model as a `Predictor`, with the α, slack and ‖w‖ that it gives."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
from sklearn.utils import get_tags

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.registry import KERNELS
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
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
from svmviz.notebook.sklearn_model import (
    FittedModel,
    Scores,
    support_vector_machines,
)

# By scikit-learn's type of estimator: the settings of a model with a margin, and of one without.
SETTINGS = {
    "classifier": (Settings(), Settings(solver="sgd", loss="logistic")),
    "regressor": (Settings("regress", loss="epsilon"), Settings("regress", loss="square")),
    "outlier_detector": (Settings("one_class"), Settings("one_class", solver="sgd", loss="logistic")),
}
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
    with_margin, without = SETTINGS[get_tags(estimator).estimator_type]
    if machines:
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
        has_hinge = getattr(estimator, "loss", None) in ("hinge", "squared_hinge")
        settings = replace(with_margin, solver="sgd", tol=_TOLERANCE) if has_hinge else without
        settings = replace(settings, kernel="linear")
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
        settings, scores = replace(settings, multiclass="ovr"), model.class_scores()
        if settings.loss != Settings.loss:
            scores = partial(_made_positive, scores)
    columns, rows = _Columns(scores), np.arange(len(examples))
    functions = [PointwiseFunction(partial(columns, column)) for column in range(len(sides))]
    machines = tuple(
        Machine(classes, rows, Predictor(examples, settings, each, each(examples.items)))
        for classes, each in zip(sides, functions, strict=True)
    )
    found = [model.support_rows(machine) for machine in support_vector_machines(model.estimator)]
    function = MulticlassFunction(machines, count)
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
    scores = model.class_scores() if model_type.has_classes else model.method(name)
    function = PointwiseFunction(lambda items: scores(items).astype(float).ravel())
    decision, kernel = function(items), make_kernel(settings, items)
    w = (
        validation.items(estimator.coef_.reshape(1, -1))[0]
        if kernel.is_linear and hasattr(estimator, "coef_")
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


def predictor_of(model: FittedModel, examples: TrainingSet) -> Predictor:
    predictor = (_multiclass if examples.is_multiclass else _fit)(model, examples, _settings(model))
    return replace(predictor, preprocessor=Preprocessor(scaler=model.scaler)) if model.steps else predictor
