"""A form that makes a lesson file from scenes, or edits one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QListWidget, QMenu, QPushButton

from svmviz.lessons import DRAFT_SUFFIX, course
from svmviz.lessons.capture import capture, recaptured, scene_fields
from svmviz.lessons.draft import LessonDraft, dumps, from_lesson
from svmviz.lessons.draft_step import Draft
from svmviz.lessons.lesson import Lesson
from svmviz.lessons.scenes import small_scene
from svmviz.lessons.writer import preview, scene_folder, write_lesson
from svmviz.live.job import Report
from svmviz.live.jobs import LatestJob
from svmviz.ui import dialogs
from svmviz.ui.features.lessons.shown_tree import ShownTree
from svmviz.ui.features.lessons.step_form import StepForm
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox, scroller, vbox
from svmviz.ui.unsaved import UnsavedWork
from svmviz.ui.widgets import Label, button, describe, named, without_mnemonics

HELP = (
    "Put formulas between dollar signs, and live numbers between double angle brackets: "
    r"$1/\|w\| = <<margin>>$. Untick “Before” for whatever Reveal is to bring."
)
FIRST_TITLE = "My lesson"
NEW_FILE = Path("lesson.toml")


class Builder(QDialog):
    """A modeless dialog, so that scenes can be set up meanwhile. It keeps its draft when it is closed."""

    def __init__(self, host: Host, play: Callable[[Lesson], None]) -> None:
        super().__init__(host)
        self._host, self._play = host, play
        self._drafts: list[Draft] = []
        self._head = ""
        self._saved_draft = LessonDraft(FIRST_TITLE, ())
        self.title = named(QLineEdit(FIRST_TITLE, maxLength=100), "builder_lesson")
        self.steps = named(QListWidget(), "builder_steps")
        self.problem = named(Label(tone="warning", wrap=True), "builder_problem")
        self.job = LatestJob(host.document.jobs, self, self.problem.setText)
        self._path = NEW_FILE  # suggested on saving
        self._form, self.shown = StepForm(), ShownTree()
        tip = "Give this step the scene and views of the window, and keep its words"
        self._again = button("builder_again", "Capture again", tip, self._capture_again)
        self._preview = button(
            "builder_preview", "Preview step", "Play this step in the window", self.preview
        )
        tip = "Write the lesson file and open it"
        self._save = button("builder_save", "Save and play…", tip, self._choose_target)
        describe(self.title, "Title of the lesson")
        describe(self.steps, "Steps")
        self.setWindowTitle("Build a lesson")
        self._lay_out()
        self.steps.currentRowChanged.connect(self._show_step)
        self._form.edited.connect(self._edit)
        self.shown.edited.connect(self._edit_shown)
        self.title.textChanged.connect(self._register_draft)
        self._list(-1)
        self.resize(1120, 620)

    def add_files(self, paths: list[str]) -> None:
        def load(_: Report) -> list[Draft]:
            scenes = [(small_scene(Path(path)), Path(path).stem[:100]) for path in paths]
            return [Draft(scene, title, other_fields=scene_fields(scene)) for scene, title in scenes]

        self.problem.clear()
        self.job.submit(load, self._append)

    def restore(self, draft: LessonDraft) -> None:
        """Append the steps of an autosaved draft."""
        if not self._drafts:
            self._head = draft.head
            self.title.setText(draft.title)
        self._drafts += draft.steps
        self._list(len(self._drafts) - 1)
        self.show()

    def open_lesson(self, path: Path) -> None:
        """Replace the draft, after asking about unsaved work in it."""

        def opened(draft: LessonDraft) -> None:
            self._saved_draft, self._drafts, self._head = draft, list(draft.steps), draft.head
            self._path = Path(path.name) if path in course.files() else path.absolute()
            self.title.setText(draft.title)
            self._list(0)

        def load() -> None:
            self.show()
            self.problem.clear()
            self.job.submit(from_lesson(path), opened)

        if self._is_unsaved:
            answers: dict[str, Callable[[], object]] = {
                "Save": partial(self._choose_target, load),
                "Discard": load,
                "Cancel": lambda: None,
            }
            dialogs.ask(self, "unsaved_draft", self._save_question, answers)
        else:
            load()

    def preview(self) -> None:
        self.problem.clear()
        self.job.submit(preview(self.title.text(), self._drafts[: self.steps.currentRow() + 1]), self._play)

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        """Write the lesson, and then call `then` or, without it, play the lesson."""
        draft = self._draft

        def saved(lesson: Lesson) -> None:
            self._saved_draft, self._path = draft, path
            self._register_draft()
            self.hide()
            then() if then else self._play(lesson)
            if (folder := scene_folder(path)).is_dir() and folder.name.encode() in path.read_bytes():
                self._host.banner.notify(
                    f"Some scenes are too large for the file. Hand out “{folder.name}” too."
                )

        self.problem.clear()
        self.job.submit(write_lesson(draft.title, draft.steps, path, draft.head), saved)

    @property
    def _draft(self) -> LessonDraft:
        return LessonDraft(self.title.text(), tuple(self._drafts), self._head)

    @property
    def _is_unsaved(self) -> bool:
        return self._draft not in (self._saved_draft, LessonDraft(FIRST_TITLE, ()))

    @property
    def _save_question(self) -> str:
        return f"Save the lesson “{self.title.text()}” that you are building?"

    def _register_draft(self) -> None:
        if not self._is_unsaved:
            self._host.unsaved.remove(DRAFT_SUFFIX)
        else:
            name = f"The draft of “{self.title.text()}”"
            work = UnsavedWork(
                name, self._save_question, DRAFT_SUFFIX, self._draft, dumps, self._choose_target
            )
            self._host.unsaved.add(work)

    def _open_button(self) -> QPushButton:
        result = named(QPushButton("Open a lesson"), "builder_open")
        describe(result, "Open a lesson", "Edit a lesson file, or a copy of a lesson that comes with svmviz")
        menu = QMenu(result)
        kinds = ["Lessons (*.toml)", "All files (*)"]
        menu.addAction("From a file…", lambda: dialogs.choose_file(self, kinds, self.open_lesson))
        menu.addSeparator()
        for number, (title, path) in enumerate(zip(course.titles(), course.files(), strict=True), 1):
            menu.addAction(without_mnemonics(f"{number}. {title}"), partial(self.open_lesson, path))
        result.setMenu(menu)
        return result

    def _lay_out(self) -> None:
        add = button("builder_add", "Add saved scenes…", "Each becomes a step", self._choose_scenes)
        tip = "The scene, the open views and their options, as they are now"
        take = button("builder_take", "Capture the window", tip, self._add_present)
        up = button("builder_up", "Up", "Play this step earlier", lambda: self._move(-1))
        down = button("builder_down", "Down", "Play this step later", lambda: self._move(1))
        remove = button("builder_remove", "Remove", "Take this step out", self._remove)
        tip = "The draft stays, and svmviz asks about it before it quits"
        close = button("builder_close", "Close", tip, self.hide)
        open_button = self._open_button()
        for each in (open_button, add, take, up, down, remove, close, self._again, self._preview, self._save):
            each.setAutoDefault(False)
        head = QFormLayout()
        head.addRow("Title of the lesson", self.title)
        left = vbox(open_button, take, add, self.steps, hbox(up, down, remove))
        middle = hbox((left, 2), (scroller(self._form), 6), (self.shown, 3))
        bottom = hbox((self.problem, 1), close, self._again, self._preview, self._save)
        self.setLayout(vbox(head, (middle, 1), Label(HELP, "muted", wrap=True), bottom))

    def _list(self, current: int) -> None:
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([draft.title for draft in self._drafts])
            self.steps.setCurrentRow(current)
        self._save.setEnabled(bool(self._drafts))
        self._show_step(current)
        self._register_draft()

    def _show_step(self, row: int) -> None:
        for widget in (self._form, self.shown, self._again, self._preview):
            widget.setEnabled(row >= 0)
        draft = self._drafts[row] if row >= 0 else Draft(None, "", other_fields={"layers": []})
        self._form.show_draft(draft)
        self.shown.show_fields(draft.other_fields or {})

    def _edit(self) -> None:
        row = self.steps.currentRow()
        self._drafts[row] = self._form.applied_to(self._drafts[row])
        self.steps.item(row).setText(self._drafts[row].title)
        self._register_draft()

    def _append(self, drafts: list[Draft]) -> None:
        self._drafts += drafts
        self._list(len(self._drafts) - 1)

    def _add_present(self) -> None:
        scene, fields = capture(self._host.workspace)
        self._append([Draft(scene, f"Step {len(self._drafts) + 1}", other_fields=fields)])

    def _capture_again(self) -> None:
        row, (scene, fields) = self.steps.currentRow(), capture(self._host.workspace)
        draft = self._drafts[row]
        self._drafts[row] = replace(
            draft, scene=scene, other_fields=recaptured(draft.other_fields or {}, fields)
        )
        self._list(row)

    def _edit_shown(self) -> None:
        row = self.steps.currentRow()
        self._drafts[row] = replace(self._drafts[row], other_fields=self.shown.fields)
        self._register_draft()

    def _move(self, by: int) -> None:
        row = self.steps.currentRow()
        if row >= 0 and 0 <= row + by < len(self._drafts):
            self._drafts.insert(row + by, self._drafts.pop(row))
            self._list(row + by)

    def _remove(self) -> None:
        if (row := self.steps.currentRow()) >= 0:
            del self._drafts[row]
            self._list(min(row, len(self._drafts) - 1))

    def _choose_scenes(self) -> None:
        chooser = QFileDialog(self, filter="Scenes (*.svmviz)")
        chooser.setFileMode(QFileDialog.FileMode.ExistingFiles)
        chooser.filesSelected.connect(self.add_files)
        dialogs.present(chooser, "chooser", "Add saved scenes")

    def _choose_target(self, then: Callable[[], object] | None = None) -> None:
        self.show()  # a mistake in the draft is reported here
        if self._drafts:
            save = partial(self.save, then=then)
            dialogs.choose_target(self, "Save the lesson", self._path, [".toml"], save)
        else:
            self.problem.setText("A lesson needs a step. Add a scene first.")
