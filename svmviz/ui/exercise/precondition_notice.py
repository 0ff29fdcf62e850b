"""Why a tool does not apply, with a button that mends it."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from svmviz.figure.preconditions import UnmetPrecondition
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.ui.widgets import Label, describe, named


class PreconditionNotice(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._lack: UnmetPrecondition | None = None
        self.label = Label(tone="warning", wrap=True)
        self.button = named(QPushButton(), "tool_fix")
        self.button.clicked.connect(self._fix)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.label)
        column.addWidget(self.button)

    def soft_margin(self) -> UnmetPrecondition:
        soften = partial(edits.configure, C=self._document.last_finite_c)
        return UnmetPrecondition(
            "No boundary separates these points, so there is no hard margin.", "Use a soft margin", soften
        )

    def show_lack(self, lack: UnmetPrecondition | None) -> None:
        self._lack = lack
        self.setVisible(lack is not None)
        self.label.setText(lack.sentence if lack else "")
        self.button.setVisible(bool(lack and lack.fix))
        if lack and lack.offer != self.button.text():
            self.button.setText(lack.offer)
            describe(self.button, lack.offer, "You can undo this.")

    def _fix(self) -> None:
        if (lack := self._lack) and lack.fix:
            self._document.attempt(lack.fix, "change for a teaching tool", wholesale=lack.wholesale)
