"""What a fitted scikit-learn estimator or pipeline holds. Nothing here changes it or trains it."""

import copy
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import predicted_labels
from svmviz.engine.preprocessing.scaling import Scaler
from svmviz.errors import InputError

Scores = Callable[[Floats], Floats]

_PREDICT_BY_F = ("sklearn.svm.", "sklearn.linear_model.", "svmviz.")  # modules whose `predict` just reads f
_HAIR = 1e-9


def split_pipeline(model: Any) -> tuple[list[Any], Any]:
    """The transformers, in order, and the final estimator. A search stands for its best estimator."""
    if isinstance(model, FrozenEstimator):
        return split_pipeline(model.estimator)
    if hasattr(model, "best_estimator_"):
        return split_pipeline(model.best_estimator_)
    if not isinstance(model, Pipeline):
        return [], model
    inner, final = split_pipeline(model[-1])
    return [step for _, step in model.steps[:-1] if hasattr(step, "transform")] + inner, final


def transformed(steps: list[Any], X: Any) -> Any:
    for step in steps:
        X = step.transform(X)
    return X


def support_vector_machines(estimator: Any) -> list[Any]:
    """The estimator if it has support vectors, or else its machines for one class against the rest."""
    candidates = estimator.estimators_ if isinstance(estimator, OneVsRestClassifier) else [estimator]
    return [each for each in candidates if hasattr(each, "support_vectors_")]


def _data_frame(items: Floats, names: Any, like: Any) -> Any:
    """Of the library that made `like`, or else of one that the caller has imported. With none, the array."""
    libraries = sorted(("pandas", "polars"), key=lambda name: not type(like).__module__.startswith(name))
    library = next(filter(None, map(sys.modules.get, libraries)), None)
    return library.DataFrame(dict(zip(names, items.T, strict=True))) if library else items


class FittedModel:
    """An estimator after some transformers, as functions of arrays like `items`, which were read from X."""

    def __init__(self, steps: list[Any], estimator: Any, items: Floats, X: Any) -> None:
        self.steps, self.estimator, self.items, self._X = steps, estimator, items, X

    def _on_features(self, call: Callable[[Any], Any], items: Any) -> Floats:
        names = getattr([*self.steps, self.estimator][0], "feature_names_in_", None)
        if names is not None:
            items = _data_frame(items, names, like=self._X)
        try:
            return np.asarray(call(transformed(self.steps, items)))
        except (ValueError, IndexError) as error:  # such as of a logarithm or a category, beyond the points
            cause = str(error).partition("\n")[0]
            advice = "The model has no value in a part of the view: set the limits of ax first."
            raise InputError(f"{advice} It says: {cause}") from error

    def features(self, items: Floats) -> Floats:
        """The items as the estimator gets them."""
        return self._on_features(partial(validation.items, gaps=True), items)

    def method(self, name: str, estimator: Any = None) -> Scores:
        call = getattr(self.estimator if estimator is None else estimator, name)
        return partial(self._on_features, call)

    def _labels(self, items: Floats) -> Ints:
        return (self.method("predict")(items)[:, None] == self.estimator.classes_).argmax(axis=1)

    @property
    def predicts_by_f(self) -> bool:
        """Whether `predict` is known to follow from the machines' f alone, with no threshold of its own."""
        predict = getattr(type(self.estimator), "predict", None)
        return str(getattr(predict, "__module__", "")).startswith(_PREDICT_BY_F)

    def _output(self, name: str, items: Floats) -> Floats:
        """What a classifier's method gives, as f or, with more classes, as a score for each."""
        count = len(self.estimator.classes_)
        values = np.eye(count)[self._labels(items)] if name == "predict" else self.method(name)(items)
        return values.astype(float) if count > 2 or values.ndim == 1 else (values * (-2.0, 2.0)).sum(axis=1)

    @cached_property
    def scoring_method(self) -> str:
        """The classifier's method with the smoothest output that agrees with `predict` at the items."""
        predicted, count = self._labels(self.items), len(self.estimator.classes_)
        for name in ("decision_function", "predict_proba"):
            if hasattr(self.estimator, name):
                values = self._output(name, self.items)
                has_each_class = values.shape[1:] == ((count,) if count > 2 else ())
                if has_each_class and np.mean(predicted_labels(values) == predicted) > 0.999:
                    return name
        return "predict"

    def class_scores(self, items: Floats) -> Floats:
        """f or, with more classes, a score for each. Wherever `predict` disagrees, it wins by a hair."""
        values = self._output(self.scoring_method, items)
        if self.scoring_method == "predict" or (self.predicts_by_f and values.ndim == 1):
            return values
        labels = self._labels(items)
        (rows,) = np.nonzero(predicted_labels(values) != labels)
        if values.ndim == 1:
            values[rows] = np.where(labels[rows], _HAIR, -_HAIR)
        else:
            best = values[rows].max(axis=1)
            values[rows, labels[rows]] = best + _HAIR * (1 + np.abs(best))
        return values

    def pair_scores(self) -> Scores | None:
        """Where machines vote as in LIBSVM, the f of each pair of classes, positive for the later class."""
        votes = self.predicts_by_f and hasattr(self.estimator, "decision_function_shape")
        if not votes or self.estimator.break_ties:
            return None
        by_pair = copy.copy(self.estimator)
        by_pair.decision_function_shape = "ovo"
        return lambda items: -self.method("decision_function", by_pair)(items)

    @cached_property
    def scaler(self) -> Scaler | None:
        """The transformers as one step, if all they do is to shift and scale each column."""
        count = self.items.shape[1]
        low, high = self.items.min(axis=0), self.items.max(axis=0)
        probes = low + np.random.default_rng(0).random((32, count)) * np.where(high > low, high - low, 1.0)
        features = self.features(probes)
        if not self.steps or features.shape != probes.shape or not np.ptp(features, axis=0).all():
            return None
        spread = np.ptp(probes, axis=0) / np.ptp(features, axis=0)
        scaler = Scaler(probes[0] - spread * features[0], spread, "scaled", "", "")
        return scaler if np.allclose(scaler(probes), features, atol=1e-6 * np.ptp(features)) else None

    def support_rows(self, machine: Any) -> Ints:
        """For each support vector of one of `support_vector_machines`, its row in `items`, or −1."""
        features, vectors = self.features(self.items), machine.support_vectors_
        rows = np.where(machine.support_ < len(features), machine.support_, -1)
        if not vectors.shape[0]:  # a kernel that is a function keeps only their numbers
            return rows if machine.shape_fit_[0] == len(features) else np.full(len(rows), -1)
        centre = features.mean(axis=0)
        features, vectors = features - centre, validation.items(vectors) - centre
        tolerance = 1e-5 * np.linalg.norm(features, axis=1).max()
        is_in_place = (rows >= 0) & (np.linalg.norm(features[rows] - vectors, axis=1) <= tolerance)
        if is_in_place.all():
            return rows
        nearest, distances = pairwise_distances_argmin_min(vectors, features)
        return np.where(distances <= tolerance, nearest, -1)
