"""Presenter mode: full screen, large type, thick lines, and only C and the key numbers beside the canvas."""

import math

from PySide6.QtCore import QObject, Qt

from svmviz.engine.registry import PARAMETERS
from svmviz.scene.scene import Scene
from svmviz.ui.host import Host, Restriction

CONTROLS = ("C", "C_slider", "epsilon")
NUMBERS = ("margin", "penalty", "loss", "support", "error", "test", "status")


class Presenter(QObject):
    def __init__(self, window: Host) -> None:
        super().__init__(window)
        self._window = window
        self._hidden_docks: list[str] = []
        self._state = Qt.WindowState.WindowNoState
        self._scene_before_lesson: Scene | None = None  # the user's own scene, which a lesson restores
        window.document.scene_changed.connect(self._remember_own_scene)
        window.menus["View"].addSeparator()
        add, tip = window.add_command, "Full screen and large type"
        self._command = add("present", "View", "Presenter mode", self._switch, "F5; F11", tip=tip)
        self._command.setCheckable(True)
        self._leave = add("stop_presenting", None, "Leave presenter mode", self._command.trigger, "Esc")
        self._leave.setEnabled(False)

    def _remember_own_scene(self) -> None:
        if self._window.in_lesson:
            self._scene_before_lesson = self._window.document.own_history.scene

    def _switch(self) -> None:
        window, on = self._window, self._command.isChecked()
        self._scene_before_lesson = None
        self._leave.setEnabled(on)
        for bar in (window.menuBar(), window.toolbar, window.statusBar()):
            bar.setVisible(not on)
        if on:
            self._state = window.windowState()
            # A lesson has chosen the views that it needs, and closing a tool would lose its attempt.
            self._hidden_docks = [
                name
                for name, dock in window.docks.items()
                if not (dock.isHidden() or window.in_lesson or name in window.exercises)
            ]
        for name in self._hidden_docks:
            (window.hide_dock if on else window.open_dock)(name)
        window.restrict("presenter", Restriction(CONTROLS, NUMBERS, self._step_c) if on else None)
        screen = window.screen().geometry()
        scale = min(2.0, max(1.3, round(min(screen.height() / 600, screen.width() / 1000), 1)))
        window.document.restyle(scale=scale if on else 1.0)
        window.setWindowState(Qt.WindowState.WindowFullScreen if on else self._state)
        if on:
            window.canvas.setFocus()
            window.banner.notify("Page Down and Page Up step forward and back. Esc leaves presenter mode.")

    def _step_c(self, step: int) -> None:
        """With no lesson to step through, the clicker steps C along 1, 3, 10, 30…"""
        document, sweep = self._window.document, PARAMETERS["C"].slider
        assert sweep is not None
        if document.scene is self._scene_before_lesson:  # one click too many must not change the user's scene
            self._window.banner.notify("The lesson has ended. Move the C slider once to step C from here.")
            return
        stops = [
            float(f"{digit}e{power}")
            for power in range(*(round(math.log10(end)) for end in sweep))
            for digit in (1, 3)
        ]
        beyond = [stop for stop in [*stops, sweep[1]] if (stop - document.scene.settings.C) * step > 0]
        if beyond:
            document.configure(C=beyond[0 if step > 0 else -1])
