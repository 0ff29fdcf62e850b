"""Qt's event loop, in the form that the document needs."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimerEvent, Signal
from PySide6.QtWidgets import QApplication

from svmviz.live.events import Callback


class QtLoop(QObject):
    has_threads = True
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._timers: dict[int, Callback] = {}
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def call_soon(self, callback: Callback) -> None:
        self._posted.emit(callback)

    def call_later(self, seconds: float, callback: Callback) -> Callable[[], Callback]:
        timer = self.startTimer(round(1000 * seconds))
        self._timers[timer] = callback
        return partial(self._remove, timer)

    def is_alive(self, receiver: object) -> bool:
        return shiboken6.isValid(receiver)

    def is_pointer_down(self) -> bool:
        return QApplication.mouseButtons() != Qt.MouseButton.NoButton

    def timerEvent(self, event: QTimerEvent) -> None:
        self._remove(event.timerId())()

    def _remove(self, timer: int) -> Callback:
        self.killTimer(timer)
        return self._timers.pop(timer)

    def _call(self, callback: Callback) -> None:
        callback()
