"""Widgets and mouse helpers that many docks use."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from svmviz.engine.data.arrays import Floats
from svmviz.ui.widgets import Label, describe, named, tip

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_MOST_LINES = 7  # of a caption


def button(name: str, text: str, explanation: str, run: Callable[[], object]) -> QPushButton:
    result = named(QPushButton(text), name)
    describe(result, text, explanation)
    result.clicked.connect(lambda: run())
    return result


def sentence(name: str = "", tone: str = "") -> Label:
    """A label that wraps to the width that it is given."""
    label = named(Label(tone=tone, wrap=True), name)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def pixel_of(event: QMouseEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def extends(event: QInputEvent) -> bool:
    """Whether a click adds to the selection."""
    return bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))


class Caption(Label):
    """A wrapped label that shrinks only when its width changes, so that new digits do not move a plot."""

    def __init__(self, lines: int = 2) -> None:
        super().__init__(wrap=True)
        self._lines = lines
        self._fitted_for: object = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tip(text))
            self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()

    def _fit_height(self) -> None:
        metrics, width = self.fontMetrics(), self.contentsRect().width()
        line = metrics.lineSpacing()
        needed = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, self.text()).height()
        least = self.height() if self._fitted_for == (width, line) else self._lines * line + 4
        self._fitted_for = width, line
        self.setFixedHeight(max(least, min(needed, _MOST_LINES * line) + 4))
