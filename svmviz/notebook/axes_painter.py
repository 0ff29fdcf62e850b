"""The drawing primitives as matplotlib artists in the data's units."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform

from svmviz.draw.box import Box
from svmviz.draw.marks import POLYGONS, Mark
from svmviz.draw.painter import Colours, Painter, Pixel
from svmviz.draw.style import Stroke, Style, channels
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats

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


class AxesPainter(Painter):
    """The viewport maps its pixels to the data coordinates of the axes."""

    def __init__(self, ax: Axes, viewport: Viewport, style: Style) -> None:
        super().__init__(style)
        self._ax, self._viewport = ax, viewport
        self._count = 0
        self._clip_box: Box | None = None
        self._clip: Path | None = None

    def _stack(self, artist: Artist) -> None:
        """In the order of drawing, and below what the caller adds with matplotlib's defaults."""
        self._count += 1
        artist.set_zorder(self._count / (self._count + 10))
        artist.set_in_layout(False)
        artist.sticky_edges.x[:], artist.sticky_edges.y[:] = (
            self._viewport.limits[:2],
            self._viewport.limits[2:],
        )
        if self._clip is not None:
            artist.set_clip_path(self._clip, self._ax.transData)

    def _add(self, collection: Collection) -> None:
        self._stack(self._ax.add_collection(collection, autolim=False))

    def _path(self, rings: Sequence[Floats]) -> Path:
        return Path.make_compound_path(*(_polygon(self._viewport.to_places(ring)) for ring in rings))

    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None:
        if len(pixels):
            self._add(mark_collection(mark, self._viewport.to_places(pixels), self._ax, opacity))

    def polylines(self, runs: Sequence[Floats], stroke: Stroke) -> None:
        if len(runs):
            lines, cap = (
                [self._viewport.to_places(run) for run in runs],
                "round" if stroke.round_cap else "butt",
            )
            self._add(LineCollection(lines, capstyle=cap, joinstyle="round", **line_properties(stroke)))

    def fill(
        self, rings: Sequence[Floats], colour: str, opacity: float = 1.0, seamless: bool = False
    ) -> None:
        if len(rings):
            patch = PathPatch(
                self._path(rings), linewidth=0, facecolor=colour, alpha=opacity, antialiased=not seamless
            )
            self._stack(self._ax.add_artist(patch))

    def cells(self, corners: Floats, colours: Colours, opacity: float = 1.0) -> None:
        places, fills = list(self._viewport.to_places(corners)), channels(colours) / 255
        self._add(PolyCollection(places, facecolors=fills, alpha=opacity, linewidths=0, antialiaseds=False))

    def image(self, colours: Colours, box: Box, smooth: bool = True) -> None:
        (left, top), (right, bottom) = self._viewport.to_places(box.corners[::2])
        image = AxesImage(self._ax, interpolation="bilinear" if smooth else "nearest", origin="upper")
        image.set_data(channels(colours))
        image.set_extent((left, right, bottom, top))
        self._stack(self._ax.add_image(image))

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
        background = {"boxstyle": "round,pad=0.2", "facecolor": self.style.theme.background, "linewidth": 0}
        x, y = self._viewport.to_places(at)
        label = self._ax.text(
            x,
            y,
            text,
            color=colour,
            size=size * self.style.scale * POINTS,
            weight="bold" if bold else "normal",
            ha=("left", "center", "right")[round(2 * anchor)],
            va="center_baseline",
            rotation=90 * vertical,
            rotation_mode="anchor",
            bbox={**background, "alpha": 0.92} if boxed else None,
            clip_on=True,
            **PLAIN_TEXT,
        )
        self._stack(label)

    @contextmanager
    def clipped(self, region: Box | Sequence[Floats]) -> Iterator[None]:
        """An artist has one clip path, so a polygon takes the place of the boxes around it."""
        before = self._clip_box, self._clip
        if isinstance(region, Box):
            self._clip_box = region.within(self._clip_box or region)
            region = [self._clip_box.corners]
        self._clip = self._path(region)
        try:
            yield
        finally:
            self._clip_box, self._clip = before


@dataclass(frozen=True)
class AxesStyle(Style):
    """It measures text in matplotlib's font."""

    def metrics(self, text: str, size: float = 12, bold: bool = False) -> tuple[float, float, float]:
        em = size * self.scale
        return em * _width_in_ems(text, bold), 1.2 * em, 0.95 * em


@lru_cache(maxsize=4096)
def _width_in_ems(text: str, bold: bool) -> float:
    font = FontProperties(size=100, weight="bold" if bold else "normal")
    with warnings.catch_warnings(action="ignore"):  # of a letter that the font lacks; drawing says it again
        ends = [
            text_to_path.get_text_width_height_descent(f"|{each}|", font, False)[0] for each in (text, "")
        ]
    return (ends[0] - ends[1]) / 100
