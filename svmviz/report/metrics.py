"""How a model does on one set of examples. Each counts once, whatever its weight; weight 0 is left out."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from svmviz.draw.numerals import shortened
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.selection.metrics import Predictions, class_metrics
from svmviz.figure.figure import Errors
from svmviz.figure.outcome import Outcome, loss_has_margin
from svmviz.report.evaluation import Evaluation, Report
from svmviz.report.quantity import AREA, COUNT, NUMBER, SHARE, Quantity, Reading
from svmviz.scene.training import held_out_split


@dataclass(frozen=True, eq=False)
class Scores:
    """An evaluation at one threshold, with one class as the positive one."""

    evaluation: Evaluation
    threshold: float = 0.0
    label: int | None = 1  # None for the mean over the classes

    @classmethod
    def of(cls, outcome: Outcome, examples: TrainingSet, decision: Floats) -> "Scores":
        """Of some examples with their f, at the scene's threshold."""
        return cls(Evaluation(outcome, Predictions(examples, decision, decision)), outcome.scene.threshold)

    @property
    def examples(self) -> TrainingSet:
        return self.evaluation.examples

    @property
    def _decision(self) -> Floats:
        return self.evaluation.predictions.decision - self.threshold

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.examples.weights))

    @property
    def error(self) -> float:
        """The model type's own: a share of the examples, or the RMSE."""
        return self.evaluation.outcome.model_type.error(self.examples, self._decision)

    @property
    def mistakes(self) -> int:
        wrong = self.evaluation.outcome.model_type.mistakes(self.examples, self._decision)
        return int(wrong[self.examples.weights > 0].sum())

    @cached_property
    def confusion(self) -> Ints:
        return self.evaluation.confusion(self.threshold)


def training_scores(outcome: Outcome) -> Scores:
    assert outcome.model is not None
    return Scores.of(outcome, outcome.model.examples, outcome.model.decision)


def held_out_scores(outcome: Outcome) -> Scores | None:
    """None without test points or without a model."""
    split = held_out_split(outcome.scene) if outcome.model else None
    return Scores.of(outcome, split.examples, outcome.decision[split.rows]) if split else None


def errors_of(outcome: Outcome) -> Errors:
    if outcome.model is None:
        return Errors()
    test = held_out_scores(outcome)
    return Errors(training_scores(outcome).error, test.error if test else None)


def _of_class(metric: str, scores: Scores) -> float:
    """The mean counts 0/0 as 0, as scikit-learn's macro average does."""
    counts = scores.confusion
    each = getattr(class_metrics(counts), metric)
    if scores.label is not None:
        return float(each[scores.label])
    return float(np.nan_to_num(each[counts.sum(axis=0) + counts.sum(axis=1) > 0]).mean())


def _area(metric: str, scores: Scores) -> float:
    return scores.evaluation.area(metric, scores.label)


def _misses(scores: Scores) -> Floats:
    targets, f = scores.evaluation.targets_and_f()
    return np.abs(f - targets)


def _r_squared(scores: Scores) -> float:
    targets, _ = scores.evaluation.targets_and_f()
    return 1 - scores.error**2 / float(targets.var()) if np.ptp(targets) else math.nan


def _in_tube(scores: Scores) -> float:
    outcome = scores.evaluation.outcome
    return float(np.mean(_misses(scores) <= outcome.epsilon + 1e-4 * np.ptp(outcome.scene.targets)))


def _error(scores: Scores) -> float:
    return scores.error


def _count(scores: Scores) -> int:
    return scores.count


_POSITIVE = "the positive class"  # the scorecard puts its name in
_POINTS = Quantity(
    "points", "Points", "", "Each counts once, whatever its weight. Weight 0 is left out.", _count, COUNT
)
_OF_A_CLASS: tuple[Quantity[Scores], ...] = (
    *(
        Quantity(key, key.capitalize(), "", explanation, partial(_of_class, key), SHARE)
        for key, explanation in {
            "precision": f"Of the points predicted as {_POSITIVE}, the share that truly is.",
            "recall": f"Of the points of {_POSITIVE}, the share predicted as that: the sensitivity.",
            "specificity": f"Of the points not of {_POSITIVE}, the share not predicted as that.",
            "f1": "The harmonic mean of precision and recall.",
        }.items()
    ),
    *(
        Quantity(key, name, "", f"The area under the {curve}.", partial(_area, key), AREA)
        for key, name, curve in (
            ("auc", "ROC AUC", "ROC curve: 1 is perfect, and 0.5 is chance"),
            ("average_precision", "Avg. precision", "precision-recall curve"),
        )
    ),
)
_METRICS: tuple[Quantity[Scores], ...] = (
    _POINTS,
    Quantity("error", "Error", "", "The share that is misclassified.", _error, SHARE),
    Quantity(
        "accuracy",
        "Accuracy",
        "",
        "The share that is classified correctly.",
        lambda s: 1 - s.error,
        SHARE,
    ),
    *_OF_A_CLASS,
    Quantity("pairs", "Pairs", "", "A test pair is one of two held-out items.", _count, COUNT),
    Quantity(
        "in_order",
        "In order",
        "",
        "The better item has the higher score.",
        lambda scores: scores.count - scores.mistakes,
        COUNT,
    ),
    Quantity(
        "not_in_order",
        "Not in order",
        "",
        "The better item has the lower score, or the same.",
        lambda scores: scores.mistakes,
        COUNT,
    ),
    Quantity("pair_error", "Error", "", "The share of pairs that are not in order.", _error, SHARE),
    Quantity("rmse", "RMSE", "", "The root of the mean of (f − y)².", _error, NUMBER),
    Quantity("mae", "MAE", "", "The mean absolute error: the mean of |f − y|.", lambda s: _misses(s).mean()),
    Quantity("r2", "R²", "", "1 is a perfect fit; 0 is no better than the mean of y.", _r_squared),
    Quantity("in_tube", "In the tube", "", "The share with |f − y| ≤ ε.", _in_tube, SHARE, loss_has_margin),
    Quantity("outliers", "Outliers", "", "The share outside the outline.", _error, SHARE),
)
METRICS = {metric.key: metric for metric in _METRICS}


def _reading(metric: Quantity[Scores], scores: Scores) -> Reading:
    scene = scores.evaluation.outcome.scene
    reading = metric.read(scene, scores)
    if metric not in _OF_A_CLASS:
        return reading
    if scores.label is None:
        about = f"{reading.explanation.replace(_POSITIVE, 'a class')} This is the mean over the classes."
    else:
        about = reading.explanation.replace(_POSITIVE, shortened(scene.class_names[scores.label], 30))
    return reading._replace(explanation=about)


def scorecard(report: Report) -> dict[str, list[Reading]]:
    """The same metrics for each set that has been evaluated."""
    scene = report.outcome.scene
    metrics = [METRICS[key] for key in scene.task.metrics if METRICS[key].applies(scene)]
    sets = {name: Scores(each, report.threshold, report.label) for name, each in report.evaluations.items()}
    return {name: [_reading(metric, scores) for metric in metrics] for name, scores in sets.items()}
