"""What surrounds a plot area: its outline, its grid, the labels of its ticks and the names of its axes."""

import math
from functools import lru_cache

from svmviz.draw.axis import Axis, Ticks
from svmviz.draw.box import Box
from svmviz.draw.plot import Plot
from svmviz.draw.style import Style
from svmviz.draw.text import elided
from svmviz.draw.viewport import Viewport

TICK_SIZE, NAME_SIZE = 11, 13  # of the type
_SPACING, _ROW_SPACING = 52, 38  # the least pixels between the ticks of x, and of a y of another scale
_CATEGORY_SPACING = 15


def margin_beside(y: Axis, style: Style) -> int:
    """The pixels that a vertical axis needs."""
    return round((6 + y.label_width * y.has_labels + 18 * bool(y.name)) * style.scale)


def margin_below(x: Axis, style: Style) -> int:
    return round((4 + 17 * x.has_labels + 19 * bool(x.name)) * style.scale)


def _longest(ticks: Ticks, style: Style) -> float:
    return style.measure(max((text for _, text in ticks), key=len, default=""), TICK_SIZE)[0]


@lru_cache(maxsize=32)
def _ticks(viewport: Viewport, x: Axis, y: Axis, style: Style) -> tuple[Ticks, Ticks]:
    """For each axis, the pixel and the label of each tick. Equal scales give equal steps."""

    def along(index: int, spacing: float) -> Ticks:
        axis, length = ((x, viewport.width), (y, viewport.height))[index]
        low, high = viewport.limits[2 * index], viewport.limits[2 * index + 1]
        found = axis.ticks(low, high, length / spacing) if axis.ticks else []
        return [(float(viewport.to_pixels((at, at))[index]), text) for at, text in found]

    scale = style.scale
    is_equal = x.ticks is y.ticks and math.isclose(viewport.scale[0], -viewport.scale[1], rel_tol=1e-3)
    if x.is_categorical:
        spacing = min(_longest(along(0, 1), style) + 6 * scale, 40 * scale)
    else:
        labels = along(0, _SPACING * scale) + (along(1, _SPACING * scale) if is_equal else [])
        spacing = max(_SPACING * scale, _longest(labels, style) + 16 * scale)
    rows = spacing if is_equal else _ROW_SPACING * scale
    if y.is_categorical:
        rows = _CATEGORY_SPACING * scale
    elif (longest := _longest(along(1, rows), style)) > y.label_width * scale:  # they are turned upright
        rows = max(rows, longest + 16 * scale)
    return along(0, spacing), along(1, rows)


@lru_cache(maxsize=32)
def _grid_lines(viewport: Viewport, x: Axis, y: Axis, style: Style) -> list[Box]:
    (across, up), area = _ticks(viewport, x, y, style), viewport.box.rounded()
    upright = [Box(round(at), area.top, 1, area.height) for at, _ in across if not x.is_categorical]
    return upright + [Box(area.left, round(at), area.width, 1) for at, _ in up if not y.is_categorical]


def draw_grid(plot: Plot) -> None:
    lines = _grid_lines(plot.viewport, plot.x, plot.y, plot.style)
    plot.painter.rectangles(lines, plot.theme.foreground, 0.055)


def draw_frame(plot: Plot, clear: tuple[float, float] = (0.0, 0.0)) -> None:
    """The outline and both axes. No label of x is written between the two pixels of `clear`."""
    if plot.x.ticks or plot.y.ticks:
        outline = plot.box.inset(-0.5, -0.5, -0.5, -0.5)
        plot.painter.rectangle(outline, None, plot.style.stroke(plot.theme.rule, 1))
    _draw_x_axis(plot, clear)
    draw_y_axis(plot)


def _draw_x_axis(plot: Plot, clear: tuple[float, float]) -> None:
    box, style, scale = plot.box, plot.style, plot.style.scale
    ticks = _ticks(plot.viewport, plot.x, plot.y, style)[0] if plot.x.labelled else []
    for at, text in ticks:
        if plot.x.is_categorical:
            text = elided(text, box.width / len(ticks) - 3, style, TICK_SIZE)
        half = plot.measure(text, TICK_SIZE)[0] / 2
        if at + half < box.right + 10 * scale and not clear[0] - half < at < clear[1] + half:
            plot.text(text, (at, box.bottom + 11 * scale), plot.theme.muted, TICK_SIZE)
    if plot.x.name:
        below = box.centre[0], box.bottom + margin_below(plot.x, style) - 12 * scale
        plot.text(elided(plot.x.name, box.width, style, NAME_SIZE), below, plot.theme.foreground, NAME_SIZE)


def draw_y_axis(plot: Plot, right: bool = False) -> None:
    box, style, axis = plot.box, plot.style, plot.y
    edge, outwards = (box.right, style.scale) if right else (box.left, -style.scale)
    ticks = _ticks(plot.viewport, plot.x, axis, style)[1] if axis.labelled else []
    room, colour = axis.label_width * style.scale, axis.colour or plot.theme.muted
    upright = _longest(ticks, style) > room and not axis.is_categorical
    for at, text in ticks:
        if not upright:
            at = min(max(at, box.top + 3 * style.scale), box.bottom - 3 * style.scale)
            text = elided(text, room, style, TICK_SIZE)
            plot.text(text, (edge + 5 * outwards, at), colour, TICK_SIZE, anchor=0 if right else 1)
        elif at - plot.measure(text, TICK_SIZE)[0] / 2 > box.top - 8 * style.scale:
            plot.text(text, (edge + 12 * outwards, at), colour, TICK_SIZE, vertical=True)
    if axis.name:
        size = NAME_SIZE if plot.measure(axis.name, NAME_SIZE)[0] < box.height else TICK_SIZE
        beside = edge + (margin_beside(axis, style) / style.scale - 10) * outwards, box.centre[1]
        name = elided(axis.name, box.height + 24 * style.scale, style, size)
        plot.text(name, beside, axis.colour or plot.theme.foreground, size, vertical=len(name) > 1)
