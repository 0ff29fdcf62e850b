"""The two usual plots of a regression's errors. Clicking a dot selects its point."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from svmviz.draw.label_placement import thinned
from svmviz.draw.marks import Mark
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.figure.evaluation import Evaluation
from svmviz.figure.outcome import loss_has_margin
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.plot import DASHES, Plot
from svmviz.ui.features.evaluate.report_chart import SERIES, ReportChart
from svmviz.ui.parts import pixel_of


def _axis(values: Floats, name: str) -> Axis:
    low, high = float(values.min()), float(values.max())
    extra = 0.0 if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    return Axis(low - extra, high + extra, name).padded(0.06)


class ErrorChart(ReportChart):
    """A dot for each point of the chosen set, against f on the x axis."""

    title: str
    y_name: str

    def __init__(self, document: Document) -> None:
        super().__init__(document, self.title, "Click a dot to select its point. The dashes are the tube.")
        document.selection_changed.connect(self.redraw)

    def heights(self, targets: Floats, f: Floats) -> Floats:
        raise NotImplementedError

    def _dots(self) -> tuple[Floats, Floats, Ints]:
        """Their x, y and ids."""
        examples, (targets, f) = self.evaluation.examples, self.evaluation.targets_and_f()
        assert examples.ids is not None
        return f, self.heights(targets, f), examples.ids[examples.weights > 0]

    def axes_of(self, evaluation: Evaluation) -> tuple[Axis, Axis]:
        f, heights, _ = self._dots()
        return _axis(f, "predicted f"), _axis(np.r_[heights, self.heights(f, f)], self.y_name)

    def draw(self, plot: Plot) -> None:
        outcome, style, ends = self.evaluation.outcome, plot.style, np.array([plot.x.low, plot.x.high])
        plot.curve(ends, self.heights(ends, ends), style.pen(plot.theme.muted, 1))
        for edge in (-outcome.epsilon, outcome.epsilon) if loss_has_margin(outcome.scene) else ():
            plot.curve(ends, self.heights(ends + edge, ends), style.pen(plot.theme.muted, 1, DASHES))
        f, heights, ids = self._dots()
        pixels, radius = plot.to_pixels(f, heights), (3 if len(f) < 500 else 2) * style.scale
        colour = plot.theme.series[SERIES[self.report.chosen]]
        plot.marks(Mark("circle", radius, colour, None), pixels[thinned(pixels, 1.0)])
        ring = Mark("circle", 2 * radius, None, plot.theme.accent, 2 * style.scale)
        plot.marks(ring, pixels[np.isin(ids, self.document.selection)])
        self.draw_title(plot, f"{self.report.chosen}: {self.title.lower()}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.axes and event.button() == Qt.MouseButton.LeftButton:
            f, heights, ids = self._dots()
            distances = np.hypot(*(self.plane.to_pixels(np.column_stack([f, heights])) - pixel_of(event)).T)
            self.document.select(ids[[distances.argmin()]] if distances.min() < 10 else ())


class ActualChart(ErrorChart):
    title = "Actual against predicted"
    y_name = "actual y"

    def heights(self, targets: Floats, f: Floats) -> Floats:
        return targets


class ResidualChart(ErrorChart):
    title = "Residuals"
    y_name = "y − f"

    def heights(self, targets: Floats, f: Floats) -> Floats:
        return targets - f
