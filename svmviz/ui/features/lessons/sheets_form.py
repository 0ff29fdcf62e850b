"""A form that makes homework sheets."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QPlainTextEdit, QSpinBox

from svmviz.draw.numerals import count
from svmviz.errors import InputError
from svmviz.lessons.sheets import MAX_STUDENTS, PAPERS
from svmviz.lessons.sheets.students import numbered, parse_ids
from svmviz.live.job import Job
from svmviz.ui import dialogs
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, vbox
from svmviz.ui.parts import button
from svmviz.ui.progress_dialog import run_with_progress
from svmviz.ui.sheets import KEY, MAIN_FILES, SHEETS, write_sheets
from svmviz.ui.widgets import Label, describe, named

ABOUT = (
    "Each student gets five problems of their own: a hard margin, its multipliers, slack, removing a point "
    "and a kernel. You get the sheets, a worked key, a table of answers and a scene for each problem."
)


class SheetsForm(QDialog):
    """It keeps what was typed when it is closed."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self.job: Job | None = None
        self.count = named(QSpinBox(minimum=1, maximum=MAX_STUDENTS, value=30), "sheets_count")
        self.ids = named(QPlainTextEdit(tabChangesFocus=True), "sheets_ids")
        self.ids.setPlaceholderText("Optional: paste ids or names, one on each line")
        self.seed = named(QSpinBox(maximum=2**31 - 1), "sheets_seed")
        self.seed.setValue(random.randrange(10**6))  # one that students cannot guess
        self.paper = named(QComboBox(), "sheets_paper")
        self.paper.addItems([paper.capitalize() for paper in PAPERS])
        self.problem = named(Label(tone="warning", wrap=True), "sheets_problem")
        self.ids.textChanged.connect(self._follow_ids)
        self.setWindowTitle("Make homework sheets")
        self._lay_out()
        self.resize(480, 380)

    def _lay_out(self) -> None:
        form = QFormLayout()
        for name, widget, explanation in (
            ("Number of students", self.count, "Their ids are 1, 2, 3 and so on"),
            ("Or their ids", self.ids, "Each id is printed on its sheet"),
            ("Seed", self.seed, "The same seed and id always give the same sheet. It is printed on the key"),
            ("Paper", self.paper, "Each sheet has two pages"),
        ):
            describe(widget, name, explanation)
            form.addRow(name, widget)
        close = button("sheets_close", "Close", "What you typed stays", self.hide)
        make = button("sheets_make", "Choose a folder and make…", "Write the files", self._choose_folder)
        make.setDefault(True)
        self.setLayout(vbox(Label(ABOUT, wrap=True), (form, 1), self.problem, hbox(STRETCH, close, make)))

    def _follow_ids(self) -> None:
        self.count.setEnabled(not self.ids.toPlainText().strip())
        self.problem.clear()

    def _choose_folder(self) -> None:
        listed = self.ids.toPlainText()
        try:
            students = parse_ids(listed) if listed.strip() else numbered(self.count.value())
        except InputError as error:
            self.problem.setText(str(error))
            return
        dialogs.choose_folder(self, partial(self._confirm, students), "Choose a folder for the sheets")

    def _confirm(self, students: list[str], folder: Path) -> None:
        make = partial(self._make, students, folder)
        if present := [name for name in MAIN_FILES if (folder / name).exists()]:
            question = f"{folder} already has {', '.join(present)}. Replace with the new sheets?"
            answers: dict[str, Callable[[], object]] = {
                "Choose another folder": self._choose_folder,
                "Replace": make,
                "Cancel": lambda: None,
            }
            dialogs.ask(self, "replace_sheets", question, answers)
        else:
            make()

    def _make(self, students: list[str], folder: Path) -> None:
        def done(_: None) -> None:
            self._host.banner.notify(f"The sheets for {whom} are in {folder}: see {SHEETS} and {KEY}.")

        whom = count(len(students), "student")
        work = partial(write_sheets, students, self.seed.value(), folder, PAPERS[self.paper.currentIndex()])
        self.hide()
        self.job = run_with_progress(self._host, f"Making the sheets for {whom}", work, done)
