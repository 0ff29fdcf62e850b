"""The drawing primitives of all layers, as a list of shapes that `widget.js` paints on an HTML canvas."""

import base64
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from svmviz.draw.marks import POLYGONS, Mark
from svmviz.draw.strokes import hatch_lines
from svmviz.draw.style import Stroke, Style, channels
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Box, Context, TextLayout

Shape = dict[str, Any]  # `kind` names the function of `widget.js` that paints it


def _flat(pixels: Floats) -> list[float]:
    return list(np.clip(pixels, -3e4, 3e4).round(1).ravel().tolist())


def _path(runs: list[Floats], end: str = "") -> str:
    """In the syntax of SVG."""
    return "".join(f"M{' '.join(map(str, _flat(run)))}{end}" for run in runs)


def _box_path(box: Box) -> str:
    return "M{} {}h{}v{}H{}Z".format(*box, box[0])


def _outline(mark: Mark) -> str:
    radius = round(mark.radius, 2)
    if mark.shape in POLYGONS:
        return _path([np.array(POLYGONS[mark.shape]) * radius], "Z")
    if mark.shape == "circle":
        return f"M{radius} 0A{radius} {radius} 0 0 1 {-radius} 0A{radius} {radius} 0 0 1 {radius} 0Z"
    return _path(list(radius * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])))


def _pen(stroke: Stroke) -> Shape:
    return {
        "stroke": stroke.colour,
        "width": stroke.width,
        "dashes": [length * stroke.width for length in stroke.dashes],
        "opacity": stroke.opacity,
        "cap": "round" if stroke.round_cap else "butt",
    }


class CanvasContext(Context):
    def __init__(self, figure: Figure, viewport: Viewport, style: Style) -> None:
        super().__init__(figure, viewport, style)
        self.shapes: list[Shape] = []

    def clip_to_plane(self) -> None:
        """For all the shapes that follow."""
        plane = self.viewport
        self.shapes.append({"kind": "clip", "path": _box_path((plane.x, plane.y, plane.width, plane.height))})

    def _add_path(self, path: str, **properties: Any) -> None:
        if path:
            self.shapes.append({"kind": "path", "path": path, **properties})

    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None:
        if len(pixels):
            pen = _pen(Stroke(mark.edge or "", mark.width, mark.dash_pattern, opacity))
            self._add_path(_outline(mark), at=_flat(pixels), fill=mark.fill, **pen)

    def draw_segments(self, starts: Floats, ends: Floats, pen: Stroke) -> None:
        self._add_path(("M{} {} {} {}" * len(starts)).format(*_flat(np.hstack([starts, ends]))), **_pen(pen))

    def draw_polylines(self, runs: list[Floats], pen: Stroke) -> None:
        self._add_path(_path(runs), **_pen(pen))

    def area(self, pixels: Floats, colour: str, opacity: float = 1.0) -> None:
        self._add_path(_path([pixels], "Z"), fill=colour, opacity=opacity)

    def region(self, rings: list[Floats], colour: str) -> None:
        self._add_path(_path(rings, "Z"), fill=colour, **_pen(Stroke(colour, 1)))

    def hatch(self, rings: list[Floats], stroke: Stroke, spacing: float) -> None:
        self._add_path(outline := _path(rings, "Z"), **_pen(stroke))
        lines = np.stack(hatch_lines(rings, self.viewport, spacing), axis=1)
        self._add_path(_path(list(lines)), within=outline, **_pen(stroke))

    def rectangle(self, box: Box, fill: str | None, edge: Stroke | None = None, opacity: float = 1.0) -> None:
        if fill:
            self._add_path(_box_path(box), fill=fill, opacity=opacity)
        if edge:
            self._add_path(_box_path(box), **_pen(edge))

    def image(self, colours: NDArray[np.uint32], box: Box) -> None:
        file = io.BytesIO()
        Image.fromarray(channels(colours)).save(file, "png", compress_level=3)
        self.shapes.append({"kind": "image", "png": base64.b64encode(file.getvalue()).decode(), "box": box})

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
        self.shapes.append(
            {
                "kind": "text",
                "text": text,
                "at": _flat(centre),
                "fill": colour,
                "font": f"{'bold ' * bold}{size * self.style.scale:g}px system-ui, sans-serif",
                "background": self.theme.background if boxed else None,
                "layout": layout,
            }
        )
