"""The two usual plots of a regression's errors, with a dot for each point against its f."""

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.numerals import shortened
from svmviz.draw.plot import DASHES, Plot
from svmviz.draw.viewport import around
from svmviz.engine.data.arrays import Floats
from svmviz.figure.outcome import loss_has_margin
from svmviz.report.evaluation import Evaluation
from svmviz.views.dots import Dots, LinkedChart, sample


class _ErrorChart(LinkedChart):
    description = "Each dot is a point. The solid line is a perfect prediction, and the dashes are the tube."
    aspect, tallest = 1.1, 1.5
    y_name: str  # with {} for the name of the target

    def ys(self, targets: Floats, f: Floats) -> Floats:
        raise NotImplementedError

    def show(self, evaluation: Evaluation, hollow: bool) -> "_ErrorChart":
        examples, (targets, f) = evaluation.examples, evaluation.targets_and_f()
        assert examples.ids is not None
        self.outcome, ids = evaluation.outcome, examples.ids[examples.weights > 0, None]
        places, labels = np.column_stack([f, self.ys(targets, f)]), np.zeros(len(f), np.int64)
        self.dots = Dots(places, ids, labels, np.full(len(f), hollow), sample(np.arange(len(f))))
        left, right, bottom, top = around(np.vstack([places, np.column_stack([f, self.ys(f, f)])]), 0.06)
        target = shortened((self.outcome.scene.feature_names or ("y",))[-1], 24)
        self._axes = Axis(left, right, f"predicted {target}"), Axis(bottom, top, self.y_name.format(target))
        return self

    def axes(self) -> tuple[Axis, Axis]:
        return self._axes

    def draw(self, plot: Plot) -> None:
        style, ends, epsilon = plot.style, np.array([plot.x.low, plot.x.high]), self.outcome.epsilon
        plot.curve(ends, self.ys(ends, ends), style.stroke(plot.theme.muted, 1), "no error")
        if loss_has_margin(self.outcome.scene) and epsilon:
            dashed = style.stroke(plot.theme.muted, 1, DASHES)
            plot.curve(ends, self.ys(ends - epsilon, ends), dashed)
            plot.curve(ends, self.ys(ends + epsilon, ends), dashed, "±ε")
        self.draw_dots(plot, 3.5)


class ActualChart(_ErrorChart):
    name, y_name = "actual_chart", "actual {}"

    def ys(self, targets: Floats, f: Floats) -> Floats:
        return targets


class ResidualChart(_ErrorChart):
    name, y_name = "residual_chart", "actual − predicted"

    def ys(self, targets: Floats, f: Floats) -> Floats:
        return targets - f
