"""Users' text on buttons and in menus, and the menus that macOS draws."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from svmviz.scene.generators import opening
from svmviz.ui.native_menus import adapt_to_native_menus


def test_an_ampersand_in_a_class_name_is_shown_as_typed(open_app):
    window = open_app(replace(opening(), class_names=("R&D", "Q&A"))).window
    owners = window.findChildren(QAbstractButton) + window.findChildren(QAction)
    texts = [owner.text() for owner in owners if "R&" in owner.text()]
    assert len(texts) >= 2 and all("R&&D" in text and QKeySequence.mnemonic(text).isEmpty() for text in texts)
    assert window.commands["class_0"].iconText() == "R&D"


def test_a_native_menu_bar_has_the_clipboard_roles_and_search_in_the_toolbar(app):
    window = app.window
    adapt_to_native_menus(window)
    assert window.commands["search"] in window.toolbar.actions()
    items = {action.text(): action for action in window.menus["Edit"].actions()}
    for title in ("Cut", "Copy", "Paste"):
        keys = QKeySequence(QKeySequence.StandardKey[title])
        assert [action for action in window.commands.values() if keys in action.shortcuts()] == [items[title]]
    box = app.widget("C")
    box.setFocus()
    box.selectAll()
    items["Copy"].trigger()
    assert QApplication.clipboard().text() == box.text()


def test_n_adds_a_point_unless_an_exercise_uses_the_key(app):
    QTest.keyClick(app.canvas, Qt.Key.Key_N)
    assert len(app.scene.points) == 31
    app.open_view("own_line")
    QTest.keyClick(app.canvas, Qt.Key.Key_N)
    assert len(app.scene.points) == 31 and not app.window.commands["add_point"].isEnabled()
