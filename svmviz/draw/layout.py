"""A drawing is a tree of parts, which rows, columns and tiles arrange in a box of any size."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import Handler, Key, Pointer
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats

GAP = 10  # between two parts, in pixels at scale 1


@dataclass(frozen=True)
class Placed:
    part: "Part"
    box: Box
    style: Style
    clip: Box | None = None


class Part(Handler):
    """A leaf implements `paint`, and a container `place`.

    The same part is painted on the screen and on a page of another size. So `paint` stores where things are,
    for the pointer's sake, only when `style.on_page` is False.
    """

    name = ""  # by which tests find it
    description = ""  # for a screen reader
    stretch: float = 1  # its share of a row's width, or of a column's spare height
    aspect = 1.4  # the width over the height at which it looks best
    interactive = False  # whether it takes the pointer and the keys
    viewport: Viewport | None = None  # where its axes are on the screen, if it has any

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        """The least and the most that it can use. With a most of 0 it is left out."""
        return 0, math.inf

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        yield Placed(self, box.rounded(), style)

    def paint(self, painter: Painter, box: Box) -> None: ...

    def hover(self, pointer: Pointer | None) -> None:
        """None when the pointer has left."""

    def tooltip(self, pointer: Pointer) -> list[str]:
        return []

    def wheel(self, pixel: Floats, notches: float) -> bool:
        """Whether the turn was used. It is positive away from the user."""
        return False


def paint_parts(painter: Painter, parts: Sequence[Placed]) -> None:
    for placed in parts:
        if min(placed.box.width, placed.box.height) < 1:
            continue
        with painter.styled(placed.style):
            if placed.clip is None:
                placed.part.paint(painter, placed.box)
            else:
                with painter.clipped(placed.clip):
                    placed.part.paint(painter, placed.box)


def whole_height(part: Part, width: float, style: Style) -> float:
    """In which all of a text or a table is shown."""
    least, most = part.heights(width, style)
    return most if most < math.inf else least


class Row(Part):
    """Here and in the other containers, None stands for a part that is absent."""

    def __init__(self, *parts: Part | None, stretch: float = 1) -> None:
        self.parts, self.stretch = [part for part in parts if part], stretch

    def _widths(self, width: float, style: Style) -> list[float]:
        room = width - GAP * style.scale * (len(self.parts) - 1)
        return [room * part.stretch / sum(each.stretch for each in self.parts) for part in self.parts]

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        sized = zip(self.parts, self._widths(width, style), strict=True)
        least, most = np.max([(0, 0), *(part.heights(own, style) for part, own in sized)], axis=0).tolist()
        return least, most

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        left = box.left
        for part, width in zip(self.parts, self._widths(box.width, style), strict=True):
            yield from part.place(Box(left, box.top, width, box.height), style)
            left += width + GAP * style.scale


class Column(Part):
    def __init__(
        self, *parts: Part | None, stretch: float = 1, gap: float = GAP, centred: bool = True
    ) -> None:
        """`centred` is for the height that its parts cannot use. Otherwise they start at the top."""
        self.parts, self.stretch, self.gap, self.centred = (
            [part for part in parts if part],
            stretch,
            gap,
            centred,
        )

    def _sized(self, width: float, style: Style) -> list[tuple[Part, float, float]]:
        sized = [(part, *part.heights(width, style)) for part in self.parts]
        return [(part, least, most) for part, least, most in sized if most]

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        sized = self._sized(width, style)
        gaps = self.gap * style.scale * max(0, len(sized) - 1)
        return gaps + sum(least for _, least, _ in sized), gaps + sum(most for _, _, most in sized)

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        sized, gap, heights = self._sized(box.width, style), self.gap * style.scale, {}
        spare = max(0.0, box.height - gap * (len(sized) - 1) - sum(least for _, least, _ in sized))
        stretches = sum(part.stretch for part, _, _ in sized)
        for part, least, most in sorted(sized, key=lambda entry: (entry[2] - entry[1]) / entry[0].stretch):
            extra = min(most - least, spare * part.stretch / stretches)
            heights[id(part)], spare, stretches = least + extra, spare - extra, stretches - part.stretch
        top = box.top + spare / 2 * self.centred
        for part, _, _ in sized:
            yield from part.place(Box(box.left, top, box.width, heights[id(part)]), style)
            top += heights[id(part)] + gap


class Tiles(Part):
    """As many columns as show the parts largest: one in a tall dock or on a phone, several on a slide."""

    def __init__(self, *parts: Part | None, stretch: float = 1, even: bool = False) -> None:
        """With `even`, a short last row leaves its cells empty. Otherwise its parts are wider."""
        self.parts, self.stretch, self.even = [part for part in parts if part], stretch, even

    def _rows(self, columns: int) -> list[list[Part]]:
        parts = self.parts + [Column() for _ in range(-len(self.parts) % columns * self.even)]
        return [parts[first : first + columns] for first in range(0, len(parts), columns)]

    def _grid(self, columns: int) -> Column:
        return Column(*(Row(*row, stretch=max(part.stretch for part in row)) for row in self._rows(columns)))

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, self._grid(1).heights(width, style)[1]

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        def area_used(columns: int) -> float:
            """The geometric mean of the largest boxes of each part's own shape that fit in its cell."""
            rows, sides = self._rows(columns), []
            for row in rows:
                for part in row:
                    width = box.width * part.stretch / sum(each.stretch for each in row)
                    sides.append(min(width / part.aspect, box.height / len(rows)))
            return float(np.log(np.maximum(sides[: len(self.parts)], 1)).sum())

        if self.parts:
            yield from self._grid(max(range(1, len(self.parts) + 1), key=area_used)).place(box, style)


class Scaled(Part):
    """A part whose type and marks shrink where its box has less than `area` pixels for each unit of scale."""

    def __init__(self, part: Part, area: float, least: float = 0.85) -> None:
        self.part, self.area, self.least, self.aspect = part, area, least, part.aspect

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return self.part.heights(width, style)

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        fitting = round(20 * math.sqrt(max(box.width * box.height, 0) / self.area)) / 20
        return self.part.place(box, replace(style, scale=min(style.scale, max(self.least, fitting))))


class Enlarged(Part):
    """A part of a few words, which would be lost on a slide. There it is up to `most` times as large."""

    def __init__(self, part: Part, width: float, most: float) -> None:
        """`width` is what it needs, in pixels at scale 1."""
        self.part, self.width, self.most = part, width, most

    def _style(self, width: float, style: Style) -> Style:
        zoom = min(max(width / self.width / style.scale, 1.0), self.most) if style.on_page else 1.0
        return replace(style, scale=zoom * style.scale)

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return self.part.heights(width, self._style(width, style))

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        return self.part.place(box, self._style(box.width, style))


class ForMachine(Part):
    """A two-class part in the colours and shapes of the classes that its labels 0 and 1 stand for."""

    def __init__(self, part: Part, sides: tuple[int | None, int] | None) -> None:
        self.part, self.sides, self.stretch, self.aspect = part, sides, part.stretch, part.aspect

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return self.part.heights(width, style)

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        return self.part.place(box, style.for_machine(self.sides))


class Scrolling(Part):
    """The base of a part that scrolls by the wheel, a drag and the arrow keys when it is too long."""

    interactive = True
    offset = 0.0  # pixels that are hidden at the top
    _length = _room = 0.0

    def scroll_within(self, length: float, room: float) -> None:
        self._length, self._room = length, room
        self.scroll_to(self.offset)

    def scroll_to(self, offset: float) -> bool:
        """Whether there is anything to scroll."""
        self.offset = min(max(offset, 0.0), max(self._length - self._room, 0.0))
        return self._length > self._room

    def paint_scroll_bar(self, painter: Painter, box: Box) -> None:
        if self._length > self._room and not painter.style.on_page:
            height = max(box.height * self._room / self._length, 18)
            top = box.top + (box.height - height) * self.offset / (self._length - self._room)
            painter.rectangle(Box(box.right - 5, top, 5, height), painter.style.theme.muted, None, 0.5, 2.5)
            self._bar_left = box.right - 14

    def wheel(self, pixel: Floats, notches: float) -> bool:
        return self.scroll_to(self.offset - 60 * notches)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if self._length > self._room:
            factor = self._length / self._room if start.pixel[0] >= self._bar_left else -1
            self.scroll_to(self.offset + factor * float(pointer.pixel[1] - (self.last or start).pixel[1]))

    def key(self, key: Key) -> bool:
        steps = {"ArrowUp": -40, "ArrowDown": 40, "Home": -math.inf, "End": math.inf}
        return key.name in steps and self.scroll_to(self.offset + steps[key.name])


class Sections(Scrolling):
    """Long text. On the screen it scrolls. On a page it runs on in columns, as large as fits."""

    def __init__(self, column_width: float = 330) -> None:
        self.sections: Sequence[Sequence[Part]] = ()
        self.column_width = column_width  # the least on a page, in pixels at scale 1
        self._wanted: int | None = None

    def scroll_to_section(self, index: int) -> None:
        self._wanted = index

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, math.inf if self.sections else 0

    def paint(self, painter: Painter, box: Box) -> None:
        self.paint_scroll_bar(painter, box)

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        if style.on_page:
            style = replace(style, scale=1.2 * style.scale)
            while (placed := self._in_columns(box, style)) is None:
                style = replace(style, scale=0.95 * style.scale)
            return iter(placed)
        return self._scrolled(box, style)

    def _scrolled(self, box: Box, style: Style) -> Iterator[Placed]:
        gap, width, top, boxes = GAP * style.scale, box.width - 10, 0.0, []
        for index, section in enumerate(self.sections):
            if index == self._wanted:
                self.offset, self._wanted = top, None
            for part in section:
                boxes.append((part, Box(box.left, top, width, whole_height(part, width, style))))
                top += boxes[-1][1].height + gap / 4
            top += gap
        self.scroll_within(top - gap, box.height)
        for part, own in boxes:
            if own.bottom > self.offset and own.top < self.offset + box.height:
                shifted = own._replace(top=own.top + box.top - self.offset)
                yield from (replace(placed, clip=box) for placed in part.place(shifted, style))
        yield Placed(self, box.rounded(), style)

    def _in_columns(self, box: Box, style: Style) -> list[Placed] | None:
        """None if they do not fit. A section's first three parts stay together."""
        gap = GAP * style.scale
        columns = max(1, int(box.width / (self.column_width * style.scale)))
        step = (box.width + 3 * gap) / columns
        placed: list[Placed] = []
        column, top, width = 0, 0.0, step - 3 * gap
        for section in self.sections:
            for group in (section[:3], *([part] for part in section[3:])):
                heights = [whole_height(part, width, style) + gap / 4 for part in group]
                if top and top + sum(heights) > box.height:
                    column, top = column + 1, 0.0
                if style.scale > 0.1 and (column == columns or sum(heights) > box.height):
                    return None
                for part, height in zip(group, heights, strict=True):
                    placed += part.place(Box(box.left + column * step, box.top + top, width, height), style)
                    top += height
            top += gap
        return placed
