"""How a model does on examples. Each present example counts once, whatever its weight."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet, predicted_labels
from svmviz.engine.problems.model_type import ModelType
from svmviz.engine.results.multiclass import MulticlassFunction
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced

_SLICE_VALUES = 1 << 20


def evaluating(
    model: Predictor, items: Items, function: Callable[[Items], Floats] | None = None
) -> Sliced[Floats]:
    """The model's decision function, or another `function` that costs as much, at some items, in slices."""
    centres = len(model.decision) if model.w is None else 1
    rows, parts = max(1, _SLICE_VALUES // centres), []
    for first in range(0, len(items), rows):
        parts.append((function or model.function)(items[first : first + rows]))
        yield
    return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model gives for some examples. Those of weight 0 are not scored."""

    examples: TrainingSet
    decision: Floats  # as `Predictor.decision`
    scores: Floats  # what curves rank by: `decision`, with ties between votes broken as in scikit-learn


def predicting(
    model: Predictor, examples: TrainingSet, decision: Floats | None = None
) -> Sliced[Predictions]:
    """`examples` are in the original units. Give their `decision` if it is known."""
    if isinstance(model.function, MulticlassFunction) and model.function.is_voting:
        scores = yield from evaluating(model, examples.items, model.function.with_confidence)
        return Predictions(examples, model.function.deciding(scores), scores)
    if decision is None:
        decision = yield from evaluating(model, examples.items)
    return Predictions(examples, decision, decision)


def confusion(examples: TrainingSet, decision: Floats) -> Ints:
    """Counts with a row for the true class and a column for the predicted one. Of two, −1 is first."""
    count = examples.class_count
    cells = count * examples.labels + predicted_labels(examples.scores(decision))
    return np.bincount(cells[examples.weights > 0], minlength=count**2).reshape(count, count)


class ClassMetrics(NamedTuple):
    """For each class against the rest; NaN where it is 0/0."""

    precision: Floats
    recall: Floats
    f1: Floats
    specificity: Floats


def class_metrics(counts: Ints) -> ClassMetrics:
    """From a confusion matrix."""
    right, true, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        specificity = 1 - (predicted - right) / (counts.sum() - true)
        return ClassMetrics(right / predicted, right / true, 2 * right / (true + predicted), specificity)


@dataclass(frozen=True, eq=False)
class Curves:
    """The ROC and precision-recall curves. At their point i, the examples with the i highest of the distinct
    scores are called positive."""

    scores: Floats  # the distinct ones, descending
    true_positives: Ints
    false_positives: Ints

    @cached_property
    def recall(self) -> Floats:
        return self.true_positives / self.true_positives[-1]

    @cached_property
    def false_positive_rate(self) -> Floats:
        return self.false_positives / self.false_positives[-1]

    @cached_property
    def precision(self) -> Floats:
        """1 at the first point, where nothing is called positive."""
        return np.r_[1.0, self.true_positives[1:] / (self.true_positives + self.false_positives)[1:]]

    @cached_property
    def auc(self) -> float:
        """The area under the ROC curve."""
        return float(np.diff(self.false_positive_rate) @ (self.recall[1:] + self.recall[:-1]) / 2)

    @cached_property
    def average_precision(self) -> float:
        """The area under the steps of the precision-recall curve."""
        return float(np.diff(self.recall) @ self.precision[1:])


def binary_curves(positive: Bools, scores: Floats) -> Curves | None:
    """None unless there are both positive and negative examples."""
    if positive.all() or not positive.any():
        return None
    order = np.argsort(-scores)
    scores, found = scores[order], np.cumsum(positive[order])
    last = np.flatnonzero(np.r_[scores[1:] != scores[:-1], True])  # of each run of equal scores
    return Curves(scores[last], np.r_[0, found[last]], np.r_[0, last + 1 - found[last]])


def class_curves(predictions: Predictions, label: int) -> Curves | None:
    """Of one class against the rest. Of two classes, the score of the first is −f."""
    present = predictions.examples.weights > 0
    scores = predictions.scores[present]
    own = scores[:, label] if scores.ndim == 2 else scores if label else -scores
    return binary_curves(predictions.examples.labels[present] == label, own)


@dataclass(frozen=True)
class Score:
    """One number for how well a model predicts some examples; NaN where it is undefined."""

    title: str  # empty for the model's own error
    measure: Callable[[ModelType, Predictions], float]
    is_error: bool = True  # so that lower is better
    needs_classes: bool = True
    # Whether it ranks the examples by their scores. It is then the mean over the folds, since the scores of
    # different models cannot be ranked together (Forman and Scholz, 2010).
    ranks: bool = False

    def at(self, threshold: float) -> "Score":
        """The same score where, of two classes, +1 is predicted for an f above the threshold."""

        def measure(model_type: ModelType, found: Predictions) -> float:
            return self.measure(model_type, replace(found, decision=found.decision - threshold))

        return replace(self, measure=measure) if threshold else self


def _mean_of_defined(values: Floats) -> float:
    defined = values[np.isfinite(values)]
    return float(defined.sum() / len(defined)) if len(defined) else np.nan


def _balanced_error(_: ModelType, found: Predictions) -> float:
    return 1 - _mean_of_defined(class_metrics(confusion(found.examples, found.decision)).recall)


def _f1(_: ModelType, found: Predictions) -> float:
    """Of class +1 or, with more classes, their mean."""
    each = class_metrics(confusion(found.examples, found.decision)).f1
    return _mean_of_defined(each if found.examples.is_multiclass else each[1:])


def _auc(_: ModelType, found: Predictions) -> float:
    """With more than two classes, the mean of each against the rest."""
    labels = range(found.examples.class_count) if found.examples.is_multiclass else (1,)
    return _mean_of_defined(np.array([each.auc for label in labels if (each := class_curves(found, label))]))


SCORES = {
    "error": Score("", lambda model, found: model.error(found.examples, found.decision), needs_classes=False),
    "balanced": Score("balanced error", _balanced_error),
    "f1": Score("F1", _f1, is_error=False),
    "auc": Score("AUC", _auc, is_error=False, ranks=True),
}
