"""Qt's side of a `Surface`: it passes the mouse and the keys on, and paints."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QInputEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.draw.box import Box
from svmviz.draw.events import Button, Key
from svmviz.draw.layout import Part
from svmviz.draw.surface import Surface, texts_of
from svmviz.engine.data.arrays import Floats
from svmviz.live.document import Document
from svmviz.ui.paint.painter import QtPainter
from svmviz.views.plane.plane import ZOOM_PER_NOTCH

_BUTTONS: dict[Qt.MouseButton, Button] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
    Qt.MouseButton.RightButton: "right",
}
_KEYS: dict[int, str] = {
    Qt.Key.Key_Left: "ArrowLeft",
    Qt.Key.Key_Right: "ArrowRight",
    Qt.Key.Key_Up: "ArrowUp",
    Qt.Key.Key_Down: "ArrowDown",
    Qt.Key.Key_Return: "Enter",
    Qt.Key.Key_Enter: "Enter",
    Qt.Key.Key_Escape: "Escape",
    Qt.Key.Key_Home: "Home",
    Qt.Key.Key_End: "End",
}
_CURSORS = {
    "default": Qt.CursorShape.ArrowCursor,
    "pointer": Qt.CursorShape.PointingHandCursor,
    "crosshair": Qt.CursorShape.CrossCursor,
    "grab": Qt.CursorShape.OpenHandCursor,
    "move": Qt.CursorShape.SizeAllCursor,
    "ew-resize": Qt.CursorShape.SizeHorCursor,
    "ns-resize": Qt.CursorShape.SizeVerCursor,
}


def _pixel(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def _extends(event: QInputEvent) -> bool:
    return bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))


class SurfaceEvents(QWidget if TYPE_CHECKING else object):  # type: ignore[misc]
    """A mixin for a widget that has a `surface`. While Space is down, the left button is the middle one."""

    surface: Surface
    _space_down = False
    _button: tuple[Qt.MouseButton, Button] | None = None

    def painted_widget(self) -> QWidget:
        return self

    def _repaint_if(self, needed: bool) -> bool:
        if needed:
            self.painted_widget().update()
        return needed

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if event.button() in _BUTTONS and self._button is None:
            self._button = event.button(), "middle" if self._space_down else _BUTTONS[event.button()]
            self._repaint_if(self.surface.press(_pixel(event), self._button[1], _extends(event)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # two quick clicks are two clicks

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._repaint_if(self.surface.move(_pixel(event), _extends(event))):
            self.painted_widget().setCursor(_CURSORS[self.surface.cursor])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._button and self._button[0] == event.button():
            button, self._button = self._button[1], None
            self._repaint_if(self.surface.release(_pixel(event), button, _extends(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self._repaint_if(self.surface.leave())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.setAccepted(self._repaint_if(self.surface.wheel(_pixel(event), event.angleDelta().y() / 120)))

    def pinched(self, event: QEvent) -> bool:
        """Whether the event is a pinch on a touchpad, which zooms as the wheel does."""
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            return self._repaint_if(
                self.surface.wheel(_pixel(event), math.log(1 + event.value(), ZOOM_PER_NOTCH))
            )
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._space_down |= event.key() == Qt.Key.Key_Space
        name = _KEYS.get(event.key()) or event.text().lower()
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        event.setAccepted(self._repaint_if(self.surface.key(Key(name, shift))) or name == " ")

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_down = False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_down = False
        self.painted_widget().update()


class SurfaceWidget(SurfaceEvents, QWidget):
    """Shows whatever `drawing()` returns. Call `update` when that changes."""

    def __init__(self, document: Document, drawing: Callable[[], Part]) -> None:
        super().__init__()
        self._document, self._drawing, self.surface = document, drawing, Surface(drawing)
        self._shows_focus = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 120)
        document.style_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        style, box = self._document.style, Box(0, 0, self.width(), self.height())
        with QPainter(self) as qt:
            painter = QtPainter(qt, style)
            painter.rectangle(box, style.theme.background)
            self.surface.paint(painter, box)
            if self._shows_focus and self.hasFocus() and (focused := self.surface.focused_box):
                painter.rectangle(
                    focused, None, style.stroke(style.theme.classes[0], 1, opacity=0.6), radius=3
                )

    def event(self, event: QEvent) -> bool:
        return self.pinched(event) or super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A screen reader is given the drawing's words."""
        self._shows_focus = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        if self._shows_focus:
            texts = texts_of(self._drawing(), self._document.style, Box(0, 0, self.width(), self.height()))
            self.setAccessibleDescription(
                " ".join([*(each.part.description for each in self.surface.placed), *texts])
            )
        self.update()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        stays = self.hasFocus() and self._repaint_if(self.surface.focus_next(1 if forwards else -1))
        return stays or super().focusNextPrevChild(forwards)
