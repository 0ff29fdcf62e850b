"""The choice of kernel: a name from the list, or a typed expression."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from svmviz.engine.kernels.build import check_kernel
from svmviz.engine.kernels.syntax import ExpressionError
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.errors import InputError
from svmviz.figure.controls import EXPRESSION_HELP, kernel_options
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.scene.preprocessed import training_features
from svmviz.ui.style import Theme
from svmviz.ui.widgets import Choice, Label, describe, named, set_tone

EXPRESSION = "expression…"
CONTEXT = 28  # characters of an expression that are quoted round a mistake


def highlighted(text: str, start: int, end: int, theme: Theme) -> str:
    """As markup: the part of the text round a mistake, which is marked. A gap is marked as a blank."""
    wrong = text[start:end] or " "
    wrong = wrong if len(wrong) <= CONTEXT - 8 else wrong[: CONTEXT - 9] + "…"
    before, after, width = text[:start], text[end:], CONTEXT - len(wrong)
    behind = min(len(after), max(width // 3, width - len(before)))
    before = before if len(before) <= width - behind else "…" + before[behind - width + 1 :]
    after = after if len(after) <= behind else after[: behind - 1] + "…"
    mark = f'<b style="background:{theme.warning}; color:{theme.background}">{html.escape(wrong)}</b>'
    return f'<tt style="white-space:pre">{html.escape(before)}{mark}{html.escape(after)}</tt>'


class KernelControl(QWidget):
    """The box for an expression, with its errors or its validity. The caller lays out `choice`."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._typing_on: str | None = None  # the named kernel from which an expression is being written
        self._shown = ""
        self.choice = Choice("Kernel", PARAMETERS["kernel"].explanation)
        self.choice.setObjectName("kernel")
        self.choice.chosen.connect(self._choose)
        self.box = named(QLineEdit(), "expression")
        describe(self.box, "Kernel expression", EXPRESSION_HELP)
        self.box.editingFinished.connect(self._enter)
        self.verdict = named(Label(wrap=True), "expression_verdict")
        self.excerpt = named(Label(), "expression_mistake")
        self.excerpt.setTextFormat(Qt.TextFormat.RichText)
        self.excerpt.setMinimumWidth(1)
        self._mistake: tuple[str, int, int] | None = None
        self._shows_validity = False  # in which case the next fit may replace the message
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addWidget(self.box)
        column.addWidget(self.excerpt)
        column.addWidget(self.verdict)
        document.style_changed.connect(self._show_mistake)
        document.figure_changed.connect(self._show_validity)

    @property
    def wanted(self) -> bool:
        return self.choice.currentText() == EXPRESSION

    def refresh(self) -> None:
        scene = self._document.scene
        kernel = scene.settings.kernel
        options, refusals = kernel_options(scene)
        options[EXPRESSION] = EXPRESSION_HELP
        if kernel != self._typing_on:
            self._typing_on = None
        current = kernel if kernel in options and not self._typing_on else EXPRESSION
        self.choice.offer(options, current, refusals)
        if kernel != self._shown:
            self._shown = kernel
            if self.box.text().strip() != kernel:
                self.box.setText(kernel)
                self.box.setCursorPosition(0)
            # An old verdict stays until the next fit, so that the controls below hold still in a sweep.
            if not self._shows_validity:
                self._show_message("")

    def _show_mistake(self) -> None:
        self.excerpt.setText(highlighted(*self._mistake, self._document.style.theme) if self._mistake else "")
        self.excerpt.setVisible(self._mistake is not None)

    def _show_message(
        self, text: str, tone: str = "muted", mistake: tuple[str, int, int] | None = None
    ) -> None:
        self._mistake, self._shows_validity = mistake, False
        self._show_mistake()
        self.verdict.setText(text)
        self.verdict.setVisible(bool(text))
        set_tone(self.verdict, tone)

    def _show_validity(self) -> None:
        outcome = self._document.outcome
        if not self.wanted or (self.verdict.text() and not self._shows_validity):
            return
        if outcome.scene.settings.kernel == self._shown and (outcome.fit or outcome.hint):
            verdicts = ("Not known to be a valid kernel.", "Valid by construction.")
            self._show_message(verdicts[outcome.kernel.is_psd] if outcome.kernel else "")
            self._shows_validity = True

    def _choose(self, name: str) -> None:
        self._typing_on = self._document.scene.settings.kernel if name == EXPRESSION else None
        if name != EXPRESSION:
            self._document.configure(kernel=name)
        self._document.scene_changed.emit()  # which rows apply has changed, even if the scene has not
        if name == EXPRESSION:
            self._show_message(EXPRESSION_HELP)
            self.box.setFocus()
            self.box.end(False)

    def _enter(self) -> None:
        typed = self.box.text()
        if not self.wanted:
            return
        scene = self._document.scene
        try:
            edits.configure(scene, kernel=typed)
            if scene.points.kind == "numbers":
                check_kernel(typed, "numbers", training_features(scene).shape[1])
        except ExpressionError as error:
            self._show_message(
                f"{error} The last good kernel stays.", "warning", (typed, error.start, error.end)
            )
            self.box.setCursorPosition(error.start)
            self.box.setSelection(error.start, error.end - error.start)
        except InputError as error:
            self._show_message(f"{error} The last good kernel stays.", "warning")
        else:
            self._show_message("")
            self._typing_on = typed.strip()
            self._document.configure(kernel=typed.strip())
            self._show_validity()
