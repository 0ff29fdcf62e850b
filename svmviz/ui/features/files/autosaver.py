"""Keeps a recovery copy of one piece of unsaved work."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from svmviz.live.job import Job
from svmviz.live.jobs import WRITES
from svmviz.ui.features.files.origin import Origin
from svmviz.ui.host import Host

if TYPE_CHECKING:
    from svmviz.files.autosave import Slot

Dumps = Callable[[], bytes]  # called on a worker thread


class Autosaver(QTimer):
    def __init__(self, host: Host, suffix: str, contents: Callable[[], tuple[object, Dumps, Origin]]) -> None:
        """`contents` returns the present value, the function that serialises it, and its origin."""
        super().__init__(host, singleShot=True)
        self._document, self._suffix, self._contents = host.document, suffix, contents
        self._slot: Slot | None = None  # used by the jobs in the queue of writes, and after they have ended
        self._written: object = None
        self._writing: Job | None = None
        self._failing = False
        self.timeout.connect(self.write)
        host.closed.connect(self._close)

    def schedule(self, delay_ms: int) -> None:
        if not self.isActive():
            self.start(delay_ms)

    def outdate(self) -> None:
        """The copy is written again, although the value is the same."""
        self._written = None

    def write(self) -> None:
        from svmviz.files.autosave import Slot, Title

        if self._document.history.in_gesture or (self._writing and self._writing.busy):
            self.start()
            return
        value, dumps, origin = self._contents()
        title = Title(origin.name, origin.path, origin.source, origin.digest)

        def write_slot() -> None:
            self._slot = self._slot or Slot(suffix=self._suffix)
            self._slot.write(dumps(), title)

        if value is not self._written:
            self._written, self._writing = value, self._submit(write_slot, self._succeeded)

    def discard(self) -> None:
        self.stop()
        if self._writing:
            self._submit(lambda: self._replace_slot(None))
        self._written = self._writing = None

    def adopt(self, slot: "Slot") -> None:
        """Continue in a crashed window's slot, so that its work is never without a copy."""
        self._written, self._writing = None, self._submit(lambda: self._replace_slot(slot))

    def _submit(self, work: Callable[[], None], done: Callable[[None], None] = lambda _: None) -> Job:
        return self._document.jobs.submit(lambda _: work(), done, self._failed, queue=WRITES)

    def _replace_slot(self, slot: "Slot | None") -> None:
        if self._slot:
            self._slot.discard()
        self._slot = slot

    def _succeeded(self, _: None) -> None:
        self._failing = False

    def _failed(self, cause: str) -> None:
        """The user is told once for each run of failures."""
        if not self._failing:
            self._document.refused.emit(f"Autosave is not working, so save your work yourself. {cause}")
        self._failing = True

    def _close(self) -> None:
        self.stop()
        self._replace_slot(None)
