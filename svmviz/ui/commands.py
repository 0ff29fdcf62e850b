"""The commands of the Edit, Data and View menus."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from svmviz.draw.numerals import exact, shortened
from svmviz.engine.data.arrays import Floats
from svmviz.scene import edits
from svmviz.scene.classes import MAX_CLASSES
from svmviz.scene.layers import LAYERS, has_layer, shows
from svmviz.scene.scene import Scene
from svmviz.ui.host import Host
from svmviz.ui.paint.marks import class_icon
from svmviz.ui.preferences import preferences
from svmviz.ui.preprocessing_commands import PreprocessingCommands
from svmviz.ui.style import DARK, LIGHT
from svmviz.ui.widgets import without_mnemonics
from svmviz.views.data.columns import write_grade, write_weight

_CONTEXT_COMMANDS = ("flip", "set_class", "reverse", "grade", "weight", "hold_out", "delete")


def _points_table(view: Any) -> QWidget:
    from svmviz.ui.panels.table import PointsTable

    return PointsTable(view)


class EditCommands(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        document, add = host.document, host.add_command
        add("undo", "Edit", "Undo", document.undo, QKeySequence.StandardKey.Undo, "undo")
        add("redo", "Edit", "Redo", document.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        host.menus["Edit"].addSeparator()
        add("select_all", "Edit", "Select all", lambda: document.select(document.scene.points.ids), "Ctrl+A")
        add("select_next", "Edit", "Select next point", partial(self._select_neighbour, 1), "]")
        add("select_previous", "Edit", "Select previous point", partial(self._select_neighbour, -1), "[")
        host.menus["Edit"].addSeparator()
        add("flip", "Edit", "Switch class", partial(self._on_selection, edits.flip, "relabelling"), "L")
        self._class_menu = QMenu(host)
        self._class_menu.aboutToShow.connect(self._list_classes)
        add("set_class", "Edit", "Class", lambda: None).setMenu(self._class_menu)
        add("reverse", "Edit", "Reverse pair", self._reverse, "R")
        add("grade", "Edit", "Grade…", partial(self._ask, "grades", write_grade, "Grade (higher is better):"))
        ask_weight = partial(self._ask, "weights", write_weight, "Weight (a factor on C):")
        add("weight", "Edit", "Weight…", ask_weight)
        add("hold_out", "Edit", "Test point", self._hold_out, "T", checkable=True)
        add("delete", "Edit", "Delete", self._delete, "Del; Backspace")
        host.menus["Edit"].addSeparator()
        add("clear", "Edit", "Clear all points", self._clear, "Ctrl+Shift+Del", "delete-sweep-outline")
        icon = "dice-multiple-outline"
        host.add_view_command("generate", "Data", "Generate", "Generate points", "G", icon)
        host.add_view_command("points", "Data", "Table", "Table of points", "Ctrl+T", "table")
        host.view_widgets["points"] = _points_table
        PreprocessingCommands(host)
        host.plane.menu_requested.connect(self._show_context_menu)
        document.scene_changed.connect(self._refresh)
        document.selection_changed.connect(self._refresh)
        self._refresh()

    def _show_context_menu(self, pixel: Floats) -> None:
        menu = QMenu(self._host.canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        actions = (self._host.commands[name] for name in _CONTEXT_COMMANDS)
        menu.addActions([action for action in actions if action.isEnabled() and action.isVisible()])
        menu.popup(self._host.canvas.mapToGlobal(QPoint(int(pixel[0]), int(pixel[1]))))

    def _on_selection(self, edit: Callable[[Scene, Any], Scene], label: str) -> None:
        self._document.attempt(lambda scene: edit(scene, self._document.selection), label)

    def _list_classes(self) -> None:
        self._class_menu.clear()
        for label, name in enumerate([*self._document.scene.class_names, "New class"][:MAX_CLASSES]):
            text = without_mnemonics(shortened(name, 40))
            relabel = partial(self._on_selection, partial(edits.change, labels=label), "relabelling")
            self._class_menu.addAction(class_icon(self._document.style, label), text, relabel)

    def _select_neighbour(self, step: int) -> None:
        points = self._document.scene.points
        rows = points.rows(self._document.selection)
        if len(points):
            self._document.select([points.ids[(rows[0] + step if len(rows) else min(step, 0)) % len(points)]])

    def _reverse(self) -> None:
        if pair := self._document.selected_pair:
            self._document.attempt(lambda scene: edits.reverse_pair(scene, *pair), "reversal")
            self._document.select(pair=(pair[1], pair[0]))

    def _hold_out(self) -> None:
        held_out = self._host.commands["hold_out"].isChecked()
        self._on_selection(partial(edits.change, held_out=held_out), "change of test points")

    def _delete(self) -> None:
        if pair := self._document.selected_pair:
            self._document.attempt(lambda scene: edits.remove_pair(scene, *pair), "deletion")
        else:
            self._on_selection(edits.remove, "deletion")

    def _clear(self) -> None:
        self._document.attempt(edits.blank, "clearing", wholesale=not self._document.scene.is_plane)

    def _ask(self, column: str, write: Callable[[Scene, Any, str], Scene], question: str) -> None:
        points = self._document.scene.points
        present = getattr(points, column)[points.rows(self._document.selection)[0]]
        dialog = QInputDialog(self._host)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Selected points")
        dialog.setLabelText(question)
        dialog.setTextValue("" if np.isnan(present) else exact(present))

        def apply(typed: str) -> None:
            self._on_selection(lambda scene, ids: write(scene, ids, typed), f"change of {column}")

        dialog.textValueSelected.connect(apply)
        dialog.open()

    def _refresh(self) -> None:
        document, commands = self._document, self._host.commands
        scene, history = document.scene, document.history
        for name, label in (("undo", history.undo_label), ("redo", history.redo_label)):
            commands[name].setEnabled(label is not None)
            commands[name].setText(without_mnemonics(f"{name.title()} {label or ''}".strip()))
        chosen, model_type = len(document.selection) > 0, scene.model_type
        enabled = {
            "flip": chosen and model_type.has_classes,
            "set_class": chosen and model_type.has_classes,
            "reverse": document.selected_pair is not None,
            "grade": chosen and model_type.has_pairs,
            "weight": chosen,
            "hold_out": chosen,
            "delete": chosen or document.selected_pair is not None,
            "clear": len(scene.points) > 0,
        }
        for name, is_enabled in enabled.items():
            commands[name].setEnabled(is_enabled)
        rows = scene.points.rows(document.selection)
        commands["hold_out"].setChecked(chosen and bool(scene.points.held_out[rows].all()))


class ViewCommands(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        self._shown_for: object = None
        canvas, add = host.canvas, host.add_command
        add("fit", "View", "Fit to data", canvas.plane.fit_to_data, "F", "fit-to-screen-outline")
        add("zoom_in", "View", "Zoom in", partial(canvas.plane.zoom, 1.4), "+; =")
        add("zoom_out", "View", "Zoom out", partial(canvas.plane.zoom, 1 / 1.4), "-")
        host.menus["View"].addSeparator()
        menu = host.add_menu("View", "Layers")
        for name, layer in LAYERS.items():
            toggle = partial(self._toggle, name)
            add(f"layer_{name}", menu, layer.title, toggle, checkable=True, tip=layer.summary)
        add("dark", "View", "Dark theme", self._switch_theme, "Ctrl+D", checkable=True)
        self._document.scene_changed.connect(self._refresh)
        self._document.style_changed.connect(self._refresh)
        self._refresh()

    def _toggle(self, name: str) -> None:
        scene = self._document.scene
        shown = not shows(scene, name)
        label = f"{'showing' if shown else 'hiding'} {LAYERS[name].title.lower()}"
        self._document.attempt(partial(edits.show_layer, name=name, shown=shown), label)

    def _switch_theme(self) -> None:
        theme = LIGHT if self._document.style.theme == DARK else DARK
        preferences().setValue("theme", theme.name)
        self._document.restyle(theme=theme)

    def _refresh(self) -> None:
        scene, commands = self._document.scene, self._host.commands
        if (state := (scene.layers, scene.settings, self._document.style)) != self._shown_for:
            self._shown_for = state
            for name in LAYERS:
                commands[f"layer_{name}"].setChecked(shows(scene, name))
                commands[f"layer_{name}"].setVisible(has_layer(scene, name))
        commands["dark"].setChecked(self._document.style.theme == DARK)
