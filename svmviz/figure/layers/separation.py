"""The convex hulls, and the points or pairs that make a hard margin infeasible."""

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import marker_reach


def _closed(corners: Floats) -> Floats:
    return np.vstack([corners, corners[:1]])


def hulls(ctx: Context) -> None:
    separation = ctx.figure.separation
    if separation is None or "hulls" in ctx.concealed:
        return
    for label, hull in enumerate(separation.hulls):
        colour = ctx.style.class_colour(label)
        ctx.painter.fill([ctx.viewport.to_pixels(hull)], colour, 0.13)
        ctx.lines([_closed(hull)], ctx.style.stroke(colour, 1.3, opacity=0.8))
    if len(separation.overlap):
        ctx.painter.fill([ctx.viewport.to_pixels(separation.overlap)], ctx.theme.ghost, 0.3)
        ctx.lines([_closed(separation.overlap)], ctx.style.stroke(ctx.theme.ghost, 2.4))


def _caption(ctx: Context, text: str, pixel: Floats) -> None:
    if ctx.viewport.contains(pixel):
        any(ctx.label(text, pixel, gap * ctx.style.scale, ctx.theme.ghost, 13) for gap in (8, 24, 48, 80))


def gap_or_overlap(ctx: Context) -> None:
    separation, fit, theme = ctx.figure.separation, ctx.outcome.fit, ctx.theme
    rows = ctx.outcome.rows
    if "hulls" in ctx.concealed:
        return
    if separation and separation.bridge is not None:
        ends = ctx.viewport.to_pixels(separation.bridge)
        ctx.lines([separation.bridge], ctx.style.stroke(theme.ghost, 2.6))
        ctx.marks_in_view(Mark("circle", 3 * ctx.style.scale, theme.ghost, None), ends)
        length = float(np.hypot(*(np.diff(separation.bridge, axis=0)[0] / ctx.outcome.units)))
        where = f" in {ctx.outcome.preprocessor.units_name}" if ctx.outcome.preprocessor.changes_units else ""
        _caption(ctx, f"gap {number(length)}{where}", ends.mean(axis=0))
    elif separation and len(separation.overlap):
        middle = ctx.viewport.to_pixels(separation.overlap.mean(axis=0))
        if len(separation.overlap) == 1:
            ring = Mark("circle", 2.2 * ctx.radius, None, theme.ghost, 2.4 * ctx.style.scale)
            ctx.marks_in_view(ring, middle[None])
        _caption(ctx, "the hulls meet here", middle)
    elif (
        isinstance(fit, Fit)
        and fit.infeasibility_certificate is not None
        and len(ctx.pixels)
        and rows is not None
    ):
        outcome, marked = ctx.outcome, np.zeros(len(ctx.outcome.example_rows), bool)
        marked[outcome.task.example_indices(rows, outcome.pairs)] = fit.infeasibility_certificate != 0
        ends = ctx.pixels[outcome.pairs[marked[: len(outcome.pairs)]]]
        ctx.arrows(ends[:, 0], ends[:, 1], ctx.style.stroke(theme.warning, 3), marker_reach(ctx) + 3)
        ring = Mark(
            "circle", marker_reach(ctx) + 1.3 * ctx.radius, None, theme.warning, 2.2 * ctx.style.scale
        )
        ctx.marks_in_view(ring, ctx.pixels[outcome.on_points(marked)])
