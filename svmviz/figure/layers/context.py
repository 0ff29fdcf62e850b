"""A figure while it is being painted: a plot that also knows where the points are, and which to show."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.label_placement import OccupancyGrid, thinned
from svmviz.draw.painter import Painter
from svmviz.draw.plot import Plot
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.figure.captions import axis_names
from svmviz.figure.figure import Figure
from svmviz.scene.layers import shows

MAX_POINTS = 100_000
_FULL_SIZE_AREA = 380 * 380  # of the plane, in pixels at scale 1; in a smaller one the markers shrink
_AREA_PER_MARK, _FEW_MARKS = 14_000, 12  # more marks than this area each, and than these few, are a thicket
_POINT_GEOMETRY = ("pixels", "in_view", "radius", "label_space")


class Context(Plot):
    def __init__(
        self, painter: Painter, figure: Figure, viewport: Viewport, concealed: frozenset[str] = frozenset()
    ) -> None:
        across, up = axis_names(figure.outcome)
        super().__init__(painter, viewport, Axis(name=across), Axis(name=up))
        self.figure, self.concealed = figure, concealed
        self.outcome, self.scene = figure.outcome, figure.outcome.scene
        self.style = painter.style.for_machine(figure.outcome.sides)
        self.theme = self.style.theme

    @cached_property
    def machine(self) -> "Context | None":
        """The context of the chosen machine's figure, in the colours of its classes."""
        if self.figure.machine is None:
            return None
        ctx = Context(self.painter, self.figure.machine, self.viewport, self.concealed)
        ctx.radius = self.radius
        return ctx

    @property
    def point_geometry(self) -> dict[str, object]:
        """The cached properties that another context of the same figure and viewport can reuse."""
        return {name: value for name, value in vars(self).items() if name in _POINT_GEOMETRY}

    def reuse(self, point_geometry: dict[str, object]) -> None:
        """Take over that of the context that painted the figure. Labels then avoid the figure's own."""
        vars(self).update(point_geometry)
        if "label_space" in point_geometry:
            self.label_space = self.label_space.copy()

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
            seen |= self.outcome.on_points(self.outcome.free) & self.viewport.contains(self.pixels)
        return seen

    @cached_property
    def radius(self) -> float:
        """The radius of a marker, which is smaller where points are dense or the plane is small."""
        count, scale = np.count_nonzero(self.in_view), self.style.scale
        size = 5.5 * min(1.0, self._room / _FULL_SIZE_AREA) ** 0.25
        if count > 40:
            sample = self.pixels[:: len(self.pixels) // 1000 + 1]
            spread = np.minimum(np.ptp(sample, axis=0), (self.viewport.width, self.viewport.height)) / scale
            size = min(size, 5.5 * (float((spread + 60).prod()) / count / 2500) ** 0.23)
        return max(1.5, round(2 * size) / 2) * self.style.scale

    @property
    def _room(self) -> float:
        """The plane's area, in pixels at scale 1."""
        return self.viewport.width * self.viewport.height / self.style.scale**2

    def emphasis(self, count: int | np.integer) -> float:
        """1 for as few rings, whiskers or labels as leave the points in plain view, and less for more."""
        return min(1.0, max(_FEW_MARKS, self._room / _AREA_PER_MARK) / max(int(count), 1))

    @property
    def crowded(self) -> bool:
        return self.radius < 4 * self.style.scale

    @cached_property
    def line_label_space(self) -> OccupancyGrid:
        """The space taken by points alone, for placing the labels that lie on lines."""
        grid = OccupancyGrid(self.viewport)
        grid.take_spots(self.pixels.compress(self.in_view, axis=0), self.radius)
        return grid

    def label_spots(self, pixel: Floats, gap: float, width: float, height: float) -> Floats:
        """Only those at which the label is nearer to its own point than to any other."""
        spots = super().label_spots(pixel, gap, width, height)
        apart = np.abs(self._label_neighbours - pixel).max(axis=1)
        points = np.vstack([pixel, self._label_neighbours[apart < width + 3 * gap]])
        offsets = np.maximum(np.abs(spots[:, None] - points) - (width / 2, height / 2), 0)
        return spots[np.hypot(offsets[..., 0], offsets[..., 1]).argmin(axis=1) == 0]

    @cached_property
    def _label_neighbours(self) -> Floats:
        return self.pixels_of(self.rows(self.in_view, cell=6.0))

    def rows(self, chosen: Bools, cell: float = 0.0) -> Ints:
        """The chosen points that are in view. If there are many, one for each `cell` pixels."""
        (rows,) = (chosen & self.in_view).nonzero()
        return rows[thinned(self.pixels_of(rows), cell)] if cell and len(rows) > 1500 else rows

    def pixels_of(self, rows: Ints) -> Floats:
        """`pixels[rows]`, ten times as fast."""
        return self.pixels.take(rows, axis=0)


Overlay = Callable[[Context], None]  # paints over the figure
