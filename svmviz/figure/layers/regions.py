"""The layers of a whole model of many classes: tinted regions, hatching and support vectors."""

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.style import Stroke, Style, mixed
from svmviz.engine.results.multiclass import Multiclass
from svmviz.figure.layers.context import Context

TINT = 0.18  # the share of a class's colour in its region
HATCH_SPACING = 8  # pixels at scale 1, along a row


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
