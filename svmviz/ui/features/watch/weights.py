"""The dock that shows each explicit weight as a named bar."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from svmviz.figure.diagnostics.weights import WeightPicture, weight_picture
from svmviz.figure.numerals import number
from svmviz.live.document import Document
from svmviz.ui.dock_view import DockView
from svmviz.ui.host import Host
from svmviz.ui.paint.marks import Mark
from svmviz.ui.widgets import describe, named

_ROW, _TALLEST_ROW, _COLUMN, _VALUE, _GAP = 18, 34, 280, 72, 10  # pixels at scale 1
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Bars(QAbstractScrollArea):
    """Bars in as many columns as fit, on one scale. More columns scroll."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.picture = WeightPicture([], np.zeros(0), "")
        self.reach = 0.0  # the size of weight that fills a bar
        describe(self, "Weights", "A bar to the right raises f as its feature grows. A ring marks exactly 0.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        document.style_changed.connect(self._lay_out)

    def show_picture(self, picture: WeightPicture) -> None:
        """During a sweep the scale never shrinks, or shrinking weights would seem to stand still."""
        sweeping = self._document.history.in_gesture or self._document.watching
        held = self.reach if sweeping and picture.names == self.picture.names else 0.0
        self.picture, self.reach = picture, max(held, float(np.abs(picture.values).max(initial=0)))
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - int(np.sign(turn.x() + turn.y())))

    def _grid(self) -> tuple[int, int, int]:
        """The rows, the columns in view, and all the columns."""
        scale, size, total = (
            self._document.style.scale,
            self.viewport().size(),
            max(1, len(self.picture.names)),
        )
        columns = math.ceil(total / max(1, int((size.height() - _GAP) / (_ROW * scale))))
        return (
            math.ceil(total / columns),
            min(columns, max(1, int(size.width() / (_COLUMN * scale)))),
            columns,
        )

    def _lay_out(self) -> None:
        _, seen, columns = self._grid()
        self.horizontalScrollBar().setRange(0, columns - seen)
        self.horizontalScrollBar().setPageStep(seen)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        style, whole = self._document.style, self.viewport().rect()
        rows, seen, _ = self._grid()
        first, width = self.horizontalScrollBar().value() * rows, whole.width() / seen
        height = min((whole.height() - _GAP) / rows, _TALLEST_ROW * style.scale)
        shown = range(first, min(first + rows * seen, len(self.picture.names)))
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(whole, QColor(style.theme.paper))
            painter.setFont(style.font(12))
            widest = max(
                (painter.fontMetrics().horizontalAdvance(self.picture.names[k]) for k in shown), default=0
            )
            for index in shown:
                column, row = divmod(index - first, rows)
                top = (whole.height() - rows * height) / 2 + row * height
                cell = QRectF(column * width + _GAP, top, width - 2 * _GAP, height)
                self._paint_bar(painter, cell, min(widest + 2, 0.42 * width), index)

    def _paint_bar(self, painter: QPainter, cell: QRectF, name_width: float, index: int) -> None:
        style, value = self._document.style, float(self.picture.values[index])
        theme, track = style.theme, cell.adjusted(name_width + _GAP, 0, -_VALUE * style.scale, 0)
        name = painter.fontMetrics().elidedText(
            self.picture.names[index], Qt.TextElideMode.ElideMiddle, int(name_width)
        )
        painter.setPen(QColor(theme.ink if value else theme.muted))
        painter.drawText(QRectF(cell.left(), cell.top(), name_width, cell.height()), _RIGHT, name)
        painter.setPen(QColor(theme.ink if value else theme.accent))
        painter.drawText(cell, _RIGHT, number(value) if value else "exactly 0")
        x, y = round(track.center().x()), track.center().y()
        painter.fillRect(QRectF(track.left(), round(y), track.width(), 1), QColor(theme.panel))
        painter.fillRect(QRectF(x, cell.top(), 1, cell.height() + 0.5), QColor(theme.rule))
        if value:
            length = max(1.5, abs(value) / self.reach * track.width() / 2)  # a tiny weight is still not 0
            bar = QRectF(
                x + 1 if value > 0 else x - length, y - 0.32 * cell.height(), length, 0.64 * cell.height()
            )
            painter.fillRect(bar, QColor(theme.classes[value > 0]))
        else:
            Mark("circle", 4 * style.scale, theme.paper, theme.accent, 1.6 * style.scale).paint(
                painter, x + 0.5, y
            )


class WeightsView(DockView):
    reveals_answer = True

    def __init__(self, window: Host) -> None:
        super().__init__(window.document, "weights")
        self.bars = named(Bars(window.document), "weight_bars")
        self.follow(weight_picture)
        self.arrange_plots(self.bars)

    def display(self, picture: WeightPicture) -> None:
        self.bars.show_picture(picture)
        self.caption.setText(picture.caption)
