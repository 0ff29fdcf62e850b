"""The Gram matrix as an image. A cell stands for two points, and choosing it selects them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter

from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Ints
from svmviz.figure.kernel_values import Gram
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.grid import Cell, GridChart, cell_rect, draw_colour_bar
from svmviz.ui.chart.plot import Plot
from svmviz.ui.paint.context import polygon
from svmviz.ui.paint.similarity import gradient, tints
from svmviz.ui.parts import ARROWS
from svmviz.ui.style import faded

EDGE, COLOUR_BAR = 16, 66  # pixels at scale 1, for the class markers and for the colour bar
MOST_MARKED = 6  # selected rows that are outlined across the matrix


class GramChart(GridChart):
    """A cell is a column and a row. Row 0 is at the top."""

    def __init__(self, document: Document) -> None:
        explanation = "K for every two points. A click or the arrow keys select a pair."
        super().__init__(document, "Gram matrix", explanation)
        self.gram: Gram | None = None
        self._chosen: Cell = (0, 0)
        self.setToolTip("")  # it would cover the cells that the mouse reads
        self.setMinimumHeight(60)
        document.selection_changed.connect(self.redraw)

    def show_gram(self, gram: Gram | None) -> None:
        if gram is None or self.gram is None or len(gram.inspection.rows) != len(self.gram.inspection.rows):
            self.pointed, self._chosen = None, (0, 0)
        self.gram = gram
        if gram is None:
            self.show_message("")
        else:
            end = len(gram.inspection.rows) - 0.5
            self.set_axes(Axis(-0.5, end, ticks=None), Axis(end, -0.5, ticks=None))

    def plot_rect(self, rect: QRectF, scale: float) -> QRectF:
        side = round(min(rect.height() - EDGE * scale - 2, rect.width() - (EDGE + COLOUR_BAR) * scale))
        return QRectF(rect.left() + round(EDGE * scale), rect.top() + round(EDGE * scale), side, side)

    def fit(self, width: int, height: int) -> None:
        """Take no more of this space than a square and its colour bar need."""
        scale = self.document.style.scale
        self.setFixedWidth(round(max(170 * scale, min(width, height + COLOUR_BAR * scale))))

    def ids(self, cell: Cell) -> Ints:
        assert self.gram is not None
        return self.gram.scene.points.ids[self.gram.inspection.rows[list(cell)]]

    def marked(self) -> Ints:
        """The rows of the matrix whose points are selected."""
        assert self.gram is not None
        ids = self.gram.scene.points.ids[self.gram.inspection.rows]
        return np.flatnonzero(np.isin(ids, self.document.selection))

    def _choose(self, cell: Cell) -> None:
        self._chosen = cell
        self.document.select(self.ids(cell))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.pointed and event.buttons():
            self._choose(self.pointed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.gram is None or event.key() not in ARROWS:
            event.ignore()
            return
        column, row = np.clip(
            np.add(self._chosen, ARROWS[event.key()]), 0, len(self.gram.inspection.rows) - 1
        )
        self._choose((int(column), int(row)))

    def draw(self, plot: Plot) -> None:
        assert self.gram is not None
        values, square, scale = self.gram.inspection.gram, plot.rect, plot.style.scale
        low, high = min(float(values.min()), 0.0), max(float(values.max()), 0.0)
        colours = tints(plot.theme).take((values * (127 / (max(-low, high) or 1.0)) + 127.5).astype(np.uint8))
        image = QImage(colours.data, len(values), len(values), 4 * len(values), QImage.Format.Format_RGB32)
        plot.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, len(values) > square.width())
        plot.painter.drawImage(square, image)
        plot.outline(square.adjusted(-0.5, -0.5, 0.5, 0.5), plot.style.pen(plot.theme.rule, 1))
        bar = QRectF(square.right() + 7 * scale, square.top(), 7 * scale, square.height())
        labels = [(0, number(low, 2)), (0.5, "K(x, z)"), (1, number(high, 3))]
        draw_colour_bar(plot, bar, gradient(plot.theme, low, high, QPointF(), QPointF()), labels)
        if self.gram.order == "class":
            _draw_classes(plot, self.gram.inspection.labels)
        _draw_selection(plot, self.marked())


def _draw_classes(plot: Plot, labels: Ints) -> None:
    """A line with the class's marker along its rows and along its columns."""
    outside = plot.viewport.to_places(
        np.subtract(plot.rect.topLeft().toTuple(), EDGE / 2 * plot.style.scale)
    )[0]
    for label in np.unique(labels).tolist():
        ends = np.searchsorted(labels, [label, label + 1]) - 0.5
        for xs, ys in ((ends, outside), (outside, ends)):
            plot.painter.setPen(plot.style.pen(plot.style.class_colour(label), 2))
            plot.painter.drawPolyline(polygon(plot.to_pixels(xs, ys)))
            plot.scatter(np.mean(xs), np.mean(ys), point_mark(plot.style, label, 5 * plot.style.scale))


def _draw_selection(plot: Plot, marked: Ints) -> None:
    square, foreground = plot.rect, plot.theme.foreground
    for index in marked.tolist():
        cell = cell_rect(plot, (index, index)).adjusted(0, 0, 1, 1)
        plot.painter.fillRect(QRectF(cell.left(), square.top() - 4, max(cell.width(), 1), 4), foreground)
        plot.painter.fillRect(QRectF(square.left() - 4, cell.top(), 4, max(cell.height(), 1)), foreground)
        if len(marked) <= MOST_MARKED:
            pen = plot.style.pen(faded(foreground, 0.45), 0.8)
            plot.outline(QRectF(square.left(), cell.top() - 0.5, square.width(), cell.height() + 1), pen)
            plot.outline(QRectF(cell.left() - 0.5, square.top(), cell.width() + 1, square.height()), pen)
    if len(marked) == 2:
        for column, row in (marked, marked[::-1]):
            plot.outline(
                cell_rect(plot, (column, row)).adjusted(-2, -2, 3, 3), plot.style.pen(foreground, 1.6)
            )
