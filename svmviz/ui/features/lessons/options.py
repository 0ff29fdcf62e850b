"""The answers to choose from, each a radio button beside typeset text."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from svmviz.live.document import Document
from svmviz.ui.formula import Paragraph
from svmviz.ui.layouts import hbox, set_layout, vbox
from svmviz.ui.widgets import Label, named

MAX_OPTIONS = 8
TEXT_SIZE = 14


class _Row(QWidget):
    def __init__(self, document: Document, index: int) -> None:
        super().__init__()
        self.button = named(QRadioButton(), f"lesson_option_{index + 1}")
        self.button.setAccessibleName(f"Answer {index + 1}")
        self.mark = Label(tone="heading")
        self.text = Paragraph(document, size=TEXT_SIZE)
        row = hbox(self.button, self.mark, (self.text, 1), spacing=5)
        for widget in (self.button, self.mark):
            row.setAlignment(widget, Qt.AlignmentFlag.AlignVCenter)
        set_layout(self, row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.button.isVisible():
            self.button.setFocus()
            self.button.click()


class Options(QWidget):
    chosen = Signal(int)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.rows = [_Row(document, index) for index in range(MAX_OPTIONS)]
        self._group = QButtonGroup(self)
        set_layout(self, vbox(*self.rows, spacing=5))
        for index, row in enumerate(self.rows):
            self._group.addButton(row.button, index)
        self._group.idToggled.connect(lambda index, on: self.chosen.emit(index) if on else None)

    def show_options(self, texts: tuple[str, ...], choice: int | None, right: tuple[bool, ...]) -> None:
        """Once it is known which are right, only those and the chosen one stay."""
        self.setVisible(bool(texts))
        self._group.setExclusive(choice is not None)
        for index, row in enumerate(self.rows):
            row.setVisible(index < len(texts) and (not right or right[index] or index == choice))
            row.button.setChecked(index == choice)
            if index < len(texts):
                row.text.set_text(texts[index])
                row.button.setAccessibleName(texts[index])
                row.button.setVisible(not right)
                row.mark.setVisible(bool(right))
                row.mark.setText("✓" if right and right[index] else "✗")
        self._group.setExclusive(True)
