"""The colours of kernel values, their key, and K(x, ·) on the plane."""

from functools import lru_cache

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.draw.painter import Colours
from svmviz.draw.style import Theme, argb, mixed
from svmviz.engine.data.arrays import Floats
from svmviz.figure.captions import point_name
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import marker_reach
from svmviz.figure.layers.surface import SIMILARITY_STRENGTH

_STEPS = 8  # of the rings' colour, on each side of 0


def tint(theme: Theme, tone: float) -> str:
    """For a tone from −1 to 1. Neither end is a class's colour."""
    return mixed(theme.background, theme.ghost if tone < 0 else theme.accent, abs(tone))


@lru_cache(maxsize=2)
def _tints(theme: Theme) -> Colours:
    return np.array([argb(tint(theme, tone)) for tone in np.linspace(-1, 1, 255)], np.uint32)


def tinted(theme: Theme, tones: Floats) -> Colours:
    """`tint` of each tone of an array."""
    return _tints(theme)[np.rint(127 * (np.nan_to_num(tones).clip(-1, 1) + 1)).astype(np.intp)]


def _key(ctx: Context, row: int, low: float, high: float, strength: float) -> None:
    """In the plane's lower left corner."""
    title, low, high = f"K(x, ·) for x = {point_name(ctx.scene, row)}", min(low, 0.0), max(high, 0.0)
    scale, painter, theme = ctx.style.scale, ctx.painter, ctx.theme
    rule, width = ctx.style.stroke(theme.rule, 1), max(ctx.measure(title)[0] + 16 * scale, 140 * scale)
    box = Box(ctx.box.left + 8, ctx.box.bottom - 8 - 54 * scale, width, 54 * scale)
    bar = box.inset(8 * scale, 24 * scale, 8 * scale, 21 * scale)
    painter.rectangle(box, theme.background, rule, 0.94, radius=5)
    painter.image(tinted(theme, strength * np.linspace(low, high, 64)[None] / (max(-low, high) or 1.0)), bar)
    painter.rectangle(bar, None, rule)
    ctx.text(title, (box.centre[0], box.top + 12 * scale), theme.foreground)
    for value, x, anchor in ((low, bar.left, 0), (high, bar.right, 1)):
        ctx.text(number(value, 2), (x, bar.bottom + 10 * scale), theme.muted, 11, anchor=anchor)


def shading_key(ctx: Context) -> None:
    if ctx.figure.similarity:
        _key(ctx, *ctx.figure.similarity, SIMILARITY_STRENGTH)


def rings(ctx: Context, row: int, values: Floats) -> None:
    """Where there is no plane to shade, a ring around each item shows its value."""
    if len(values) != len(ctx.pixels):
        return
    values = np.nan_to_num(values)
    steps = np.rint(values / (np.abs(values).max() or 1.0) * _STEPS)
    width = 0.9 * ctx.radius
    for step in np.unique(steps[steps != 0]).tolist():
        ring = Mark("circle", marker_reach(ctx) + 1.1 * width, None, tint(ctx.theme, np.sign(step)), width)
        ctx.marks(ring, ctx.pixels[ctx.rows(steps == step, cell=3 * ctx.radius)], 0.8 * abs(step) / _STEPS)
    _key(ctx, row, float(values.min()), float(values.max()), 0.8)
