"""Qt's actions for the commands that all front ends share, kept up to date."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from svmviz.ui.shell import Shell, set_tip
from svmviz.ui.widgets import without_mnemonics
from svmviz.views.commands import Command, commands
from svmviz.views.workspace import Workspace


def _looks(command: Command) -> tuple[object, ...]:
    return command.title, command.tip, command.enabled, command.checked, command.visible


class SharedCommands(QObject):
    refreshed = Signal()

    def __init__(self, window: Shell, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._present = commands(workspace)
        self._shown: dict[str, tuple[object, ...]] = {}
        self._in_gesture = False
        workspace.document.scene_changed.connect(self._follow_scene)
        workspace.document.selection_changed.connect(self.refresh)
        workspace.plane.tool_changed.connect(self.refresh)

    def add(self, menu: QMenu, *names: str) -> list[QAction]:
        """An empty name is a separator."""
        return [self._action(menu, self._present[name]) if name else menu.addSeparator() for name in names]

    def add_family(self, menu: QMenu | None, prefix: str) -> list[QAction]:
        return [self._action(menu, each) for name, each in self._present.items() if name.startswith(prefix)]

    def refresh(self) -> None:
        self._present = commands(self._workspace)
        for name, shown in self._shown.items():
            if _looks(self._present[name]) != shown:
                self._show(self._present[name])
        self.refreshed.emit()

    def _action(self, menu: QMenu | None, command: Command) -> QAction:
        run, is_switch = partial(self._run, command), command.checked is not None
        action = self._window.add_command(command.name, menu, "", run, command.keys, command.icon, is_switch)
        self._show(command)
        return action

    def _run(self, command: Command) -> None:
        self._shown[command.name] = ()  # Qt has switched it, even if the command leaves it as it was
        command.run()
        self.refresh()

    def _follow_scene(self) -> None:
        """Only the first step of a drag and its end change a command."""
        was_in_gesture, self._in_gesture = self._in_gesture, self._workspace.document.history.in_gesture
        if not (was_in_gesture and self._in_gesture):
            self.refresh()

    def _show(self, command: Command) -> None:
        self._shown[command.name], action = _looks(command), self._window.commands[command.name]
        action.setText(without_mnemonics(command.title))
        action.setEnabled(command.enabled)
        action.setChecked(bool(command.checked))
        action.setVisible(command.visible)
        if command.tip or command.icon:
            set_tip(action, command.tip)
