"""The sortable table of all points, linked to the canvas selection both ways."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit

from svmviz.draw import numerals
from svmviz.draw.viewport import around
from svmviz.engine.data.items import objects
from svmviz.errors import InputError
from svmviz.figure.captions import shortened
from svmviz.figure.outcome import Outcome
from svmviz.scene import edits
from svmviz.scene.preprocessed import filled_items
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.dock_view import DockView
from svmviz.ui.layouts import hbox
from svmviz.ui.panels.columns import columns, parse_cell, write_class, write_grade
from svmviz.ui.parts import button
from svmviz.ui.slide.layout import Part
from svmviz.ui.slide.table import TablePart
from svmviz.ui.tables import Index, Role, Table, TableModel
from svmviz.ui.widgets import CENTER, LEFT, RIGHT, describe, named

MAX_RANGES = 200  # of selected rows, around those in view: Qt takes long over each


class PointsModel(TableModel):
    """`rows` holds the scene's row for each row of the table."""

    written = Signal(int)  # with the point's id

    def __init__(self, view: DockView) -> None:
        super().__init__(view)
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
        self.set_rows(headings, order)
        return other_columns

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
        if column.text:
            text = column.text(self.outcome, row)
            return text if role == Role.EditRole else shortened(text, 80)
        value = self._column(index.column())[row]
        if column.is_check:
            return Qt.CheckState.Checked if value else Qt.CheckState.Unchecked
        if math.isnan(value):
            return ""
        digits = 5 if column.write else 4
        return numerals.exact(value) if role == Role.EditRole else numerals.number(value, digits)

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


def _needed(scene: Scene) -> str:
    return numerals.count(len(scene.feature_names), "value" if scene.categories else "number")


def _last_field(scene: Scene) -> tuple[str, Callable[[Scene, int, str], Scene]] | None:
    """What may be typed after a point's values, and the edit that stores it."""
    if scene.model_type.has_classes:
        return "class", write_class
    return ("grade", write_grade) if scene.model_type.has_pairs else None


def _with_typed_point(scene: Scene, typed: str, label: int) -> Scene:
    if scene.points.kind == "strings":
        return edits.add(scene, objects([typed]), label)
    size, last = len(scene.feature_names), _last_field(scene)
    typed = re.sub(r"^[(\[]([^)\]]*)[)\]]", r"\1", typed.strip())
    # With semicolons or spaces between the numbers, a comma inside one is a decimal comma.
    parts = (
        typed.split(";") if ";" in typed else [part.rstrip(",") for part in typed.replace(" ,", ",").split()]
    )
    parts = typed.split(",") if len(parts) == 1 else parts
    if len(parts) < size or (len(parts) > size and last is None):
        raise InputError(f"A point needs {_needed(scene)}, with spaces between them.")
    scene = edits.add(
        scene, [[parse_cell(scene, axis, part) for axis, part in enumerate(parts[:size])]], label
    )
    if last and parts[size:]:
        try:
            return last[1](scene, int(scene.points.ids[-1]), " ".join(parts[size:]))
        except InputError as error:
            raise InputError(
                f"A point needs {_needed(scene)}, and then may have its {last[0]}. {error}"
            ) from None
    return scene


class PointsTable(DockView):
    refresh_ms = 250

    def __init__(self, canvas: Canvas) -> None:
        document = canvas.document
        super().__init__(document, "points")
        self._canvas = canvas
        self._syncing = False
        self._omitted = np.empty(0, np.int64)  # selected ids that are too far from view to be selected in Qt
        self.model = PointsModel(self)
        self.model.written.connect(self._bring_into_view)
        self.view = view = named(Table(self.model, "Points"), "table")
        header = view.horizontalHeader()
        header.setStretchLastSection(True)
        header.setResizeContentsPrecision(20)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        view.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(self.refresh)
        view.selectionModel().selectionChanged.connect(self._select_on_canvas)
        view.verticalScrollBar().valueChanged.connect(self._follow_scroll)
        self.entry = named(QLineEdit(), "new_point")
        describe(
            self.entry,
            "New point",
            "Type a point and its class, as in 5 2 +1. With no class, it gets the toolbar's.",
        )
        self.entry.returnPressed.connect(self._add)
        self._button = button("add_point", "Add", "Add the typed point.", self._add)
        self.arrange(view, hbox(self.entry, self._button), spacing=6)
        document.selection_changed.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_columns()

    def refresh(self) -> None:
        if self.view.state() == QAbstractItemView.State.EditingState:
            self.throttle.start(100)
            return
        self._syncing = True
        if self.model.show_outcome(self.outcome):
            self.view.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
            self._fit_columns()
        self._syncing = False
        self._select_in_table()
        kind = self.document.scene.points.kind
        for widget in (self.entry, self._button):
            widget.setVisible(kind in ("numbers", "strings"))
        last = _last_field(self.document.scene)
        numbers = _needed(self.document.scene) + (f" and its {last[0]}" if last else "")
        self.entry.setPlaceholderText(
            "New string" if kind == "strings" else f"New point: {numbers}, with spaces between"
        )

    def slide_content(self) -> Part:
        if not self.model.rowCount():
            raise InputError("There are no points.")
        return TablePart.of(self.model)

    def _fit_columns(self) -> None:
        self.view.resizeColumnsToContents()
        widest = self.view.fontMetrics().horizontalAdvance("−0.000000")
        for index, column in enumerate(self.model.columns):
            if column.title in ("y·f(x)", "f(x)", "α", "ξ", "loss"):
                self.view.setColumnWidth(index, widest)
            self.view.setColumnWidth(index, min(self.view.columnWidth(index), 4 * widest))

    def _add(self) -> None:
        document, typed = self.document, self.entry.text()
        if typed and document.attempt(lambda s: _with_typed_point(s, typed, document.label), "new point"):
            self.entry.clear()
            document.select(document.scene.points.ids[-1:])
            self._bring_into_view(int(document.scene.points.ids[-1]))

    def _bring_into_view(self, point: int) -> None:
        """Items that are not in the plane are placed by the model, and the canvas follows those itself."""
        scene, plane = self.document.scene, self._canvas.plane.viewport
        if scene.is_plane:
            place = filled_items(scene)[scene.points.rows([point])]
            if not plane.contains(plane.to_pixels(place)).all():
                self._canvas.plane.set_limits(
                    around(np.vstack([np.reshape(plane.view, (2, 2)).T, place]), 0.06)
                )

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
