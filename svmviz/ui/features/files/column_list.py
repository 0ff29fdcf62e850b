"""A list of a file's columns, in which the features are ticked."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QSizePolicy, QWidget

from svmviz.draw.numerals import count, shortened
from svmviz.files.data import Source
from svmviz.files.data.features import holds_categories
from svmviz.files.data.labels import value_count
from svmviz.files.data.roles import is_id, query_column
from svmviz.scene.table import DataColumn
from svmviz.ui.layouts import hbox, set_layout, vbox
from svmviz.ui.widgets import Label, describe, named

_CHECK_STATES = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


def _title(source: Source, column: DataColumn) -> str:
    remarks = []
    if is_id(source, column):
        remarks.append("ids")
    elif not column.is_numeric:
        remarks.append(count(value_count(column), "word") if holds_categories(column) else "text")
    if gaps := int(np.count_nonzero(column.gaps)):
        remarks.append(count(gaps, "gap"))
    return shortened(column.name, 40) + f"  ({', '.join(remarks)})" * bool(remarks)


class ColumnList(QWidget):
    chosen = Signal(tuple)  # the names that are ticked, after the user changed them

    def __init__(self) -> None:
        super().__init__()
        self._label: str | None = None
        self._names: list[str] = []
        self._usable: set[str] = set()  # what All ticks: no ids and no free text
        self._heading = Label(wrap=True)
        self.list = named(QListWidget(), "open_columns")
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(
            self.list, "Features", "Tick the columns to learn from. Each word becomes a feature of its own."
        )
        self.list.itemChanged.connect(self._report)
        every, none = named(QPushButton("All"), "open_all"), named(QPushButton("None"), "open_none")
        every.clicked.connect(lambda: self._choose(self._usable))
        none.clicked.connect(lambda: self._choose(()))
        for button in (every, none):
            button.setAutoDefault(False)
        set_layout(self, vbox(hbox((self._heading, 1), every, none), (self.list, 1)), (0, 0, 0, 0))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    def show_columns(self, source: Source, label: str, features: Collection[str]) -> None:
        """List every column that could be a feature beside this label."""
        if label != self._label:
            query = query_column(source)
            columns = [c for c in source.columns if c.name != label and c is not query and not c.is_empty]
            columns = [column for column in columns if column.role != "mark"]
            self._label, self._names = label, [column.name for column in columns]
            self._usable = {
                column.name
                for column in columns
                if (column.is_numeric or holds_categories(column))
                and column.role in ("", "feature")
                and not is_id(source, column)
            }
            self.list.clear()
            for column in columns:
                self.list.addItem(QListWidgetItem(_title(source, column)))
        self._tick(set(features))

    def _tick(self, names: Collection[str]) -> None:
        self.list.blockSignals(True)
        for row, name in enumerate(self._names):
            self.list.item(row).setCheckState(_CHECK_STATES[name in names])
        self.list.blockSignals(False)
        self._heading.setText(f"Features ({len(names):,} of {len(self._names):,})")

    def _choose(self, names: Collection[str]) -> None:
        self._tick(names)
        self._report()

    def _report(self) -> None:
        states = (self.list.item(row).checkState() for row in range(len(self._names)))
        ticked = [
            name for name, state in zip(self._names, states, strict=True) if state == _CHECK_STATES[True]
        ]
        self._heading.setText(f"Features ({len(ticked):,} of {len(self._names):,})")
        self.chosen.emit(tuple(ticked))
