"""Presenter mode: full screen, large type, thick lines, and only C and the key numbers beside the canvas."""

import math

from PySide6.QtCore import QObject, Qt

from svmviz.engine.registry import PARAMETERS
from svmviz.scene.scene import Scene
from svmviz.ui.host import Host, Restriction

CONTROLS = ("C", "C_slider", "epsilon")
NUMBERS = ("margin", "penalty", "loss", "support", "error", "test", "status")


class Presenter(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self._hidden_docks: list[str] = []
        self._state = Qt.WindowState.WindowNoState
        self._scene_before_lesson: Scene | None = None  # the user's own scene, which a lesson restores
        host.document.scene_changed.connect(self._remember_own_scene)
        host.menus["View"].addSeparator()
        add, tip = host.add_command, "Full screen and large type"
        self._command = add("present", "View", "Presenter mode", self._switch, "F5; F11", tip=tip)
        self._command.setCheckable(True)
        self._leave = add("stop_presenting", None, "Leave presenter mode", self._command.trigger, "Esc")
        self._leave.setEnabled(False)

    def _remember_own_scene(self) -> None:
        if self._host.in_lesson:
            self._scene_before_lesson = self._host.document.own_history.scene

    def _switch(self) -> None:
        host, on = self._host, self._command.isChecked()
        self._scene_before_lesson = None
        self._leave.setEnabled(on)
        for bar in (host.menuBar(), host.toolbar, host.statusBar()):
            bar.setVisible(not on)
        if on:
            self._state = host.windowState()
            # A lesson has chosen the views that it needs, and closing a tool would lose its attempt.
            self._hidden_docks = [
                name
                for name, dock in host.docks.items()
                if not (dock.isHidden() or host.in_lesson or name in host.exercises)
            ]
        for name in self._hidden_docks:
            (host.hide_dock if on else host.open_dock)(name)
        host.restrict("presenter", Restriction(CONTROLS, NUMBERS, self._step_c) if on else None)
        screen = host.screen().geometry()
        scale = min(2.0, max(1.3, round(min(screen.height() / 600, screen.width() / 1000), 1)))
        host.document.restyle(scale=scale if on else 1.0)
        host.setWindowState(Qt.WindowState.WindowFullScreen if on else self._state)
        if on:
            host.canvas.setFocus()
            host.banner.notify("Page Down and Page Up step forward and back. Esc leaves presenter mode.")

    def _step_c(self, step: int) -> None:
        """With no lesson to step through, the clicker steps C along 1, 3, 10, 30…"""
        document, sweep = self._host.document, PARAMETERS["C"].slider
        assert sweep is not None
        if document.scene is self._scene_before_lesson:  # one click too many must not change the user's scene
            self._host.banner.notify("The lesson has ended. Move the C slider once to step C from here.")
            return
        stops = [
            float(f"{digit}e{power}")
            for power in range(*(round(math.log10(end)) for end in sweep))
            for digit in (1, 3)
        ]
        beyond = [stop for stop in [*stops, sweep[1]] if (stop - document.scene.settings.C) * step > 0]
        if beyond:
            document.configure(C=beyond[0 if step > 0 else -1])
