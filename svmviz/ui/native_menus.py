"""What the window needs where the system draws its menu bar, as macOS does."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QTextEdit

from svmviz.ui.host import Host
from svmviz.ui.toolbar import add_with_text

# Each title, with the command that it runs outside a text box.
_CLIPBOARD = {"Cut": None, "Copy": "copy_picture", "Paste": "paste"}


def _use_clipboard(host: Host, title: str) -> None:
    focused = QApplication.focusWidget()
    if isinstance(focused, QLineEdit | QPlainTextEdit | QTextEdit):
        getattr(focused, title.lower())()
    elif command := _CLIPBOARD[title]:
        host.commands[command].trigger()


def adapt_to_native_menus(host: Host) -> None:
    """Such a bar shows no corner widget, so Search moves to the toolbar.

    The system's file dialogs get Cut, Copy and Paste only through menu items. Qt gives an item that role
    if it has exactly that title and stands directly in a menu of the bar.
    """
    add_with_text(host.toolbar, host.commands["search"])
    menu, before = host.menus["Edit"], host.commands["select_all"]
    for title, command in _CLIPBOARD.items():
        if command:
            host.commands[command].setShortcuts([])
        run, keys = partial(_use_clipboard, host, title), QKeySequence.StandardKey[title]
        menu.insertAction(before, host.add_command(f"edit_{title.lower()}", None, title, run, keys))
