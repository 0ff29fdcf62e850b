"""A plot area while it is being painted: what is drawn against its axes, and the labels among that."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from svmviz.draw.axis import Axis
from svmviz.draw.box import Box
from svmviz.draw.label_placement import OccupancyGrid, beside
from svmviz.draw.legend import Entry, Sample
from svmviz.draw.marks import Mark
from svmviz.draw.painter import Painter
from svmviz.draw.strokes import runs_in_view, segments_of, spots_along
from svmviz.draw.style import Stroke
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats

DASHES = (4.0, 3.0)


class Plot:
    """`xs` and `ys` are values on the axes, `places` their coordinates, and other positions pixels.

    What is drawn with a `label` is listed in the legend.
    """

    def __init__(self, painter: Painter, viewport: Viewport, x: Axis, y: Axis) -> None:
        self.painter, self.viewport, self.x, self.y = painter, viewport, x, y
        self.style, self.theme = painter.style, painter.style.theme
        self.marks, self.text, self.measure = painter.marks, painter.text, self.style.measure
        self.legend: list[Entry] = []
        self._stroked: list[tuple[Floats, Floats]] = []
        self._runs: dict[int, tuple[Floats, list[Floats]]] = {}  # by the id of the line, which is kept alive

    @property
    def box(self) -> Box:
        return self.viewport.box

    def with_y(self, y: Axis) -> "Plot":
        """The same area and legend, with a second y axis."""
        plot = Plot(
            self.painter, Viewport.on(self.box, (*self.viewport.limits[:2], y.low, y.high)), self.x, y
        )
        plot.legend = self.legend
        return plot

    def places(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        return np.stack(np.broadcast_arrays(self.x.coordinates(xs), self.y.coordinates(ys)), axis=-1)

    def to_pixels(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        return self.viewport.to_pixels(self.places(xs, ys))

    def add_to_legend(self, sample: Sample | None, label: str) -> None:
        if label:
            self.legend.append(Entry(label, sample))

    def curve(self, xs: ArrayLike, ys: ArrayLike, stroke: Stroke, label: str = "") -> None:
        """It has a gap wherever a value is not finite."""
        places = self.places(xs, ys)
        runs = np.split(places, np.flatnonzero(np.diff(np.isfinite(places).all(axis=1))) + 1)
        self.lines([run for run in runs if np.isfinite(run).all()], stroke)
        self.add_to_legend(stroke, label)

    def band(
        self, xs: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: str, opacity: float = 0.15
    ) -> None:
        """Shade between two curves, where both are finite."""
        below, above = self.to_pixels(xs, lower), self.to_pixels(xs, upper)
        known = np.isfinite(below + above).all(axis=1)
        if known.any():
            self.painter.fill([np.vstack([above[known], below[known][::-1]])], colour, opacity)

    def scatter(self, xs: ArrayLike, ys: ArrayLike, mark: Mark, label: str = "") -> None:
        self.marks(mark, self.to_pixels(xs, ys).reshape(-1, 2))
        self.add_to_legend(mark, label)

    def reference_lines(
        self,
        stroke: Stroke | None = None,
        xs: Sequence[float] = (),
        ys: Sequence[float] = (),
        label: str = "",
    ) -> None:
        """Vertical and horizontal lines across the plot, by default in the colour of the frame."""
        left, right, bottom, top = self.viewport.limits
        stroke = stroke or self.style.stroke(self.theme.rule, 1)
        self.lines([np.array([(x, bottom), (x, top)]) for x in self.x.coordinates(xs)], stroke)
        self.lines([np.array([(left, y), (right, y)]) for y in self.y.coordinates(ys)], stroke)
        self.add_to_legend(stroke, label)

    def marks_in_view(self, mark: Mark, pixels: Floats) -> None:
        self.marks(mark, pixels[self.viewport.contains(pixels)])

    def mark_selected(self, pixels: Floats, radius: float) -> None:
        """The halo by which a selected point is known in every picture."""
        self.marks(Mark("circle", radius, self.theme.accent, None), pixels, 0.2)
        self.marks(Mark("circle", radius, None, self.theme.accent, 1.3 * self.style.scale), pixels)

    def segments(self, starts: Floats, ends: Floats, stroke: Stroke, blocks_labels: bool = False) -> None:
        starts, ends = self.viewport.clip(starts, ends)
        self.painter.segments(starts, ends, stroke)
        if blocks_labels:
            self._stroked.append((starts, ends))

    def runs(self, places: Iterable[Floats]) -> list[Floats]:
        """The pieces in view of polylines, in pixels."""
        found = []
        for line in places:
            if id(line) not in self._runs:
                self._runs[id(line)] = line, runs_in_view(line, self.viewport)
            found += self._runs[id(line)][1]
        return found

    def lines(self, places: Iterable[Floats], stroke: Stroke) -> None:
        """Polylines. Labels will keep clear of them."""
        if runs := self.runs(places):
            self._stroked.append(segments_of(runs))
            self.painter.polylines(runs, stroke)

    def arrows(self, starts: Floats, ends: Floats, stroke: Stroke, gap: float = 0.0) -> None:
        """`gap` pixels are left free at both ends."""
        lengths = np.hypot(*(ends - starts).T)
        long = lengths > 2 * gap + 1
        along = (ends - starts)[long] / lengths[long, None]
        starts, ends = starts[long] + gap * along, ends[long] - gap * along
        self.segments(starts, ends, stroke, blocks_labels=len(starts) < 200)
        size = 4.5 * self.style.scale + 2 * stroke.width
        wing = 0.45 * size * along[:, ::-1] * (1, -1)
        for side in (wing, -wing):
            self.segments(ends - size * along + side, ends, replace(stroke, dashes=(), round_cap=True))

    @cached_property
    def line_label_space(self) -> OccupancyGrid:
        """The space that is taken for the labels that lie on lines."""
        return OccupancyGrid(self.viewport)

    @cached_property
    def label_space(self) -> OccupancyGrid:
        """That and the space taken by lines, for placing all other labels. Use it after the lines."""
        grid = self.line_label_space.copy()
        if self._stroked:
            grid.take_segments(*(np.concatenate(ends) for ends in zip(*self._stroked, strict=True)))
        return grid

    def label_spots(self, pixel: Floats, gap: float, width: float, height: float) -> Floats:
        """The centres that a label of this size may have beside a pixel, best first."""
        return beside(pixel, gap, width, height)

    def label(
        self,
        text: str,
        pixel: Floats,
        gap: float,
        colour: str,
        size: float = 11,
        bold: bool = False,
        always: bool = False,
    ) -> bool:
        """Write beside a pixel if there is free space, or `always`, and return whether it was written."""
        width, height = self.measure(text, size, bold)
        centre = self.label_space.claim(
            self.label_spots(pixel, gap, width, 0.7 * height), width, 0.7 * height
        )
        if centre is None and always:
            centre = beside(pixel, gap, width, 0.7 * height)[1]
        if centre is not None:
            self.text(text, centre, colour, size, bold)
        return centre is not None

    def label_line(
        self,
        places: Iterable[Floats],
        text: str,
        colour: str,
        bold: bool = True,
        always: bool = True,
        search: bool = True,
    ) -> None:
        """Write on a line, at the first free spot. Without `search`, at the first spot, free or not."""
        if not (runs := self.runs(places)):
            return
        width, height = self.measure(text, 12, bold)
        spots = spots_along(runs, self.viewport, 18 * self.style.scale)
        spots = spots[np.abs(spots[:, 0] - self.box.centre[0]) < (self.viewport.width - width) / 2 - 6]
        centre = self.line_label_space.claim(spots[:80], width + 6, height) if search else None
        if centre is None and always and len(spots):
            centre = spots[0]
        if centre is not None:
            if search:
                self.line_label_space.take_box(centre, width + 6, height)
            self.text(text, centre, colour, 12, bold, boxed=True)
