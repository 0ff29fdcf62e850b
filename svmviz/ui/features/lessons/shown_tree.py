"""The builder's list of all that a step can show, with a box for before Reveal and one for after."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from svmviz.lessons import catalogue
from svmviz.lessons.capture import Fields, Moment, moment_of, with_moment
from svmviz.ui.widgets import describe, named

BEFORE, AFTER = 1, 2  # columns
_CHECKED = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class ShownTree(QTreeWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: Fields = {}
        self.rows: dict[tuple[str, str], QTreeWidgetItem] = {}  # by the field and the name in it
        self._groups: dict[str, QTreeWidgetItem] = {}
        describe(named(self, "builder_shown"), "What the class sees")
        self.setHeaderLabels(["What the class sees", "Before", "After"])
        for column, tip in ((BEFORE, "Shown from the start"), (AFTER, "Shown once the answer is revealed")):
            self.headerItem().setToolTip(column, tip)
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setIndentation(12)
        self.setSelectionBehavior(QTreeWidget.SelectionBehavior.SelectItems)
        for kind, (title, entries) in catalogue.LISTS.items():
            group = self._groups[kind] = QTreeWidgetItem(self, [title])
            font = group.font(0)
            font.setBold(True)
            group.setFont(0, font)
            for name, text in entries().items():
                self.rows[kind, name] = QTreeWidgetItem(group, [text])
        self._groups["layers"].setExpanded(True)
        self.itemChanged.connect(self._toggle)

    def show_fields(self, fields: Mapping[str, Any]) -> None:
        """A group's row counts what is shown, also while it is folded."""
        self.fields = dict(fields)
        moments = {key: moment_of(fields, *key) for key in self.rows}
        with QSignalBlocker(self):
            for column, shown in ((BEFORE, ("start",)), (AFTER, ("start", "reveal"))):
                for key, row in self.rows.items():
                    row.setCheckState(column, _CHECKED[moments[key] in shown])
                for kind, group in self._groups.items():
                    count = sum(key[0] == kind and moment in shown for key, moment in moments.items())
                    group.setText(column, f" {count}")

    def _toggle(self, row: QTreeWidgetItem, column: int) -> None:
        """What is shown before Reveal stays after it."""
        kind, name = next(key for key, each in self.rows.items() if each is row)
        is_checked = row.checkState(column) == Qt.CheckState.Checked
        moment: Moment = "start" if is_checked and column == BEFORE else "reveal"
        self.show_fields(
            with_moment(self.fields, kind, name, moment if is_checked or column == BEFORE else None)
        )
        self.edited.emit()
