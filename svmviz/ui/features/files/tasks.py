"""Work on files, each piece on a thread of its own, with progress and Cancel."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout

from svmviz import errors
from svmviz.ui.host import Host
from svmviz.ui.widgets import ElidedLabel, named

PATIENCE_MS = 400  # work that ends sooner shows no progress

Report = Callable[[float | None], None]  # takes the share done, if known; raises once the task is cancelled


class _Cancelled(BaseException):
    """Not an Exception, so that no reader takes it for a fault of the file."""


class Task(QObject):
    """`done` and `failed` are called on the GUI thread, and neither after `cancel`."""

    def __init__(
        self,
        window: Host,
        title: str,
        work: Callable[[Report], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
        cancellable: bool = True,
    ) -> None:
        """With no title it shows no progress."""
        super().__init__(window)
        self.busy = True
        self._window, self._title, self._cancellable = window, title, cancellable
        self._done, self._failed = done, failed
        self._share: float | None = None
        self._cancelled = False
        self._result: Any = None
        self._error: str | None = None
        self._dialog: QDialog | None = None
        self._thread = threading.Thread(target=self._run, args=(work,), name="svmviz-files", daemon=True)
        self._poll = QTimer(self, interval=15)
        self._poll.timeout.connect(self._look)
        self._poll.start()
        if title:
            QTimer.singleShot(PATIENCE_MS, self, self._show_progress)
        window.closed.connect(self._join)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled = True
        self._hide_progress()

    def _report(self, share: float | None) -> None:
        if self._cancelled:
            raise _Cancelled
        self._share = share

    def _run(self, work: Callable[[Report], Any]) -> None:
        try:
            self._result = work(self._report)
        except _Cancelled:
            pass
        except Exception as error:  # whatever went wrong, the window must go on
            self._error = errors.sentence(error)

    def _join(self) -> None:
        self.cancel()
        self._thread.join()

    def _show_progress(self) -> None:
        if self._cancelled or not self.busy:
            return
        dialog = self._dialog = named(QDialog(self._window), "progress")
        dialog.setWindowTitle("svmviz")
        dialog.setMinimumWidth(380)
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._bar.setAccessibleName("Progress")
        layout = QVBoxLayout(dialog)
        layout.addWidget(ElidedLabel(self._title))
        layout.addWidget(self._bar)
        if self._cancellable:
            buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, dialog)
            buttons.rejected.connect(dialog.reject)
            dialog.rejected.connect(self.cancel)
            layout.addWidget(buttons)
        dialog.show()

    def _hide_progress(self) -> None:
        if self._dialog:
            self._dialog.hide()
            self._dialog.deleteLater()
            self._dialog = None

    def _look(self) -> None:
        if self._thread.is_alive():
            if self._dialog and (share := self._share) is not None:
                self._bar.setMaximum(1000)
                self._bar.setValue(round(1000 * share))
            return
        self.busy = False
        self._poll.stop()
        self._hide_progress()
        self.deleteLater()
        result, self._result = self._result, None
        if self._cancelled:
            return
        if self._error is None:
            self._done(result)
        else:
            self._failed(self._error)


class Latest:
    """Keeps a preview up to date: one piece of work runs at a time, and only the newest is delivered."""

    def __init__(self, window: Host, done: Callable[[Any], object], failed: Callable[[str], object]) -> None:
        self._window, self._done, self._failed = window, done, failed
        self._task: Task | None = None
        self._waiting: Callable[[Report], Any] | None = None

    def submit(self, work: Callable[[Report], Any]) -> None:
        self._waiting = work
        if self._task is None:
            self._start()

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._waiting = None

    def _start(self) -> None:
        assert self._waiting is not None
        work, self._waiting = self._waiting, None
        self._task = Task(
            self._window,
            "",
            work,
            lambda result: self._deliver(self._done, result),
            lambda text: self._deliver(self._failed, text),
        )

    def _deliver(self, receiver: Callable[[Any], object], value: Any) -> None:
        self._task = None
        if self._waiting:
            self._start()
        else:
            receiver(value)
