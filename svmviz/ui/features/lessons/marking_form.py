"""A form that marks the responses to homework sheets, and shows how the class did."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from svmviz.draw.numerals import count
from svmviz.files.data import Ambiguous, Choices
from svmviz.homework.folder import FORM, RECORD
from svmviz.homework.marking import SUMMARY_COLUMNS, Marking, mark
from svmviz.live.job import Job, Report
from svmviz.ui import dialogs
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, vbox
from svmviz.ui.progress_dialog import run_with_progress
from svmviz.ui.widgets import Label, button, describe, named

_KINDS = ["Tables (*.csv *.xlsx *.tsv *.txt)", "All files (*)"]


class MarkingForm(QDialog):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self.job: Job | None = None
        self.responses = named(
            QLineEdit(placeholderText=f"CSV or Excel, with the columns of {FORM}"), "mark_responses"
        )
        self.folder = named(QLineEdit(placeholderText="The folder with the key"), "mark_folder")
        self.message = named(Label(tone="warning", wrap=True), "mark_message")
        self.headline = named(Label(wrap=True), "mark_headline")
        self.to_check = dialogs.notes_box()
        self.summary = named(QTreeWidget(), "mark_summary")
        self._to_check_heading = Label(tone="warning")
        self._mark = button("mark_run", "Mark and save…", "Write the marks and feedback", self._choose_target)
        for box in (self.responses, self.folder):
            box.textChanged.connect(self._follow_paths)
        self.setWindowTitle("Mark homework")
        self._lay_out()
        self._follow_paths()
        self.resize(680, 0)

    def _lay_out(self) -> None:
        form = QFormLayout()
        choose_folder = partial(dialogs.choose_folder, self, lambda path: self.folder.setText(str(path)))
        for name, box, choose in (
            ("Responses", self.responses, partial(dialogs.choose_file, self, _KINDS, self._take_responses)),
            ("Homework", self.folder, partial(choose_folder, "Choose the folder of the sheets")),
        ):
            describe(box, name, box.placeholderText())
            chooser = button(f"{box.objectName()}_choose", "Choose…", box.placeholderText(), choose)
            chooser.setAutoDefault(False)
            form.addRow(name, hbox((box, 1), chooser))
        describe(self.summary, "How the class did on each question")
        self.to_check.setAccessibleName("To check by hand")
        self.summary.setRootIsDecorated(False)
        self.summary.setHeaderLabels(SUMMARY_COLUMNS)
        self.summary.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._mark.setDefault(True)
        buttons = hbox(STRETCH, button("mark_close", "Close", "The chosen files stay", self.hide), self._mark)
        results = self.headline, (self.summary, 2), self._to_check_heading, (self.to_check, 1)
        self.setLayout(vbox(form, self.message, *results, buttons))

    def _follow_paths(self) -> None:
        self._mark.setEnabled(bool(self.responses.text() and self.folder.text()))
        self._clear()

    def _clear(self) -> None:
        for widget in (self.message, self.headline, self.summary, self._to_check_heading, self.to_check):
            widget.hide()

    def _take_responses(self, path: Path) -> None:
        self.responses.setText(str(path))
        if (path.parent / RECORD).is_file():
            self.folder.setText(str(path.parent))

    def _choose_target(self) -> None:
        suggestion = Path(self.folder.text()).absolute() / "marks.csv"
        dialogs.choose_target(self, "Save the marks", suggestion, [".csv"], partial(self._run, Choices()))

    def _run(self, choices: Choices, target: Path) -> None:
        folder, responses = Path(self.folder.text()), Path(self.responses.text())

        def work(report: Report) -> Marking | Ambiguous:
            try:
                return mark(folder, responses, target, choices, report)
            except Ambiguous as question:
                return question

        def done(result: Marking | Ambiguous) -> None:
            if isinstance(result, Marking):
                self._show_marking(result, target)
                return

            def answered(index: int) -> None:
                choice: dict[str, Any] = {result.field: result.options[index]}
                self._run(replace(choices, **choice), target)

            dialogs.pick(self, f"{result.cause} Choose its {result.field}.", result.options, answered, "Mark")

        def failed(cause: str) -> None:
            self.message.setText(cause)
            self.message.show()

        self._clear()
        self.job = run_with_progress(self._host, f"Marking {responses.name}", work, done, failed)

    def _show_marking(self, marking: Marking, target: Path) -> None:
        self.headline.setText(f"{marking.headline} The marks and feedback are in {target}.")
        self.summary.clear()
        for row in marking.summary:
            item = QTreeWidgetItem(self.summary, row)
            for column in range(1, len(row) - 1):
                item.setTextAlignment(column, Qt.AlignmentFlag.AlignCenter)
        self._to_check_heading.setText(f"{count(len(marking.to_check), 'thing')} to check by hand")
        self.to_check.setPlainText("\n".join(marking.to_check))
        self.headline.show()
        self.summary.show()
        for widget in (self._to_check_heading, self.to_check):
            widget.setVisible(bool(marking.to_check))
        self.resize(self.size().expandedTo(QSize(820, 560)))
