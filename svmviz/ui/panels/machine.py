"""The choice between the whole model of many classes and one of its two-class machines."""

from PySide6.QtWidgets import QWidget

from svmviz.engine.results.multiclass import Classes
from svmviz.live.document import Document
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.widgets import Choice, Label, named

WHOLE = "all classes"
_EXPLANATION = "The regions of all classes, or one machine with its margins, support vectors and slack."


class MachineChoice(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._listed: tuple[list[Classes], tuple[str, ...]] = ([], ())
        self._options = {WHOLE: ""}
        self._choice = named(Choice("Machine", _EXPLANATION), "machine")
        self._choice.currentIndexChanged.connect(self._choose)
        set_layout(self, hbox(Label("Show", "heading"), (self._choice, 1), spacing=12))

    def refresh(self) -> None:
        """While there is no model, the list stays as it was."""
        outcome = self._document.outcome
        classes, names = [machine.classes for machine in outcome.machines], outcome.scene.class_names
        self.setVisible(outcome.scene.is_multiclass)
        self._choice.setEnabled(len(classes) > 1)
        if not classes:
            return
        if (classes, names) != self._listed:
            self._listed = classes, names
            self._options = dict.fromkeys([WHOLE, *(each.title(names) for each in classes)], "")
        chosen = self._document.chosen_machine if len(classes) > 1 else classes[0]
        self._choice.offer(self._options, chosen.title(names) if chosen and chosen in classes else WHOLE)

    def _choose(self, index: int) -> None:
        self._document.choose_machine(self._listed[0][index - 1] if index else None)
