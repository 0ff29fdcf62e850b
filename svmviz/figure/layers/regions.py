"""The layers of a whole model of many classes: tinted regions, hatching, each machine's line, and rings."""

import math

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.style import Stroke, Style, mixed
from svmviz.engine.results.multiclass import Multiclass
from svmviz.figure.layers.context import Context
from svmviz.figure.regions import MOST_LINES
from svmviz.scene.scene import Scene

TINT = 0.18  # the share of a class's colour in its region
HATCH_SPACING = 8  # pixels at scale 1, along a row
_DASH = 14  # pixels at scale 1; shorter ones blend into a third colour
_FEW_LINES = 6  # with more, they are thinner


def hatch_stroke(style: Style) -> Stroke:
    return style.stroke(mixed(style.theme.background, style.theme.muted, 0.7), 1)


def areas(ctx: Context) -> None:
    regions = ctx.figure.regions
    if regions is None or ctx.figure.similarity or not ctx.shows("shading"):
        return
    for label, rings in regions.polygons.items():
        tint = mixed(ctx.theme.background, ctx.style.class_colour(label), TINT)
        ctx.painter.fill([ctx.viewport.to_pixels(ring) for ring in rings], tint, seamless=True)


def hatching(ctx: Context) -> None:
    regions = ctx.figure.regions
    if regions is None or not regions.undecided or not ctx.shows("shading"):
        return
    rings = [ctx.viewport.to_pixels(ring) for ring in regions.undecided]
    ctx.painter.hatch(rings, hatch_stroke(ctx.style), HATCH_SPACING * ctx.style.scale, ctx.box)


def support_mark(style: Style, radius: float) -> Mark:
    """The ring round a marker of this radius."""
    return Mark("circle", 1.75 * radius, None, style.theme.muted, min(1.1 * style.scale, radius / 4))


def support_rings(ctx: Context) -> None:
    """A point has an α in each of its machines, so one plain ring says that any of them is above 0."""
    model, rows = ctx.outcome.model, ctx.outcome.rows
    if isinstance(model, Multiclass) and rows is not None and ctx.shows("support") and len(ctx.pixels):
        support = np.zeros(len(ctx.pixels), bool)
        support[rows] = model.support
        ctx.marks(support_mark(ctx.style, ctx.radius), ctx.pixels[ctx.rows(support, cell=3 * ctx.radius)])


def machine_strokes(style: Style, labels: list[int], width: float = 1.8, dash: float = _DASH) -> list[Stroke]:
    """A solid line in the first class's colour and, of a pair, dashes over it in the second's."""
    colours = map(style.class_colour, labels)
    return [
        style.stroke(colour, width, dashes)
        for colour, dashes in zip(colours, ((), (dash / width,) * 2), strict=False)
    ]


def machine_lines_entry(scene: Scene, style: Style) -> tuple[str, list[Stroke]]:
    if scene.settings.multiclass == "ovr":
        some = f" ({MOST_LINES} largest)" * (scene.class_count > MOST_LINES)
        return f"a class against the rest{some}", machine_strokes(style, [0])
    some = f" ({MOST_LINES} longest borders)" * (math.comb(scene.class_count, 2) > MOST_LINES)
    return f"line between two classes{some}", machine_strokes(style, [0, 1], dash=_DASH * 0.65)


def machine_lines(ctx: Context) -> None:
    if (
        (regions := ctx.figure.regions) is None
        or not ctx.shows("machine_lines")
        or "boundary" in ctx.concealed
    ):
        return
    width = 1.8 if len(regions.machine_lines) <= _FEW_LINES else 1.4
    for classes, own in regions.machine_lines.items():
        for stroke in machine_strokes(ctx.style, [label for label in classes if label is not None], width):
            ctx.lines(own, stroke)
