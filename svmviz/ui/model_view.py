"""The frame of a dock that shows something of the model on the canvas, finished or watched."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.background import Steps
from svmviz.live.document import Document
from svmviz.ui.computation import HIDDEN, Following, telling
from svmviz.ui.parts import MARGINS, Caption
from svmviz.ui.widgets import Label, named


class ModelView(QWidget):
    """Subclasses fill `row`, compute their picture in `compute` on another thread, and `display` it."""

    def __init__(self, document: Document, name: str, inputs: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self.document = document
        self._body = QWidget()
        self.row = QHBoxLayout(self._body)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(0)
        self.caption = Caption(f"{name}_caption")
        self.reason = named(Label(tone="muted", wrap=True), f"{name}_reason")
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.setMargin(16)
        self.work = Following(document, self._job, inputs)
        self.work.setFixedWidth(240)
        self.work.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        grid = QGridLayout(self)
        grid.setContentsMargins(MARGINS)
        grid.setSpacing(0)
        grid.addWidget(self.caption, 0, 0)
        grid.addWidget(self._body, 1, 0)
        grid.addWidget(self.reason, 1, 0)
        grid.addWidget(self.work, 1, 0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        grid.setRowStretch(1, 1)
        self.work.result.connect(self._take)
        self.work.failed.connect(self._take)
        self._take("")

    def compute(self, outcome: Outcome) -> Steps:
        """An InputError says why there is nothing to show."""
        raise NotImplementedError

    def display(self, picture: Any) -> None:
        raise NotImplementedError

    def _job(self, outcome: Outcome) -> Steps:
        def explained(steps: Steps) -> Steps:
            try:
                return (yield from steps)
            except InputError as error:
                return str(error)

        return telling(HIDDEN) if "numbers" in self.document.concealed else explained(self.compute(outcome))

    def _take(self, picture: Any) -> None:
        absent = isinstance(picture, str)
        self.reason.setText(picture if absent else "")
        self.caption.setText("" if absent else picture.caption)
        self.reason.setVisible(absent)
        self._body.setVisible(not absent)
        if not absent:
            self.display(picture)
