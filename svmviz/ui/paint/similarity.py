"""The colours of kernel values, their key, and K(x, ·) on a canvas."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.figure.captions import point_name
from svmviz.figure.layers.points import extent
from svmviz.figure.layers.surface import SIMILARITY_STRENGTH
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.style import Theme, faded, mixed

STEPS = 8  # of the rings' colour, on each side of 0


def tint(theme: Theme, tone: float) -> str:
    """For a tone from −1 to 1. Neither end is a class's colour."""
    return mixed(theme.background, theme.ghost if tone < 0 else theme.accent, abs(tone))


@lru_cache(maxsize=2)
def tints(theme: Theme) -> NDArray[np.uint32]:
    return np.array([QColor(tint(theme, tone)).rgb() for tone in np.linspace(-1, 1, 255)], np.uint32)


def gradient(
    theme: Theme, low: float, high: float, start: QPointF, end: QPointF, strength: float = 1.0
) -> QLinearGradient:
    result, largest = QLinearGradient(start, end), max(-low, high) or 1.0
    for value in (low, high, min(max(0.0, low), high)):
        result.setColorAt(
            (value - low) / ((high - low) or 1.0), QColor(tint(theme, strength * value / largest))
        )
    return result


def _key(ctx: PaintContext, row: int, low: float, high: float, strength: float) -> None:
    """In the canvas's lower left corner."""
    title, low, high = f"K(x, ·) for x = {point_name(ctx.scene, row)}", min(low, 0.0), max(high, 0.0)
    scale, painter, theme = ctx.style.scale, ctx.painter, ctx.theme
    width = max(ctx.measure(title)[0] + 16 * scale, 140 * scale)
    box = QRectF(ctx.rect.left() + 8, ctx.rect.bottom() - 8 - 54 * scale, width, 54 * scale)
    bar = box.adjusted(8 * scale, 24 * scale, -8 * scale, -21 * scale)
    painter.setPen(ctx.style.pen(theme.rule, 1))
    painter.setBrush(faded(theme.background, 0.94))
    painter.drawRoundedRect(box, 5, 5)
    painter.setBrush(gradient(theme, low, high, bar.topLeft(), bar.topRight(), strength))
    painter.drawRect(bar)
    ctx.text(title, np.array([box.center().x(), box.top() + 12 * scale]), theme.foreground)
    for value, x, side in ((low, bar.left(), 1), (high, bar.right(), -1)):
        text = number(value, 2)
        centre = np.array([x + side * ctx.measure(text, 11)[0] / 2, bar.bottom() + 10 * scale])
        ctx.text(text, centre, theme.muted, 11)


def shading_key(ctx: PaintContext) -> None:
    if ctx.figure.similarity:
        _key(ctx, *ctx.figure.similarity, SIMILARITY_STRENGTH)


def rings(ctx: PaintContext, row: int, values: Floats) -> None:
    """Where there is no plane to shade, a ring around each item shows its value."""
    if len(values) != len(ctx.pixels):
        return
    values = np.nan_to_num(values)
    steps = np.rint(values / (np.abs(values).max() or 1.0) * STEPS)
    width = 0.9 * ctx.radius
    for step in np.unique(steps[steps != 0]).tolist():
        tinted = faded(tint(ctx.theme, np.sign(step)), 0.8 * abs(step) / STEPS)
        colour = tinted.name(QColor.NameFormat.HexArgb)
        ring = Mark("circle", extent(ctx) + 1.1 * width, None, colour, width)
        ctx.marks(ring, ctx.pixels[ctx.rows(steps == step, cell=3 * ctx.radius)])
    ctx.painter.setBrush(Qt.BrushStyle.NoBrush)
    _key(ctx, row, float(values.min()), float(values.max()), 0.8)
