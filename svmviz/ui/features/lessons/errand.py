"""One piece of background work at a time, for something that has no view to show its progress in."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from svmviz.live.background import Job, Steps
from svmviz.live.document import Document


class Errand(QObject):
    def __init__(self, parent: QObject, document: Document, failed: Callable[[str], object]) -> None:
        super().__init__(parent)
        self._document, self._failed = document, failed
        self._running: tuple[Job, Callable[[Any], object]] | None = None
        document.background_progressed.connect(self._collect)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def run(self, steps: Steps, then: Callable[[Any], object]) -> None:
        """It takes the place of one that is still running."""
        self.cancel()
        self._running = Job(steps, live=True), then
        self._document.background.submit(self._running[0])

    def cancel(self) -> None:
        if self._running:
            self._running[0].cancelled, self._running = True, None

    def _collect(self) -> None:
        if self._running and self._running[0].done:
            (job, then), self._running = self._running, None
            self._failed(job.error) if job.error else then(job.progress.value)
