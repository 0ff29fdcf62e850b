"""The base of the parts of a slide, and the rows and columns that arrange them."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.ui.picture.formats import Paint
from svmviz.ui.style import Style

Drawing = Generator[None, None, Paint]
GAP = 10  # between two parts, in pixels at scale 1


class Part:
    """A subclass implements `paint`, or `drawing` if it has slow work to do first."""

    stretch: float = 1  # its share of a row's width, or of a column's spare height

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        """The least and the most that it can use."""
        return 0, width

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        raise NotImplementedError

    def drawing(self, rect: QRectF, style: Style) -> Drawing:
        yield None
        return lambda painter, vector: self.paint(painter, rect, style, vector)


@dataclass
class Painted(Part):
    """What a widget's own method paints."""

    method: Callable[[QPainter, QRectF, Style, bool], None]
    stretch: float = 1
    tallest: float = 1.0  # its height over its width

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, self.tallest * width

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        self.method(painter, rect, style, vector)


def _shrunk(rect: QRectF, zoom: float) -> QRectF:
    return QRectF(rect.topLeft() / zoom, rect.size() / zoom)


def _drawing_of(placed: Iterable[tuple[Part, QRectF]], style: Style, zoom: float = 1.0) -> Drawing:
    paints = []
    for part, rect in placed:
        paints.append((yield from part.drawing(QRectF(rect.toRect()), style)))

    def paint(painter: QPainter, vector: bool) -> None:
        for paint_part in paints:
            painter.save()
            painter.scale(zoom, zoom)
            paint_part(painter, vector)
            painter.restore()

    return paint


class Row(Part):
    def __init__(self, *parts: Part, stretch: float = 1) -> None:
        self.parts, self.stretch = parts, stretch

    def _widths(self, width: float, style: Style) -> list[float]:
        room = width - GAP * style.scale * (len(self.parts) - 1)
        return [room * part.stretch / sum(each.stretch for each in self.parts) for part in self.parts]

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        sized = zip(self.parts, self._widths(width, style), strict=True)
        least, most = np.max([part.heights(own, style) for part, own in sized], axis=0).tolist()
        return least, most

    def drawing(self, rect: QRectF, style: Style) -> Drawing:
        placed, left = [], rect.left()
        for part, width in zip(self.parts, self._widths(rect.width(), style), strict=True):
            placed.append((part, QRectF(left, rect.top(), width, rect.height())))
            left += width + GAP * style.scale
        return _drawing_of(placed, style)


class Column(Part):
    """Its parts are centred in the height that they cannot use."""

    def __init__(self, *parts: Part, stretch: float = 1) -> None:
        self.parts, self.stretch = parts, stretch

    def _sized(self, width: float, style: Style) -> list[tuple[Part, float, float]]:
        sized = [(part, *part.heights(width, style)) for part in self.parts]
        return [(part, least, most) for part, least, most in sized if most]

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        sized = self._sized(width, style)
        gaps = GAP * style.scale * max(0, len(sized) - 1)
        return gaps + sum(least for _, least, _ in sized), gaps + sum(most for _, _, most in sized)

    def drawing(self, rect: QRectF, style: Style) -> Drawing:
        sized, heights = self._sized(rect.width(), style), {}
        spare = max(0.0, rect.height() - self.heights(rect.width(), style)[0])
        stretches = sum(part.stretch for part, _, _ in sized)
        for part, least, most in sorted(sized, key=lambda entry: (entry[2] - entry[1]) / entry[0].stretch):
            extra = min(most - least, spare * part.stretch / stretches)
            heights[id(part)], spare, stretches = least + extra, spare - extra, stretches - part.stretch
        placed, top = [], rect.top() + spare / 2
        for part, _, _ in sized:
            placed.append((part, QRectF(rect.left(), top, rect.width(), heights[id(part)])))
            top += heights[id(part)] + GAP * style.scale
        return _drawing_of(placed, style)


@dataclass
class Zoomed(Part):
    """A part drawn larger, where it would leave most of a slide empty, or smaller, so that it fits."""

    part: Part
    zoom: float

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        least, most = self.part.heights(width / self.zoom, style)
        return least * self.zoom, most * self.zoom

    def drawing(self, rect: QRectF, style: Style) -> Drawing:
        return _drawing_of([(self.part, _shrunk(rect, self.zoom))], style, self.zoom)


@dataclass
class TextColumns(Part):
    """Sections of text that run on from one column to the next, as large as fits."""

    sections: Sequence[Sequence[Part]]
    least_width: float  # of a column, in pixels at scale 1

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, math.inf

    def _placed(self, rect: QRectF, style: Style) -> list[tuple[Part, QRectF]] | None:
        """None if they do not fit. A section's first three parts stay together."""
        gap = GAP * style.scale
        columns = max(1, int(rect.width() / (self.least_width * style.scale)))
        step = (rect.width() + 3 * gap) / columns
        placed, column, top, width = [], 0, 0.0, step - 3 * gap
        for section in self.sections:
            for group in (section[:3], *([part] for part in section[3:])):
                heights = [part.heights(width, style)[0] + gap / 4 for part in group]
                if top and top + sum(heights) > rect.height():
                    column, top = column + 1, 0.0
                if column == columns or sum(heights) > rect.height():
                    return None
                for part, height in zip(group, heights, strict=True):
                    placed.append((part, QRectF(rect.x() + column * step, rect.y() + top, width, height)))
                    top += height
            top += gap
        return placed

    def drawing(self, rect: QRectF, style: Style) -> Drawing:
        zoom = 1.2
        while (placed := self._placed(_shrunk(rect, zoom), style)) is None:
            zoom *= 0.96
            yield None
        return (yield from _drawing_of(placed, style, zoom))
