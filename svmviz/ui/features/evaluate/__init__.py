"""The Evaluate view: metrics, the confusion matrix and ROC curves, and the choice of test points."""

from PySide6.QtWidgets import QWidget

from svmviz.figure.evaluation import TEST
from svmviz.ui.host import Host


def install(host: Host) -> None:
    tip = "The confusion matrix, precision, recall and ROC curves"

    @host.dock("evaluate", "Explore", "Evaluate", tip, share=0.46, icon="clipboard-check-outline")
    def evaluate() -> QWidget:
        from svmviz.ui.features.evaluate.view import EvaluateView

        return EvaluateView(host)

    def show_test_points() -> None:
        host.open_dock("evaluate").choose(TEST)  # type: ignore[attr-defined]

    tip = "Hold points out, and evaluate the model on them"
    host.add_command("test_points", "Data", "Test points", show_test_points, tip=tip)
    host.toolbar.add_with_text(host.commands["evaluate"])
