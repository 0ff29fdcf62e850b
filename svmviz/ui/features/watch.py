"""The commands that step a solver from the keyboard, and the one that shows the sigmoid."""

from functools import partial

from svmviz.scene import edits
from svmviz.ui.host import Host
from svmviz.views.solver.player import MOVES
from svmviz.views.solver.transport import SolverView


def _move(host: Host, name: str) -> None:
    """In the solver's open view, or else in Watch."""
    view = host.workspace.views.get("solver") or host.workspace.open("watch")
    assert isinstance(view, SolverView)
    MOVES[name].run(view.player)


def _show_sigmoid(host: Host) -> None:
    if host.document.attempt(
        partial(edits.show_layer, name="probability", shown=True), "showing probabilities"
    ):
        host.workspace.open("loss_plot")


def install(host: Host) -> None:
    for name, move in MOVES.items():
        host.add_command(name, None, f"Solver: {move.title.lower()}", partial(_move, host, name), move.keys)
    tip = "Show probabilities on the canvas, and the curve that turns f into a probability"
    host.add_command(
        "sigmoid", "View", "Probabilities and their sigmoid", partial(_show_sigmoid, host), tip=tip
    )
