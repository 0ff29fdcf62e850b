"""The fields of one step in the lesson builder."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from svmviz.lessons.draft_step import Draft, DraftOption
from svmviz.lessons.schema import MAX_OPTIONS
from svmviz.ui.layouts import hbox, set_layout, vbox
from svmviz.ui.widgets import describe, named

OTHER, CHOICES, TYPED = range(3)
_ANSWERING = ("Nothing to choose or type", "Choosing an option", "Typing a number")
_CONDITIONS = {"Wrong": "false", "Right": "true"}


def _text_box(name: str, title: str, lines: int, placeholder: str = "") -> QPlainTextEdit:
    box = named(QPlainTextEdit(tabChangesFocus=True, placeholderText=placeholder), f"builder_{name}")
    describe(box, title, placeholder)
    height = lines * box.fontMetrics().lineSpacing() + 14
    box.setMinimumHeight(height)
    box.setMaximumHeight(height if lines < 3 else 3 * height)
    return box


class _OptionRow(QWidget):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.say = _text_box(f"say_{number}", f"Option {number}", 2, f"Option {number}")
        self.why = _text_box(f"why_{number}", f"Why option {number} is wrong", 2, "Why it is wrong")
        self.condition = named(QComboBox(editable=True), f"builder_if_{number}")
        self.condition.addItems(list(_CONDITIONS))
        self.condition.setCompleter(None)  # type: ignore[arg-type]
        explanation = "Or type the condition under which it is right, such as margin > 1"
        describe(self.condition, f"Whether option {number} is right", explanation)
        set_layout(self, hbox((self.say, 3), (self.condition, 2), (self.why, 3)))

    def option(self) -> DraftOption:
        shown = self.condition.currentText()
        return DraftOption(self.say.toPlainText(), _CONDITIONS.get(shown, shown), self.why.toPlainText())

    def show_option(self, option: DraftOption) -> None:
        words = {condition: word for word, condition in _CONDITIONS.items()}
        self.say.setPlainText(option.say)
        self.condition.setCurrentText(words.get(option.condition, option.condition))
        if editor := self.condition.lineEdit():
            editor.setCursorPosition(0)
        self.why.setPlainText(option.why)


class StepForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._title = _text_box("title", "Step title", 1)
        self._text = _text_box("text", "Text", 3)
        self._question = _text_box("question", "Question", 2)
        self._hint = _text_box("hint", "Hint", 1, "Told after a wrong answer")
        self._answer = _text_box("answer", "Explanation", 3, "Shown when the answer is revealed")
        self._answering = named(QComboBox(), "builder_answering")
        self._answering.addItems(_ANSWERING)
        describe(self._answering, "Answered by")
        self._number = named(QLineEdit(placeholderText="Such as 3/4, or 2 * margin"), "builder_number")
        describe(self._number, "Right number", "A number, or an expression that the solver works out")
        self._rows = [_OptionRow(number) for number in range(1, MAX_OPTIONS + 1)]
        self._options = set_layout(QWidget(), vbox(*self._rows, spacing=3))
        describe(self._options, "Options")
        self._form = QFormLayout()
        fields = self._answering, self._options, self._number, self._hint, self._answer
        for widget in (self._title, self._text, self._question, *fields):
            self._form.addRow(widget.accessibleName(), widget)
        set_layout(self, self._form, (0, 0, 6, 0))
        for box in self.findChildren(QPlainTextEdit):
            box.textChanged.connect(self._changed)
        for combo in self.findChildren(QComboBox):
            combo.currentTextChanged.connect(self._changed)
        self._number.textChanged.connect(self._changed)

    def show_draft(self, draft: Draft) -> None:
        with QSignalBlocker(self):
            self._title.setPlainText(draft.title)
            self._text.setPlainText(draft.text)
            self._question.setPlainText(draft.question)
            self._hint.setPlainText(draft.hint)
            self._answer.setPlainText(draft.answer)
            self._number.setText(draft.number)
            for index, row in enumerate(self._rows):
                row.show_option(draft.options[index] if index < len(draft.options) else DraftOption(""))
            self._answering.setCurrentIndex(CHOICES if draft.options else TYPED if draft.number else OTHER)
            goal = (draft.other_fields or {}).get("goal")
            self._answering.setItemText(OTHER, f"Reaching the goal {goal:.40}" if goal else _ANSWERING[OTHER])
            self._changed()

    def applied_to(self, draft: Draft) -> Draft:
        answering, options = self._answering.currentIndex(), (row.option() for row in self._rows)
        return replace(
            draft,
            title=" ".join(self._title.toPlainText().split()),
            text=self._text.toPlainText(),
            question=self._question.toPlainText(),
            answer=self._answer.toPlainText(),
            hint=self._hint.toPlainText(),
            options=tuple(option for option in options if answering == CHOICES and option.say.strip()),
            number=self._number.text() if answering == TYPED else "",
        )

    def _changed(self) -> None:
        """Show the fields that apply, with one empty option after those that are filled in."""
        answering = self._answering.currentIndex()
        self._form.setRowVisible(self._options, answering == CHOICES)
        self._form.setRowVisible(self._number, answering == TYPED)
        filled = [index for index, row in enumerate(self._rows) if row.say.toPlainText()]
        for index, row in enumerate(self._rows):
            row.setVisible(index <= max(filled, default=0) + 1)
        self.edited.emit()
