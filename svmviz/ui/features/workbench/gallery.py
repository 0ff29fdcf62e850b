"""Selected graphs or images, drawn with their kernel values, and the items with the largest K."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import number
from svmviz.figure.captions import item_text, point_name, shortened
from svmviz.figure.kernel_values import Comparison, compare
from svmviz.live.document import Document
from svmviz.ui.dock_view import DockView
from svmviz.ui.layouts import hbox
from svmviz.ui.paint.items import paint_item
from svmviz.ui.paint.marks import paint_mark
from svmviz.ui.parts import ARROWS, extends
from svmviz.ui.slide.layout import Column, Painted, Part
from svmviz.ui.slide.text import Text
from svmviz.ui.style import Style
from svmviz.ui.widgets import ElidedLabel, describe, named

MOST_CARDS = 12
GAP = 8


class Gallery(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.comparison: Comparison | None = None
        describe(self, "Items", "Click an item to select it; Shift adds it. The arrow keys step through all.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(120, 60)
        document.style_changed.connect(self.update)

    def cards(self) -> list[tuple[int, QRectF]]:
        return self._cards_in(QRectF(self.rect()), self._document.style.scale)

    def _cards_in(self, rect: QRectF, scale: float) -> list[tuple[int, QRectF]]:
        """The row and the rectangle of each card: the selected items, then those with the largest K."""
        if self.comparison is None or not len(self.comparison.rows):
            return []
        card_width = max(0.85 * rect.height(), 150 * scale)
        fitting = int(np.clip(rect.width() // card_width, 2, MOST_CARDS))
        most_similar = np.argsort(-self.comparison.values, kind="stable")[: 2 * MOST_CARDS].tolist()
        rows = list(dict.fromkeys([*self.comparison.rows.tolist(), *most_similar]))[:fitting]
        step = (rect.width() + GAP) / fitting
        return [
            (row, QRectF(rect.x() + k * step + 1, rect.y() + 1, step - GAP - 2, rect.height() - 2))
            for k, row in enumerate(rows)
        ]

    def caption(self, row: int) -> str:
        assert self.comparison is not None
        names = (point_name(self.comparison.scene, each) for each in (self.comparison.rows[0], row))
        return f"K({', '.join(names)}) = {number(self.comparison.values[row], 3)}"

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter, QRectF(self.rect()), self._document.style, False)

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        comparison = self.comparison
        if comparison is None or comparison.scene.points.kind not in ("graphs", "images"):
            return
        line, points, centred = 22 * style.scale, comparison.scene.points, Qt.AlignmentFlag.AlignCenter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for row, box in self._cards_in(rect, style.scale):
            chosen = row in comparison.rows
            painter.setPen(style.pen(style.theme.accent, 2) if chosen else style.pen(style.theme.rule, 1))
            painter.setBrush(QColor(style.theme.background))
            painter.drawRoundedRect(box, 5, 5)
            if box.height() > 2 * line + 20:
                paint_item(painter, points.items[row], box.adjusted(10, line + 3, -10, -line - 3), style)
            label = int(points.labels[row]) * (comparison.scene.model_type.has_classes)
            paint_mark(
                painter,
                point_mark(style, label, 4.5 * style.scale),
                box.left() + line / 2 + 2,
                box.top() + line / 2 + 2,
            )
            painter.setFont(style.font(12))
            painter.setPen(QColor(style.theme.muted))
            top = QRectF(box.left() + line, box.top() + 2, box.width() - line - 6, line)
            group = shortened(comparison.scene.class_names[points.labels[row]], 30)
            name = f"{point_name(comparison.scene, row)}: {item_text(comparison.scene, row)}, class {group}"
            name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(top.width()))
            painter.drawText(top, Qt.AlignmentFlag.AlignVCenter, name)
            painter.setFont(style.font(12, chosen))
            painter.setPen(QColor(style.theme.foreground))
            painter.drawText(
                QRectF(box.left(), box.bottom() - line - 1, box.width(), line), centred, self.caption(row)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for row, box in self.cards():
            if box.contains(event.position()) and self.comparison:
                ids = self.comparison.scene.points.ids
                extend = extends(event)
                self._document.select(
                    np.setxor1d(ids[self.comparison.rows], ids[[row]]) if extend else ids[[row]]
                )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.comparison and len(self.comparison.rows) and event.key() in ARROWS:
            ids = self.comparison.scene.points.ids
            self._document.select([ids[(self.comparison.rows[0] + sum(ARROWS[event.key()])) % len(ids)]])
        else:
            event.ignore()


class GalleryView(DockView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "gallery", caption=ElidedLabel())
        self.cards = named(Gallery(document), "gallery")
        self.follow(lambda outcome: compare(outcome, self._chosen()), self._chosen)
        document.selection_changed.connect(self.work.refresh)
        self.arrange((self.replaceable(self.cards), 1), hbox((self.caption, 3), (self.work, 1)), spacing=6)

    def slide_content(self) -> Part:
        return Column(Painted(self.cards.paint, tallest=0.28), Text(self.caption.text()))

    def _chosen(self) -> list[int]:
        document = self.document
        ids = document.selection[:MOST_CARDS] if len(document.selection) else document.scene.points.ids[:1]
        return list(document.selected_pair or ids.tolist())

    def display(self, comparison: Comparison | None) -> None:
        self.cards.comparison = comparison
        self.cards.update()
        if comparison is None or not len(comparison.rows):
            self.caption.clear()
            return
        kind, first = comparison.scene.points.kind, point_name(comparison.scene, comparison.rows[0])
        if len(comparison.rows) > 1:
            self.caption.setText(f"The selected {kind}, then those with the largest K with {first}.")
        else:
            self.caption.setText(f"{first} and the {kind} with the largest K.")
