"""The controls of the watched solver: buttons, a timeline and a speed."""

from bisect import bisect_left

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QToolButton, QWidget

from svmviz.draw.numerals import number
from svmviz.live.timeline import stops
from svmviz.ui.features.watch.player import Player
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox
from svmviz.ui.widgets import RIGHT, ElidedLabel, Label, NumberBox, Slider, describe, named

_BUTTONS = {
    "restart": "skip-backward",
    "back": "step-backward",
    "play": "play",
    "step": "step-forward",
    "end": "skip-forward",
}
_EVERY_STEP = 400  # a longer run's timeline gives the early steps more room


class Transport(QWidget):
    def __init__(self, host: Host, player: Player) -> None:
        super().__init__()
        self._host, self._player = host, player
        self._stops, self._playing = [0], False
        self.buttons = {name: self._button(name, icon) for name, icon in _BUTTONS.items()}
        self.position = named(
            NumberBox("Step", "The number of steps taken. Type one to go there."), "watch_position"
        )
        self.position.entered.connect(self._go_to_typed)
        self.position.refused.connect(host.document.refused)
        self.length = named(ElidedLabel(tone="muted", align=RIGHT), "watch_length")
        self.timeline = named(QSlider(Qt.Orientation.Horizontal), "watch_timeline")
        describe(self.timeline, "Timeline", "Drag to any step. In a long run the early steps get more room.")
        self.timeline.valueChanged.connect(self._scrub)
        self.speed = named(Slider("Speed", "Steps a second while playing", 0.5, 1e5, log=True), "watch_speed")
        self.speed.show_value(player.speed)
        self.speed.swept.connect(self._set_speed)
        self._speed_label = Label(tone="muted", align=RIGHT)

        row = hbox(*self.buttons.values(), STRETCH, self.position, spacing=1)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.addLayout(row, 0, 0, 1, 3)
        grid.addWidget(self.timeline, 1, 0, 1, 2)
        grid.addWidget(self.length, 1, 2)
        for column, widget in enumerate((Label("Speed", "muted"), self.speed, self._speed_label)):
            grid.addWidget(widget, 2, column)
        player.changed.connect(self._refresh)
        host.document.style_changed.connect(self._restyle)
        self._set_speed(player.speed)
        self._restyle()

    def _button(self, name: str, icon: str) -> QToolButton:
        action, button = self._host.commands[f"watch_{name}"], QToolButton(autoRaise=True)
        keys = action.shortcut().toString()
        describe(
            named(button, f"watch_{name}_button"),
            action.text(),
            f"{action.text()} ( {keys} )" if keys else "",
        )
        button.setAutoRepeat(name in ("back", "step"))
        button.clicked.connect(action.trigger)
        self._host.set_icon(button, icon)
        return button

    def _restyle(self) -> None:
        style = self._host.document.style
        side = round(20 * style.scale)
        for button in self.buttons.values():
            button.setIconSize(button.iconSize().scaled(side, side, Qt.AspectRatioMode.IgnoreAspectRatio))
        self.position.setFixedWidth(round(84 * style.scale))
        self._speed_label.setFixedWidth(round(108 * style.scale))

    def _set_speed(self, speed: float) -> None:
        self._player.speed = speed
        self._speed_label.setText(
            f"{f'{speed:,.0f}' if speed >= 10 else number(speed)} step{'s' * (speed != 1)}/s"
        )

    def _scrub(self, stop: int) -> None:
        self._player.go(self._stops[stop])

    def _go_to_typed(self, value: float) -> None:
        if value == float("inf"):
            self._player.go_to_end()
        elif value >= 0 and value == int(value):
            self._player.go(int(value))
        else:
            self._host.document.refused.emit(f"A step is a whole number from 0 up, not {number(value)}.")

    def _refresh(self) -> None:
        player = self._player
        timeline, frame = player.timeline, player.frame
        reached, end = (timeline.reached, timeline.end) if timeline else (0, None)
        if player.playing != self._playing:
            self._playing = player.playing
            self._host.set_icon(self.buttons["play"], "pause" if player.playing else "play")
        self.position.show_value(str(frame.state.fit.iterations if frame else 0))
        self.length.setText(f"of {end.fit.iterations:,}" if end else f"of {reached:,}+" if reached else "")
        if not self.timeline.isSliderDown():
            if reached != self._stops[-1]:
                self._stops = list(range(reached + 1)) if reached <= _EVERY_STEP else stops(reached, 1.02)
            with QSignalBlocker(self.timeline):
                self.timeline.setRange(0, len(self._stops) - 1)
                self.timeline.setValue(bisect_left(self._stops, player.target))
