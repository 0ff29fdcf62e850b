"""The numbers of the model on the canvas. Their digits never shift the layout."""

from collections.abc import Collection

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from svmviz.live.document import Document
from svmviz.live.events import Timer
from svmviz.report import SUMMARY
from svmviz.ui.control_panel import ControlPanel
from svmviz.ui.layouts import hbox, set_layout, vbox
from svmviz.ui.widgets import RIGHT, ElidedLabel, Label, describe, named, rule, set_tone, tip
from svmviz.views.numbers import ModelNumbers

DRAG_SECONDS = 0.05  # between two refreshes during a drag; no one reads digits faster


class _ObjectiveBar(QWidget):
    """The penalty and the loss term, as shares of the objective in one bar."""

    def __init__(self, document: Document, numbers: ModelNumbers) -> None:
        super().__init__()
        self._document, self._numbers = document, numbers
        self.setFixedHeight(9)
        describe(
            self, "Shares of the objective", "The penalty's share of the objective, then the errors' share."
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        share = self._numbers.penalty_share()
        bar, theme = QRectF(0, 2, self.width(), 5), self._document.style.theme
        with QPainter(self) as painter:
            painter.fillRect(bar, QColor(theme.rule if share is None else theme.ghost))
            if share is not None:
                bar.setWidth(bar.width() * share)
                painter.fillRect(bar, QColor(theme.accent))


class _Row(QWidget):
    def __init__(self, key: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.title = Label(tone="muted")
        self.swatch = Label("■")
        self.swatch.setVisible(key in ("penalty", "loss"))
        self.value = named(ElidedLabel(align=RIGHT), f"reading_{key}")
        set_layout(self, hbox(self.title, self.swatch, (self.value, 1), spacing=4))

    def set_title(self, title: str, explanation: str) -> None:
        if (title, explanation) != (self.title.text(), self.value.accessibleDescription()):
            self.title.setText(title)
            self.title.setToolTip(tip(explanation))
            describe(self.value, title, explanation)


class Numbers(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._numbers = numbers = ModelNumbers(document)
        self._rows = {key: _Row(key, self) for key in SUMMARY}
        self._objective_bar = _ObjectiveBar(document, numbers)
        self._objective_bar.setParent(self)
        column = vbox(spacing=4)
        set_layout(self, column)
        self._machine = ControlPanel(document, numbers.machine)
        column.addWidget(self._machine)
        self._grid, self._columns = QGridLayout(), 1
        self._grid.setVerticalSpacing(4)
        self._grid.setHorizontalSpacing(28)
        self._arranged: object = None
        column.addLayout(self._grid)
        self._remarks = ControlPanel(document, numbers.remarks)
        self._rule = rule()
        self._comparisons = ControlPanel(document, numbers.comparisons)
        for widget in (self._remarks, self._rule, self._comparisons):
            column.addWidget(widget)
        self._throttle = Timer(document.loop, DRAG_SECONDS, self.refresh)
        document.figure_changed.connect(self._follow_figure)
        document.style_changed.connect(self._recolour)
        self._recolour()
        self.refresh()

    def show_only(self, keys: Collection[str] | None, more: bool = False) -> None:
        self._numbers.show_only(keys, more)
        self.refresh()

    def set_columns(self, columns: int) -> None:
        if columns != self._columns:
            self._columns = columns
            self.refresh()

    def _arrange(self, keys: list[str]) -> None:
        if self._arranged == (keys, self._columns):
            return
        self._arranged = keys, self._columns
        shown: list[QWidget] = [self._rows[key] for key in keys]
        if "penalty" in keys and "loss" in keys and self._columns == 1:
            shown.insert(keys.index("loss") + 1, self._objective_bar)
        for widget in (*self._rows.values(), self._objective_bar):
            self._grid.removeWidget(widget)
            widget.setVisible(widget in shown)
        for index, widget in enumerate(shown):
            column, row = divmod(index, -(-len(shown) // self._columns))
            self._grid.addWidget(widget, row, column)
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, column < self._columns)

    def _follow_figure(self) -> None:
        if self._document.figure.fine or not self._document.history.in_gesture:
            self.refresh()
        elif not self._throttle.active:
            self._throttle.start()

    def refresh(self) -> None:
        self._throttle.stop()
        shown, fit = self._numbers.readings(), self._document.machine_outcome.fit
        for key, reading in shown.items():
            self._rows[key].set_title(reading.title, reading.explanation)
            self._rows[key].value.setText(reading.text)
        set_tone(self._rows["status"].value, "warning" if fit and fit.status == "not_separable" else "")
        self._arrange(list(shown))
        self._objective_bar.update()
        for panel in (self._machine, self._remarks, self._comparisons):
            panel.refresh()
            panel.setVisible(not panel.is_empty)
        self._rule.setVisible(not self._comparisons.is_empty)

    def _recolour(self) -> None:
        theme = self._document.style.theme
        for key, colour in (("penalty", theme.accent), ("loss", theme.ghost)):
            self._rows[key].swatch.setStyleSheet(f"color: {colour}")
