"""The convex hulls, and the points or pairs that make a hard margin infeasible."""

import numpy as np

from svmviz.engine.arrays import Floats
from svmviz.engine.fit import Fit
from svmviz.figure.numerals import number
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import Mark
from svmviz.ui.paint.points import extent
from svmviz.ui.style import faded


def _closed(corners: Floats) -> Floats:
    return np.vstack([corners, corners[:1]])


def hulls(page: PaintContext) -> None:
    separation = page.figure.separation
    if separation is None or "hulls" in page.concealed:
        return
    for hull, colour in zip(separation.hulls, page.theme.classes, strict=True):
        page.area(page.viewport.to_pixels(hull), faded(colour, 0.13))
        page.lines([_closed(hull)], page.style.pen(faded(colour, 0.8), 1.3))
    if len(separation.overlap):
        page.area(page.viewport.to_pixels(separation.overlap), faded(page.theme.ghost, 0.3))
        page.lines([_closed(separation.overlap)], page.style.pen(page.theme.ghost, 2.4))


def _caption(page: PaintContext, text: str, pixel: Floats) -> None:
    if page.viewport.contains(pixel):
        any(page.label(text, pixel, gap * page.style.scale, page.theme.ghost, 13) for gap in (8, 24, 48, 80))


def gap_or_overlap(page: PaintContext) -> None:
    separation, fit, theme = page.figure.separation, page.outcome.fit, page.theme
    rows = page.outcome.rows
    if "hulls" in page.concealed:
        return
    if separation and separation.bridge is not None:
        ends = page.viewport.to_pixels(separation.bridge)
        page.lines([separation.bridge], page.style.pen(theme.ghost, 2.6))
        page.marks_in_view(Mark("circle", 3 * page.style.scale, theme.ghost, None), ends)
        _caption(
            page, f"gap {number(float(np.hypot(*np.diff(separation.bridge, axis=0)[0])))}", ends.mean(axis=0)
        )
    elif separation and len(separation.overlap):
        middle = page.viewport.to_pixels(separation.overlap.mean(axis=0))
        if len(separation.overlap) == 1:
            ring = Mark("circle", 2.2 * page.radius, None, theme.ghost, 2.4 * page.style.scale)
            page.marks_in_view(ring, middle[None])
        _caption(page, "the hulls meet here", middle)
    elif isinstance(fit, Fit) and fit.witness is not None and len(page.pixels) and rows is not None:
        if page.outcome.model_type.has_pairs:
            ends = page.pixels[page.outcome.pairs[fit.witness > 0]]
            page.arrows(ends[:, 0], ends[:, 1], page.style.pen(theme.warning, 3), extent(page) + 3)
        else:
            pixels = page.pixels[rows[fit.witness != 0]]
            radius = extent(page) + 1.3 * page.radius
            page.marks_in_view(Mark("circle", radius, None, theme.warning, 2.2 * page.style.scale), pixels)
