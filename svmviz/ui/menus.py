"""The menus Edit and View, and the submenu Compare with: `views.commands`, and what needs Qt beside them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMenu

from svmviz.draw.numerals import exact, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.scene import edits
from svmviz.scene.classes import MAX_CLASSES
from svmviz.scene.scene import Scene
from svmviz.ui.host import Host
from svmviz.ui.paint.marks import class_icon
from svmviz.ui.preferences import preferences
from svmviz.ui.style import DARK, LIGHT
from svmviz.ui.widgets import without_mnemonics
from svmviz.views.commands import edit_selection
from svmviz.views.pinning import unpin

_CONTEXT_COMMANDS = ("flip", "set_class", "reverse", "grade", "weight", "hold_out", "delete")


class EditMenu(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        menu, shared = host.menus["Edit"], host.shared_commands
        self._class_menu = QMenu(host)
        self._class_menu.aboutToShow.connect(self._list_classes)
        shared.add(menu, "undo", "redo", "", "select_all", "select_next", "select_previous", "")
        shared.add(menu, "add_point", "flip")
        host.add_command("set_class", menu, "Class", lambda: None).setMenu(self._class_menu)
        shared.add(menu, "reverse")
        host.add_command("grade", menu, "Grade…", self._ask_grade)
        host.add_command("weight", menu, "Weight…", self._ask_weight)
        shared.add(menu, "hold_out", "delete", "", "clear")
        host.plane.menu_requested.connect(self._show_context_menu)
        shared.refreshed.connect(self._refresh)

    def _show_context_menu(self, pixel: Floats) -> None:
        menu = QMenu(self._host.canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        actions = (self._host.commands[name] for name in _CONTEXT_COMMANDS)
        menu.addActions([action for action in actions if action.isEnabled() and action.isVisible()])
        menu.popup(self._host.canvas.mapToGlobal(QPoint(int(pixel[0]), int(pixel[1]))))

    def _list_classes(self) -> None:
        document = self._document
        self._class_menu.clear()
        for label, name in enumerate([*document.scene.class_names, "New class"][:MAX_CLASSES]):
            text = without_mnemonics(shortened(name, 40))
            relabel = partial(edit_selection, document, partial(edits.change, labels=label), "relabelling")
            self._class_menu.addAction(class_icon(document.style, label), text, relabel)

    def _ask_grade(self) -> None:
        from svmviz.views.data.columns import write_grade

        self._ask("grades", write_grade, "Grade (higher is better):")

    def _ask_weight(self) -> None:
        from svmviz.views.data.columns import write_weight

        self._ask("weights", write_weight, "Weight (a factor on C):")

    def _ask(self, column: str, write: Callable[[Scene, Any, str], Scene], question: str) -> None:
        document, points = self._document, self._document.scene.points
        present = getattr(points, column)[points.rows(document.selection)[0]]
        dialog = QInputDialog(self._host)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Selected points")
        dialog.setLabelText(question)
        dialog.setTextValue("" if np.isnan(present) else exact(present))

        def apply(typed: str) -> None:
            edit_selection(document, lambda scene, ids: write(scene, ids, typed), f"change of {column}")

        dialog.textValueSelected.connect(apply)
        dialog.open()

    def _refresh(self) -> None:
        commands, has_points = self._host.commands, len(self._document.selection) > 0
        for name in ("set_class", "grade"):
            commands[name].setEnabled(has_points and name in self._document.scene.task.edits)
        commands["weight"].setEnabled(has_points)


def fill_view_menu(host: Host) -> None:
    document, shared = host.document, host.shared_commands

    def switch_theme() -> None:
        theme = LIGHT if document.style.theme == DARK else DARK
        preferences().setValue("theme", theme.name)
        document.restyle(theme=theme)

    def show_theme() -> None:
        dark.setChecked(document.style.theme == DARK)

    shared.add(host.menus["View"], "fit", "zoom_in", "zoom_out", "")
    shared.add_family(host.add_menu("View", "Layers"), "layer_")
    dark = host.add_command("dark", "View", "Dark theme", switch_theme, "Ctrl+D", checkable=True)
    document.style_changed.connect(show_theme)
    show_theme()


def add_compare_menu(host: Host) -> None:
    document, shared = host.document, host.shared_commands

    def list_ghosts() -> None:
        ghosts.clear()
        for index, ghost in enumerate(document.scene.ghosts):
            ghosts.addAction(without_mnemonics(shortened(ghost.label, 70)), partial(unpin, document, index))

    host.menus["Explore"].addSeparator()
    menu = host.add_menu("Explore", "Compare with")
    shared.add(menu, "pin", "pin_following", "")
    shared.add_family(menu, "compare_")
    menu.addSeparator()
    ghosts = host.menus["Unpin"] = menu.addMenu("Unpin one")
    ghosts.aboutToShow.connect(list_ghosts)
    shared.add(menu, "unpin")
    shared.refreshed.connect(lambda: ghosts.menuAction().setEnabled(bool(document.scene.ghosts)))
