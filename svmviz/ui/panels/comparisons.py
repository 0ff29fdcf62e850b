"""The errors of the baselines beside those of the SVM, with each baseline's own settings."""

from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from svmviz.draw.numerals import percent
from svmviz.engine.problems.model_type import BASELINES, Baseline
from svmviz.figure.figure import Comparison, Errors
from svmviz.live.document import Document
from svmviz.report.metrics import errors_of
from svmviz.scene.comparisons import compared, stop_comparing
from svmviz.ui.control_panel import ControlPanel
from svmviz.ui.icons import material_icon
from svmviz.ui.layouts import hbox, set_layout, vbox
from svmviz.ui.widgets import RIGHT, ElidedLabel, Label, describe, named, rule, sentence
from svmviz.views.settings import baseline_controls

_BUTTON_WIDTH = 18


class _Row(QWidget):
    """A model's name, its training and test errors, and room for a button."""

    def __init__(self, name: str, title: str, tone: str = "") -> None:
        super().__init__()
        self.title = ElidedLabel(title, tone)
        self.training = named(Label(tone=tone, align=RIGHT), f"training_error_{name}")
        self.test = named(Label(tone=tone, align=RIGHT), f"test_error_{name}")
        self.line = hbox((self.title, 1), self.training, self.test, spacing=2)
        self.line.setContentsMargins(0, 0, _BUTTON_WIDTH + 2, 0)
        self.column = vbox(self.line, spacing=2)
        set_layout(self, self.column)

    def show_texts(self, training: str, test: str, has_test: bool) -> None:
        for label, text in ((self.training, training), (self.test, test)):
            label.setFixedWidth(label.fontMetrics().horizontalAdvance(" 88.8%"))
            label.setText(text)
        self.test.setVisible(has_test)

    def show_errors(self, errors: Errors, has_test: bool) -> None:
        training, test = (
            "—" if share is None else percent(share) for share in (errors.training, errors.test)
        )
        self.show_texts(training, test, has_test)


class _BaselineRow(_Row):
    def __init__(self, document: Document, baseline: Baseline) -> None:
        super().__init__(baseline.name, baseline.title)
        self._document, self._colour = document, ""
        describe(self.title, baseline.title, f"{baseline.title}. {baseline.summary}.")
        remove = named(QToolButton(autoRaise=True), f"remove_{baseline.name}")
        self._remove = remove
        remove.setFixedSize(_BUTTON_WIDTH, _BUTTON_WIDTH)
        describe(remove, f"Remove {baseline.title}")
        stop = partial(stop_comparing, name=baseline.name)
        remove.clicked.connect(lambda: document.attempt(stop, "end of a comparison"))
        self.line.addWidget(remove)
        self.line.setContentsMargins(0, 0, 0, 0)
        self._controls = ControlPanel(document, partial(baseline_controls, document, baseline))
        self._note = sentence(f"note_{baseline.name}", "muted")
        self._note.setContentsMargins(16, 0, 0, 0)
        if baseline.parameters:
            self.column.addWidget(set_layout(QWidget(), hbox(self._controls), (16, 0, _BUTTON_WIDTH, 0)))
        self.column.addWidget(self._note)

    def show_comparison(self, comparison: Comparison, has_test: bool) -> None:
        if (colour := self._document.style.theme.ghost_colour(comparison.index)) != self._colour:
            self._colour = colour
            self.title.setStyleSheet(f"color: {colour}")
            self._remove.setIcon(material_icon("close", colour, colour))
        self.show_errors(comparison.errors, has_test)
        self._note.setText(comparison.note)
        self._note.setVisible(bool(comparison.note))
        self._controls.refresh()


class Comparisons(QWidget):
    """Hidden while nothing is compared."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._heading, self._svm = _Row("heading", "Errors", "heading"), _Row("svm", "SVM")
        self._rows: dict[str, _BaselineRow] = {}  # each is built when it is first needed
        self._reason = sentence("comparisons_reason", "muted")
        self._reason.setText("Comparisons are of whole models. Choose “all classes” under Show to see them.")
        self._column = vbox(rule(), self._reason, self._heading, self._svm, spacing=3)
        set_layout(self, self._column, (0, 4, 0, 0))
        document.style_changed.connect(self._refresh_if_visible)
        self.hide()

    def refresh(self, wanted: bool = True) -> None:
        document = self._document
        shown = {comparison.name: comparison for comparison in document.figure.comparisons}
        is_suspended = document.figure.machine is not None and bool(compared(document.scene))
        is_allowed = wanted and not {"ghosts", "numbers"} & document.concealed
        self.setVisible((bool(shown) or is_suspended) and is_allowed)
        if self.isHidden():
            return
        self._reason.setVisible(is_suspended)
        for summary in (self._heading, self._svm):
            summary.setVisible(not is_suspended)
        has_test = bool(document.outcome.scene.points.held_out.any())
        self._heading.show_texts("Train", "Test", has_test)
        self._svm.show_errors(errors_of(document.outcome), has_test)
        for name, comparison in shown.items():
            if name not in self._rows:
                self._rows[name] = _BaselineRow(document, BASELINES[name])
                self._column.addWidget(self._rows[name])
            self._rows[name].show_comparison(comparison, has_test)
        for name, row in self._rows.items():
            row.setVisible(name in shown)

    def _refresh_if_visible(self) -> None:
        self.refresh(not self.isHidden())
