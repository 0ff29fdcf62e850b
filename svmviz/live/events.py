"""Signals and timers that work on any event loop, such as Qt's or asyncio's."""

import sys
import weakref
from collections.abc import Callable
from typing import Any, Protocol

Callback = Callable[[], object]


class EventLoop(Protocol):
    """What a front end provides. Every callback runs on the loop's own thread."""

    has_threads: bool  # without them, as in a browser, the solver and the jobs run in slices on the loop

    def call_soon(self, callback: Callback) -> None:
        """May be called from any thread."""

    def call_later(self, seconds: float, callback: Callback) -> Callback:
        """Returns a function that cancels the call."""

    def is_alive(self, receiver: object) -> bool:
        """False for a widget that the toolkit has destroyed."""
        return True

    def is_pointer_down(self) -> bool:
        return False


class Signal:
    """Calls its slots in the order of connection. As in Qt, a method is disconnected when its object goes."""

    def __init__(self, loop: EventLoop) -> None:
        self._loop = loop
        self._slots: list[Callable[[], Any]] = []  # each returns its slot, or None once the receiver is gone

    def connect(self, slot: Callable[..., object]) -> None:
        self._slots = [*(find for find in self._slots if find()), self._reference(slot)]

    def disconnect(self, slot: Callable[..., object]) -> None:
        self._slots = [find for find in self._slots if find() != slot]

    def clear(self) -> None:
        self._slots = []

    def emit(self, *values: object) -> None:
        """An exception in one slot is reported, and the other slots still run."""
        for find in self._slots:
            if find in self._slots and (slot := find()):
                try:
                    slot(*values)
                except Exception as error:
                    sys.excepthook(type(error), error, error.__traceback__)

    __call__ = emit  # so that one signal can be connected to another

    def _reference(self, slot: Any) -> Callable[[], Any]:
        receiver = getattr(slot, "__self__", None)
        if not type(receiver).__weakrefoffset__:  # a function, or a method of a built-in container
            return lambda: slot
        weak, name, is_alive = weakref.ref(receiver), slot.__name__, self._loop.is_alive
        return lambda: getattr(owner, name) if (owner := weak()) is not None and is_alive(owner) else None


class Timer:
    """A single-shot timer. Starting it again restarts it."""

    def __init__(self, loop: EventLoop, seconds: float, callback: Callback) -> None:
        self._loop, self._seconds = loop, seconds
        self._cancel: Callback | None = None
        self._timeout = Signal(loop)
        self._timeout.connect(callback)

    @property
    def active(self) -> bool:
        return self._cancel is not None

    def start(self, seconds: float | None = None) -> None:
        self.stop()
        self._cancel = self._loop.call_later(self._seconds if seconds is None else seconds, self._fire)

    def stop(self) -> None:
        if self._cancel:
            self._cancel()
            self._cancel = None

    def _fire(self) -> None:
        self._cancel = None
        self._timeout.emit()
