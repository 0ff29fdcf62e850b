"""Why a tool does not apply, with a button that makes it apply."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from svmviz.figure.preconditions import UnmetPrecondition
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.ui.layouts import set_layout, vbox
from svmviz.ui.widgets import Label, describe, named, without_mnemonics


class PreconditionNotice(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._unmet: UnmetPrecondition | None = None
        self.label = Label(tone="warning", wrap=True)
        self.button = named(QPushButton(), "tool_fix")
        self.button.clicked.connect(self._fix)
        set_layout(self, vbox(self.label, self.button))

    def soft_margin(self) -> UnmetPrecondition:
        soften = partial(edits.configure, C=self._document.last_finite_c)
        return UnmetPrecondition(
            "No boundary separates these points, so there is no hard margin.", "Use a soft margin", soften
        )

    def show_unmet(self, unmet: UnmetPrecondition | None) -> None:
        self._unmet = unmet
        self.setVisible(unmet is not None)
        self.label.setText(unmet.sentence if unmet else "")
        self.button.setVisible(bool(unmet and unmet.fix))
        if unmet and unmet.offer != self.button.text():
            self.button.setText(without_mnemonics(unmet.offer))
            describe(self.button, unmet.offer, "You can undo this.")

    def _fix(self) -> None:
        if (unmet := self._unmet) and unmet.fix:
            self._document.attempt(unmet.fix, "change for a teaching tool", wholesale=unmet.wholesale)
