"""The hover card, which the canvas paints over the figure and exports omit."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Graph, Image
from svmviz.figure.layers.pointer import hover_lines
from svmviz.figure.outcome import Outcome
from svmviz.figure.pixel_columns import picture_of
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.items import paint_item
from svmviz.ui.style import faded


def card(ctx: PaintContext, outcome: Outcome, pointer: Floats, row: int | None, pair: int | None) -> None:
    scale, painter = ctx.style.scale, ctx.painter
    item = None if row is None else picture_of(ctx.scene, row) or ctx.scene.points.items[row]
    lines = hover_lines(ctx, outcome, pointer, row, pair)
    if not lines:
        return
    titled = len(lines) > 1
    sizes = [ctx.measure(line, 12, titled and not index) for index, line in enumerate(lines)]
    padding, line_height = (8 if titled else 4) * scale, sizes[0][1] + 2 * scale * titled
    preview = 150 * scale if isinstance(item, Graph | Image) else 0.0
    width = max(preview, *(size[0] for size in sizes)) + 2 * padding
    height = len(lines) * line_height + preview + 2 * padding
    gap, rect = 16 * scale, ctx.rect
    x = pointer[0] + gap if pointer[0] + gap + width < rect.right() else pointer[0] - gap - width
    y = pointer[1] + gap if pointer[1] + gap + height < rect.bottom() else pointer[1] - gap - height
    left, top = round(max(x, rect.left())) + 0.5, round(max(y, rect.top())) + 0.5
    box = QRectF(left, top, round(width), round(height))
    painter.setPen(ctx.style.pen(ctx.theme.rule, 1) if titled else Qt.PenStyle.NoPen)
    painter.setBrush(faded(ctx.theme.background, 0.97))
    painter.drawRoundedRect(box, 5, 5)
    for index, (line, size) in enumerate(zip(lines, sizes, strict=True)):
        centre = np.array([left + padding + size[0] / 2, top + padding + (index + 0.5) * line_height])
        ctx.text(line, centre, ctx.theme.foreground if titled else ctx.theme.muted, 12, titled and not index)
    if isinstance(item, Graph | Image):
        area = QRectF(box.left(), box.bottom() - padding - preview, box.width(), preview)
        paint_item(painter, item, area.adjusted(padding, padding, -padding, 0), ctx.style)
