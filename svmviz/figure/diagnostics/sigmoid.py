"""The chart of Platt's sigmoid, with a dot for each training point at its cross-validated f."""

from dataclasses import dataclass

import numpy as np

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.sigmoid import Sigmoid
from svmviz.figure.diagnostics.dots import Dots, sample
from svmviz.figure.outcome import Outcome
from svmviz.figure.probability import sigmoid_of

_MOST_GROUPS = 10
_LEAST_IN_GROUP = 6


@dataclass(frozen=True, eq=False)
class SigmoidPicture:
    sigmoid: Sigmoid
    dots: Dots  # at a height of 1 for class +1, and 0 for class −1
    observed: Floats  # for each group of points with similar f, their mean f and their share of class +1
    class_name: str  # of class +1
    caption: str


def sigmoid_picture(outcome: Outcome) -> SigmoidPicture | str | None:
    """The picture of a two-class model, the reason why it cannot be calibrated, or None until it is."""
    sigmoid, points = sigmoid_of(outcome), outcome.scene.points
    if sigmoid is None or outcome.calibration_is_stale:
        return outcome.calibration_hint or None
    assert outcome.calibration is not None and outcome.rows is not None
    decision = outcome.calibration.machines[0].decision
    rows = outcome.rows[~np.isnan(decision)]
    places = np.column_stack([decision[~np.isnan(decision)], points.labels[rows]])
    drawn = sample(np.arange(len(rows)))
    dots = Dots(places, points.ids[rows, None], points.labels[rows], np.zeros(len(rows), bool), drawn)
    group_count = int(np.clip(len(rows) // _LEAST_IN_GROUP, 1, _MOST_GROUPS))
    groups = np.array_split(places[np.argsort(places[:, 0])], group_count)
    caption = (
        f"The probability is 1/(1 + exp(A·f + B)) with A = {number(sigmoid.A, 3)} and "
        f"B = {number(sigmoid.B, 3)}, fitted to the f that each point gets when it is left out of training."
    )
    observed = np.array([group.mean(axis=0) for group in groups])
    return SigmoidPicture(sigmoid, dots, observed, outcome.scene.class_names[1], caption)
