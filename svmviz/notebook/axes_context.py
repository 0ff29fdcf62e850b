"""The drawing primitives of all layers, as matplotlib artists in the data's units."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from svmviz.draw.marks import POLYGONS, Mark
from svmviz.draw.strokes import hatch_lines
from svmviz.draw.style import Stroke, Style, channels
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Box, Context, TextLayout

PIXELS_PER_INCH = 96
POINTS = 72 / PIXELS_PER_INCH  # in one pixel
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}  # so that a $ in a name stays a $
_CROSS = Path([(-1, -1), (1, 1), (-1, 1), (1, -1)], [Path.MOVETO, Path.LINETO] * 2)


def _polygon(corners: Floats) -> Path:
    return Path(np.vstack([corners, corners[:1]]), closed=True)


def _dashes(pattern: tuple[float, ...]) -> Any:
    """matplotlib, too, counts dashes in units of the width."""
    return (0, pattern) if pattern else "solid"


def line_properties(stroke: Stroke) -> dict[str, Any]:
    return {
        "color": to_rgba(stroke.colour, stroke.opacity),
        "linewidth": stroke.width * POINTS,
        "linestyle": _dashes(stroke.dashes),
    }


def mark_collection(mark: Mark, places: Floats, ax: Axes, opacity: float = 1.0) -> PathCollection:
    """What `Axes.scatter` would make."""
    if mark.shape in POLYGONS:
        path = _polygon(np.array(POLYGONS[mark.shape]) * (1, -1))
    else:
        path = Path.unit_circle() if mark.shape == "circle" else _CROSS
    collection = PathCollection(
        [path],
        sizes=[(mark.radius * POINTS) ** 2],
        offsets=places,
        offset_transform=ax.transData,
        facecolors=to_rgba(mark.fill or "none", opacity),
        edgecolors=to_rgba(mark.edge or "none", opacity),
        linewidths=mark.width * POINTS,
        linestyles=[_dashes(mark.dash_pattern)],
    )
    collection.set_transform(IdentityTransform())
    return collection


class AxesContext(Context):
    def __init__(
        self, ax: Axes, figure: Figure, viewport: Viewport, style: Style, concealed: frozenset[str]
    ) -> None:
        super().__init__(figure, viewport, style, concealed)
        self._ax = ax
        self._count = 0

    def _stack(self, artist: Artist) -> None:
        """In the order of drawing, and below what the caller adds with matplotlib's defaults."""
        self._count += 1
        artist.set_zorder(self._count / (self._count + 10))
        artist.set_in_layout(False)
        artist.sticky_edges.x[:], artist.sticky_edges.y[:] = self.viewport.view[:2], self.viewport.view[2:]

    def _add(self, collection: Collection) -> None:
        self._stack(self._ax.add_collection(collection, autolim=False))

    def _fill(self, rings: list[Floats], **properties: Any) -> PathPatch:
        """Holes run the other way round than outlines, as contourpy makes them."""
        path = Path.make_compound_path(*(_polygon(self.viewport.to_places(ring)) for ring in rings))
        patch = PathPatch(path, linewidth=0, **properties)
        self._stack(self._ax.add_artist(patch))
        return patch

    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None:
        if len(pixels):
            self._add(mark_collection(mark, self.viewport.to_places(pixels), self._ax, opacity))

    def draw_segments(self, starts: Floats, ends: Floats, pen: Stroke) -> None:
        self.draw_polylines(list(np.stack([starts, ends], axis=1)), pen)

    def draw_polylines(self, runs: list[Floats], pen: Stroke) -> None:
        if runs:
            lines, cap = [self.viewport.to_places(run) for run in runs], "round" if pen.round_cap else "butt"
            self._add(LineCollection(lines, capstyle=cap, joinstyle="round", **line_properties(pen)))

    def area(self, pixels: Floats, colour: str, opacity: float = 1.0) -> None:
        self._fill([pixels], facecolor=colour, alpha=opacity)

    def region(self, rings: list[Floats], colour: str) -> None:
        self._fill(rings, facecolor=colour, antialiased=False)

    def hatch(self, rings: list[Floats], stroke: Stroke, spacing: float) -> None:
        self.draw_polylines(rings, stroke)
        self.draw_segments(*hatch_lines(rings, self.viewport, spacing), stroke)
        self._ax.collections[-1].set_clip_path(self._fill(rings, facecolor="none"))

    def rectangle(self, box: Box, fill: str | None, edge: Stroke | None = None, opacity: float = 1.0) -> None:
        corners = np.array(box[:2]) + np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * box[2:]
        if fill:
            self.area(corners, fill, opacity)
        if edge:
            self.draw_polylines([corners], edge)

    def image(self, colours: NDArray[np.uint32], box: Box) -> None:
        (left, top), (right, bottom) = self.viewport.to_places([box[:2], np.add(box[:2], box[2:])])
        image = AxesImage(self._ax, interpolation="bilinear", origin="upper")
        image.set_data(channels(colours))
        image.set_extent((left, right, bottom, top))
        self._stack(self._ax.add_image(image))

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
        box = {"boxstyle": "round,pad=0.2", "facecolor": self.theme.background, "linewidth": 0, "alpha": 0.92}
        x, y = self.viewport.to_places(centre)
        label = self._ax.text(
            x,
            y,
            text,
            color=colour,
            size=size * self.style.scale * POINTS,
            weight="bold" if bold else "normal",
            ha="left" if layout == "from_left" else "center",
            va="center_baseline",
            rotation=90 * (layout == "vertical"),
            bbox=box if boxed else None,
            clip_on=True,
            **PLAIN_TEXT,
        )
        self._stack(label)
