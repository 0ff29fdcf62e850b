"""A PDF of students' sheets, or of their keys."""

import re
from collections.abc import Sequence
from typing import Self

from PySide6.QtCore import QBuffer, QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter

from svmviz.draw.numerals import count
from svmviz.homework.assignment import Assignment
from svmviz.homework.problems import CONVENTIONS
from svmviz.homework.sheet import Sheet, SheetProblem
from svmviz.ui.picture.formats import PAPER_SIZES, pdf_writer
from svmviz.ui.sheets import diagram
from svmviz.ui.style import LIGHT, Style, as_pen

_INSTRUCTIONS = f"{CONVENTIONS} Write each answer in its box: exactly, or to three significant figures."
_ON_FIRST_PAGE, _ON_LATER_PAGES = 2, 3  # problems
_MARGIN = 46  # all lengths are in pixels of the page, 96 to the inch
_TEXT_SIZE, _SMALL_SIZE, _LEAST_SIZE = 13, 11, 8
_INDENT, _GAP = 22, 4
_LABEL_HEIGHT, _BOX_HEIGHT, _WIDEST_BOX = 17, 32, 110
_STYLE = Style(LIGHT)
_WRAP = Qt.TextFlag.TextWordWrap
_Align = Qt.AlignmentFlag


def _unbroken(text: str) -> str:
    """The text with no place for a line to break within a formula."""
    text = re.sub(r", (?=[^()]*\))", ",\N{NO-BREAK SPACE}", text)
    return re.sub(r" ([=<>≈≥+−]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)


class Booklet:
    """Add sheets inside a `with` block, and then take the `pdf`."""

    def __init__(self, assignment: Assignment, is_key: bool = False) -> None:
        self._assignment, self._is_key = assignment, is_key
        self._title = f"Key: {assignment.title}" if is_key else assignment.title
        self._buffer, self._painter = QBuffer(), QPainter()
        self._writer = pdf_writer(self._buffer, QPageSize(PAPER_SIZES[assignment.paper]))
        self._writer.setTitle(self._title)
        page = QRectF(0, 0, self._writer.width(), self._writer.height())
        self._area = page.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        self._is_blank = True

    def __enter__(self) -> Self:
        self._painter.begin(self._writer)
        return self

    def __exit__(self, *_: object) -> None:
        self._painter.end()

    @property
    def pdf(self) -> bytes:
        return bytes(self._buffer.data().data())

    def add(self, sheet: Sheet) -> None:
        first, later = sheet.problems[:_ON_FIRST_PAGE], sheet.problems[_ON_FIRST_PAGE:]
        pages = [first, *(later[at : at + _ON_LATER_PAGES] for at in range(0, len(later), _ON_LATER_PAGES))]
        for page, problems in enumerate(pages, 1):
            if not self._is_blank:
                self._writer.newPage()
            self._is_blank = False
            self._footer(sheet, f"Page {page} of {len(pages)}")
            top = self._heading(sheet) if page == 1 else self._area.top()
            height = (self._area.bottom() - top) / max(len(problems), _ON_FIRST_PAGE)
            for slot, problem in enumerate(problems):
                self._problem(
                    problem, QRectF(self._area.left(), top + slot * height, self._area.width(), height)
                )

    def _label(self, text: str, box: QRectF, align: Qt.AlignmentFlag, size: int, colour: str) -> None:
        self._painter.setFont(_STYLE.font(size))
        self._painter.setPen(QColor(colour))
        self._painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)

    def _write(self, lines: Sequence[str], box: QRectF, size: int, colour: str, bold: bool = False) -> float:
        """Wrapped plain text, made smaller if the box needs it. Returns the height at which it ends."""
        painter = self._painter
        for fitted in range(size, _LEAST_SIZE - 1, -1):
            painter.setFont(_STYLE.font(fitted, bold))
            placed, top = [], box.top()
            for line in lines:
                indent, text = _INDENT * line.startswith("\t"), line.removeprefix("\t")
                room = QRectF(box.left() + indent, top, box.width() - indent, self._area.height())
                placed.append((room, text))
                top += painter.boundingRect(room, _WRAP, text).height() + (
                    _GAP if fitted == size else _GAP / 2
                )
            if top - _GAP <= box.bottom():
                break
        painter.setPen(QColor(colour))
        for room, text in placed:
            painter.drawText(room, _WRAP, text)
        return top

    def _footer(self, sheet: Sheet, page: str) -> None:
        """Only the key has the seed, from which a student could make the key."""
        box = QRectF(self._area.left(), self._area.bottom() + _GAP, self._area.width(), 30)
        right = f"Seed {self._assignment.seed}. {page}" if self._is_key else page
        self._label(right, box, _Align.AlignRight, _SMALL_SIZE, LIGHT.muted)
        self._write(
            [f"Student {sheet.student}"], box.adjusted(0, 0, -box.width() / 2, 0), _SMALL_SIZE, LIGHT.muted
        )

    def _heading(self, sheet: Sheet) -> float:
        due = [f"Due: {self._assignment.due}"] if self._assignment.due else []
        details = "      ".join([f"Student: {sheet.student}", *due, f"Total: {count(sheet.marks, 'mark')}"])
        box = QRectF(self._area)
        box.setTop(self._write([self._title], box, 22, LIGHT.foreground, bold=True))
        box.setTop(self._write([details], box, 14, LIGHT.foreground) + _GAP)
        return self._write([_unbroken(_INSTRUCTIONS)], box, 12, LIGHT.muted) + 2 * _GAP

    def _problem(self, problem: SheetProblem, box: QRectF) -> None:
        """The text beside the figure, and under both a row of answer boxes."""
        self._painter.setPen(as_pen(_STYLE.stroke(LIGHT.muted, 0.6)))
        self._painter.drawLine(QLineF(box.topLeft(), box.topRight()))
        upper = box.adjusted(0, 2 * _GAP, 0, -_LABEL_HEIGHT - _BOX_HEIGHT - 4 * _GAP)
        scale = min(1.0, upper.height() / diagram.HEIGHT)
        left = box.right() - scale * diagram.WIDTH
        shown = problem.solved_diagram if self._is_key else problem.diagram
        diagram.paint_diagram(self._painter, shown, left, upper.top(), scale)
        text = upper.adjusted(0, 0, left - box.right() - _GAP, 0)
        heading = f"Problem {problem.number}. {problem.title} ({count(problem.marks, 'mark')})"
        text.setTop(self._write([heading], text, 14, LIGHT.foreground, bold=True))
        tasks = [f"({part.letter}) {part.text}\N{NO-BREAK SPACE}[{part.marks}]" for part in problem.parts]
        lines = [*problem.given, *(problem.solution if self._is_key else tasks)]
        end = self._write(list(map(_unbroken, lines)), text, _TEXT_SIZE, LIGHT.foreground)
        self._answer_boxes(problem, max(end, upper.top() + scale * diagram.HEIGHT) + _GAP)

    def _answer_boxes(self, problem: SheetProblem, top: float) -> None:
        """Those of one part stand together, and the first has the part's letter."""
        boxes = [
            (f"({part.letter}) {question.label}" if not index else question.label, question, not index)
            for part in problem.parts
            for index, question in enumerate(part.questions)
        ]
        self._painter.setFont(_STYLE.font(_SMALL_SIZE))
        least = [self._painter.fontMetrics().horizontalAdvance(label) + _GAP for label, _, _ in boxes]
        room = self._area.width() - _GAP * (len(boxes) - 1) - 3 * _GAP * (len(problem.parts) - 1)
        usual = next((w for w in range(_WIDEST_BOX, 0, -1) if sum(max(w, each) for each in least) <= room), 0)
        left = self._area.left() - 3 * _GAP
        for (label, question, is_first), needed in zip(boxes, least, strict=True):
            box = QRectF(left + 3 * _GAP * is_first, top + _LABEL_HEIGHT, max(usual, needed), _BOX_HEIGHT)
            self._label(
                label, box.translated(0, -_LABEL_HEIGHT), _Align.AlignLeft, _SMALL_SIZE, LIGHT.foreground
            )
            self._painter.setPen(as_pen(_STYLE.stroke(LIGHT.muted, 0.9)))
            self._painter.drawRect(box)
            if self._is_key:
                self._label(question.key(), box, _Align.AlignCenter, _TEXT_SIZE, LIGHT.foreground)
            left = box.right() + _GAP
