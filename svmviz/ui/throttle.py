"""Keep a view up to date without slowing a drag."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from svmviz.live.document import Document


class Throttle(QTimer):
    """Calls `refresh` when the view appears and after each new figure, but only so often during a gesture."""

    def __init__(
        self, view: QWidget, document: Document, refresh: Callable[[], None], milliseconds: int = 250
    ) -> None:
        super().__init__(view, singleShot=True)
        self._view, self._document, self._milliseconds = view, document, milliseconds
        self._refresh = refresh
        self.timeout.connect(refresh)
        document.figure_changed.connect(self.ask)
        view.installEventFilter(self)

    def ask(self) -> None:
        if self._view.isVisible() and not self.isActive():
            self.start(self._milliseconds if self._document.history.in_gesture else 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
        return False
