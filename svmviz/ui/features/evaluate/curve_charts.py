"""The ROC curve and the precision-recall curve. Dragging along either moves the threshold."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPen

from svmviz.engine.arrays import Floats
from svmviz.engine.selection.metrics import Curves
from svmviz.figure.evaluation import Evaluation
from svmviz.figure.marks import Mark
from svmviz.figure.scorecard import area_text
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.legend import ROW_HEIGHT, Entry, draw_legend
from svmviz.ui.chart.plot import DASHES, Plot
from svmviz.ui.features.evaluate.report_chart import SERIES, ReportChart
from svmviz.ui.parts import pixel_of

_SHORT_NAMES = {"Cross-validated": "CV"}


class CurveChart(ReportChart):
    """Each set's curve of the positive class or, for the mean, each class's curve in the chosen set."""

    threshold_dragged = Signal(float)
    margins = (60, 8, 10, 37)
    tick_spacing = (40, 30)
    title: str
    axis_names: tuple[str, str]
    legend_is_left = False
    area: int  # its index in `Evaluation.areas`

    def __init__(self, document: Document) -> None:
        super().__init__(
            document, self.title, "With two classes, drag along the curve to move the threshold."
        )
        self.setMinimumSize(150, 120)

    def points(self, curves: Curves) -> Floats:
        """A row of x and y for each threshold."""
        raise NotImplementedError

    def line(self, curves: Curves) -> Floats:
        return self.points(curves)

    def draw_chance(self, plot: Plot, pen: QPen, curves: Curves) -> None:
        """The curve of random scores."""
        raise NotImplementedError

    def axes_of(self, evaluation: Evaluation) -> tuple[Axis, Axis]:
        shape = Qt.CursorShape.PointingHandCursor if self.report.has_threshold else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        x, y = (Axis(0, 1, name).padded(0.03) for name in self.axis_names)
        return x, y

    @property
    def _curves(self) -> Curves | None:
        return None if self.report.label is None else self.evaluation.curves[self.report.label]

    def _draw_curve(self, plot: Plot, curves: Curves, pen: QPen) -> None:
        line = self.line(curves)
        pixels = np.rint(2 * plot.to_pixels(*line.T))
        plot.curve(*line[np.r_[True, np.diff(pixels, axis=0).any(axis=1)]].T, pen)

    def draw(self, plot: Plot) -> None:
        report, style, legend = self.report, plot.style, list[list[Entry]]()
        if report.label is None:
            for label, curves in enumerate(self.evaluation.curves):
                if curves:
                    self._draw_curve(plot, curves, style.pen(style.class_colour(label), 1.5))
            legend.append(
                [(QPen(Qt.PenStyle.NoPen), f"Mean {area_text(self.evaluation.areas(None)[self.area])}")]
            )
        else:
            legend = self._draw_sets(plot, report.label)
        widest = max((plot.measure(text, 11.5)[0] for ((_, text),) in legend), default=0) + 28 * style.scale
        top = plot.rect.bottom() - (len(legend) * ROW_HEIGHT + 6) * style.scale
        left = plot.rect.left() + 10 * style.scale if self.legend_is_left else plot.rect.right() - widest
        draw_legend(plot, legend, left, top, boxed=True)
        if report.has_threshold and (curves := self._curves):
            mark = Mark("circle", 5 * style.scale, plot.theme.ghost, plot.theme.background, style.scale)
            plot.scatter(*self.points(curves)[report.point_on(curves)], mark)
        self.draw_title(plot, self.title)

    def _draw_sets(self, plot: Plot, label: int) -> list[list[Entry]]:
        """Returns the rows of the legend."""
        report, legend = self.report, dict[str, list[Entry]]()
        if self._curves:
            self.draw_chance(plot, plot.style.pen(plot.theme.rule, 1, DASHES), self._curves)
        for name in sorted(report.evaluations, key=lambda name: name == report.chosen):
            evaluation, is_chosen = report.evaluations[name], name == report.chosen
            if (curves := evaluation.curves[label]) and (is_chosen or name != report.outdated):
                pen = plot.style.pen(plot.theme.series[SERIES[name]], 2.4 if is_chosen else 1.1)
                self._draw_curve(plot, curves, pen)
                area = area_text(evaluation.areas(label)[self.area])
                legend[name] = [(pen, f"{_SHORT_NAMES.get(name, name)} {area}")]
        return [legend[name] for name in SERIES if name in legend]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_dragging = self.axes and event.buttons() & Qt.MouseButton.LeftButton
        if is_dragging and self.report.has_threshold and (curves := self._curves):
            distances = np.hypot(*(self.plane.to_pixels(self.points(curves)) - pixel_of(event)).T)
            self.threshold_dragged.emit(self.report.threshold_at(curves, int(distances.argmin())))


class RocChart(CurveChart):
    title = "ROC curve"
    axis_names = ("false positive rate", "true positive rate")
    area = 0

    def points(self, curves: Curves) -> Floats:
        return np.column_stack([curves.false_positive_rate, curves.recall])

    def draw_chance(self, plot: Plot, pen: QPen, curves: Curves) -> None:
        plot.curve([0, 1], [0, 1], pen)


class PrecisionRecallChart(CurveChart):
    title = "Precision-recall curve"
    axis_names = ("recall", "precision")
    legend_is_left = True
    area = 1

    def points(self, curves: Curves) -> Floats:
        return np.column_stack([curves.recall, curves.precision])

    def line(self, curves: Curves) -> Floats:
        """The steps whose area is the average precision."""
        return np.column_stack([np.repeat(curves.recall, 2)[:-1], np.repeat(curves.precision, 2)[1:]])

    def draw_chance(self, plot: Plot, pen: QPen, curves: Curves) -> None:
        plot.reference_lines(pen, ys=[curves.precision[-1]])
