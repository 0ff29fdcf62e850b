"""A legend: rows of sample marks and lines, each with its text."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPen

from svmviz.draw.marks import Mark
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import paint_mark
from svmviz.ui.style import faded

ROW_HEIGHT = 18  # pixels at scale 1

Entry = tuple[Mark | QPen, str]


def draw_legend(
    ctx: PaintContext,
    rows: Sequence[Sequence[Entry]],
    left: float,
    top: float,
    boxed: bool = False,
    room: float = math.inf,
) -> None:
    """`boxed` puts the background colour behind each entry. A row wider than `room` is made smaller."""
    scale, painter = ctx.style.scale, ctx.painter
    for index, row in enumerate(rows):
        needed = sum(ctx.measure(text, 11.5)[0] + 33 * scale for _, text in row) - 11 * scale
        shrink = room / needed if needed > room > 0 else 1.0
        painter.save()
        painter.scale(shrink, shrink)
        x, y = left / shrink, (top + (index + 0.5) * ROW_HEIGHT * scale) / shrink
        for sample, text in row:
            width = ctx.measure(text, 11.5)[0]
            if boxed:
                box = QRectF(x - 3, y - ROW_HEIGHT / 2 * scale, width + 30 * scale, ROW_HEIGHT * scale)
                painter.fillRect(box, faded(ctx.theme.background, 0.88))
            if isinstance(sample, Mark):
                paint_mark(painter, sample, x + 9 * scale, y)
            else:
                painter.setPen(sample)
                painter.drawLine(QLineF(x, y, x + 18 * scale, y))
            ctx.text(text, np.array([x + 22 * scale + width / 2, y]), ctx.theme.foreground, 11.5)
            x += width + 33 * scale
        painter.restore()
