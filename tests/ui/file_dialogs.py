"""Answers the File menu's dialogs as a user does."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from tests.ui.driver import wait_until


def idle(app):
    """Wait until no file is being read or written. Gives the dialogs that are open, by name."""
    for _ in range(2):
        wait_until(lambda: not app.document.jobs.busy, 100)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return {dialog.objectName(): dialog for dialog in app.window.findChildren(QDialog) if dialog.isVisible()}


def choose(app, path):
    chooser = idle(app)["chooser"]
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    return idle(app)


def answer(app, name, text):
    next(button for button in idle(app)[name].buttons() if button.text().replace("&", "") == text).click()
    return idle(app)


def open_file(app, path):
    app.command("open")
    return choose(app, path)


def pick(app, name, value):
    box = app.widget(name)
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())
    idle(app)


def tick(app, *names):
    """Leave just these columns ticked in the preview."""
    app.widget("open_none").click()
    columns = app.widget("open_columns")
    for item in map(columns.item, range(columns.count())):
        if item.text().split("  (")[0] in names:
            item.setCheckState(Qt.CheckState.Checked)
    idle(app)
