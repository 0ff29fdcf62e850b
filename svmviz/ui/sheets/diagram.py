"""The figure of a problem, drawn by the canvas's layers from the exact solution."""

import io
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from svmviz.draw.box import Box
from svmviz.draw.marks import cross_mark, ring_mark
from svmviz.draw.viewport import Viewport
from svmviz.figure import contours
from svmviz.figure.contours import Lines
from svmviz.figure.field import Field
from svmviz.figure.figure import Figure
from svmviz.figure.layers import layout
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome
from svmviz.homework.example import LINEAR, SolvedExample
from svmviz.homework.sheet import Diagram
from svmviz.scene.layers import LAYERS
from svmviz.scene.points import Points
from svmviz.ui.paint.painter import QtPainter
from svmviz.ui.picture.formats import as_pillow
from svmviz.ui.style import LIGHT, Style

WIDTH, HEIGHT = 290, 272  # in pixels of the page
_ZOOM = 0.8  # of the canvas's sizes
_STYLE = Style(LIGHT, 1.0)
_NAME_SIZE = 15
_DIAGONALS = np.array(
    [(1, -1), (-1, -1), (1, 1), (-1, 1)]
)  # a name between two neighbours would be ambiguous
_PNG_SCALE = 2
_GRID_CELL = 6.0  # pixels between samples of a curved f


def _contours(example: SolvedExample, viewport: Viewport, levels: tuple[float, ...]) -> list[Lines]:
    if example.kernel is LINEAR:
        w, b = np.array(example.w, float), float(example.b)
        return contours.straight(lambda places: places @ w + b, w, viewport, levels)
    xs, ys = viewport.nodes(_GRID_CELL)
    values = np.full((len(ys), len(xs)), float(example.b))
    for name, point in example.points.items():
        values += float(example.alpha[name] * point.y) * example.kernel(point.x, np.meshgrid(xs, ys))
    return contours.traced(Field(xs, ys, values), levels)


def _annotate(ctx: Context, diagram: Diagram) -> None:
    """Rings on the support vectors, a cross on each query, and the names of all."""
    example, style = diagram.example, ctx.style
    pixels = dict(zip(example.points, ctx.pixels, strict=True))
    for name in example.support if "support" in diagram.layers else ():
        ctx.marks(ring_mark(style, 2 * ctx.radius, name not in example.free), pixels[name][None])
    for name, place in diagram.queries.items():
        pixels[name] = ctx.viewport.to_pixels(place)
        ctx.marks(cross_mark(style, ctx.radius), pixels[name][None])
    for name, pixel in pixels.items():
        spots = pixel + 2.4 * ctx.radius * _DIAGONALS
        spot = ctx.label_space.claim(spots, 0.5 * _NAME_SIZE, 0.5 * _NAME_SIZE)
        ctx.text(name, spots[0] if spot is None else spot, ctx.theme.foreground, _NAME_SIZE)


def _unit_grid(ctx: Context, coordinates: range) -> None:
    """Darker than the canvas's grid, which a printer would lose."""
    low, high = coordinates[0] - 1, coordinates[-1] + 1
    ends = np.array([[(at, low), (at, high)] for at in coordinates], float)
    pixels = ctx.viewport.to_pixels(np.concatenate([ends, ends[..., ::-1]]))
    with ctx.painter.clipped(ctx.box):
        ctx.segments(pixels[:, 0], pixels[:, 1], ctx.style.stroke(ctx.theme.foreground, 0.7, opacity=0.2))


def paint_diagram(
    painter: QPainter, diagram: Diagram, left: float = 0, top: float = 0, scale: float = 1
) -> None:
    shown = {"points", *diagram.layers} - {"support"}
    scene = diagram.example.scene()
    unnamed = Points.of(scene.points.items, scene.points.labels)  # `_annotate` writes the names larger
    scene = replace(scene, points=unnamed, layers={name: name in shown for name in LAYERS})
    plane = layout.plane_area(Box(0, 0, WIDTH / _ZOOM, HEIGHT / _ZOOM), scene, _STYLE)
    side = min(plane.width, plane.height)
    viewport = Viewport(diagram.limits, side, side, plane.left, plane.top)
    below, boundary, above = _contours(diagram.example, viewport, (-1, 0, 1))
    ghosts = [("before", _contours(diagram.earlier, viewport, (0,))[0])] if diagram.earlier else []
    figure = Figure(Outcome(scene), viewport, True, boundary, (below, above), ghosts=ghosts)
    painter.save()
    painter.translate(left, top)
    painter.scale(scale * _ZOOM, scale * _ZOOM)
    ctx = Context(QtPainter(painter, _STYLE, vector=True), figure, viewport)
    layout.paint_figure(ctx)
    _unit_grid(ctx, diagram.coordinates)
    _annotate(ctx, diagram)
    painter.restore()


def diagram_png(diagram: Diagram) -> bytes:
    """With few colours, since a quiz holds a thousand of them and an upload has a limit."""
    from PIL.Image import Quantize

    image = QImage(_PNG_SCALE * WIDTH, _PNG_SCALE * HEIGHT, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.background))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_diagram(painter, diagram, scale=_PNG_SCALE)
    file = io.BytesIO()
    as_pillow(image).quantize(64, Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()
