"""The style and the model that all tables share, and a table of plain texts."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from svmviz.ui.widgets import LEFT, RIGHT, describe, tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole


class Table(QTableView):
    def __init__(self, model: QAbstractItemModel, name: str) -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        # With the table's own selection, it would ask for the flags of every selected cell at each paint.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, self))
        self._size_rows()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_rows()

    def _size_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)


class TableModel(QAbstractTableModel):
    """Headings, and one entry of `rows` for each row. A subclass turns them into cells in `data`."""

    headings: Sequence[str] = ()
    rows: Any = ()

    def set_rows(self, headings: Sequence[str], rows: Any, reset: bool = False) -> bool:
        """Returns whether the model was reset. With the same headings and length, views keep their scroll."""
        reset = reset or headings != self.headings or len(rows) != len(self.rows)
        if reset:
            self.beginResetModel()
        self.headings, self.rows = headings, rows
        if reset:
            self.endResetModel()
        elif len(rows):
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(headings) - 1))
        return reset

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if wanted and section < len(self.headings) else None


class _TextModel(TableModel):
    """A row may have one more entry than there are headings: its tooltip."""

    def __init__(self, numeric: bool) -> None:
        super().__init__()
        self._numeric = numeric

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if column and self._numeric else LEFT

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row = self.rows[index.row()]
        if role == Role.ToolTipRole:
            return tip(row[-1] if len(row) > len(self.headings) else row[index.column()])
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        return row[index.column()] if role == Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        return super().headerData(section, orientation, role)


class TextTable(Table):
    """A read-only table. With `digits`, the columns after the first are numbers of that width."""

    def __init__(self, name: str, explanation: str, digits: int = 0) -> None:
        rows = _TextModel(digits > 0)
        super().__init__(rows, name)
        describe(self, name, explanation)
        self._rows, self._digits = rows, digits
        rows.setParent(self)
        self.setMinimumSize(80, 40)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setResizeContentsPrecision(50)

    @property
    def rows(self) -> Sequence[Sequence[str]]:
        return self._rows.rows

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """If the headings and the first column are unchanged, the selection and the scroll stay."""
        other_rows = [row[0] for row in rows] != [row[0] for row in self.rows]
        if self._rows.set_rows(headings, rows, other_rows):
            self._size_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def sizeHintForColumn(self, column: int) -> int:
        return super().sizeHintForColumn(column) + 6

    def _size_columns(self) -> None:
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0" * self._digits) + 8)
        header.setSectionResizeMode(modes.Fixed if self._digits else modes.Stretch)
        if header.count():
            header.setSectionResizeMode(0, modes.Stretch if self._digits else modes.ResizeToContents)
