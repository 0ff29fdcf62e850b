"""The strip that shows the progress of a view's background job, and says when the view is out of date."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.job import Steps
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.recomputation import OutcomeRecomputation, Recomputation
from svmviz.ui.widgets import ElidedLabel, ProgressBar, set_tone

HIDDEN = "This shows the answer, so it is hidden for now."


class Computation(QWidget):
    """Put it in the view's layout. Its `Recomputation` runs only while the strip is visible."""

    result = Signal(object)
    stale_changed = Signal(bool)
    failed = Signal(str)

    def __init__(
        self, document: Document, inputs: Callable[[], object], steps: Callable[[], Steps], live: bool = False
    ) -> None:
        super().__init__()
        self._display(Recomputation(document, inputs, steps, live))

    def _display(self, work: Recomputation) -> None:
        self._work = work
        self._label = ElidedLabel(tone="muted")
        self._bar = ProgressBar()
        self._bar.setFixedSize(90, 6)
        self._bar.hide()
        set_layout(self, hbox((self._label, 1), self._bar))
        work.result.connect(lambda value: self.result.emit(value))
        work.stale_changed.connect(lambda stale: self.stale_changed.emit(stale))
        work.failed.connect(lambda error: self.failed.emit(error))
        work.status_changed.connect(self._show_status)
        work.share_changed.connect(self._bar.show_share)
        self.destroyed.connect(work.pause)

    @property
    def busy(self) -> bool:
        return self._work.busy

    @property
    def stale(self) -> bool:
        return self._work.stale

    @property
    def cancelled(self) -> bool:
        return self._work.cancelled

    def cancel(self) -> None:
        self._work.cancel()

    def restart(self) -> None:
        self._work.restart()

    def refresh(self) -> None:
        if self.isVisible():
            self._work.resume()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._work.pause()

    def _show_status(self, text: str, is_error: bool) -> None:
        self._label.setText(text)
        set_tone(self._label, "warning" if is_error else "muted")
        self._bar.setVisible(self._work.job is not None and bool(text))


class Following(Computation):
    """The strip of a job on the canvas's own outcome. The arguments are those of `OutcomeRecomputation`."""

    def __init__(
        self,
        document: Document,
        steps: Callable[[Outcome], Steps],
        inputs: Callable[[], object] = lambda: None,
        of_machine: bool = False,
    ) -> None:
        QWidget.__init__(self)
        self._display(OutcomeRecomputation(document, steps, inputs, of_machine))
