"""A drawing of a study, which fades while it is out of date and gives way to a sentence."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.live.tradeoff import Study
from svmviz.ui.computation import Computation
from svmviz.ui.dock_view import DockView
from svmviz.ui.style import faded

STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Chart(QWidget):
    def __init__(self, view: DockView, work: Computation) -> None:
        super().__init__()
        self.view, self.document = view, view.document
        self.study: Study[Any] | None = None
        self.message = ""
        self._work = work
        self._marked: object = None
        self.setMinimumSize(240, 130)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        work.result.connect(self._take)
        work.failed.connect(self._take)
        work.stale_changed.connect(self._redraw)

    @property
    def current(self) -> Study[Any] | None:
        """The study, unless it is out of date."""
        return None if self._work.stale else self.study

    def mark(self, state: object) -> None:
        """Paint again if what is marked on the study has changed. A drag of a point changes none of it."""
        if state != self._marked:
            self._marked = state
            self.update()

    def draw(self, painter: QPainter, study: Study[Any]) -> None:
        raise NotImplementedError

    def text(
        self,
        painter: QPainter,
        text: str,
        x: float,
        y: float,
        colour: str,
        anchor: float = 0.5,
        plate: QColor | None = None,
    ) -> None:
        """`anchor` is the share of the text left of x. It stays within the chart. `plate` is its ground."""
        metrics = QFontMetricsF(painter.font())
        width, height = metrics.horizontalAdvance(text), metrics.height()
        left = max(3.0, min(x - anchor * width, self.width() - width - 3))
        if plate is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(plate)
            painter.drawRoundedRect(QRectF(left - 4, y - height / 2 - 1, width + 8, height + 2), 3, 3)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(left, y - height / 2 + metrics.ascent()), text)

    def paintEvent(self, event: QPaintEvent) -> None:
        style = self.view.look
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(style.theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(style.font(11 if self.study else 13))
            if self.study is None:
                painter.setPen(QColor(style.theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 0, -20, 0), flags, self.message)
                return
            self.draw(painter, self.study)
            if self._work.stale:
                painter.fillRect(self.rect(), faded(style.theme.paper, 0.6))
            if self.hasFocus():
                painter.setPen(style.pen(style.theme.rule, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect())

    def _take(self, result: Study[Any] | str) -> None:
        self.study, self.message = (None, result) if isinstance(result, str) else (result, "")
        self.update()

    def _redraw(self) -> None:
        self.update()
