"""A painter together with the figure and the view, and the drawing primitives of all layers."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from svmviz.engine.arrays import Bools, Floats, Ints
from svmviz.figure.figure import Figure
from svmviz.figure.label_placement import OccupancyGrid, beside, thinned
from svmviz.figure.strokes import dashes_of, runs_in_view, segments_of
from svmviz.figure.viewport import Viewport
from svmviz.scene.layers import shows
from svmviz.ui.paint.marks import Mark, stamp
from svmviz.ui.style import Style, faded

MAX_POINTS = 100_000


def polygon(pixels: Floats) -> QPolygonF:
    result: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(result)[:] = np.clip(pixels, -3e4, 3e4)
    return result


class PaintContext:
    """Positions are pixels; `places` are data coordinates. With `vector`, marks are shapes, not sprites."""

    def __init__(
        self,
        painter: QPainter,
        figure: Figure,
        viewport: Viewport,
        style: Style,
        vector: bool = False,
        concealed: frozenset[str] = frozenset(),
    ) -> None:
        style = style.for_machine(figure.outcome.sides)
        self.painter, self.figure, self.viewport = painter, figure, viewport
        self.style, self.vector = style, vector
        self.outcome, self.scene, self.theme = figure.outcome, figure.outcome.scene, style.theme
        self.concealed = concealed
        self._stroked: list[tuple[Floats, Floats]] = []
        self.rect = QRectF(viewport.x, viewport.y, viewport.width, viewport.height)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @property
    def point_geometry(self) -> dict[str, object]:
        """The cached properties that another context of the same figure and viewport can reuse."""
        return {name: value for name, value in vars(self).items() if name in ("pixels", "in_view", "radius")}

    @cached_property
    def machine(self) -> "PaintContext | None":
        """The context of the chosen machine's figure, in the colours of its classes."""
        if self.figure.machine is None:
            return None
        ctx = PaintContext(
            self.painter, self.figure.machine, self.viewport, self.style, self.vector, self.concealed
        )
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
        grid.take_spots(self.pixels[self.rows(self.in_view)], self.radius)
        return grid

    @cached_property
    def label_space(self) -> OccupancyGrid:
        """The space taken by points and lines, for placing all other labels. Use it after the lines."""
        grid = self.line_label_space.copy()
        for starts, ends in self._stroked:
            grid.take_segments(starts, ends)
        return grid

    def rows(self, chosen: Bools, cell: float = 0.0) -> Ints:
        """The chosen points that are in view. If there are many, one for each `cell` pixels."""
        rows = np.flatnonzero(chosen & self.in_view)
        return rows[thinned(self.pixels[rows], cell)] if cell and len(rows) > 1500 else rows

    def marks(self, mark: Mark, pixels: Floats) -> None:
        if self.vector:
            for x, y in pixels.tolist():
                mark.paint(self.painter, x, y)
        elif len(pixels):
            stamp(self.painter, mark, pixels)

    def marks_in_view(self, mark: Mark, pixels: Floats) -> None:
        self.marks(mark, pixels[self.viewport.contains(pixels)])

    def segments(self, starts: Floats, ends: Floats, pen: QPen, blocks_labels: bool = False) -> None:
        starts, ends = self.viewport.clip(starts, ends)
        self._draw_segments(starts, ends, pen)
        if blocks_labels:
            self._stroked.append((starts, ends))

    def _draw_segments(self, starts: Floats, ends: Floats, pen: QPen) -> None:
        if not len(starts):
            return
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(starts))
        lines.ndarray()[:] = np.hstack([starts, ends])
        self.painter.setPen(pen)
        self.painter.drawLines(*lines.drawargs())

    def lines(self, places: Iterable[Floats], pen: QPen) -> None:
        """Polylines on the plane. Labels will keep clear of them."""
        runs = [run for line in places for run in runs_in_view(line, self.viewport)]
        if not runs:
            return
        self._stroked.append(segments_of(runs))
        if not (self.vector or self.figure.fine):
            self._draw_unjoined(runs, pen)
            return
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for run in runs:
            self.painter.drawPolyline(polygon(run))

    def _draw_unjoined(self, runs: list[Floats], pen: QPen) -> None:
        """Qt paints loose segments several times faster than a joined line, and in motion they look alike."""
        pattern = np.array(pen.dashPattern()) * pen.widthF()
        starts, ends = dashes_of(runs, pattern) if len(pattern) else segments_of(runs)
        overlap = 0 if len(pattern) or pen.color().alpha() < 255 else 0.08 * (ends - starts)
        self._draw_segments(starts, ends + overlap, QPen(pen.color(), pen.widthF(), c=Qt.PenCapStyle.FlatCap))

    def area(self, pixels: Floats, colour: QColor) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawPolygon(polygon(pixels))

    def arrows(self, starts: Floats, ends: Floats, pen: QPen, gap: float = 0.0) -> None:
        """`gap` pixels are left free at both ends."""
        lengths = np.hypot(*(ends - starts).T)
        long = lengths > 2 * gap + 1
        along = (ends - starts)[long] / lengths[long, None]
        starts, ends = starts[long] + gap * along, ends[long] - gap * along
        self.segments(starts, ends, pen, blocks_labels=len(starts) < 200)
        size = 4.5 * self.style.scale + 2 * pen.widthF()
        wing = 0.45 * size * along[:, ::-1] * (1, -1)
        solid = QPen(pen.color(), pen.widthF(), c=Qt.PenCapStyle.RoundCap)
        for side in (wing, -wing):
            self.segments(ends - size * along + side, ends, solid)

    def measure(self, text: str, size: float = 12, bold: bool = False) -> tuple[float, float]:
        metrics = QFontMetricsF(self.style.font(size, bold))
        return metrics.horizontalAdvance(text), metrics.height()

    def text(
        self,
        text: str,
        centre: Floats,
        colour: str,
        size: float = 12,
        bold: bool = False,
        boxed: bool = False,
    ) -> None:
        """Centred text. `boxed` fills the background behind it, for text that lies on a line."""
        font = self.style.font(size, bold)
        metrics = QFontMetricsF(font)
        width, height = metrics.horizontalAdvance(text), metrics.height()
        left, top = centre[0] - width / 2, centre[1] - height / 2
        if boxed:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(faded(self.theme.background, 0.92))
            self.painter.drawRoundedRect(QRectF(left - 3, top, width + 6, height), 4, 4)
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(QPointF(left, top + metrics.ascent()), text)

    def label(self, text: str, pixel: Floats, gap: float, colour: str, size: float = 11) -> bool:
        """Draw text beside a pixel if there is free space, and return whether there was."""
        width, height = self.measure(text, size)
        centre = self.label_space.claim(beside(pixel, gap, width, 0.7 * height), width, 0.7 * height)
        if centre is not None:
            self.text(text, centre, colour, size)
        return centre is not None


Overlay = Callable[[PaintContext], None]  # paints over the figure
