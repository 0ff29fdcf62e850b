"""The drawing primitives. A front end implements these few, and can then show every picture."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.box import Box
from svmviz.draw.latex import Typeset
from svmviz.draw.marks import Mark
from svmviz.draw.strokes import hatch_lines
from svmviz.draw.style import Stroke, Style
from svmviz.engine.data.arrays import Floats

Pixel = Floats | tuple[float, float]
Colours = NDArray[np.uint32]  # ARGB, of shape (rows, columns), with the top row first


class Painter(ABC):
    """Positions are pixels, with y downwards. An array of them has shape (n, 2). Colours are "#rrggbb"."""

    def __init__(self, style: Style) -> None:
        self.style = style  # gives the size of type
        self.in_motion = False  # the picture is shown for one frame only, so speed counts more than finish

    @abstractmethod
    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None: ...

    @abstractmethod
    def polylines(self, runs: Sequence[Floats], stroke: Stroke) -> None: ...

    @abstractmethod
    def fill(
        self, rings: Sequence[Floats], colour: str, opacity: float = 1.0, seamless: bool = False
    ) -> None:
        """A polygon whose holes run the other way round. `seamless` leaves no gap between neighbours."""

    @abstractmethod
    def image(self, colours: Colours, box: Box, smooth: bool = True) -> None:
        """Stretched over the box: interpolated, or else in blocks."""

    @abstractmethod
    def text(
        self,
        text: str,
        at: Pixel,
        colour: str,
        size: float = 12,
        bold: bool = False,
        boxed: bool = False,
        anchor: float = 0.5,
        vertical: bool = False,
    ) -> None:
        """One line, whose middle is at the height of `at`. `anchor` is the share of it that comes before.

        `boxed` fills the background behind it, for text that lies on a line.
        """

    @abstractmethod
    def clipped(self, region: Box | Sequence[Floats]) -> AbstractContextManager[object]:
        """Within the `with` block, paint only inside a box or a polygon."""

    def segments(self, starts: Floats, ends: Floats, stroke: Stroke) -> None:
        self.polylines(list(np.stack([starts, ends], axis=1)), stroke)

    def formula(self, formula: Typeset, left: float, baseline: float, em: float, colour: str) -> None:
        self.fill([em * ring + (left, baseline) for ring in formula.outlines], colour)

    def line(self, start: Pixel, end: Pixel, stroke: Stroke) -> None:
        self.segments(np.array([start], float), np.array([end], float), stroke)

    def mark(self, mark: Mark, at: Pixel) -> None:
        self.marks(mark, np.array([at], float))

    def rectangle(
        self,
        box: Box,
        fill: str | None,
        edge: Stroke | None = None,
        opacity: float = 1.0,
        radius: float = 0.0,
    ) -> None:
        """`opacity` is that of the fill, and `radius` that of the corners."""
        outline = _rounded_outline(box, radius) if radius else box.corners
        if fill:
            self.fill([outline], fill, opacity)
        if edge:
            self.polylines([np.vstack([outline, outline[:2]])], edge)

    def rectangles(self, boxes: Sequence[Box], fill: str, opacity: float = 1.0) -> None:
        """Many at once, such as the lines of a grid."""
        if boxes:
            self.fill([box.corners for box in boxes], fill, opacity)

    def cells(self, corners: Floats, colours: Colours, opacity: float = 1.0) -> None:
        """Convex polygons, shaped (n, corners, 2), in order and with no seams. Each has its own colour."""
        for polygon, colour in zip(corners, colours.tolist(), strict=True):
            self.fill([polygon], f"#{colour & 0xFFFFFF:06x}", opacity, seamless=True)

    def hatch(self, rings: Sequence[Floats], stroke: Stroke, spacing: float, within: Box) -> None:
        """Outline a polygon, and fill it with rising lines that are `spacing` pixels apart along a row."""
        self.polylines(rings, stroke)
        with self.clipped(rings):
            self.segments(*hatch_lines(rings, within, spacing), stroke)

    @contextmanager
    def styled(self, style: Style) -> Iterator[None]:
        before, self.style = self.style, style
        try:
            yield
        finally:
            self.style = before


def _rounded_outline(box: Box, radius: float) -> Floats:
    radius = min(radius, box.width / 2, box.height / 2)
    angles = np.pi * (1 + np.arange(4)[:, None] / 2 + np.linspace(0, 0.5, 5))
    arcs = radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return (box.inset(radius, radius, radius, radius).corners[:, None] + arcs).reshape(-1, 2)


class TextRecorder(Painter):
    """Paints nothing, and lists the texts: for a screen reader, and for measuring a picture beforehand."""

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.texts: list[str] = []

    def _ignore(self, *_: object, **__: object) -> None: ...

    marks = polylines = segments = fill = rectangle = rectangles = cells = hatch = image = _ignore

    def text(self, text: str, *_: object, **__: object) -> None:
        self.texts.append(text)

    def formula(self, formula: Typeset, *_: object, **__: object) -> None:
        self.texts.append(f"${formula.latex}$")

    def clipped(self, region: object) -> AbstractContextManager[object]:
        return nullcontext()
