"""A dock's content that runs a tool for as long as the dock is open."""

from PySide6.QtGui import QHideEvent, QShowEvent

from svmviz.ui.dock_view import DockView
from svmviz.ui.exercise.panel import ExercisePanel
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, vbox


class ExerciseDock(DockView):
    scrolls = True

    def __init__(self, host: Host, name: str) -> None:
        super().__init__(host.document, name)
        self.panel: ExercisePanel | None = None
        self._host, self._name = host, name
        self.setAccessibleName(host.docks[name].windowTitle())
        self._column = vbox()
        self.arrange(self._column, STRETCH)

    def showEvent(self, event: QShowEvent) -> None:
        if self.panel is None:
            self.panel = self._host.exercises[self._name]()
            self.panel.displaced.connect(self._close)
            self._column.insertWidget(0, self.panel)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.panel and not event.spontaneous():  # a minimised window keeps the attempt
            panel, self.panel = self.panel, None
            panel.end()
            panel.hide()
            panel.deleteLater()

    def _close(self) -> None:
        self._host.close_dock(self._name)
