"""Parts that many docks are built from."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QMargins, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QSizePolicy, QWidget

from svmviz.engine.arrays import Floats
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.widgets import Label, describe, named, tip

MARGINS = QMargins(9, 2, 9, 4)  # round the content of a dock
_MOST_LINES = 7  # of a caption


def button(name: str, text: str, explanation: str, run: Callable[[], object]) -> QPushButton:
    result = named(QPushButton(text), name)
    describe(result, text, explanation)
    result.clicked.connect(lambda: run())
    return result


def sentence(name: str, tone: str = "") -> Label:
    """A label that wraps in whatever width it is left."""
    label = named(Label(tone=tone, wrap=True), name)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def scroller(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    return area


def pixel_of(event: QMouseEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def extends(event: QMouseEvent) -> bool:
    """Whether a click adds to the selection."""
    return bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))


class Caption(Label):
    """It grows with its text but shrinks only with a new width, so that digits do not move the picture."""

    def __init__(self, name: str = "", lines: int = 2) -> None:
        super().__init__(wrap=True)
        self._lines = lines
        self._shape: object = None
        named(self, name)
        self.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tip(text))
            self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._make_room()

    def _make_room(self) -> None:
        metrics, line, width = (
            self.fontMetrics(),
            self.fontMetrics().lineSpacing(),
            self.contentsRect().width(),
        )
        needed = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, self.text()).height()
        least = self.height() if self._shape == (width, line) else self._lines * line + 4
        self._shape = width, line
        self.setFixedHeight(max(least, min(needed, _MOST_LINES * line) + 4))


class Overlaying(QWidget):
    """A view that also paints on the main canvas, for as long as it is shown."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.canvas, self.document = canvas, canvas.document

    def paint_over(self, page: PaintContext) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self.paint_over not in self.canvas.overlays:
            self.canvas.overlays.append(self.paint_over)
        self.canvas.repaint_overlays()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.paint_over in self.canvas.overlays:
            self.canvas.overlays.remove(self.paint_over)
        self.canvas.repaint_overlays()
