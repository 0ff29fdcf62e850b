"""The grid, the frame, the ticks and the names of the axes."""

from functools import lru_cache

import numpy as np

from svmviz.draw.style import Style
from svmviz.draw.viewport import Viewport, ticks
from svmviz.figure.captions import axis_names, shortened
from svmviz.figure.layers.context import Box, Context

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
        needed = style.measure(longest, 11)[0] + 16 * style.scale
        if needed <= spacing:
            break
        spacing = needed
    return [
        [(float(viewport.to_pixels((value, value))[axis]), text) for value, text in found[axis]]
        for axis in (0, 1)
    ]


@lru_cache(maxsize=8)
def _grid_lines(plane: Viewport, style: Style) -> list[Box]:
    across, up = _ticks(plane, style)
    upright: list[Box] = [(round(x), round(plane.y), 1, round(plane.height)) for x, _ in across]
    return upright + [(round(plane.x), round(y), round(plane.width), 1) for y, _ in up]


def grid(ctx: Context) -> None:
    if ctx.shows("grid"):
        ctx.rectangles(_grid_lines(ctx.viewport, ctx.style), ctx.theme.foreground, 0.055)


def frame(ctx: Context) -> None:
    plane, scale, theme = ctx.viewport, ctx.style.scale, ctx.theme
    left, top, right, bottom = plane.x, plane.y, plane.x + plane.width, plane.y + plane.height
    outline = (left - 0.5, top - 0.5, plane.width + 1, plane.height + 1)
    ctx.rectangle(outline, None, ctx.style.stroke(theme.rule, 1))
    across, up = _ticks(plane, ctx.style)
    for x, text in across:
        if x + ctx.measure(text, 11)[0] / 2 < right + 8 * scale:
            ctx.text(text, np.array([x, bottom + 11 * scale]), theme.muted, 11)
    widths = [ctx.measure(text, 11)[0] for _, text in up]
    for (y, text), width in zip(up, widths, strict=True):
        if max(widths) <= MAX_LABEL_WIDTH * scale:
            ctx.text(text, np.array([left - 5 * scale - width / 2, y]), theme.muted, 11)
        elif y - width / 2 > top - 8 * scale:
            ctx.text(text, np.array([left - 12 * scale, y]), theme.muted, 11, layout="vertical")
    first, second = axis_names(ctx.outcome)
    letters = [max(8, int(length / (7 * scale))) for length in (plane.width, plane.height)]
    below = np.array([(left + right) / 2, bottom + 28 * scale])
    ctx.text(shortened(first, letters[0]), below, theme.foreground, 13)
    beside = np.array([left - (LEFT - 10) * scale, (top + bottom) / 2])
    ctx.text(shortened(second, letters[1]), beside, theme.foreground, 13, layout="vertical")
