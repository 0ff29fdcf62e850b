"""The drawing primitives of all layers, as a list of shapes that `widget.js` paints on an HTML canvas."""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import Image

from svmviz.draw.box import Box
from svmviz.draw.marks import POLYGONS, Mark
from svmviz.draw.painter import Colours, Painter, Pixel
from svmviz.draw.style import Stroke, Style, channels
from svmviz.engine.data.arrays import Floats

Shape = dict[str, Any]  # `kind` names the function of `widget.js` that paints it


def _flat(pixels: Floats) -> list[float]:
    return list(np.clip(pixels, -3e4, 3e4).round(1).ravel().tolist())


def _path(runs: Sequence[Floats], end: str = "") -> str:
    """In the syntax of SVG."""
    return "".join(f"M{' '.join(map(str, _flat(run)))}{end}" for run in runs)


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


class CanvasPainter(Painter):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.shapes: list[Shape] = []
        self._within: dict[str, str] = {}

    @contextmanager
    def clipped(self, region: Box | Sequence[Floats]) -> Iterator[None]:
        """A box also clips all the shapes that follow the block."""
        if isinstance(region, Box):
            self.shapes.append({"kind": "clip", "path": _path([region.corners], "Z")})
        else:
            self._within = {"within": _path(region, "Z")}
        yield
        self._within = {}

    def _add_path(self, path: str, **properties: Any) -> None:
        if path:
            self.shapes.append({"kind": "path", "path": path, **self._within, **properties})

    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None:
        if len(pixels):
            pen = _pen(Stroke(mark.edge or "", mark.width, mark.dash_pattern, opacity))
            self._add_path(_outline(mark), at=_flat(pixels), fill=mark.fill, **pen)

    def segments(self, starts: Floats, ends: Floats, stroke: Stroke) -> None:
        self._add_path(
            ("M{} {} {} {}" * len(starts)).format(*_flat(np.hstack([starts, ends]))), **_pen(stroke)
        )

    def polylines(self, runs: Sequence[Floats], stroke: Stroke) -> None:
        self._add_path(_path(runs), **_pen(stroke))

    def fill(
        self, rings: Sequence[Floats], colour: str, opacity: float = 1.0, seamless: bool = False
    ) -> None:
        edge = _pen(Stroke(colour, 1)) if seamless else {"opacity": opacity}
        self._add_path(_path(rings, "Z"), fill=colour, **edge)

    def image(self, colours: Colours, box: Box, smooth: bool = True) -> None:
        file = io.BytesIO()
        Image.fromarray(channels(colours)).save(file, "png", compress_level=3)
        self.shapes.append({"kind": "image", "png": base64.b64encode(file.getvalue()).decode(), "box": box})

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
        self.shapes.append(
            {
                "kind": "text",
                "text": text,
                "at": _flat(np.subtract(at, (self.style.measure(text, size)[0] * (anchor == 1), 0))),
                "fill": colour,
                "font": f"{'bold ' * bold}{size * self.style.scale:g}px system-ui, sans-serif",
                "background": self.style.theme.background if boxed else None,
                "layout": "vertical" if vertical else "centred" if anchor == 0.5 else "from_left",
            }
        )
