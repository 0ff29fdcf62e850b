"""The sortable table of all points, linked to the canvas selection both ways."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView, QWidget

from svmviz.draw import numerals
from svmviz.figure.outcome import Outcome
from svmviz.ui.layouts import set_layout, vbox
from svmviz.ui.widgets import CENTER, LEFT, RIGHT, named
from svmviz.views.data.columns import columns
from svmviz.views.data.points import PointsView

MAX_RANGES = 200  # of selected rows, around those in view: Qt takes long over each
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


class PointsModel(QAbstractTableModel):
    """`rows` holds the scene's row for each row of the table."""

    written = Signal(int)  # with the point's id
    headings: Sequence[str] = ()
    rows: Any = ()

    def __init__(self, view: PointsView, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = view.document
        self._sorting = (0, Qt.SortOrder.AscendingOrder)
        self._values: dict[int, Any] = {}
        self.show_outcome(view.outcome)

    @property
    def ids(self) -> Any:
        return self.outcome.scene.points.ids[self.rows]

    def show_outcome(self, outcome: Outcome) -> bool:
        """Returns whether the columns have changed."""
        self.outcome, self.columns, self._values = outcome, columns(outcome.scene), {}
        headings = [column.title for column in self.columns]
        if other_columns := headings != self.headings:
            self._sorting = (0, Qt.SortOrder.AscendingOrder)
        values = self._column(self._sorting[0])
        order = np.argsort(values, kind="stable")
        if self._sorting[1] == Qt.SortOrder.DescendingOrder:
            known = len(values) - (np.isnan(values).sum() if values.dtype == float else 0)
            order[:known] = order[:known][::-1].copy()
        is_reset = other_columns or len(order) != len(self.rows)  # otherwise the table keeps its scroll
        if is_reset:
            self.beginResetModel()
        self.headings, self.rows = headings, order
        if is_reset:
            self.endResetModel()
        elif len(order):
            self.dataChanged.emit(self.index(0, 0), self.index(len(order) - 1, len(headings) - 1))
        return other_columns

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if wanted and section < len(self.headings) else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (max(column, 0), order)

    def _column(self, column: int) -> Any:
        if column not in self._values:
            self._values[column] = self.columns[column].values(self.outcome)
        return self._values[column]

    def flags(self, index: Index) -> Qt.ItemFlag:
        column, flags = self.columns[index.column()], Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if column.write:
            flags |= Qt.ItemFlag.ItemIsUserCheckable if column.is_check else Qt.ItemFlag.ItemIsEditable
        return flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self.columns[index.column()], int(self.rows[index.row()])
        if role == Role.TextAlignmentRole:
            return CENTER if column.title == "class" else LEFT if column.text else RIGHT
        if role == Role.ForegroundRole:
            label = self.outcome.scene.points.labels[row]
            return QColor(self._document.style.class_colour(label)) if column.title == "class" else None
        if role not in ((Role.CheckStateRole,) if column.is_check else (Role.DisplayRole, Role.EditRole)):
            return None
        values = self._column(index.column())
        if column.is_check:
            return Qt.CheckState.Checked if values[row] else Qt.CheckState.Unchecked
        if role == Role.DisplayRole:
            return column.cell(self.outcome, values, row)
        if column.text:
            return column.text(self.outcome, row)
        return "" if math.isnan(values[row]) else numerals.exact(values[row])

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        column, point = self.columns[index.column()], int(self.ids[index.row()])
        write = column.write
        typed = Qt.CheckState(value) == Qt.CheckState.Checked if column.is_check else str(value)
        if write is None or not self._document.attempt(
            lambda scene: write(scene, point, typed), "table entry"
        ):
            return False
        self.written.emit(point)
        return True


class PointsTable(QWidget):
    def __init__(self, points: PointsView) -> None:
        super().__init__()
        self._points, self.document = points, points.document
        self._syncing = False
        self._omitted = np.empty(0, np.int64)  # selected ids that are too far from view to be selected in Qt
        self.model = PointsModel(points, self)
        self.model.written.connect(points.bring_into_view)
        self.view = view = named(Table(self.model, "Points"), "table")
        header = view.horizontalHeader()
        header.setStretchLastSection(True)
        header.setResizeContentsPrecision(20)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        view.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(self.refresh)
        view.selectionModel().selectionChanged.connect(self._select_on_canvas)
        view.verticalScrollBar().valueChanged.connect(self._follow_scroll)
        view.itemDelegate().closeEditor.connect(points.redraw)
        set_layout(self, vbox(view))
        points.changed.connect(self.refresh)
        self.document.selection_changed.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self._fit_columns()

    def refresh(self) -> None:
        if self.view.state() == QAbstractItemView.State.EditingState:
            return
        self._syncing = True
        if self.model.show_outcome(self._points.outcome):
            self.view.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
            self._fit_columns()
        self._syncing = False
        self._select_in_table()

    def _fit_columns(self) -> None:
        self.view.resizeColumnsToContents()
        widest = self.view.fontMetrics().horizontalAdvance("−0.000000")
        for index, column in enumerate(self.model.columns):
            if column.title in ("y·f(x)", "f(x)", "α", "ξ", "loss"):
                self.view.setColumnWidth(index, widest)
            self.view.setColumnWidth(index, min(self.view.columnWidth(index), 4 * widest))

    def _select_on_canvas(self) -> None:
        if not self._syncing:
            ranges = self.view.selectionModel().selection().toList()
            spans = [np.arange(span.top(), span.bottom() + 1) for span in ranges]
            if not QApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
                self._omitted = self._omitted[:0]
            ids, self._syncing = self.model.ids, True
            self.document.select(np.concatenate([self._omitted, *(ids[span] for span in spans)]))
            self._syncing = False

    def _follow_selection(self) -> None:
        if self.isVisible() and not self._syncing and (first := self._select_in_table()) is not None:
            self.view.scrollTo(self.model.index(first, max(0, self.view.columnAt(0))))

    def _follow_scroll(self) -> None:
        if len(self._omitted) and not self._syncing:
            self._select_in_table()

    def _select_in_table(self) -> int | None:
        """Gives the first selected row."""
        chosen = self.model.outcome.scene.points.mask(self.document.selection)[self.model.rows]
        edges = np.flatnonzero(np.diff(np.r_[False, chosen, False])).reshape(-1, 2)
        before = int(np.searchsorted(edges[:, 1], self.view.rowAt(0))) - MAX_RANGES // 4
        selection = QItemSelection()
        for first, end in edges[max(0, min(before, len(edges) - MAX_RANGES)) :][:MAX_RANGES].tolist():
            chosen[first:end] = False
            selection.select(
                self.model.index(first, 0), self.model.index(end - 1, len(self.model.columns) - 1)
            )
        self._omitted, self._syncing = self.model.ids[chosen], True
        self.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False
        return int(edges[0, 0]) if len(edges) else None
