"""A figure with its view and style, and the drawing primitives that a front end provides."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.label_placement import OccupancyGrid, beside, thinned
from svmviz.draw.marks import Mark
from svmviz.draw.strokes import runs_in_view, segments_of
from svmviz.draw.style import Stroke, Style
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Image
from svmviz.figure.figure import Figure
from svmviz.scene.layers import shows

MAX_POINTS = 100_000

Pen = Any  # a Stroke or, from a front end's own overlays, its own kind of pen
Box = tuple[float, float, float, float]  # left, top, width and height, in pixels
TextLayout = Literal["centred", "from_left", "vertical"]


class Context(ABC):
    """Positions are pixels; `places` are data coordinates."""

    def __init__(
        self, figure: Figure, viewport: Viewport, style: Style, concealed: frozenset[str] = frozenset()
    ) -> None:
        self.figure, self.viewport, self.concealed = figure, viewport, concealed
        self.style = style.for_machine(figure.outcome.sides)
        self.outcome, self.scene, self.theme = figure.outcome, figure.outcome.scene, self.style.theme
        self._stroked: list[tuple[Floats, Floats]] = []
        self._runs: dict[int, tuple[Floats, list[Floats]]] = {}  # by the id of the line, which is kept alive

    @abstractmethod
    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None: ...

    @abstractmethod
    def draw_segments(self, starts: Floats, ends: Floats, pen: Pen) -> None:
        """Segments as given, also outside the plane."""

    @abstractmethod
    def draw_polylines(self, runs: list[Floats], pen: Pen) -> None: ...

    @abstractmethod
    def area(self, pixels: Floats, colour: str, opacity: float = 1.0) -> None: ...

    @abstractmethod
    def region(self, rings: list[Floats], colour: str) -> None:
        """Fill by the even-odd rule, with no seam between neighbours."""

    @abstractmethod
    def hatch(self, rings: list[Floats], stroke: Stroke, spacing: float) -> None:
        """Outline the rings, and fill them with rising lines that are `spacing` pixels apart along a row."""

    @abstractmethod
    def rectangle(
        self, box: Box, fill: str | None, edge: Stroke | None = None, opacity: float = 1.0
    ) -> None: ...

    @abstractmethod
    def image(self, colours: NDArray[np.uint32], box: Box) -> None:
        """ARGB colours, top row first, stretched smoothly over the box."""

    @abstractmethod
    def text(
        self,
        text: str,
        centre: Floats,
        colour: str,
        size: float = 12,
        bold: bool = False,
        boxed: bool = False,
        layout: TextLayout = "centred",
    ) -> None:
        """`boxed` fills the background behind it, for text that lies on a line."""

    def rectangles(self, boxes: list[Box], fill: str, opacity: float) -> None:
        """Boxes of whole pixels."""
        for box in boxes:
            self.rectangle(box, fill, None, opacity)

    def thumbnail(self, item: Image, box: Box) -> None:
        channels = np.frombuffer(item.rgb, np.uint8).reshape(item.height, item.width, 3)
        self.image((channels @ (1 << 16, 1 << 8, 1)).astype(np.uint32) | np.uint32(0xFF000000), box)

    @cached_property
    def machine(self) -> Self | None:
        """The context of the chosen machine's figure, in the colours of its classes."""
        if self.figure.machine is None:
            return None
        ctx = copy.copy(self)
        for name in ("pixels", "in_view", "line_label_space", "label_space"):
            vars(ctx).pop(name, None)
        Context.__init__(ctx, self.figure.machine, self.viewport, self.style, self.concealed)
        vars(ctx).update(radius=self.radius)
        return ctx

    def shows(self, layer: str) -> bool:
        return shows(self.scene, layer) and layer not in self.concealed

    @cached_property
    def pixels(self) -> Floats:
        """Where each point is."""
        return self.viewport.to_pixels(self.outcome.places)

    @cached_property
    def in_view(self) -> Bools:
        """The points to paint: those in view or, of very many, a sample."""
        if not len(self.pixels):
            return np.zeros(len(self.scene.points), bool)
        seen = self.viewport.contains(self.pixels, 16 * self.style.scale)
        if (count := np.count_nonzero(seen)) > MAX_POINTS:
            # By id, so that the sample keeps still during an edit, and scrambled, as files have patterns.
            seen &= (self.scene.points.ids * 2654435761 & 0xFFFFFFFF) < 2**32 * MAX_POINTS // int(count)
            if not self.outcome.model_type.has_pairs:
                seen |= self.outcome.free & self.viewport.contains(self.pixels)
        return seen

    @cached_property
    def radius(self) -> float:
        """The radius of a marker, which is smaller where points are dense."""
        count, scale = np.count_nonzero(self.in_view), self.style.scale
        if count <= 40:
            return 5.5 * scale
        sample = self.pixels[:: len(self.pixels) // 1000 + 1]
        spread = np.minimum(np.ptp(sample, axis=0), (self.viewport.width, self.viewport.height)) / scale
        size = 5.5 * min(1.0, float((spread + 60).prod()) / count / 2500) ** 0.23
        return max(1.5, round(2 * size) / 2) * self.style.scale

    @property
    def crowded(self) -> bool:
        return self.radius < 4 * self.style.scale

    @cached_property
    def line_label_space(self) -> OccupancyGrid:
        """The space taken by points alone, for placing the labels that lie on lines."""
        grid = OccupancyGrid(self.viewport)
        grid.take_spots(self.pixels.compress(self.in_view, axis=0), self.radius)
        return grid

    @cached_property
    def label_space(self) -> OccupancyGrid:
        """The space taken by points and lines, for placing all other labels. Use it after the lines."""
        grid = self.line_label_space.copy()
        if self._stroked:
            grid.take_segments(*(np.concatenate(ends) for ends in zip(*self._stroked, strict=True)))
        return grid

    def rows(self, chosen: Bools, cell: float = 0.0) -> Ints:
        """The chosen points that are in view. If there are many, one for each `cell` pixels."""
        (rows,) = (chosen & self.in_view).nonzero()
        return rows[thinned(self.pixels_of(rows), cell)] if cell and len(rows) > 1500 else rows

    def pixels_of(self, rows: Ints) -> Floats:
        """`pixels[rows]`, ten times as fast."""
        return self.pixels.take(rows, axis=0)

    def marks_in_view(self, mark: Mark, pixels: Floats) -> None:
        self.marks(mark, pixels[self.viewport.contains(pixels)])

    def segments(self, starts: Floats, ends: Floats, pen: Pen, blocks_labels: bool = False) -> None:
        starts, ends = self.viewport.clip(starts, ends)
        self.draw_segments(starts, ends, pen)
        if blocks_labels:
            self._stroked.append((starts, ends))

    def runs(self, places: Iterable[Floats]) -> list[Floats]:
        """The pieces in view of polylines on the plane, in pixels."""
        found = []
        for line in places:
            if id(line) not in self._runs:
                self._runs[id(line)] = line, runs_in_view(line, self.viewport)
            found += self._runs[id(line)][1]
        return found

    def lines(self, places: Iterable[Floats], pen: Pen) -> None:
        """Polylines on the plane. Labels will keep clear of them."""
        if runs := self.runs(places):
            self._stroked.append(segments_of(runs))
            self.draw_polylines(runs, pen)

    def arrows(self, starts: Floats, ends: Floats, pen: Stroke, gap: float = 0.0) -> None:
        """`gap` pixels are left free at both ends."""
        lengths = np.hypot(*(ends - starts).T)
        long = lengths > 2 * gap + 1
        along = (ends - starts)[long] / lengths[long, None]
        starts, ends = starts[long] + gap * along, ends[long] - gap * along
        self.segments(starts, ends, pen, blocks_labels=len(starts) < 200)
        size = 4.5 * self.style.scale + 2 * pen.width
        wing = 0.45 * size * along[:, ::-1] * (1, -1)
        for side in (wing, -wing):
            self.segments(ends - size * along + side, ends, replace(pen, dashes=(), round_cap=True))

    def measure(self, text: str, size: float = 12, bold: bool = False) -> tuple[float, float]:
        return self.style.measure(text, size, bold)

    def label(self, text: str, pixel: Floats, gap: float, colour: str, size: float = 11) -> bool:
        """Draw text beside a pixel if there is free space, and return whether there was."""
        width, height = self.measure(text, size)
        centre = self.label_space.claim(beside(pixel, gap, width, 0.7 * height), width, 0.7 * height)
        if centre is not None:
            self.text(text, centre, colour, size)
        return centre is not None
