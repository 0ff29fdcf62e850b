"""A dock for each group of views. It opens beside the plane, where it leaves the points largest."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from svmviz.draw.layout import Column, Part
from svmviz.ui.control_panel import ControlPanel
from svmviz.ui.host import Host
from svmviz.ui.layouts import set_layout, vbox
from svmviz.ui.shell import LEFT, Dock
from svmviz.ui.surface import SurfaceWidget
from svmviz.ui.widgets import named
from svmviz.views.controls import Control
from svmviz.views.registry import GROUPS
from svmviz.views.view import View


class ViewPanel(QWidget):
    """The open view of a group: the choice among its siblings, its controls and its drawing."""

    def __init__(self, host: Host, group: str) -> None:
        super().__init__()
        workspace = host.workspace
        self._workspace, self._group, self._builders = workspace, group, host.view_widgets
        self._own: QWidget | None = None  # shown in place of the drawing
        self.view: View[Any] | None = None
        self._tabs = ControlPanel(workspace.document, self._tab_controls)
        self.controls = ControlPanel(
            workspace.document, lambda: self.view.all_controls() if self.view else ()
        )
        self.surface = named(SurfaceWidget(workspace.document, self._drawing), f"{group}_surface")
        above = set_layout(QWidget(), vbox(self._tabs, self.controls, spacing=5), (9, 0, 9, 5))
        self._column = vbox(named(above, "view_controls"), (self.surface, 1), spacing=0)
        set_layout(self, self._column)
        workspace.views_changed.connect(self._follow)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        if self.view:
            self.view.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.view and not (self.view.drives_plane or event.spontaneous()):
            self.view.set_active(False)

    def _tab_controls(self) -> list[Control]:
        return self._workspace.tabs(self.view) if self.view else []

    def _drawing(self) -> Part:
        return self.view.drawing() if self.view else Column()

    def _follow(self) -> None:
        view = self._workspace.views.get(self._group)
        if view is not self.view:
            self.view = view
            if self._own:
                self._own.hide()
                self._own.deleteLater()
            self._own = self._builders[view.name](view) if view and view.name in self._builders else None
            self.surface.setVisible(self._own is None)
            if self._own:
                self._column.addWidget(self._own, 1)
            if view:
                view.changed.connect(self._refresh)
                self.surface.setAccessibleName(view.title)
            self._tabs.refresh()
            self._refresh()

    def _refresh(self) -> None:
        self.controls.refresh()
        for panel in (self._tabs, self.controls):
            panel.setVisible(panel.height() > 0)
        self.surface.update()


class ViewDocks(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._workspace = host, host.workspace
        for name, group in GROUPS.items():
            menu, toggle = "Explore" if group.in_explore else None, partial(self._toggle, name)
            command = host.add_command(
                name, menu, group.title, toggle, group.keys, group.icon, True, group.summary
            )
            host.add_dock(name, Dock(group.title, partial(ViewPanel, host, name), group.share), LEFT, command)
            host.docks[name].closed.connect(partial(self._workspace.close_group, name))
        self._workspace.views_changed.connect(self._follow)
        self._workspace.copied.connect(lambda text: QApplication.clipboard().setText(text))
        self._task = ""
        host.document.scene_changed.connect(self.follow_task)

    def follow_task(self) -> None:
        before, self._task = self._task, self._host.document.scene.settings.task
        for name, group in GROUPS.items() if self._task != before else ():
            serves = group.serves(self._host.document.scene)
            self._host.commands[name].setEnabled(serves)
            if not serves:
                self._workspace.close_group(name)
            elif group.task and not (self._host.restriction or self._workspace.views):
                self._workspace.open_group(name)

    def _toggle(self, group: str) -> None:
        if self._host.is_dock_in_front(group):
            self._workspace.close_group(group)
        else:
            self._workspace.open_group(group)

    def _follow(self) -> None:
        host, views = self._host, self._workspace.views
        for group in GROUPS:
            if group not in views and not host.docks[group].isHidden():
                host.close_dock(group)
        for group in list(views):
            if host.docks[group].isHidden() or group == next(reversed(views)):
                host.open_dock(group)
