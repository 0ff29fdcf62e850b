"""Autosaves the unsaved work that other features register with the window."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from svmviz.ui.features.files.origin import Origin
from svmviz.ui.features.files.writer import Writer
from svmviz.ui.host import Host
from svmviz.ui.unsaved import UnsavedWork

if TYPE_CHECKING:
    from svmviz.files.autosave import Slot


class Autosaver(QObject):
    def __init__(self, window: Host, delay_ms: int, complain: Callable[[str], None]) -> None:
        super().__init__(window)
        self._window, self._complain = window, complain
        self._writers: dict[str, Writer] = {}  # by suffix
        self._written: dict[str, tuple[UnsavedWork, Future[None]]] = {}
        self._closed = False
        self._timer = QTimer(self, singleShot=True, interval=delay_ms)
        self._timer.timeout.connect(self._autosave)
        window.unsaved.changed.connect(self._refresh)
        window.closed.connect(self._close)

    def adopt(self, slot: "Slot") -> None:
        """Go on in the slot that the work was just restored from."""
        self._writer(slot.path.suffix).adopt(slot)
        self._written.pop(slot.path.suffix, None)
        self._refresh()
        self._autosave()

    def _writer(self, suffix: str) -> Writer:
        if suffix not in self._writers:
            self._writers[suffix] = Writer(self._complain)
        return self._writers[suffix]

    def _refresh(self) -> None:
        if self._closed:
            return
        for suffix in self._writers.keys() - self._window.unsaved.works.keys():
            self._written.pop(suffix, None)
            self._writers[suffix].discard()
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        for suffix, work in self._window.unsaved.works.items():
            last, writing = self._written.get(suffix, (None, None))
            if self._window.document.history.in_gesture or (writing and not writing.done()):
                self._timer.start()
            elif last is not work:
                dumps = partial(work.dumps, work.value)
                self._written[suffix] = work, self._writer(suffix).autosave(dumps, Origin(work.name), suffix)

    def _close(self) -> None:
        self._closed = True
        self._timer.stop()
        for writer in self._writers.values():
            writer.close()
