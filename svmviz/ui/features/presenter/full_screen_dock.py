"""One dock over the whole screen. The others stay open beneath it, so none loses its state."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtWidgets import QDockWidget, QLayout, QToolBar

from svmviz.ui.host import Host
from svmviz.ui.shell import RIGHT, Dock


class FullScreenDock(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self.dock: Dock | None = None
        self._features = QDockWidget.DockWidgetFeature.NoDockWidgetFeatures
        self._started_presenting = False
        self._last_opened = ""
        tip = "The view under the pointer, or the last one opened; again to go back"
        self._command = host.add_command(
            "fill_screen", "View", "Fill the screen with a view", self._switch, "M", checkable=True, tip=tip
        )
        host.dock_opened.connect(self._follow_opened)
        host.full_screen_requested.connect(self._toggle)
        host.restriction_changed.connect(self.restore_layout)

    def leave(self) -> None:
        """Also leave presenter mode, if it was started for this."""
        started = self.dock is not None and self._started_presenting
        self.restore_layout()
        if started:
            self._host.commands["present"].trigger()

    def restore_layout(self) -> None:
        dock, self.dock = self.dock, None
        self._command.setChecked(False)
        if dock:
            self._host.removeEventFilter(self)
            dock.toggleViewAction().toggled.disconnect(self.leave)
            self._host.set_icon(dock.full_screen_button, "fullscreen")
            dock.setFeatures(self._features)
            self._layout.setEnabled(True)
            self._layout.invalidate()
            self._layout.activate()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._cover_window()
        return False

    @property
    def _layout(self) -> QLayout:
        layout = self._host.layout()
        assert layout is not None
        return layout

    def _switch(self) -> None:
        host = self._host
        shown = [name for name, dock in host.docks.items() if not dock.visibleRegion().isEmpty()]
        views = [name for name in shown if host.dockWidgetArea(host.docks[name]) != RIGHT] or shown
        if self.dock:
            self.leave()
        elif views:
            self._toggle(
                max(views, key=lambda name: (host.docks[name].underMouse(), name == self._last_opened))
            )
        else:
            self._command.setChecked(False)
            host.banner.notify("No view is open. Press / and type the name of one, such as “dual”.")

    def _toggle(self, name: str) -> None:
        if self.dock:
            self.leave()
            return
        present = self._host.commands["present"]
        self._started_presenting = not present.isChecked()
        if self._started_presenting:
            present.trigger()
        self._fill(self._host.docks[name])

    def _follow_opened(self, name: str) -> None:
        self._last_opened = name
        if self.dock:
            self.restore_layout()
            self._fill(self._host.docks[name])

    def _fill(self, dock: Dock) -> None:
        dock.setFloating(False)
        self._layout.activate()
        self._layout.setEnabled(False)
        self.dock, self._features = dock, dock.features()
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setAutoFillBackground(True)
        dock.toggleViewAction().toggled.connect(self.leave)
        self._host.set_icon(dock.full_screen_button, "fullscreen-exit")
        self._command.setChecked(True)
        self._host.installEventFilter(self)
        self._cover_window()

    def _cover_window(self) -> None:
        """While the window's layout is off, the bar is placed here too."""
        assert self.dock is not None
        host, top = self._host, 0
        for bar in host.findChildren(QToolBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if bar.isVisible():
                bar.setGeometry(0, top, host.width(), bar.sizeHint().height())
                top += bar.height()
        self.dock.setGeometry(QRect(QPoint(0, top), host.rect().bottomRight()))
        self.dock.raise_()
