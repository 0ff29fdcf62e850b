"""Questions, messages and file choosers. None blocks the caller, and all show text as text."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLabel,
    QMessageBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from svmviz.ui.preferences import preferences
from svmviz.ui.widgets import Label, named, without_mnemonics

Role = QMessageBox.ButtonRole


def present(dialog: QDialog, name: str, title: str) -> None:
    named(dialog, name).setWindowTitle(title)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def complain(parent: QWidget, text: str) -> None:
    present(_box(parent, QMessageBox.Icon.Warning, text), "complaint", "svmviz")


def ask(parent: QWidget, name: str, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """Three answers: the one for Enter, the one that loses something, and the one for Esc."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    roles = (Role.AcceptRole, Role.DestructiveRole, Role.RejectRole)
    buttons = [
        box.addButton(without_mnemonics(answer), role) for answer, role in zip(answers, roles, strict=True)
    ]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    actions = list(answers.values())
    box.finished.connect(
        lambda: actions[
            next((at for at, button in enumerate(buttons) if button is box.clickedButton()), -1)
        ]()
    )
    present(box, name, "svmviz")


def pick(
    parent: QWidget, question: str, options: Sequence[str], then: Callable[[int], object], title: str = "Open"
) -> None:
    dialog = QInputDialog(parent)
    dialog.setLabelText(without_mnemonics(question))
    dialog.setComboBoxItems(options)
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
        label.setWordWrap(True)
    dialog.textValueSelected.connect(lambda option: then(options.index(option)))
    present(dialog, "ambiguity", title)


def notes_box() -> QPlainTextEdit:
    box = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "notes")
    box.setAccessibleName("What was skipped or guessed")
    return box


def show_notes(parent: QWidget, name: str, notes: Sequence[str]) -> None:
    dialog, box = QDialog(parent), notes_box()
    box.setPlainText("\n\n".join(notes))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, dialog)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    for widget in (Label(name, "heading", wrap=True), box, buttons):
        layout.addWidget(widget)
    dialog.resize(560, 320)
    present(dialog, "notes_dialog", "Notes on the data")


def _chooser(parent: QWidget, then: Callable[[Path], object]) -> QFileDialog:
    """It starts in the folder that was last chosen from."""
    folder = str(preferences().value("folder", ""))
    dialog = QFileDialog(parent, directory=folder if os.path.isdir(folder) else "")

    def chosen() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        then(path)

    dialog.accepted.connect(chosen)
    return dialog


def choose_file(parent: QWidget, kinds: Sequence[str], then: Callable[[Path], object]) -> None:
    dialog = _chooser(parent, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(kinds)
    present(dialog, "chooser", "Open")


def choose_folder(
    parent: QWidget, then: Callable[[Path], object], title: str = "Open a folder of images or graphs"
) -> None:
    dialog = _chooser(parent, then)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    present(dialog, "chooser", title)


def choose_target(
    parent: QWidget, title: str, suggestion: Path, suffixes: Sequence[str], then: Callable[[Path], object]
) -> None:
    """A name with none of the suffixes gets the first, so that a scene never lands on a data file."""

    def chosen(path: Path) -> None:
        if path.suffix.lower() in suffixes:
            then(path)
        elif os.path.lexists(whole := path.with_name(path.name + suffixes[0])):
            choose_target(parent, title, whole, suffixes, then)  # which asks before it is replaced
        else:
            then(whole)

    dialog = _chooser(parent, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{suffixes[0][1:]} files (*{suffixes[0]})")
    dialog.setDefaultSuffix(suffixes[0])
    if suggestion.is_absolute():
        dialog.setDirectory(str(suggestion.parent))
    dialog.selectFile(suggestion.name)
    present(dialog, "chooser", title)
