"""Presenter mode: full screen, large type, thick lines, a bar of controls and the key numbers."""

import math
from functools import partial
from typing import cast

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QToolBar

from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import SLIDERS
from svmviz.ui.features.presenter.full_screen_dock import FullScreenDock
from svmviz.ui.host import Host, Restriction
from svmviz.ui.preferences import preferences
from svmviz.ui.widgets import screen_of

NUMBERS = ("machines", "margin", "penalty", "loss", "support", "error", "test", "status")
LEAST_ROOM = (700, 400)  # pixels at scale 1 that the screen must still hold in the largest text
HINT = "Press / to search, Page Down to step on, and Esc to leave."


class Presenter(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self._bar: QToolBar | None = None
        self._state = Qt.WindowState.WindowNoState
        self._scene_before_lesson: Scene | None = None  # the user's own scene, which a lesson restores
        host.document.scene_changed.connect(self._remember_own_scene)
        host.menus["View"].addSeparator()
        add, tip = host.add_command, "Full screen and large type"
        self._command = add("present", "View", "Presenter mode", self._switch, "F5; F11", tip=tip)
        self._command.setCheckable(True)
        larger, smaller = partial(self._resize_text, 1), partial(self._resize_text, -1)
        self._commands_while_on = [
            add("larger_text", "View", "Larger text", larger, "Ctrl++; Ctrl+=", "format-font-size-increase"),
            add("smaller_text", "View", "Smaller text", smaller, "Ctrl+-", "format-font-size-decrease"),
            add("stop_presenting", None, "Leave presenter mode", self._escape, "Esc", "close"),
        ]
        for command in self._commands_while_on:
            command.setEnabled(False)
        self._full_screen_dock = FullScreenDock(host)
        host.restriction_changed.connect(self._show_bar)

    def _remember_own_scene(self) -> None:
        if self._host.in_lesson:
            self._scene_before_lesson = self._host.document.own_history.scene

    def _escape(self) -> None:
        if self._full_screen_dock.dock:
            self._full_screen_dock.leave()
        else:
            self._command.trigger()

    def _switch(self) -> None:
        host, on = self._host, self._command.isChecked()
        self._scene_before_lesson = None
        for command in self._commands_while_on:
            command.setEnabled(on)
        for bar in (host.menuBar(), host.toolbar, host.statusBar()):
            bar.setVisible(not on)
        if on:
            self._state = host.windowState()
        host.restrict("presenter", Restriction((), NUMBERS, self._step_c) if on else None)
        host.document.restyle(scale=self._scale(self._text_steps) if on else 1.0)
        host.setWindowState(Qt.WindowState.WindowFullScreen if on else self._state)
        host.canvas.setFocus()
        if on:
            host.banner.notify(HINT)

    def _show_bar(self) -> None:
        """A lesson chooses its own controls, so the bar is there only outside one."""
        wanted = self._command.isChecked() and not self._host.in_lesson
        if wanted and self._bar is None:
            from svmviz.ui.features.presenter.bar import PresenterBar

            self._bar = PresenterBar(self._host)
            self._bar.show()
        elif self._bar and not wanted:
            self._host.removeToolBar(self._bar)
            self._bar.deleteLater()
            self._bar = None

    @property
    def _text_steps(self) -> int:
        """How many tenths the user has added to the scale that suits the screen."""
        return cast(int, preferences().value("presenter_text_steps", 0, int))

    def _scale(self, steps: int) -> float:
        width, height = screen_of(self._host).geometry().size().toTuple()
        usual = min(2.0, max(1.3, round(min(height / 600, width / 1000), 1)))
        largest = max(usual, min(width / LEAST_ROOM[0], height / LEAST_ROOM[1]))
        return round(min(max(usual + steps / 10, 1.0), largest), 1)

    def _resize_text(self, direction: int) -> None:
        scale = self._scale(round(10 * (self._host.document.style.scale - self._scale(0))) + direction)
        preferences().setValue("presenter_text_steps", round(10 * (scale - self._scale(0))))
        self._host.document.restyle(scale=scale)

    def _step_c(self, step: int) -> None:
        """With no lesson to step through, the clicker steps C along 1, 3, 10, 30…"""
        document, sweep = self._host.document, SLIDERS["C"][:2]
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
