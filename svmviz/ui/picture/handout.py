"""A lesson as a PDF file: a handout, or slides."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QSizeF
from PySide6.QtGui import QPageSize, QPainter

from svmviz.files import atomic
from svmviz.lessons.handout import SLIDE, Report, paint_handout, paint_slides
from svmviz.lessons.lesson import Lesson
from svmviz.ui.paint.painter import QtPainter
from svmviz.ui.picture.formats import DPI, PAPER_SIZES, pdf_writer
from svmviz.ui.style import Style


def write_handout(
    lesson: Lesson, path: Path, slides: bool, answers: bool, paper: str, report: Report
) -> None:
    slide = QPageSize(
        QSizeF(*SLIDE) * (72 / DPI), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
    )
    buffer = QBuffer()
    writer = pdf_writer(buffer, slide if slides else QPageSize(PAPER_SIZES[paper]))
    writer.setTitle(lesson.title)
    with QPainter(writer) as qt:
        qt.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter = QtPainter(qt, Style(), vector=True)
        if slides:
            paint_slides(painter, writer.newPage, lesson, answers, report)
        else:
            paint_handout(painter, writer.newPage, lesson, answers, report, (writer.width(), writer.height()))
    atomic.write(path, bytes(buffer.data().data()))
