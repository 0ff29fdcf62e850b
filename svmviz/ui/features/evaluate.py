"""The commands that lead to the Evaluate views."""

from functools import partial

from svmviz.ui.host import Host


def install(host: Host) -> None:
    tip = "Hold points out, and evaluate the model on them"
    open_test_points = partial(host.workspace.open, "test_points")
    host.add_command("test_points", "Data", "Hold out test points", open_test_points, tip=tip)
    host.workspace.dialogs["add_test_points"] = host.commands["add_test_points"].trigger
    host.toolbar.add_with_text(host.commands["evaluate"])
