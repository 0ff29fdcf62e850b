"""Watching a solver think: its steps, its convergence, and the losses, α and weights of the model."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from svmviz.ui.features import late
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT

if TYPE_CHECKING:
    from svmviz.ui.features.watch.panel import WatchPanel
    from svmviz.ui.features.watch.player import Player

ORDER = 30

_COMMANDS: list[tuple[str, str, str, Callable[["Player"], None]]] = [
    ("watch_play", "Play or pause", "Ctrl+R", lambda player: player.toggle()),
    ("watch_step", "Step", ".", lambda player: player.step(1)),
    ("watch_back", "Step back", ",", lambda player: player.step(-1)),
    ("watch_restart", "Restart", "", lambda player: player.go(0)),
    ("watch_end", "Go to the end", "", lambda player: player.go_to_end()),
]
_VIEWS = [
    ("race", "Race", "Convergence race", "Primal, dual and gap step by step, and the solvers raced"),
    ("loss_plot", "LossPlot", "Loss plot", "Every point on the curve of its loss, beside the other losses"),
    ("dual", "DualView", "Dual variables", "α for each point, their balance, and w built up from them"),
    ("weights", "WeightsView", "Weights", "The weight of each feature, with those that are exactly 0"),
]


def player_of(window: Host) -> "Player":
    """Opens the dock if need be. One in view keeps the size that the user gave it."""
    panel = window.docks["watch"].widget()
    return cast("WatchPanel", panel if panel and panel.isVisible() else window.open_dock("watch")).player


def install(window: Host) -> None:
    def runner(act: Callable[["Player"], None]) -> Callable[[], None]:
        return lambda: act(player_of(window))

    window.menus["Explore"].addSeparator()
    tip = "Run the solver one step at a time, forwards and back"
    window.add_dock(
        "watch",
        "Explore",
        "Watch the solver",
        late(__name__, "panel.WatchPanel", window),
        LEFT,
        0.27,
        tip=tip,
    )
    window.docks["watch"].drives_canvas = True
    menu = window.menus["Explore"].addMenu("Solver steps")
    for name, text, keys, act in _COMMANDS:
        window.add_command(name, menu, text, runner(act), keys)
    for name, view, title, tip in _VIEWS:
        window.add_dock(name, "Explore", title, late(__name__, f"{name}.{view}", window), tip=tip)
