"""The commands of the teaching tools: exercises on the canvas, removal of points, and the worked solution."""

from functools import partial

from svmviz.report.worked.solution import MAX_POINTS
from svmviz.scene.generators import is_as_generated
from svmviz.ui.host import Host
from svmviz.views.exercises.preconditions import small_example
from svmviz.views.exercises.removal import remove
from svmviz.views.registry import views_of


def _toggle(host: Host, name: str) -> None:
    if host.workspace.find(name) and host.is_dock_in_front("exercises"):
        host.workspace.close(name)
    else:
        host.workspace.open(name)


def _remove(host: Host, support: bool) -> None:
    if unmet := remove(host.workspace, support):
        offer = (unmet.offer, partial(unmet.apply_fix, host.document)) if unmet.fix else None
        host.banner.notify(unmet.sentence, offer)


def _show_worked_example(host: Host) -> None:
    scene = host.document.scene
    if len(scene.points) > MAX_POINTS and is_as_generated(scene):  # the user's own points stay
        host.document.attempt(small_example, "change to a small example", wholesale=True)
    host.workspace.open("worked")


def install(host: Host) -> None:
    menu, views = host.add_menu("Lessons", "Teaching tools"), views_of("exercises")
    for view in views:
        place, run = menu if view.drives_plane else "Lessons", partial(_toggle, host, view.name)
        host.add_command(view.name, place, view.title, run, checkable=True, tip=view.summary)
    menu.addAction(host.commands["layer_hulls"])
    menu.addSeparator()
    add = partial(host.add_command, tip="The present boundary stays as a ghost")
    add("remove_support", menu, "Remove the support vectors", partial(_remove, host, support=True))
    add("remove_others", menu, "Remove all other points", partial(_remove, host, support=False))
    tip = "A small problem solved step by step, as you would on paper"
    host.add_command("worked_example", None, "Worked example", partial(_show_worked_example, host), tip=tip)

    def show_which_is_open() -> None:
        for view in views:
            host.commands[view.name].setChecked(host.workspace.find(view.name) is not None)

    def give_keys_to_exercise() -> None:
        if host.plane.tool not in host.plane.tools.values():
            host.canvas.setFocus()

    host.workspace.views_changed.connect(show_which_is_open)
    host.plane.tool_changed.connect(give_keys_to_exercise)
    host.docks["exercises"].drives_canvas = True
