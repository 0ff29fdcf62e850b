"""The chart of Platt's sigmoid, with a dot for each training point at its cross-validated f."""

from dataclasses import dataclass

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number, shortened
from svmviz.draw.plot import Plot
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.sigmoid import LOGISTIC, Sigmoid
from svmviz.figure.outcome import Outcome
from svmviz.figure.probability import sigmoid_of
from svmviz.views.dots import Dots, LinkedChart, sample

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
    if sigmoid == LOGISTIC:
        caption = "With the logistic loss, the model has its own probability: 1/(1 + exp(−f))."
    observed = np.array([group.mean(axis=0) for group in groups])
    return SigmoidPicture(sigmoid, dots, observed, outcome.scene.class_names[1], caption)


class SigmoidChart(LinkedChart):
    name = "sigmoid_chart"
    description = "Each point is at a height of 0 or 1 by its class, and the curve is fitted to them."
    picture: SigmoidPicture

    def axes(self) -> tuple[Axis, Axis]:
        decision = self.dots.places[:, 0]
        x = Axis(decision.min(initial=-1.5), decision.max(initial=1.5), "f(x), cross-validated").padded(0.04)
        return x, Axis(-0.07, 1.07, f"P({shortened(self.picture.class_name, 16)})")

    def draw(self, plot: Plot) -> None:
        style, xs = plot.style, np.linspace(plot.x.low, plot.x.high, 200)
        plot.reference_lines(xs=[0.0], ys=[0.5])
        plot.curve(xs, self.picture.sigmoid(xs), style.stroke(plot.theme.foreground, 2.4), "fitted sigmoid")
        self.draw_dots(plot)
        cross = Mark("cross", 4 * style.scale, None, plot.theme.accent, 2 * style.scale)
        decisions, shares = self.picture.observed.T
        plot.scatter(decisions, shares, cross, "share among points of similar f")
