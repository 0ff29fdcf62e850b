"""The items from best to worst, the pairs with their α and ξ, and how well the two agree."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QTabWidget

from svmviz.draw.numerals import number, percent
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.errors import InputError
from svmviz.figure.captions import item_text, point_name
from svmviz.figure.outcome import loss_has_margin
from svmviz.figure.ranking import agreement
from svmviz.ui.dock_view import DockView
from svmviz.ui.host import Host
from svmviz.ui.parts import button
from svmviz.ui.slide.layout import Column, Part, Row
from svmviz.ui.slide.table import TablePart
from svmviz.ui.slide.text import Text, heading
from svmviz.ui.tables import Index, Role, Table, TableModel
from svmviz.ui.widgets import CENTER, ElidedLabel, describe, named

_DIFFERENCES = "Each pair as one point, better − worse."
_WIDEST = {"item": "#0000", "score": "−0.000888", **dict.fromkeys(("α", "ξ", "loss"), "0.000888")}


def _rounded(scores: Floats) -> Floats:
    """Rounded, so that floating-point error neither breaks a tie nor shows as a score."""
    size = float(np.nanmax(np.abs(scores), initial=0)) or 1.0
    return size * np.round(scores / size, 9)


def _ranks(queries: Ints, scores: Floats) -> Ints:
    """The rank of each item within its query, from 1, for sorted items. Equal scores share a rank."""
    position, first = np.arange(len(queries)), np.searchsorted(queries, queries)
    new = (position == first) | (scores != np.roll(scores, 1))
    return np.maximum.accumulate(position * new) - first + 1


class _RankingModel(TableModel):
    """`rows` are indices in order. Each column is a function from a position and its index to text."""

    def fill(self, order: Ints, columns: dict[str, Callable[[int, int], str]]) -> None:
        self._texts = list(columns.values())
        self.set_rows(list(columns), order)

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.DisplayRole:
            return self._texts[index.column()](index.row(), int(self.rows[index.row()]))
        return CENTER if role == Role.TextAlignmentRole else None


class _RankingTable(Table):
    """Each column is wide enough for its longest possible number, so that the widths stay still."""

    def reset(self) -> None:
        super().reset()
        self._size_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _size_columns(self) -> None:
        model, metrics = self.model(), self.fontMetrics()
        titles = [model.headerData(k, Qt.Orientation.Horizontal, 0) for k in range(model.columnCount())]
        widths = [metrics.horizontalAdvance(_WIDEST.get(title, title)) + 9 for title in titles]
        spare = max(0, self.viewport().width() - sum(widths))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + spare // len(widths))


class Order(DockView):
    refresh_ms = 100

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "ranking")
        self._outcome = self.outcome  # that the tables show
        self._syncing = False
        self.setMinimumWidth(260)
        self.items, self.pairs = _RankingModel(self), _RankingModel(self)
        self.in_order, self.tau = ElidedLabel(), ElidedLabel()
        describe(
            self.in_order, "Pairs in order", "The share of pairs in which the better item scores higher."
        )
        describe(self.tau, "Kendall's τ", "(pairs in order − pairs out of order) / pairs: from −1 to 1.")
        self._tables = {}
        tabs = QTabWidget()
        for title, model in (("Items", self.items), ("Pairs", self.pairs)):
            self._tables[model] = table = named(_RankingTable(model, title), f"ranked_{title.lower()}")
            table.setSelectionMode(Table.SelectionMode.SingleSelection)
            table.selectionModel().selectionChanged.connect(lambda *_, model=model: self._select(model))
            tabs.addTab(table, title)
        self._differences = button(
            "show_differences", "Show the differences", _DIFFERENCES, lambda: host.open_dock("differences")
        )
        form = QFormLayout()
        form.setHorizontalSpacing(14)
        form.addRow("Pairs in order", self.in_order)
        form.addRow("Kendall's τ", self.tau)
        self.arrange(form, tabs, self._differences, spacing=6)
        self.document.selection_changed.connect(self._follow_selection)

    def refresh(self) -> None:
        before, self._outcome = self._outcome, (outcome := self.outcome)
        if not outcome.model_type.has_pairs:
            return
        if outcome is before and self.items.headings:
            self._follow_selection()
            return
        scene, points, scores = outcome.scene, outcome.scene.points, outcome.decision
        fit, linear_in_plane = outcome.machine, scene.is_plane and kernel_type_of(scene.settings).is_linear
        self._differences.setEnabled(linear_in_plane)
        self._differences.setToolTip(
            _DIFFERENCES if linear_in_plane else "It needs plane points and the linear kernel."
        )
        scores = _rounded(scores)
        order = np.lexsort((-scores, points.queries))
        ranks = _ranks(points.queries[order], scores[order])
        columns: dict[str, Callable[[int, int], str]] = {}
        if len(points) and np.ptp(points.queries):
            columns["query"] = lambda _, row: str(points.queries[row])
        columns["place"] = lambda place, _: str(ranks[place]) if fit else "—"
        columns["item"] = lambda _, row: (
            point_name(scene, row) if points.kind == "numbers" else item_text(scene, row)
        )
        columns["score"] = lambda _, row: number(scores[row], 3)
        if not np.isnan(points.grades).all():
            columns["grade"] = lambda _, row: number(points.grades[row])
        self._syncing = True
        self.items.fill(order, columns)
        columns = {
            "better": lambda _, pair: point_name(outcome.scene, outcome.pairs[pair, 0]),
            "worse": lambda _, pair: point_name(outcome.scene, outcome.pairs[pair, 1]),
            "α": lambda _, pair: number(outcome.alpha[pair], 3) if fit and fit.has_support else "—",
            "ξ" if loss_has_margin(scene) else "loss": lambda _, pair: number(
                outcome.slack[pair] * outcome.has_slack[pair], 3
            ),
        }
        self.pairs.fill(np.argsort(-outcome.slack * outcome.has_slack, kind="stable"), columns)
        self._syncing = False
        self._follow_selection()
        differences = (
            fit.examples.scores(_rounded(fit.decision))[fit.examples.weights > 0] if fit else np.empty(0)
        )
        share, tau = agreement(differences) if fit else (0.0, None)
        self.in_order.setText(
            f"{(differences > 0).sum():,} of {len(differences):,}, {percent(share)}" if fit else "—"
        )
        self.tau.setText(number(tau, 3))

    def slide_content(self) -> Part:
        if not self._outcome.model_type.has_pairs:
            raise InputError("The ranked list needs the Rank task.")
        items, pairs = TablePart.of(self.items), TablePart.of(self.pairs)
        summary = f"Pairs in order: {self.in_order.text()}. Kendall's τ = {self.tau.text()}."
        return Column(Row(heading("Items"), heading("Pairs")), Row(items, pairs), Text(summary, centred=True))

    def _select(self, model: _RankingModel) -> None:
        rows = self._tables[model].selectionModel().selectedRows()
        if self._syncing or not rows:
            return
        ids, index = self._outcome.scene.points.ids, model.rows[rows[0].row()]
        if model is self.items:
            self.document.select([ids[index]])
        else:
            self.document.select(pair=tuple(ids[self._outcome.pairs[index]].tolist()))

    def _follow_selection(self) -> None:
        if not self.isVisible() or not self._outcome.model_type.has_pairs:
            return
        ids, document = self._outcome.scene.points.ids, self.document
        (better, worse), (better_id, worse_id) = self._outcome.pairs.T, document.selected_pair or (-1, -1)
        chosen = {
            self.items: ids == (document.selection[0] if len(document.selection) == 1 else -1),
            self.pairs: (ids[better] == better_id) & (ids[worse] == worse_id),
        }
        flags = QItemSelectionModel.SelectionFlag
        self._syncing = True
        for model, table in self._tables.items():
            table.clearSelection()
            for row in np.flatnonzero(chosen[model][model.rows])[:1]:
                table.selectionModel().select(model.index(row, 0), flags.Select | flags.Rows)
        self._syncing = False
