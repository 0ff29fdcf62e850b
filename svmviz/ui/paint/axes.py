"""The grid, the frame, the ticks and the names of the axes."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from svmviz.figure.captions import axis_names, shortened
from svmviz.figure.viewport import Viewport, ticks
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.style import Style, faded

LEFT, BOTTOM = 58, 40  # the margins that they need, in pixels at scale 1
MAX_LABEL_WIDTH = 34  # longer labels of the second axis are rotated


@lru_cache(maxsize=8)
def _ticks(viewport: Viewport, style: Style) -> list[list[tuple[float, str]]]:
    """For each axis, the pixel and the label of each tick. Equal scales give equal steps."""
    ranges = (viewport.view[:2], viewport.view[2:])
    spacing = 52 * style.scale
    for _ in range(2):
        found = [
            ticks(*span, length / spacing)
            for span, length in zip(ranges, (viewport.width, viewport.height), strict=True)
        ]
        longest = max((text for axis in found for _, text in axis), key=len, default="")
        needed = QFontMetricsF(style.font(11)).horizontalAdvance(longest) + 16 * style.scale
        if needed <= spacing:
            break
        spacing = needed
    return [
        [(float(viewport.to_pixels((value, value))[axis]), text) for value, text in found[axis]]
        for axis in (0, 1)
    ]


def grid(ctx: PaintContext) -> None:
    if not ctx.shows("grid"):
        return
    rect, colour = ctx.rect, faded(ctx.theme.foreground, 0.055)
    across, up = _ticks(ctx.viewport, ctx.style)
    for x, _ in across:
        ctx.painter.fillRect(round(x), round(rect.top()), 1, round(rect.height()), colour)
    for y, _ in up:
        ctx.painter.fillRect(round(rect.left()), round(y), round(rect.width()), 1, colour)


def _vertical_text(ctx: PaintContext, text: str, x: float, y: float, colour: str, size: float) -> None:
    ctx.painter.save()
    ctx.painter.translate(x, y)
    ctx.painter.rotate(-90)
    ctx.text(text, np.zeros(2), colour, size)
    ctx.painter.restore()


def frame(ctx: PaintContext) -> None:
    rect, scale, theme = ctx.rect, ctx.style.scale, ctx.theme
    ctx.painter.setPen(ctx.style.pen(theme.rule, 1))
    ctx.painter.setBrush(Qt.BrushStyle.NoBrush)
    ctx.painter.drawRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5))
    across, up = _ticks(ctx.viewport, ctx.style)
    for x, text in across:
        if x + ctx.measure(text, 11)[0] / 2 < rect.right() + 8 * scale:
            ctx.text(text, np.array([x, rect.bottom() + 11 * scale]), theme.muted, 11)
    widths = [ctx.measure(text, 11)[0] for _, text in up]
    for (y, text), width in zip(up, widths, strict=True):
        if max(widths) <= MAX_LABEL_WIDTH * scale:
            ctx.text(text, np.array([rect.left() - 5 * scale - width / 2, y]), theme.muted, 11)
        elif y - width / 2 > rect.top() - 8 * scale:
            _vertical_text(ctx, text, rect.left() - 12 * scale, y, theme.muted, 11)
    first, second = axis_names(ctx.outcome)
    letters = [max(8, int(length / (7 * scale))) for length in (rect.width(), rect.height())]
    below = np.array([rect.center().x(), rect.bottom() + 28 * scale])
    ctx.text(shortened(first, letters[0]), below, theme.foreground, 13)
    left = rect.left() - (LEFT - 10) * scale
    _vertical_text(ctx, shortened(second, letters[1]), left, rect.center().y(), theme.foreground, 13)
