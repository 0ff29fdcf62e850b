"""The search box and its list of matches, over the top of the window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from svmviz.ui.features.command_search.entries import entries
from svmviz.ui.features.command_search.matching import matches
from svmviz.ui.host import Host, SearchEntry
from svmviz.ui.layouts import set_layout, vbox
from svmviz.ui.widgets import RIGHT, ElidedLabel, named

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_WIDTH = 700  # in pixels at scale 1
_MOST_ROWS = 9


class SearchPopup(QDialog):
    def __init__(self, host: Host) -> None:
        super().__init__(host, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._host, self._entries, style = host, entries(host), host.document.style
        self.found: list[SearchEntry] = []
        self.box = named(QLineEdit(maxLength=80), "search_box")
        self.box.setPlaceholderText("Type a few letters: rbf, three classes, dual, logistic, 6.4…")
        self.box.setAccessibleName("Search")
        self._list = QTreeWidget(columnCount=2)
        self._list.setAccessibleName("Matches")
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setUniformRowHeights(True)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._explanation = ElidedLabel(tone="muted")
        set_layout(self, vbox(self.box, self._list, self._explanation, spacing=6), (10, 10, 10, 8))
        self.setStyleSheet(
            f"QWidget {{ font-size: {style.font(14).pixelSize()}px; }}"
            f"QDialog {{ border: 1px solid {style.theme.muted}; }}"
            f"QLineEdit {{ padding: 4px; }} QTreeView::item {{ height: {round(24 * style.scale)}px; }}"
        )
        self.box.textChanged.connect(self._search)
        self.box.returnPressed.connect(self._run)
        self._list.itemClicked.connect(self._run)
        self._list.currentItemChanged.connect(self._explain)
        self.setFixedWidth(min(round(_WIDTH * style.scale), host.width() - 40))
        self._list.ensurePolished()
        self.move(host.mapToGlobal(QPoint((host.width() - self.width()) // 2, 70)))
        self._search()
        self.box.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            self._list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    @property
    def _current(self) -> SearchEntry | None:
        return self.found[row] if (row := self._list.currentIndex().row()) >= 0 else None

    def _search(self) -> None:
        self._list.clear()
        self.found = matches(self._entries, self.box.text())
        muted = QColor(self._host.document.style.theme.muted)
        for entry in self.found:
            texts = [
                entry.title + "  ✓" * entry.checked,
                "    ".join(filter(None, (entry.place, entry.keys))),
            ]
            item = QTreeWidgetItem(self._list, texts)
            item.setTextAlignment(1, RIGHT)
            for column in (1,) if entry.enabled else (0, 1):
                item.setForeground(column, muted)
        self._list.setCurrentIndex(self._list.model().index(0, 0))
        self._explain()
        self._list.setVisible(bool(self.found))
        self._list.setFixedHeight(min(len(self.found), _MOST_ROWS) * max(self._list.sizeHintForRow(0), 0) + 4)
        self.adjustSize()

    def _explain(self) -> None:
        if entry := self._current:
            self._explanation.setText("Not available now. " * (not entry.enabled) + entry.explanation)
        else:
            self._explanation.setText("Nothing matches.")

    def _run(self) -> None:
        if (entry := self._current) and entry.enabled:
            self.close()
            if entry.pauses_lesson:
                self._host.lesson_pause_requested.emit()
            entry.run()
