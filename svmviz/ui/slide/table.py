"""A table on a slide, ruled as in a book. It says how many rows it has no room for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractItemModel, QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmviz.draw.numerals import count
from svmviz.ui.slide.layout import Drawing, Painted, Part, Zoomed
from svmviz.ui.style import Style
from svmviz.ui.widgets import LEFT, RIGHT

MOST_ROWS = 100
_ROW, _PADDING, _WIDEST_PADDING, _SAMPLE = 21, 14, 56, 28  # pixels at scale 1
_MOST_ELIDED = 5  # columns; a table with more leaves some out
_LEAST_ZOOM = 0.8  # a table that would fit at this size is shrunk, not elided


def _full_widths(lines: Sequence[Sequence[str]], style: Style) -> list[float]:
    return [
        max(style.measure(text, bold=True)[0] for text in column) + _PADDING * style.scale
        for column in zip(*lines, strict=True)
    ]


@dataclass
class TablePart(Part):
    headings: Sequence[str]  # with none, it has no rules
    rows: Sequence[Sequence[str]]
    alignments: Sequence[Qt.AlignmentFlag] = (LEFT, RIGHT)
    unlisted: int = 0  # further rows
    pens: Sequence[Callable[[Style], QPen]] = ()  # a legend has a sample line before each row
    stretch: float = 1

    @classmethod
    def of(cls, model: QAbstractItemModel, stretch: float = 1) -> "TablePart":
        def text(row: int, column: int) -> str:
            index = model.index(row, column)
            is_checked = index.data(Qt.ItemDataRole.CheckStateRole) in (Qt.CheckState.Checked, 2)
            return "✓" if is_checked else index.data() or ""

        columns, listed = range(model.columnCount()), min(model.rowCount(), MOST_ROWS)
        headings = [model.headerData(column, Qt.Orientation.Horizontal, 0) for column in columns]
        role = Qt.ItemDataRole.TextAlignmentRole
        return cls(
            headings if any(headings) else [],
            [[text(row, column) for column in columns] for row in range(listed)],
            [Qt.AlignmentFlag(model.index(0, column).data(role) or LEFT) for column in columns],
            model.rowCount() - listed,
            stretch=stretch,
        )

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        lines = len(self.rows) + bool(self.headings) + bool(self.unlisted)
        return min(lines, 3) * _ROW * style.scale, lines * _ROW * style.scale

    def _widths(self, lines: Sequence[Sequence[str]], room: float, style: Style) -> dict[int, float]:
        """Of the columns that are shown. Of many, those before the middle are left out first."""
        widths = dict(enumerate(_full_widths(lines, style)))
        while len(widths) > _MOST_ELIDED and sum(widths.values()) > room:
            del widths[list(widths)[len(widths) // 3]]
        spare = room - sum(widths.values())
        if spare < 0:
            widest = max(widths, key=lambda index: widths[index])
            widths[widest] = max(widths[widest] + spare, room / len(widths))
            return {index: width * room / sum(widths.values()) for index, width in widths.items()}
        extra = min(spare / max(1, len(widths)), _WIDEST_PADDING * style.scale)
        return {index: width + extra for index, width in widths.items()}

    def drawing(self, rect: QRectF, style: Style) -> Drawing:
        lines = [self.headings, *self.rows] if self.headings else self.rows
        needed = self._indent(style) + sum(_full_widths(lines, style)) + 1  # a pixel for rounding
        zoom = rect.width() / needed if _LEAST_ZOOM * needed <= rect.width() < needed else 1.0
        return Zoomed(Painted(self.paint), zoom).drawing(rect, style)

    def _indent(self, style: Style) -> float:
        return _SAMPLE * style.scale * bool(self.pens)

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        theme, height, indent = style.theme, _ROW * style.scale, self._indent(style)
        head, fitting = [self.headings] * bool(self.headings), max(3, int((rect.height() + 1) / height))
        lines = [*head, *self.rows][:fitting]
        widths = self._widths(lines, rect.width() - indent, style)
        unshown_columns = len(self.alignments) - len(widths) if lines else 0
        if len(lines) == fitting and (
            unshown_columns or self.unlisted or len(head) + len(self.rows) > fitting
        ):
            lines.pop()
        whole = QRectF(0, rect.top(), indent + sum(widths.values()), len(lines) * height)
        whole.moveLeft(rect.center().x() - whole.width() / 2)
        for row, line in enumerate(lines):
            font, left, top = (
                style.font(bold=row < len(head)),
                whole.left() + indent,
                whole.top() + row * height,
            )
            painter.setFont(font)
            painter.setPen(QColor(theme.foreground))
            for column, width in widths.items():
                cell = QRectF(left, top, width, height).adjusted(6, 0, -6, 0)
                text = QFontMetricsF(font).elidedText(line[column], Qt.TextElideMode.ElideRight, cell.width())
                painter.drawText(cell, self.alignments[column] | Qt.TextFlag.TextSingleLine, text)
                left += width
            if self.pens:
                painter.setPen(self.pens[row](style))
                painter.drawLine(
                    QLineF(whole.left(), top + height / 2, whole.left() + indent, top + height / 2)
                )
        for y, thickness in ((0, 1.2), (height, 0.6), (whole.height(), 1.2)) if head else ():
            painter.fillRect(
                QRectF(whole.left(), whole.top() + y, whole.width(), thickness), theme.foreground
            )
        unshown = {"row": len(head) + len(self.rows) + self.unlisted - len(lines), "column": unshown_columns}
        if words := " and ".join(count(amount, noun) for noun, amount in unshown.items() if amount):
            painter.setFont(style.font(11))
            painter.setPen(QColor(theme.muted))
            below = QRectF(rect.left(), whole.bottom(), rect.width(), height)
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, f"Not shown: {words}")
