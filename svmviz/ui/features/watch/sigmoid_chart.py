"""The chart of the sigmoid that turns f into a probability."""

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import shortened
from svmviz.figure.diagnostics.sigmoid import SigmoidPicture
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.plot import Plot
from svmviz.ui.features.watch.linked import LinkedChart


class SigmoidChart(LinkedChart):
    def __init__(self, document: Document) -> None:
        explanation = "Each point is at a height of 0 or 1 by its class, and the curve is fitted to them."
        super().__init__(document, "Fitted sigmoid", explanation)
        self.picture: SigmoidPicture | None = None
        self.show_message("Fitting the sigmoid…")

    def show_result(self, result: SigmoidPicture | str | None) -> None:
        """A picture, the reason why there is none, or None while the last one is out of date."""
        if isinstance(result, str):
            self.picture = self.dots = None
            self.show_message(result)
        elif result is None:
            self.set_stale(True)
        else:
            self._show_picture(result)

    def _show_picture(self, picture: SigmoidPicture) -> None:
        self.picture, self.dots, self.stale = picture, picture.dots, False
        decision = picture.dots.places[:, 0]
        low, high = decision.min(initial=-1.5), decision.max(initial=1.5)
        x = Axis(low - 0.04 * (high - low), high + 0.04 * (high - low), "f(x), cross-validated")
        self.set_axes(x, Axis(-0.07, 1.07, f"P({shortened(picture.class_name, 16)})"))

    def draw(self, plot: Plot) -> None:
        assert self.picture is not None
        style, xs = plot.style, np.linspace(plot.x.low, plot.x.high, 200)
        plot.reference_lines(xs=[0.0], ys=[0.5])
        plot.curve(xs, self.picture.sigmoid(xs), style.pen(plot.theme.foreground, 2.4), "fitted sigmoid")
        self.draw_dots(plot, self.picture.dots)
        cross = Mark("cross", 4 * style.scale, None, plot.theme.accent, 2 * style.scale)
        decisions, shares = self.picture.observed.T
        plot.scatter(decisions, shares, cross, "share among points of similar f")
