"""A chart of a matrix of cells, such as a heat map, with a colour bar."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QInputEvent, QKeyEvent, QLinearGradient, QMouseEvent

from svmviz.live.document import Document
from svmviz.ui.chart.axis import Ticks
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import Plot
from svmviz.ui.parts import ARROWS, pixel_of

Cell = tuple[int, int]  # its index along x, then along y


def cell_rect(plot: Plot, cell: Cell) -> QRectF:
    """In whole pixels, with a gap of one between neighbours."""
    corners = np.rint(plot.viewport.to_pixels(np.add(cell, [[-0.5], [0.5]])))
    return QRectF(*corners.min(axis=0), *np.ptp(corners, axis=0) - 1)


def draw_colour_bar(plot: Plot, rect: QRectF, gradient: QLinearGradient, labels: Ticks) -> None:
    """The labels' coordinates run from 0 at the bottom to 1 at the top, as the gradient does."""
    gradient.setStart(rect.bottomLeft())
    gradient.setFinalStop(rect.topLeft())
    plot.painter.fillRect(rect, gradient)
    plot.outline(rect, plot.style.pen(plot.theme.rule, 1))
    inset = 6 * plot.style.scale
    for share, text in labels:
        y = rect.bottom() - inset - share * (rect.height() - 2 * inset)
        plot.aligned_text(text, rect.right() + 4, y, plot.theme.muted, 0)


class GridChart(Chart):
    """On both axes, cell k covers k − ½ to k + ½. The mouse or the arrow keys point at a cell."""

    pointed_changed = Signal()
    legend_rows = 0
    clipped = False

    def __init__(self, document: Document, name: str, explanation: str) -> None:
        super().__init__(document, name, explanation)
        self.pointed: Cell | None = None  # the cell under the mouse
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def present(self) -> Cell | None:
        """The cell that is in use, from which the arrow keys start."""
        return None

    def activate(self, cell: Cell, event: QInputEvent) -> None:
        """Called on a click on a cell, and on Enter."""

    def point_at(self, cell: Cell | None) -> None:
        if cell != self.pointed:
            self.pointed = cell
            self.viewport().setCursor(
                Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor
            )
            self.pointed_changed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = np.rint(self.plane.to_places(pixel_of(event)))
        inside = self.axes is not None and self.plane.contains(self.plane.to_pixels((x, y)))
        self.point_at((int(x), int(y)) if inside else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.pointed:
            self.activate(self.pointed, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.axes and event.key() in ARROWS:
            first, last = np.transpose([(axis.low + 0.5, axis.high - 0.5) for axis in self.axes])
            right, down = ARROWS[event.key()]
            x, y = np.clip(
                np.add(self.pointed or self.present or (first + last) // 2, (right, -down)), first, last
            )
            self.point_at((int(x), int(y)))
        elif self.pointed and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.activate(self.pointed, event)
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A quick second click may be on the next cell."""
        self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)
