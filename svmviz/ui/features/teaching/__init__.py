"""The teaching tools: exercises on the canvas, removal of points, and the worked solution."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from svmviz.scene.generators import is_as_generated
from svmviz.ui.host import Host
from svmviz.ui.shell import LEFT

if TYPE_CHECKING:
    from svmviz.ui.exercise.panel import ExercisePanel

EXERCISES = {
    "own_line": ("Draw your own line", "Compare your line's margin and objective with the optimum's"),
    "geometry": ("Geometry", "The arrow w, a point's distance from the boundary, and rescaling by β"),
    "guess_support": ("Guess the support vectors", "Click the points that you think have α > 0"),
    "place_margins": ("Place the margins", "Find the boundary and margins from the support vectors"),
}


def _start_exercise(host: Host, name: str) -> "ExercisePanel":
    from svmviz.ui.features.teaching import geometry, guess_support, own_line, place_margins

    panels: dict[str, type[ExercisePanel]] = {
        "own_line": own_line.OwnLine,
        "geometry": geometry.Geometry,
        "guess_support": guess_support.GuessSupport,
        "place_margins": place_margins.PlaceMargins,
    }
    return panels[name](host.canvas)


def _exercise_dock(host: Host, name: str) -> QWidget:
    from svmviz.ui.features.teaching.exercise_dock import ExerciseDock

    return ExerciseDock(host, name)


def _remove(host: Host, support: bool) -> None:
    from svmviz.ui.features.teaching.removal import remove

    remove(host, support)


def _show_worked_example(host: Host) -> None:
    from svmviz.figure.preconditions import small_example
    from svmviz.lessons.worked.solution import MAX_POINTS

    scene = host.document.scene
    if len(scene.points) > MAX_POINTS and is_as_generated(scene):  # the user's own points stay
        host.document.attempt(small_example, "change to a small example", wholesale=True)
    host.open_dock("worked")


def install(host: Host) -> None:
    menu = host.add_menu("Lessons", "Teaching tools")
    for name, (title, tip) in EXERCISES.items():
        host.exercises[name] = partial(_start_exercise, host, name)
        host.dock(name, "Teaching tools", title, tip, LEFT, 0.25)(partial(_exercise_dock, host, name))
        host.docks[name].drives_canvas = True
    menu.addAction(host.commands["layer_hulls"])
    menu.addSeparator()
    add = partial(host.add_command, tip="The present boundary stays as a ghost")
    add("remove_support", menu, "Remove the support vectors", partial(_remove, host, support=True))
    add("remove_others", menu, "Remove all other points", partial(_remove, host, support=False))
    tip = "The primal, the dual, their solution and the KKT conditions of a small scene"

    @host.dock("worked", "Lessons", "Worked solution", tip, LEFT, 0.33)
    def worked() -> QWidget:
        from svmviz.ui.features.teaching.worked import WorkedSolution

        return WorkedSolution(host)

    tip = "A small problem solved step by step, as you would on paper"
    host.add_command("worked_example", None, "Worked example", partial(_show_worked_example, host), tip=tip)
