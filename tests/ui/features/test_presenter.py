from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel


def test_presenter_mode_shows_c_and_the_key_numbers_and_follows_a_clicker(app):
    app.window.open_dock("points")
    app.command("present")
    app.settle()
    assert app.window.isFullScreen() and app.document.style.scale > 1
    shown = {
        name: app.widget(name).isVisible()
        for name in ("C", "reading_margin", "kernel", "table", "reading_gap")
    }
    assert shown == {"C": True, "reading_margin": True, "kernel": False, "table": False, "reading_gap": False}
    seen = []
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        QTest.keyClick(app.canvas, key)
        seen.append(app.scene.settings.C)
    assert seen == [3, 10, 3]
    QTest.keyClick(app.canvas, Qt.Key.Key_Escape)
    assert (
        not app.window.isFullScreen() and app.widget("kernel").isVisible() and app.widget("table").isVisible()
    )


def test_the_question_mark_lists_the_shortcuts(app):
    QTest.keyClick(app.canvas, Qt.Key.Key_Question)
    texts = [label.text() for label in app.window.findChild(QDialog).findChildren(QLabel)]
    assert texts[texts.index("Undo") - 1] == app.window.commands["undo"].shortcut().toString()
