"""A fitted scikit-learn estimator or pipeline as an `Outcome`, which the layers draw like any other."""

from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from svmviz.engine.data import validation
from svmviz.engine.data.columns import Names, column_names, matched, series_name
from svmviz.engine.data.training_set import TrainingSet, class_targets
from svmviz.engine.problems.model_type import model_type_of
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.solutions import training_scene
from svmviz.notebook.labels import class_indices
from svmviz.notebook.sklearn_model import (
    FittedModel,
    split_pipeline,
    transformed,
)
from svmviz.notebook.sklearn_predictor import SETTINGS, predictor_of


def _model_on_plane(model: Any, X: Any, columns: int) -> tuple[FittedModel, Names]:
    """The whole model on X if X has so many columns of numbers. Otherwise its last step, on its features."""
    steps, estimator = split_pipeline(model)
    if getattr(estimator, "kernel", None) == "precomputed":
        raise InputError("A model with a precomputed kernel has no value between its points, so no picture.")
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
            return FittedModel(steps, estimator, items), column_names(X) or known
    features = transformed(steps, X)
    items, names = validation.items(features), column_names(features)
    if not names and items.shape[1] == columns:
        names = tuple(f"feature {column + 1} from {type(steps[-1]).__name__}" for column in range(columns))
    return FittedModel([], estimator, items), names


def outcome_of_estimator(model: Any, X: Any, y: Any) -> Outcome:
    kind = get_tags(model).estimator_type
    if kind not in SETTINGS:
        raise InputError(f"{type(model).__name__} is no classifier, regressor or outlier detector.")
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise InputError(f"This {type(model).__name__} is not fitted yet: call its fit first.") from None
    model_type = model_type_of(SETTINGS[kind][0])
    if X is None or (y is None and model_type.has_labels):
        raise InputError(
            f"A scikit-learn model keeps no points, so plot needs X{' and y' * model_type.has_labels}."
        )
    fitted, names = _model_on_plane(model, X, 1 if model_type.has_targets else 2)
    if callable(getattr(fitted.estimator, "kernel", None)) and fitted.items.shape[1] > 2:
        raise InputError("A scikit-learn model whose kernel is a function can be drawn only on two columns.")
    items, class_names = fitted.items, tuple(map(str, getattr(fitted.estimator, "classes_", ())))
    targets, count = np.ones(len(items)), max(2, len(class_names))
    if model_type.has_classes:
        targets = class_targets(class_indices(fitted.estimator.classes_, y, len(items)), count)
    elif model_type.has_targets:
        targets = validation.targets(y, len(items))
    examples = TrainingSet(items, targets, np.ones(len(items)), class_count=count)
    predictor = predictor_of(fitted, examples)
    scene = training_scene(predictor, names, class_names, series_name(y))
    return Outcome(scene, predictor, np.arange(len(items)))
