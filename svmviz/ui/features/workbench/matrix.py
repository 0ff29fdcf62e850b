"""The Gram matrix as a picture. A cell stands for two points, and choosing it selects them."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmviz.engine.arrays import Ints
from svmviz.figure.kernel_values import Gram
from svmviz.figure.numerals import number
from svmviz.live.document import Document
from svmviz.ui.canvas.tool import ARROWS
from svmviz.ui.paint.marks import point_mark
from svmviz.ui.paint.similarity import gradient, tints
from svmviz.ui.style import faded

EDGE, KEY = 16, 66  # pixels at scale 1, for the classes and for the key
MOST_MARKED = 6  # selected rows that are outlined across the matrix

Cell = tuple[int, int]


class Matrix(QWidget):
    hovered = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.gram: Gram | None = None
        self.cell: Cell | None = None  # under the mouse
        self._document = document
        self._cursor: Cell = (0, 0)
        self._image = QImage()
        self.setAccessibleName("Gram matrix")
        self.setAccessibleDescription("K for every two points. A click or the arrow keys select a pair.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(60)
        document.selection_changed.connect(self.update)
        document.style_changed.connect(self._colour)

    def show_gram(self, gram: Gram | None) -> None:
        if gram is None or self.gram is None or len(gram.inspection.rows) != len(self.gram.inspection.rows):
            self.cell, self._cursor = None, (0, 0)
        self.gram = gram
        self._colour()

    @property
    def square(self) -> QRectF:
        scale = self._document.style.scale
        side = min(self.height() - EDGE * scale - 2, self.width() - (EDGE + KEY) * scale)
        return QRectF(round(EDGE * scale), round(EDGE * scale), round(side), round(side))

    def ids(self, cell: Cell) -> Ints:
        assert self.gram is not None
        return self.gram.scene.points.ids[self.gram.inspection.rows[list(cell)]]

    def _colour(self) -> None:
        if self.gram is not None:
            values = self.gram.inspection.gram
            steps = (values * (127 / (np.abs(values).max() or 1.0)) + 127.5).astype(np.uint8)
            colours, side = tints(self._document.style.theme).take(steps), len(values)
            self._image = QImage(colours.data, side, side, 4 * side, QImage.Format.Format_RGB32).copy()
        self.update()

    def _cell_at(self, event: QMouseEvent) -> Cell | None:
        if self.gram is None or not self.square.contains(event.position()):
            return None
        count, offset = len(self.gram.inspection.rows), event.position() - self.square.topLeft()
        row, column = (
            min(count - 1, int(count * at / self.square.width())) for at in (offset.y(), offset.x())
        )
        return row, column

    def _choose(self, cell: Cell) -> None:
        self._cursor = cell
        self._document.select(self.ids(cell))

    def fit(self, width: int, height: int) -> None:
        """Take no more of this room than a square with its key needs."""
        scale = self._document.style.scale
        self.setFixedWidth(round(max(170 * scale, min(width, height + KEY * scale))))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.cell = self._cell_at(event)
        if self.cell and event.buttons():
            self._choose(self.cell)
        self.hovered.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.cell = None
        self.hovered.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.gram is None or event.key() not in ARROWS:
            event.ignore()
            return
        moved = np.clip(
            np.add(self._cursor, ARROWS[event.key()][::-1]), 0, len(self.gram.inspection.rows) - 1
        )
        self._choose((int(moved[0]), int(moved[1])))

    def marked(self) -> Ints:
        """The rows of the matrix whose points are selected."""
        assert self.gram is not None
        ids = self.gram.scene.points.ids[self.gram.inspection.rows]
        return np.flatnonzero(np.isin(ids, self._document.selection))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.gram is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(
                QPainter.RenderHint.SmoothPixmapTransform, self._image.width() > self.square.width()
            )
            painter.drawImage(self.square, self._image)
            painter.setPen(QColor(self._document.style.theme.rule))
            painter.drawRect(self.square.adjusted(-1, -1, 0, 0))
            self._paint_key(painter, self.gram)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.gram.order == "class":
                self._paint_classes(painter, self.gram)
            self._paint_selection(painter, self.square.width() / len(self.gram.inspection.rows))

    def _paint_key(self, painter: QPainter, gram: Gram) -> None:
        style, square, values = self._document.style, self.square, gram.inspection.gram
        low, high = min(float(values.min()), 0.0), max(float(values.max()), 0.0)
        bar = QRectF(square.right() + 7 * style.scale, square.top(), 7 * style.scale, square.height() - 1)
        painter.setBrush(gradient(style.theme, low, high, bar.bottomLeft(), bar.topLeft()))
        painter.drawRect(bar)
        painter.setFont(style.font(11))
        painter.setPen(QColor(style.theme.muted))
        beside, flags = QRectF(bar.right() + 4, bar.top(), 80 * style.scale, bar.height()), Qt.AlignmentFlag
        painter.drawText(beside, flags.AlignTop, number(high, 3))
        painter.drawText(beside, flags.AlignVCenter, "K(x, z)")
        painter.drawText(beside, flags.AlignBottom, number(low, 2))

    def _paint_classes(self, painter: QPainter, gram: Gram) -> None:
        style, square, labels = self._document.style, self.square, gram.inspection.labels
        for label in np.unique(labels).tolist():
            first, last = (
                square.left() + square.width() * np.searchsorted(labels, label + k) / len(labels)
                for k in (0, 1)
            )
            at, length, thickness = square.left() / 2, max(last - first - 2, 1), 2 * style.scale
            painter.fillRect(
                QRectF(first + 1, at - thickness / 2, length, thickness), style.theme.classes[label]
            )
            painter.fillRect(
                QRectF(at - thickness / 2, first + 1, thickness, length), style.theme.classes[label]
            )
            mark = point_mark(style, label, 5 * style.scale)
            mark.paint(painter, (first + last) / 2, at)
            mark.paint(painter, at, (first + last) / 2)

    def _paint_selection(self, painter: QPainter, step: float) -> None:
        style, square, marked = self._document.style, self.square, self.marked()
        starts, ink = (square.left() + step * marked).tolist(), style.theme.ink
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(style.pen(faded(ink, 0.45), 0.8))
        for start in starts:
            painter.fillRect(QRectF(start, square.top() - 4, max(step, 1), 4), ink)
            painter.fillRect(QRectF(square.left() - 4, start, 4, max(step, 1)), ink)
            if len(starts) <= MOST_MARKED:
                painter.drawRect(QRectF(square.left(), start - 0.5, square.width(), step + 1))
                painter.drawRect(QRectF(start - 0.5, square.top(), step + 1, square.height()))
        if len(starts) == 2:
            painter.setPen(style.pen(ink, 1.6))
            for x, y in (starts, starts[::-1]):
                painter.drawRect(QRectF(x - 2, y - 2, step + 4, step + 4))
