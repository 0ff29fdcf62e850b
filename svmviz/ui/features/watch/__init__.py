"""A solver's steps and convergence, and the losses, α and weights of the model."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from svmviz.scene import edits
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT

if TYPE_CHECKING:
    from svmviz.ui.features.watch.player import Player


_COMMANDS: list[tuple[str, str, str, Callable[["Player"], None]]] = [
    ("watch_play", "Play or pause", "Ctrl+R", lambda player: player.toggle()),
    ("watch_step", "Step", ".", lambda player: player.step(1)),
    ("watch_back", "Step back", ",", lambda player: player.step(-1)),
    ("watch_restart", "Restart", "", lambda player: player.go(0)),
    ("watch_end", "Go to the end", "", lambda player: player.go_to_end()),
]


def _control(host: Host, act: Callable[["Player"], None]) -> None:
    from svmviz.ui.features.watch.panel import player_of

    act(player_of(host))


def _show_sigmoid(host: Host) -> None:
    if host.document.attempt(
        partial(edits.show_layer, name="probability", shown=True), "showing probabilities"
    ):
        host.workspace.open("loss_plot")


def install(host: Host) -> None:
    host.menus["Explore"].addSeparator()

    @host.dock(
        "watch",
        "Explore",
        "Watch the solver",
        "Run the solver one step at a time, forwards and back",
        LEFT,
        0.27,
    )
    def watch() -> QWidget:
        from svmviz.ui.features.watch.panel import WatchPanel

        return WatchPanel(host)

    host.docks["watch"].drives_canvas = True
    menu = host.menus["Explore"].addMenu("Solver steps")
    for name, text, keys, act in _COMMANDS:
        host.add_command(name, menu, text, partial(_control, host, act), keys)

    @host.dock("race", "Explore", "Convergence race", "How fast each solver reaches the optimum")
    def race() -> QWidget:
        from svmviz.ui.features.watch.race import Race

        return Race(host)

    tip = "Show probabilities on the canvas, and the curve that turns f into a probability"
    host.add_command(
        "sigmoid", "Explore", "Probabilities and their sigmoid", partial(_show_sigmoid, host), tip=tip
    )
