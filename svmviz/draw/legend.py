"""A legend: sample marks and lines, each with its text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.layout import Part
from svmviz.draw.marks import Mark
from svmviz.draw.painter import Painter
from svmviz.draw.style import Stroke, Style
from svmviz.draw.text import elided

ROW_HEIGHT, SAMPLE_WIDTH, _SPACE = 20, 20, 14  # pixels at scale 1


@dataclass(frozen=True)
class Hatch:
    stroke: Stroke


class Overlaid(tuple[Stroke, ...]):
    """Strokes that are drawn on top of each other, and not one above another."""


Sample = Mark | Hatch | Stroke | tuple[Stroke, ...]  # several strokes are drawn one above the other


@dataclass(frozen=True)
class Entry:
    text: str
    sample: Sample | None


def _width(entry: Entry, style: Style) -> float:
    return (SAMPLE_WIDTH + 3) * style.scale + style.measure(entry.text)[0]


def _wrap(entries: Sequence[Entry], style: Style, width: float) -> list[tuple[float, int]]:
    """The offset and the row of each entry."""
    positions, x, row = [], 0.0, 0
    for entry in entries:
        if x and x + _width(entry, style) > width:
            x, row = 0.0, row + 1
        positions.append((x, row))
        x += _width(entry, style) + _SPACE * style.scale
    return positions


def legend_height(entries: Sequence[Entry], style: Style, width: float) -> float:
    return (_wrap(entries, style, width)[-1][1] + 1) * ROW_HEIGHT * style.scale if entries else 0.0


def draw_sample(painter: Painter, sample: Sample, x: float, y: float) -> None:
    centre, scale = np.array([[x, y]]), painter.style.scale
    if isinstance(sample, Mark):
        painter.marks(sample, centre)
    elif isinstance(sample, Hatch):
        middles, rise = centre + scale * np.array([[-5, 0], [0, 0], [5, 0]]), scale * np.array([5, -5])
        painter.segments(middles - rise, middles + rise, sample.stroke)
    else:
        strokes = [sample] if isinstance(sample, Stroke) else sample
        gap = 0 if isinstance(sample, Overlaid) else 6 * scale
        half = np.array([(SAMPLE_WIDTH / 2 - 1) * scale, 0])
        for index, stroke in enumerate(strokes):
            middle = centre + np.array([0, (index - (len(strokes) - 1) / 2) * gap])
            painter.segments(middle - half, middle + half, stroke)


def _draw_entry(painter: Painter, entry: Entry, x: float, y: float, room: float) -> None:
    style, indent = painter.style, (SAMPLE_WIDTH + 3) * painter.style.scale
    if entry.sample:
        draw_sample(painter, entry.sample, x + SAMPLE_WIDTH / 2 * style.scale, y)
    painter.text(elided(entry.text, room - indent, style), (x + indent, y), style.theme.foreground, anchor=0)


def draw_legend(painter: Painter, entries: Sequence[Entry], left: float, bottom: float, width: float) -> None:
    """In rows that end at `bottom`. It stands above a plot, so that it never hides the data."""
    style = painter.style
    top = bottom - legend_height(entries, style, width)
    for entry, (offset, row) in zip(entries, _wrap(entries, style, width), strict=True):
        _draw_entry(painter, entry, left + offset, top + (row + 0.5) * ROW_HEIGHT * style.scale, width)


class Legend(Part):
    """A legend that several plots share."""

    def __init__(self, entries: Callable[[Style], Sequence[Entry]]) -> None:
        self._entries = entries

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        height = legend_height(self._entries(style), style, width)
        return height, height

    def paint(self, painter: Painter, box: Box) -> None:
        draw_legend(painter, self._entries(painter.style), box.left, box.bottom, box.width)


def draw_corner_legend(painter: Painter, entries: Sequence[Entry], area: Box) -> None:
    """In a column in the top left corner of a picture, for marks that come and go."""
    style, height = painter.style, ROW_HEIGHT * painter.style.scale
    left, top = area.left + 8 * style.scale, area.top + 5 * style.scale
    for row, entry in enumerate(entries):
        behind = Box(left - 3, top + row * height, _width(entry, style) + 8, height)
        painter.rectangle(behind, style.theme.background, opacity=0.88)
        _draw_entry(painter, entry, left, behind.centre[1], area.width - 16 * style.scale)
