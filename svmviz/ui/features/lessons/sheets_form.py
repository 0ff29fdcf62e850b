"""A form that makes homework sheets."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox

from svmviz import errors
from svmviz.draw.numerals import count
from svmviz.homework import MAX_STUDENTS, PAPERS, PROBLEMS, TITLE
from svmviz.homework.assignment import Assignment, parse_seed, secret_seed
from svmviz.homework.folder import RECORD, SHEETS, STUDENTS, read_assignment
from svmviz.homework.students import MAX_LINE_LENGTH, numbered, parse_ids
from svmviz.live.job import Job
from svmviz.ui import dialogs
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, vbox
from svmviz.ui.progress_dialog import run_with_progress
from svmviz.ui.sheets import write_sheets
from svmviz.ui.widgets import Label, button, describe, named

ABOUT = (
    "Each student gets the same problems with other numbers. You get the sheets, a worked key, "
    "a form for the responses, and quizzes for Moodle and Canvas."
)


class SheetsForm(QDialog):
    """It keeps what was typed when it is closed."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self.job: Job | None = None
        self.title = named(QLineEdit(TITLE, maxLength=MAX_LINE_LENGTH), "sheets_title")
        self.due = named(QLineEdit(maxLength=MAX_LINE_LENGTH), "sheets_due")
        self.due.setPlaceholderText("Optional, such as Friday 12 March, 17:00")
        self.problems = {
            number: named(QCheckBox(f"{number}. {title}"), f"sheets_problem_{number}")
            for number, title in PROBLEMS.items()
        }
        for box in self.problems.values():
            box.setChecked(True)
        self.count = named(QSpinBox(minimum=1, maximum=MAX_STUDENTS, value=30), "sheets_count")
        self.ids = named(QPlainTextEdit(tabChangesFocus=True), "sheets_ids")
        self.ids.setPlaceholderText("Optional: paste ids or names, one on each line")
        self.seed = named(QLineEdit(), "sheets_seed")
        self.seed.setPlaceholderText("Leave empty for a new secret seed")
        self.paper = named(QComboBox(), "sheets_paper")
        self.paper.addItems([paper.capitalize() for paper in PAPERS])
        self.message = named(Label(tone="warning", wrap=True), "sheets_message")
        self.ids.textChanged.connect(self._follow_ids)
        self.setWindowTitle("Make homework sheets")
        self._lay_out()
        self.resize(520, 560)

    def _lay_out(self) -> None:
        form = QFormLayout()
        for name, widget, explanation in (
            ("Title", self.title, "Printed at the top of each sheet"),
            ("Due", self.due, "Printed on each sheet as you type it"),
            ("Number of students", self.count, "Their ids are 1, 2, 3 and so on"),
            ("Or their ids", self.ids, "Each id is printed on its sheet"),
            ("Paper", self.paper, "A sheet has one page or two"),
            ("Seed", self.seed, "To make earlier sheets again, type the seed that is printed on their key"),
        ):
            describe(widget, name, explanation)
            form.addRow(name, widget)
        form.insertRow(2, "Problems", vbox(*self.problems.values(), spacing=2))
        close = button("sheets_close", "Close", "What you typed stays", self.hide)
        make = button("sheets_make", "Choose a folder and make…", "Write the files", self._choose_folder)
        make.setDefault(True)
        self.setLayout(vbox(Label(ABOUT, wrap=True), (form, 1), self.message, hbox(STRETCH, close, make)))

    def _follow_ids(self) -> None:
        self.count.setEnabled(not self.ids.toPlainText().strip())
        self.message.clear()

    def _assignment(self) -> Assignment:
        ids, seed = self.ids.toPlainText(), self.seed.text().strip()
        return Assignment(
            parse_seed(seed) if seed else secret_seed(),
            tuple(parse_ids(ids) if ids.strip() else numbered(self.count.value())),
            tuple(number for number, box in self.problems.items() if box.isChecked()),
            self.title.text(),
            self.due.text(),
            PAPERS[self.paper.currentIndex()],
        )

    def _choose_folder(self) -> None:
        self.message.clear()
        try:
            confirm = partial(self._confirm, self._assignment())
        except errors.InputError as error:
            self.message.setText(str(error))
        else:
            dialogs.choose_folder(self, confirm, "Choose a folder for the sheets")

    def _confirm(self, assignment: Assignment, folder: Path) -> None:
        if not (folder / RECORD).exists():
            self._make(assignment, folder)
            return
        try:
            earlier = read_assignment(folder)
        except errors.EXPECTED as error:
            self.message.setText(errors.sentence(error))
            return
        if not self.seed.text().strip():
            assignment = replace(assignment, seed=earlier.seed)
        if assignment.seed != earlier.seed:
            self._make(assignment, folder)  # which refuses, and says why
            return
        question = (
            f"{folder} has “{earlier.title}” for {count(len(earlier.students), 'student')}. Make it again as "
            "you have now chosen? It keeps its seed, so each id keeps its numbers."
        )
        answers: dict[str, Callable[[], object]] = {
            "Choose another folder": self._choose_folder,
            "Make it again": partial(self._make, assignment, folder),
            "Cancel": lambda: None,
        }
        dialogs.ask(self, "replace_sheets", question, answers)

    def _make(self, assignment: Assignment, folder: Path) -> None:
        def done(_: None) -> None:
            advice = f"Print {SHEETS}, or hand out the files in its folder “{STUDENTS}”. Keep the rest."
            self._host.banner.notify(f"The homework for {whom} is in {folder}. {advice}")

        def failed(cause: str) -> None:
            self.message.setText(cause)
            self.show()

        whom, work = count(len(assignment.students), "student"), partial(write_sheets, assignment, folder)
        self.hide()
        self.job = run_with_progress(self._host, f"Making the sheets for {whom}", work, done, failed)
