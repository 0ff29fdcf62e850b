"""A model's predictions for its training, test and cross-validated examples, ready to be shown."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet, predicted_labels
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.metrics import Curves, Predictions, class_curves, confusion
from svmviz.figure.outcome import Outcome

TRAINING, TEST, CROSS_VALIDATED = SETS = ("Training", "Test", "Cross-validated")
SHORT_NAMES = {TRAINING: TRAINING, TEST: TEST, CROSS_VALIDATED: "CV"}


class GhostScore(NamedTuple):
    """A pinned model or a baseline, scored on the same points."""

    place: int  # among the figure's ghosts, which decides its colour
    title: str
    evaluation: "Evaluation"


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Of one set. With two classes, a point is predicted as +1 where f is above the threshold."""

    outcome: Outcome
    predictions: Predictions
    ghosts: tuple[GhostScore, ...] = ()
    _curves: dict[int, Curves | None] = field(default_factory=dict, repr=False)  # those computed so far

    def curves_of(self, label: int) -> Curves | None:
        """Of one class against the rest."""
        if label not in self._curves:
            self._curves[label] = class_curves(self.predictions, label)
        return self._curves[label]

    @property
    def curves(self) -> tuple[Curves | None, ...]:
        return tuple(map(self.curves_of, range(self.examples.class_count)))

    @property
    def examples(self) -> TrainingSet:
        return self.predictions.examples

    def confusion(self, threshold: float) -> Ints:
        return confusion(self.examples, self.predictions.decision - threshold)

    def ids_in_cell(self, true: int, predicted: int, threshold: float) -> Ints:
        """The points that a cell of the confusion matrix counts."""
        examples, found = self.examples, predicted_labels(self.predictions.decision - threshold)
        assert examples.ids is not None
        return examples.ids[(examples.labels == true) & (found == predicted) & (examples.weights > 0)]

    def area(self, metric: str, label: int | None) -> float:
        """`auc` or `average_precision` of a class or, for None, its mean over those that have curves."""
        chosen = self.curves if label is None else [self.curves_of(label)]
        areas = [getattr(curves, metric) for curves in chosen if curves]
        return float(np.mean(areas)) if areas else np.nan

    def targets_and_f(self) -> tuple[Floats, Floats]:
        present = self.examples.weights > 0
        return self.examples.targets[present], self.predictions.decision[present]


def evaluated(outcome: Outcome, predictions: Predictions) -> Sliced[Evaluation]:
    """The evaluation with its curves ready, so that the GUI thread need not compute them."""
    evaluation = Evaluation(outcome, predictions)
    for label in range(len(outcome.scene.classes)):
        evaluation.curves_of(label)
        yield
    return evaluation


@dataclass(frozen=True)
class Report:
    """The evaluations, and what the user has chosen to see of them."""

    evaluations: dict[str, Evaluation]  # by the names of SETS; that of training is always there
    chosen: str = TRAINING
    label: int | None = 1  # the positive class; None for the mean over the classes
    threshold: float = 0.0  # always 0 with more than two classes
    outdated: str = ""  # the set whose evaluation is of an earlier model

    @property
    def outcome(self) -> Outcome:
        return self.evaluations[TRAINING].outcome

    @property
    def evaluation(self) -> Evaluation | None:
        return self.evaluations.get(self.chosen)

    @property
    def has_threshold(self) -> bool:
        return len(self.outcome.scene.classes) == 2

    def point_on(self, curves: Curves) -> int:
        """The index of the threshold's point on the positive class's curves."""
        is_positive = curves.scores > self.threshold if self.label else curves.scores >= -self.threshold
        return int(is_positive.sum())

    def threshold_at(self, curves: Curves, index: int) -> float:
        """A threshold with few digits that gives this point of the positive class's curves."""
        scores = np.r_[curves.scores[0] + 1, curves.scores, curves.scores[-1] - 1]
        high, low = scores[index : index + 2].tolist()
        rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(2, 17))
        between = 0.0 if low < 0 < high else next((each for each in rounded if low < each < high), low)
        return between if self.label else 0.0 - between
