"""The ROC curve and the precision-recall curve. Dragging along either moves the threshold."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPen

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import shortened
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.metrics import Curves
from svmviz.figure.evaluation import Evaluation
from svmviz.live.document import Document
from svmviz.report.quantity import area_text
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.legend import ROW_HEIGHT, draw_legend
from svmviz.ui.chart.plot import DASHES, Plot
from svmviz.ui.features.evaluate.report_chart import SERIES, SHORT_NAMES, THRESHOLD_SERIES, ReportChart
from svmviz.ui.parts import pixel_of
from svmviz.ui.style import Style


class Line(NamedTuple):
    title: str
    curves: Curves
    pen: QPen


class CurveChart(ReportChart):
    """Each set's curve of the positive class or, for the mean, each class's curve in the chosen set."""

    threshold_dragged = Signal(float)
    margins = (60, 8, 10, 37)
    tick_spacing = (40, 30)
    title: str
    short_title: str
    axis_names: tuple[str, str]
    legend_is_left = False
    metric: str  # the property of `Curves` that is the area under it

    def __init__(self, document: Document) -> None:
        super().__init__(
            document, self.title, "With two classes, drag along the curve to move the threshold."
        )
        self.setMinimumSize(150, 120)

    def points(self, curves: Curves) -> Floats:
        """A row of x and y for each threshold."""
        raise NotImplementedError

    def vertices(self, curves: Curves) -> Floats:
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
        line = self.vertices(curves)
        pixels = np.rint(2 * plot.to_pixels(*line.T))
        xs, ys = line[np.r_[True, np.diff(pixels, axis=0).any(axis=1)]].T
        plot.curve(xs, ys, pen)

    def draw(self, plot: Plot) -> None:
        report, style = self.report, plot.style
        if self._curves:
            self.draw_chance(plot, style.pen(plot.theme.rule, 1, DASHES), self._curves)
        lines = self._of_each_class(style) if report.label is None else self._of_class(style, report.label)
        for line in sorted(lines, key=lambda line: line.pen.widthF()):
            self._draw_curve(plot, line.curves, line.pen)
        self._draw_legend(plot, lines)
        if report.has_threshold and (curves := self._curves):
            colour = plot.theme.series[THRESHOLD_SERIES]
            mark = Mark("circle", 5.5 * style.scale, colour, plot.theme.background, style.scale)
            x, y = self.points(curves)[report.point_on(curves)]
            plot.scatter(x, y, mark)
        mean = area_text(self.evaluation.area(self.metric, None))
        self.draw_title(plot, f"{self.short_title}, mean {mean}" if report.label is None else self.title)

    def _of_each_class(self, style: Style) -> list[Line]:
        names = self.evaluation.outcome.scene.class_names
        return [
            Line(names[label], curves, style.pen(style.class_colour(label), 1.5))
            for label, curves in enumerate(self.evaluation.curves)
            if curves
        ]

    def _of_class(self, style: Style, label: int) -> list[Line]:
        """The chosen set's curve, beside those of the ghosts if there are any, or else of the other sets."""
        report, ghosts, lines = self.report, self.evaluation.ghosts, []
        for name, evaluation in report.evaluations.items():
            is_chosen = name == report.chosen
            if (curves := evaluation.curves[label]) and (
                is_chosen or not (ghosts or name == report.outdated)
            ):
                pen = style.pen(style.theme.series[SERIES[name]], 2.4 if is_chosen else 1.1)
                lines.append(Line(SHORT_NAMES[name], curves, pen))
        for place, title, evaluation in ghosts:
            if curves := evaluation.curves[label]:
                lines.append(Line(title, curves, style.pen(style.theme.ghost_colour(place), 1.8, (2, 1))))
        return lines

    def _draw_legend(self, plot: Plot, lines: list[Line]) -> None:
        """In a lower corner, with the area under each curve. It is left out if it would cover the plot."""
        scale, rect = plot.style.scale, plot.rect
        height, letters = (len(lines) * ROW_HEIGHT + 6) * scale, max(6, int(rect.width() / scale - 70) // 7)
        if lines and height < 0.7 * rect.height():
            areas = [area_text(getattr(line.curves, self.metric)) for line in lines]
            texts = [
                f"{shortened(line.title, letters)} {area}" for line, area in zip(lines, areas, strict=True)
            ]
            width = max(plot.measure(text, 11.5)[0] for text in texts) + 28 * scale
            left = rect.left() + 10 * scale if self.legend_is_left else rect.right() - width
            rows = [[(line.pen, text)] for line, text in zip(lines, texts, strict=True)]
            draw_legend(plot, rows, left, rect.bottom() - height, boxed=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_dragging = self.axes and event.buttons() & Qt.MouseButton.LeftButton
        if is_dragging and self.report.has_threshold and (curves := self._curves):
            distances = np.hypot(*(self.plane.to_pixels(self.points(curves)) - pixel_of(event)).T)
            self.threshold_dragged.emit(self.report.threshold_at(curves, int(distances.argmin())))


class RocChart(CurveChart):
    title, short_title = "ROC curve", "ROC"
    axis_names = ("false positive rate", "true positive rate")
    metric = "auc"

    def points(self, curves: Curves) -> Floats:
        return np.column_stack([curves.false_positive_rate, curves.recall])

    def draw_chance(self, plot: Plot, pen: QPen, curves: Curves) -> None:
        plot.curve([0, 1], [0, 1], pen)


class PrecisionRecallChart(CurveChart):
    title, short_title = "Precision-recall curve", "PR"
    axis_names = ("recall", "precision")
    legend_is_left = True
    metric = "average_precision"

    def points(self, curves: Curves) -> Floats:
        return np.column_stack([curves.recall, curves.precision])

    def vertices(self, curves: Curves) -> Floats:
        """The steps whose area is the average precision."""
        return np.column_stack([np.repeat(curves.recall, 2)[:-1], np.repeat(curves.precision, 2)[1:]])

    def draw_chance(self, plot: Plot, pen: QPen, curves: Curves) -> None:
        plot.reference_lines(pen, ys=[curves.precision[-1]])
