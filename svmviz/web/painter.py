"""The drawing primitives as a list of shapes, which `page.js` paints on an HTML canvas."""

import zlib
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.latex import PATH_EM, Typeset
from svmviz.draw.marks import POLYGONS, Mark
from svmviz.draw.painter import Colours, Painter, Pixel
from svmviz.draw.style import Stroke, Style
from svmviz.engine.data.arrays import Floats

Shape = dict[str, Any]  # `kind` names the function of `page.js` that paints it


@dataclass(frozen=True, eq=False)
class Font:
    """The page's font, as the page has measured it. Lengths are in ems."""

    widths: Mapping[str, Sequence[float]]  # of each character: regular, then bold
    ascent: float
    height: float


@lru_cache(maxsize=4096)
def _width(font: Font, text: str, bold: bool) -> float:
    """The page paints with no kerning, so widths add up. It measures each character that it meets."""
    return sum(font.widths[letter][bold] if letter in font.widths else 0.6 for letter in text)


@dataclass(frozen=True)
class PageStyle(Style):
    font: Font | None = None

    def metrics(self, text: str, size: float = 12, bold: bool = False) -> tuple[float, float, float]:
        if self.font is None:
            return super().metrics(text, size, bold)
        em = size * self.scale
        return em * _width(self.font, text, bold), em * self.font.height, em * self.font.ascent


def _packed(pixels: Floats) -> str:
    """As a Float32Array in base 64, which is many times quicker to write than decimals."""
    return b64encode(np.minimum(np.maximum(pixels, -3e4), 3e4).astype("<f4").tobytes()).decode()


def _runs(runs: Sequence[Floats]) -> Shape:
    return {
        "points": _packed(np.concatenate(runs)) if len(runs) else "",
        "lengths": [len(run) for run in runs],
    }


def _floats(*values: Any) -> list[float]:
    return [round(float(value), 2) for value in values]


@lru_cache(maxsize=256)
def outline(shape: str, radius: float) -> str:
    """Of a mark at the origin, as an SVG path."""
    if shape in POLYGONS:
        return f"M{' '.join(f'{radius * x:.2f} {radius * y:.2f}' for x, y in POLYGONS[shape])}Z"
    if shape == "circle":
        return f"M{radius} 0A{radius} {radius} 0 0 1 {-radius} 0A{radius} {radius} 0 0 1 {radius} 0Z"
    return f"M{-radius} {-radius} {radius} {radius}M{-radius} {radius} {radius} {-radius}"


def _pen(stroke: Stroke) -> Shape:
    return {
        "stroke": stroke.colour,
        "width": float(stroke.width),
        "dashes": [float(length * stroke.width) for length in stroke.dashes],
        "opacity": float(stroke.opacity),
        "cap": "round" if stroke.round_cap else "butt",
    }


class ShapePainter(Painter):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.shapes: list[Shape] = []

    def _add(self, kind: str, **properties: Any) -> None:
        self.shapes.append({"kind": kind, **properties})

    @contextmanager
    def clipped(self, region: Box | Sequence[Floats]) -> Iterator[None]:
        outer, self.shapes = self.shapes, []
        try:
            yield
        finally:
            inner, self.shapes = self.shapes, outer
        if inner:
            where = {"box": _floats(*region)} if isinstance(region, Box) else _runs(region)
            self._add("clipped", shapes=inner, **where)

    def marks(self, mark: Mark, pixels: Floats, opacity: float = 1.0) -> None:
        if len(pixels):
            pen = _pen(Stroke(mark.edge or "", mark.width, mark.dash_pattern, opacity))
            path = outline(mark.shape, round(float(mark.radius), 2))
            self._add("marks", path=path, points=_packed(pixels), fill=mark.fill, **pen)

    def segments(self, starts: Floats, ends: Floats, stroke: Stroke) -> None:
        if len(starts):
            self._add("lines", points=_packed(np.concatenate([starts, ends], axis=1)), **_pen(stroke))

    def polylines(self, runs: Sequence[Floats], stroke: Stroke) -> None:
        if len(runs):
            self._add("lines", **_runs(runs), **_pen(stroke))

    def fill(
        self, rings: Sequence[Floats], colour: str, opacity: float = 1.0, seamless: bool = False
    ) -> None:
        if len(rings):
            edge = _pen(Stroke(colour, 0.8)) if seamless and opacity == 1 else {"opacity": float(opacity)}
            self._add("lines", **_runs(rings), fill=colour, **edge)

    def cells(self, corners: Floats, colours: Colours, opacity: float = 1.0) -> None:
        if len(corners):
            argb = b64encode(colours.astype("<u4").tobytes()).decode()
            self._add("cells", points=_packed(corners), colours=argb, opacity=float(opacity))

    def rectangle(
        self,
        box: Box,
        fill: str | None,
        edge: Stroke | None = None,
        opacity: float = 1.0,
        radius: float = 0.0,
    ) -> None:
        if fill:
            self._add("boxes", boxes=[_floats(*box)], radius=float(radius), fill=fill, opacity=float(opacity))
        if edge:
            self._add("boxes", boxes=[_floats(*box)], radius=float(radius), **_pen(edge))

    def rectangles(self, boxes: Sequence[Box], fill: str, opacity: float = 1.0) -> None:
        self._add("boxes", boxes=[_floats(*box) for box in boxes], fill=fill, opacity=float(opacity))

    def image(self, colours: Colours, box: Box, smooth: bool = True) -> None:
        deflated = b64encode(zlib.compress(colours.astype("<u4").tobytes(), 1)).decode()
        self._add("image", argb=deflated, columns=colours.shape[1], box=_floats(*box), smooth=bool(smooth))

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
        self._add(
            "text",
            text=str(text),
            at=_floats(*at),
            fill=colour,
            size=float(size * self.style.scale),
            bold=bool(bold),
            anchor=float(anchor),
            vertical=vertical,
            background=self.style.theme.background if boxed else None,
        )

    def formula(self, formula: Typeset, left: float, baseline: float, em: float, colour: str) -> None:
        scale = float(em / PATH_EM)
        at = _floats(left - scale * formula.path_left, baseline)
        self._add("formula", path=formula.path, text=formula.latex, at=at, scale=scale, fill=colour)
