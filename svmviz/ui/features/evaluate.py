"""The commands that lead to the Evaluate views, to the test points and to the truth."""

from svmviz.ui.host import Host


def install(host: Host) -> None:
    tip = "Hold points out, and evaluate the model on them"
    host.add_view_command("test_points", "Data", "Hold out test points", tip)
    tip = "Give the true probabilities or the true curve, and see the model's true error"
    host.add_view_command("truth", "Data", "Truth", tip)
    host.workspace.dialogs["add_test_points"] = host.commands["add_test_points"].trigger
    host.toolbar.add_with_text(host.commands["evaluate"])
