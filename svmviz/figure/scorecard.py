"""Metrics of a model on the training set and on the test set."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.model_type import ModelType
from svmviz.engine.selection.metrics import confusion
from svmviz.engine.training_set import TrainingSet
from svmviz.figure.numerals import number, percent, shortened
from svmviz.figure.outcome import Outcome, loss_has_margin
from svmviz.scene.training import held_out_split


@dataclass(frozen=True)
class Measure:
    title: str
    explanation: str
    value: str


@dataclass(frozen=True, eq=False)
class Scores:
    measures: list[Measure]
    confusion: Ints | None = None  # a row for the true class, a column for the predicted one


def error_text(value: float, model_type: ModelType) -> str:
    return percent(value) if model_type.error_is_share and not math.isnan(value) else number(value, 3)


def _share(part: float, whole: float) -> str:
    return percent(part / whole) if whole else "—"


def _of_classes(outcome: Outcome, examples: TrainingSet, decision: Floats) -> Scores:
    scene = outcome.scene
    counts = confusion(examples, decision)
    total = counts.sum()
    measures = [
        Measure("Points", "Each counts once, whatever its weight. Weight 0 is left out.", f"{total:,}"),
        Measure("Error", "The share that is misclassified.", _share(total - counts.trace(), total)),
    ]
    for title, explanation, wholes in (
        ("Recall", "Of the points of class {}, the share predicted as that.", counts.sum(axis=1)),
        ("Precision", "Of the points predicted as {}, the share that truly is.", counts.sum(axis=0)),
    ):
        for label in range(len(counts)):
            name = shortened(scene.class_names[label], 14)
            value = _share(counts[label, label], wholes[label])
            measures.append(Measure(f"{title} of {name}", explanation.format(name), value))
    return Scores(measures, counts)


def _of_pairs(outcome: Outcome, examples: TrainingSet, decision: Floats) -> Scores:
    wrong, right = confusion(examples, decision)[1]
    return Scores(
        [
            Measure("Pairs", "A pair is a test pair if one of its items is held out.", f"{wrong + right:,}"),
            Measure("In order", "The better item has the higher score.", f"{right:,}"),
            Measure("Not in order", "The better item has the lower score, or the same.", f"{wrong:,}"),
            Measure("Error", "The share of pairs that are not in order.", _share(wrong, wrong + right)),
        ]
    )


def _of_targets(outcome: Outcome, examples: TrainingSet, decision: Floats) -> Scores:
    scene = outcome.scene
    present, settings = examples.weights > 0, scene.settings
    targets = examples.targets[present]
    misses, rmse = np.abs(decision[present] - targets), settings.model_type.error(examples, decision)
    explained = 1 - rmse**2 / float(targets.var()) if np.ptp(targets) else None
    measures = [
        Measure("Points", "Each counts once, whatever its weight. Weight 0 is left out.", f"{len(misses):,}"),
        Measure("RMSE", "The root of the mean of (f − y)².", number(rmse)),
        Measure("Mean absolute error", "The mean of |f − y|.", number(float(misses.mean()))),
        Measure("R²", "1 is a perfect fit; 0 is no better than the mean of y.", number(explained)),
    ]
    if loss_has_margin(scene):
        inside = (misses <= outcome.epsilon + 1e-4 * np.ptp(scene.points.items[:, -1])).sum()
        measures.append(Measure("In the tube", "The share with |f − y| ≤ ε.", _share(inside, len(misses))))
    return Scores(measures)


def _of_unlabelled(outcome: Outcome, examples: TrainingSet, decision: Floats) -> Scores:
    outside = outcome.model_type.mistakes(examples, decision)[examples.weights > 0]
    return Scores(
        [
            Measure(
                "Points", "Each counts once, whatever its weight. Weight 0 is left out.", f"{len(outside):,}"
            ),
            Measure("Outliers", "The share outside the outline.", _share(outside.sum(), len(outside))),
        ]
    )


_SCORERS = {"classes": _of_classes, "pairs": _of_pairs, "targets": _of_targets, "none": _of_unlabelled}


def scorecard(outcome: Outcome) -> tuple[Scores | None, Scores | None]:
    """For the training points and for the test points; None without a model, or without such points."""
    if outcome.model is None:
        return None, None
    score = _SCORERS[outcome.model_type.supervision]
    split = held_out_split(outcome.scene)
    tested = score(outcome, split.examples, outcome.decision[split.rows]) if split else None
    return score(outcome, outcome.model.examples, outcome.model.decision), tested
