"""The commands outside Explore that lead to views: in the menus Data, View and Lessons."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from svmviz.scene import edits
from svmviz.scene.generators import is_as_generated
from svmviz.ui.host import Host
from svmviz.views.registry import views_of


def _add(
    host: Host, name: str, menu: str | QMenu, title: str, tip: str, keys: str = "", icon: str = ""
) -> None:
    """A command that opens one view, or closes it if it is in front."""
    workspace = host.workspace

    def toggle() -> None:
        view = workspace.find(name)
        if view and host.is_dock_in_front(view.group):
            workspace.close(name)
        else:
            workspace.open(name)

    action = host.add_command(name, menu, title, toggle, keys, icon, True, tip)
    action.setChecked(workspace.find(name) is not None)
    workspace.views_changed.connect(lambda: action.setChecked(workspace.find(name) is not None))


def _points_table(view: Any) -> QWidget:
    from svmviz.ui.panels.table import PointsTable

    return PointsTable(view)


def install(host: Host) -> None:
    def show_sigmoid() -> None:
        show = partial(edits.show_layer, name="probability", shown=True)
        if host.document.attempt(show, "showing probabilities"):
            host.workspace.open("loss_plot")

    _add(host, "generate", "Data", "Generate", "Generate points", "G", "dice-multiple-outline")
    _add(host, "points", "Data", "Table", "Table of points", "Ctrl+T", "table")
    host.view_widgets["points"] = _points_table
    _add(host, "test_points", "Data", "Hold out test points", "Split off points to evaluate the model on")
    _add(host, "class_weights", "Data", "Class weights", "Give each class a C of its own")
    tip = "Give the true probabilities or the true curve, and see the model's true error"
    _add(host, "truth", "Data", "Truth", tip)
    host.menus["Data"].addSeparator()
    host.workspace.dialogs["add_test_points"] = lambda: host.commands["add_test_points"].trigger()
    tip = "Show probabilities on the canvas, and the curve that turns f into a probability"
    host.add_command("sigmoid", "View", "Probabilities and their sigmoid", show_sigmoid, tip=tip)
    host.shared_commands.add_family(None, "watch_")
    _install_teaching_tools(host)


def _remove(host: Host, support: bool) -> None:
    from svmviz.views.exercises.removal import remove

    if unmet := remove(host.workspace, support):
        offer = (unmet.offer, partial(unmet.apply_fix, host.document)) if unmet.fix else None
        host.banner.notify(unmet.sentence, offer)


def _show_worked_example(host: Host) -> None:
    from svmviz.report.worked.solution import MAX_POINTS
    from svmviz.views.exercises.preconditions import small_example

    scene = host.document.scene
    if len(scene.points) > MAX_POINTS and is_as_generated(scene):  # the user's own points stay
        host.document.attempt(small_example, "change to a small example", replaces_data=True)
    host.workspace.open("worked")


def _add_teaching_tools(host: Host) -> None:
    if "Teaching tools" in host.menus:
        return
    menu = host.add_menu("Lessons", "Teaching tools")
    for view in views_of("exercises"):
        _add(host, view.name, menu if view.drives_plane else "Lessons", view.title, view.summary)
    menu.addAction(host.commands["layer_hulls"])
    menu.addSeparator()
    add = partial(host.add_command, tip="The present boundary stays as a ghost")
    add("remove_support", menu, "Remove the support vectors", partial(_remove, host, support=True))
    add("remove_others", menu, "Remove all other points", partial(_remove, host, support=False))


def _install_teaching_tools(host: Host) -> None:
    """Their commands are added when the menu first opens, so that a start need not import the exercises."""

    def give_keys_to_exercise() -> None:
        if host.plane.tool not in host.plane.tools.values():
            host.canvas.setFocus()

    host.menus["Lessons"].aboutToShow.connect(partial(_add_teaching_tools, host))
    tip = "A small problem solved step by step, as you would on paper"
    host.add_command("worked_example", None, "Worked example", partial(_show_worked_example, host), tip=tip)
    host.plane.tool_changed.connect(give_keys_to_exercise)
    host.docks["exercises"].drives_canvas = True
