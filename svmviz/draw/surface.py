"""A drawing on a screen: it is laid out and painted, and its parts get the pointer and the keys."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import Button, Cursor, Key, Pointer
from svmviz.draw.layout import Part, Placed, paint_parts
from svmviz.draw.painter import Painter, TextRecorder
from svmviz.draw.style import Style
from svmviz.draw.text import Text
from svmviz.engine.data.arrays import Floats

_TOOLTIP_WIDTH = 300  # pixels at scale 1


def paint_page(painter: Painter, drawing: Part, box: Box) -> None:
    """A drawing as a picture to keep: with nothing that scrolls, and nothing that follows the pointer."""
    paint_parts(painter, list(drawing.place(box, replace(painter.style, on_page=True))))


def texts_of(drawing: Part, style: Style, box: Box) -> list[str]:
    """The words and numbers in a picture of the drawing."""
    paint_page(recorder := TextRecorder(style), drawing, box)
    return recorder.texts


def draw_card(
    painter: Painter, lines: Sequence[str], pointer: Floats, within: Box, picture_height: float = 0.0
) -> Box:
    """A tooltip beside the pointer. The first of several lines is a title. Returns the picture's box."""
    style, scale, titled = painter.style, painter.style.scale, len(lines) > 1
    padding = (8 if titled else 5) * scale
    texts = [Text(line, bold=titled and not index, size=12) for index, line in enumerate(lines)]
    widest = max(style.measure(line, 12, text.bold)[0] + 3 for line, text in zip(lines, texts, strict=True))
    inner = round(min(max(widest, picture_height), _TOOLTIP_WIDTH * scale, within.width - 2 * padding))
    heights = [text.heights(inner, style)[0] for text in texts]
    width, height, gap = inner + 2 * padding, sum(heights) + picture_height + 2 * padding, 16 * scale
    x = pointer[0] + gap if pointer[0] + gap + width < within.right else pointer[0] - gap - width
    y = pointer[1] + gap if pointer[1] + gap + height < within.bottom else pointer[1] - gap - height
    card = Box(round(max(x, within.left)) + 0.5, round(max(y, within.top)) + 0.5, round(width), round(height))
    painter.rectangle(card, style.theme.background, style.stroke(style.theme.rule, 1), 0.97, radius=5)
    top = card.top + padding
    for text, own in zip(texts, heights, strict=True):
        text.paint(painter, Box(card.left + padding, top, inner, own).rounded())
        top += own
    return Box(card.left + padding, top + padding, inner, picture_height - padding)


class Surface:
    """A front end passes its events on, and repaints when one of these methods returns True."""

    def __init__(self, drawing: Callable[[], Part]) -> None:
        self._drawing = drawing
        self.placed: list[Placed] = []
        self.cursor: Cursor = "default"
        self._focused: Part | None = None  # gets the keys first
        self._hovered: Part | None = None
        self._pressed: tuple[Part, Button] | None = None
        self._tooltip: tuple[list[str], Floats] | None = None

    def lay_out(self, box: Box, style: Style) -> None:
        self.placed = list(self._drawing().place(box, style))

    def paint(self, painter: Painter, box: Box) -> None:
        self.lay_out(box, painter.style)
        paint_parts(painter, self.placed)
        if self._tooltip:
            draw_card(painter, *self._tooltip, box)

    def find(self, name: str) -> Placed | None:
        return next((placed for placed in self.placed if placed.part.name == name), None)

    def _parts_at(self, pixel: Floats) -> list[Part]:
        under = (
            each
            for each in self.placed
            if each.box.contains(pixel) and (each.clip or each.box).contains(pixel)
        )
        return [each.part for each in under if each.part.interactive]

    def press(self, pixel: Floats, button: Button = "left", extend: bool = False) -> bool:
        if self._pressed or not (parts := self._parts_at(pixel)):
            return False
        self._pressed, self._focused, self._tooltip = (parts[0], button), parts[0], None
        parts[0].press(_pointer(parts[0], pixel, button, extend))
        return True

    def move(self, pixel: Floats, extend: bool = False) -> bool:
        if self._pressed:
            part, button = self._pressed
            part.move(_pointer(part, pixel, button, extend))
            return not part.waits_for_frames
        under = next(iter(self._parts_at(pixel)), None)
        has_left = under is not self._hovered and self.leave()
        if under is None:
            return has_left
        self._hovered, pointer = under, _pointer(under, pixel, "left", extend)
        under.hover(pointer)
        self.cursor = under.cursor(pointer)
        self._tooltip = (lines, pixel) if (lines := under.tooltip(pointer)) else None
        return True

    def release(self, pixel: Floats, button: Button = "left", extend: bool = False) -> bool:
        if not self._pressed or self._pressed[1] != button:
            return False
        part, self._pressed = self._pressed[0], None
        try:
            part.release(_pointer(part, pixel, button, extend))
        finally:
            part.finish()
        return True

    def cancel(self) -> bool:
        """Break off a press, which is then no click."""
        pressed, self._pressed = self._pressed, None
        if pressed:
            pressed[0].finish()
        return pressed is not None

    def leave(self) -> bool:
        part, self._hovered, self._tooltip, self.cursor = self._hovered, None, None, "default"
        if part:
            part.hover(None)
        return part is not None

    def wheel(self, pixel: Floats, notches: float) -> bool:
        return any(part.wheel(pixel, notches) for part in self._parts_at(pixel))

    def key(self, key: Key) -> bool:
        """The key goes to the part that was last pressed or, if that has no use for it, to the others."""
        parts = [placed.part for placed in self.placed if placed.part.interactive]
        return any(part.key(key) for part in sorted(parts, key=lambda part: part is not self._focused))

    def focus_next(self, step: int) -> bool:
        """For the Tab key. False once it has passed the last part, so that the front end moves on."""
        parts = [placed.part for placed in self.placed if placed.part.interactive]
        here = next((index for index, part in enumerate(parts) if part is self._focused), 0)
        self._focused = parts[here + step] if 0 <= here + step < len(parts) else None
        return self._focused is not None

    @property
    def focused_box(self) -> Box | None:
        interactive = [placed for placed in self.placed if placed.part.interactive]
        focused = [placed for placed in interactive if placed.part is self._focused] or interactive
        return focused[0].box if focused else None


def _pointer(part: Part, pixel: Floats, button: Button, extend: bool) -> Pointer:
    pixel = np.asarray(pixel, float)
    return Pointer(pixel, part.viewport.to_places(pixel) if part.viewport else pixel, button, extend)
