"""What covers a two-class view while the canvas shows the whole of a model of many classes."""

from PySide6.QtWidgets import QWidget

from svmviz.draw.numerals import shortened
from svmviz.figure.captions import ONE_MACHINE
from svmviz.live.document import Document
from svmviz.ui.layouts import STRETCH, hbox, set_layout, vbox
from svmviz.ui.parts import button
from svmviz.ui.widgets import CENTER, Label, without_mnemonics


class MachineNotice(QWidget):
    """Says why, and offers to choose the first machine."""

    def __init__(self, document: Document, view: QWidget) -> None:
        super().__init__(view)
        self._document, self._view = document, view
        self.setAutoFillBackground(True)
        self.button = button("choose_machine", "", "Show, above the numbers, lists the others.", self._choose)
        label = Label(ONE_MACHINE, "muted", wrap=True, align=CENTER)
        column = vbox(STRETCH, label, hbox(STRETCH, self.button, STRETCH), STRETCH, spacing=10)
        set_layout(self, column, (16, 4, 16, 4))
        document.figure_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        outcome = self._document.machine_outcome
        self.setVisible(bool(outcome.machines))
        if outcome.machines:
            title = outcome.machines[0].classes.title(
                [shortened(name, 14) for name in outcome.scene.class_names]
            )
            self.button.setText(without_mnemonics(f"Show {title}"))
            self.button.setAccessibleName(f"Show {title}")
            self.setGeometry(self._view.rect())
            self.raise_()

    def _choose(self) -> None:
        for machine in self._document.outcome.machines[:1]:
            self._document.choose_machine(machine.classes)
