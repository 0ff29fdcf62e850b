"""A PDF with two pages for each student: the sheets, or the key."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter

from svmviz.lessons.sheets.kinds import CONVENTIONS
from svmviz.lessons.sheets.problem import Passage, Sheet
from svmviz.ui.picture.formats import pdf_writer
from svmviz.ui.sheets import diagram
from svmviz.ui.style import LIGHT, Style

PAGE_SIZES = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
PROBLEMS_ON_PAGE = 3
_MARGIN = 46  # all lengths are in pixels of the page, 96 to the inch
_TEXT_SIZE, _LEAST_TEXT_SIZE = 13, 8
_INDENT, _GAP = 22, 4
_STYLE = Style(LIGHT)
_WRAP = Qt.TextFlag.TextWordWrap


class Booklet:
    def __init__(
        self, title: str, footer: str, buffer: QBuffer, writer: QPdfWriter, painter: QPainter
    ) -> None:
        self._title, self._buffer, self._writer, self._painter = title, buffer, writer, painter
        self._footer = footer
        self._area = QRectF(_MARGIN, _MARGIN, writer.width() - 2 * _MARGIN, writer.height() - 2 * _MARGIN)
        self._is_blank = True

    def pdf(self) -> bytes:
        """The file, once the booklet is closed."""
        return bytes(self._buffer.data().data())

    def add(self, sheet: Sheet, passages: Sequence[Passage]) -> None:
        """One passage for each problem of the sheet."""
        starts = range(0, len(passages), PROBLEMS_ON_PAGE)
        for page, first in enumerate(starts, 1):
            if not self._is_blank:
                self._writer.newPage()
            self._is_blank = False
            top = self._heading(sheet, page, len(starts))
            height = (self._area.bottom() - top) / PROBLEMS_ON_PAGE
            for slot, passage in enumerate(passages[first : first + PROBLEMS_ON_PAGE]):
                box = QRectF(self._area.left(), top + slot * height, self._area.width(), height)
                self._problem(f"{first + slot + 1}. {sheet.problems[first + slot].title}", passage, box)

    def _write(self, lines: Sequence[str], box: QRectF, size: int, colour: str, bold: bool = False) -> float:
        """Wrapped plain text, made smaller if the box needs it. Returns the height at which it ends."""
        painter = self._painter
        for fitted in range(size, _LEAST_TEXT_SIZE - 1, -1):
            painter.setFont(_STYLE.font(fitted, bold))
            placed, top = [], box.top()
            for line in lines:
                indent, text = _INDENT * line.startswith("\t"), line.removeprefix("\t")
                room = QRectF(box.left() + indent, top, box.width() - indent, self._area.height())
                placed.append((room, text))
                top += painter.boundingRect(room, _WRAP, text).height() + _GAP
            if top - _GAP <= box.bottom():
                break
        painter.setPen(QColor(colour))
        for room, text in placed:
            painter.drawText(room, _WRAP, text)
        return top

    def _heading(self, sheet: Sheet, page: int, pages: int) -> float:
        left, top, width = self._area.left(), self._area.top(), self._area.width()
        place = f"{self._footer}Page {page} of {pages}"
        self._painter.setFont(_STYLE.font(11))
        self._painter.setPen(QColor(LIGHT.muted))
        self._painter.drawText(
            QRectF(left, self._area.bottom(), width, 20), Qt.AlignmentFlag.AlignRight, place
        )
        title = f"{self._title} for student {sheet.student}"
        top = self._write([title], QRectF(left, top, width, 30), 18, LIGHT.foreground, bold=True)
        return self._write([CONVENTIONS], QRectF(left, top, width, 40), 11, LIGHT.muted) + _GAP

    def _problem(self, title: str, passage: Passage, box: QRectF) -> None:
        diagram.paint_diagram(
            self._painter, passage.diagram, box.right() - diagram.WIDTH, box.top() + 2 * _GAP
        )
        self._painter.setPen(_STYLE.pen(LIGHT.muted, 0.6))
        self._painter.drawLine(QLineF(box.topLeft(), box.topRight()))
        text = box.adjusted(0, 2 * _GAP, -diagram.WIDTH - _GAP, -_GAP)
        text.setTop(self._write([title], text, 14, LIGHT.foreground, bold=True))
        self._write(passage.lines, text, _TEXT_SIZE, LIGHT.foreground)


@contextmanager
def booklet(paper: str, title: str, footer: str = "") -> Iterator[Booklet]:
    buffer = QBuffer()
    writer = pdf_writer(buffer, QPageSize(PAGE_SIZES[paper]))
    writer.setTitle(title)
    with QPainter(writer) as painter:
        yield Booklet(title, footer, buffer, writer, painter)
