"""A form that makes a handout or slides of a lesson."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout

from svmviz.engine.runtime.slices import finish
from svmviz.files.overwriting import check_output
from svmviz.lessons import course
from svmviz.lessons.lesson import Lesson
from svmviz.live.job import Job, Report
from svmviz.ui import dialogs
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, vbox
from svmviz.ui.picture.handout import write_handout
from svmviz.ui.progress_dialog import run_with_progress
from svmviz.ui.widgets import Label, button, describe, named

ABOUT = "A PDF with each step's text, question and pictures. For a lesson of your own, open it first."
LAYOUTS = {"a4": "Handout, A4", "letter": "Handout, Letter", "slides": "Slides, 16:9"}


class HandoutForm(QDialog):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self._lessons: list[Lesson | int] = []
        self.job: Job | None = None
        self._lesson = named(QComboBox(), "handout_lesson")
        self._layout = named(QComboBox(), "handout_layout")
        self._layout.addItems(list(LAYOUTS.values()))
        self._answers = named(QCheckBox("With the answers"), "handout_answers")
        form = QFormLayout()
        for title, widget in (("Lesson", self._lesson), ("Layout", self._layout)):
            describe(widget, title)
            form.addRow(title, widget)
        form.addRow("", self._answers)
        cancel = button("handout_cancel", "Cancel", "Write nothing", self.hide)
        make = button("handout_make", "Save as PDF…", "Choose the file", self._choose_target)
        make.setDefault(True)
        self.setLayout(vbox(Label(ABOUT, wrap=True), form, hbox(STRETCH, cancel, make)))
        self.setWindowTitle("Make a handout or slides")

    def offer(self, last: Lesson | None) -> None:
        """The lesson that was played last is chosen."""
        own, titles = [last] if last and last.number is None else [], course.titles()
        self._lessons = [*own, *course.ORDER]
        self._lesson.clear()
        self._lesson.addItems([*(each.title for each in own), *(titles[each - 1] for each in course.ORDER)])
        self._lesson.setCurrentIndex(self._lessons.index(last.number) if last and last.number else 0)
        self.show()

    def _choose_target(self) -> None:
        stem = "slides" if self._layout.currentText() == LAYOUTS["slides"] else "handout"
        name = f"{stem}{'-answers' * self._answers.isChecked()}.pdf"
        dialogs.choose_target(self, "Save the PDF", Path(name), [".pdf"], self._make)

    def _make(self, path: Path) -> None:
        chosen, layout = (
            self._lessons[self._lesson.currentIndex()],
            list(LAYOUTS)[self._layout.currentIndex()],
        )
        write = partial(
            write_handout, path=path, slides=layout == "slides", answers=self._answers.isChecked()
        )

        def work(report: Report) -> None:
            check_output(path, [".pdf"])
            lesson = finish(course.find_lesson(str(chosen))) if isinstance(chosen, int) else chosen
            write(lesson, paper=layout, report=report)

        self.hide()
        self.job = run_with_progress(
            self._host, "Making the PDF…", work, lambda _: self._host.banner.notify(f"Saved {path}.")
        )
