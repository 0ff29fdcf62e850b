"""The table of a model's metrics, as text."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from svmviz.draw.numerals import number, percent, shortened
from svmviz.engine.problems.model_type import ModelType
from svmviz.engine.selection.metrics import class_metrics
from svmviz.figure.evaluation import Evaluation, Report
from svmviz.figure.outcome import loss_has_margin


@dataclass(frozen=True)
class Metric:
    title: str
    explanation: str
    value: str


def share_text(value: float) -> str:
    return "—" if math.isnan(value) else percent(value)


def area_text(value: float) -> str:
    return "—" if math.isnan(value) else f"{value:.3f}"


def error_text(value: float, model_type: ModelType) -> str:
    return share_text(value) if model_type.error_is_share else number(value, 3)


def _points(evaluation: Evaluation) -> Metric:
    total = np.count_nonzero(evaluation.examples.weights)
    return Metric("Points", "Each counts once, whatever its weight. Weight 0 is left out.", f"{total:,}")


def _of_classes(evaluation: Evaluation, report: Report) -> list[Metric]:
    counts, label = evaluation.confusion(report.threshold), report.label
    each, occurs = class_metrics(counts), counts.sum(axis=0) + counts.sum(axis=1) > 0

    def chosen(values: ArrayLike) -> float:
        """The mean counts 0/0 as 0, as scikit-learn's macro average does."""
        array = np.asarray(values)
        return float(np.nan_to_num(array[occurs]).mean() if label is None else array[label])

    names = report.outcome.scene.class_names
    name = "a class" if label is None else shortened(names[label], 30)
    mean = " This is the mean over the classes." * (label is None)
    shares = (
        ("Precision", each.precision, f"Of the points predicted as {name}, the share that truly is."),
        ("Recall", each.recall, f"Of the points of {name}, the share predicted as that: the sensitivity."),
        ("Specificity", each.specificity, f"Of the points not of {name}, the share not predicted as that."),
        ("F1", each.f1, "The harmonic mean of precision and recall."),
    )
    auc, average_precision = (
        area_text(evaluation.area(each, label)) for each in ("auc", "average_precision")
    )
    accuracy = counts.trace() / counts.sum()
    return [
        _points(evaluation),
        Metric("Error", "The share that is misclassified.", percent(1 - accuracy)),
        Metric("Accuracy", "The share that is classified correctly.", percent(accuracy)),
        *(Metric(title, about + mean, share_text(chosen(values))) for title, values, about in shares),
        Metric("ROC AUC", "The area under the ROC curve: 1 is perfect, and 0.5 is chance." + mean, auc),
        Metric("Avg. precision", "The area under the precision-recall curve." + mean, average_precision),
    ]


def _mistakes(evaluation: Evaluation) -> tuple[int, int]:
    """How many examples are wrong, and of how many."""
    examples = evaluation.examples
    wrong = evaluation.outcome.model_type.mistakes(examples, evaluation.predictions.decision)
    return int(wrong[examples.weights > 0].sum()), int(np.count_nonzero(examples.weights))


def _of_pairs(evaluation: Evaluation, report: Report) -> list[Metric]:
    wrong, total = _mistakes(evaluation)
    return [
        Metric("Pairs", "A test pair is one of two held-out items.", f"{total:,}"),
        Metric("In order", "The better item has the higher score.", f"{total - wrong:,}"),
        Metric("Not in order", "The better item has the lower score, or the same.", f"{wrong:,}"),
        Metric("Error", "The share of pairs that are not in order.", percent(wrong / total)),
    ]


def _of_targets(evaluation: Evaluation, report: Report) -> list[Metric]:
    outcome, (targets, f) = evaluation.outcome, evaluation.targets_and_f()
    misses = np.abs(f - targets)
    rmse = outcome.model_type.error(evaluation.examples, evaluation.predictions.decision)
    explained = 1 - rmse**2 / float(targets.var()) if np.ptp(targets) else None
    metrics = [
        _points(evaluation),
        Metric("RMSE", "The root of the mean of (f − y)².", number(rmse)),
        Metric("MAE", "The mean absolute error: the mean of |f − y|.", number(float(misses.mean()))),
        Metric("R²", "1 is a perfect fit; 0 is no better than the mean of y.", number(explained)),
    ]
    if loss_has_margin(outcome.scene):
        inside = misses <= outcome.epsilon + 1e-4 * np.ptp(outcome.scene.targets)
        metrics.append(Metric("In the tube", "The share with |f − y| ≤ ε.", percent(inside.mean())))
    return metrics


def _of_unlabelled(evaluation: Evaluation, report: Report) -> list[Metric]:
    outside, total = _mistakes(evaluation)
    return [
        _points(evaluation),
        Metric("Outliers", "The share outside the outline.", percent(outside / total)),
    ]


_SCORERS = {"classes": _of_classes, "pairs": _of_pairs, "targets": _of_targets, "none": _of_unlabelled}


def scorecard(report: Report) -> dict[str, list[Metric]]:
    """The same metrics for each set that has been evaluated."""
    score = _SCORERS[report.outcome.model_type.supervision]
    return {name: score(evaluation, report) for name, evaluation in report.evaluations.items()}
