"""The convex hulls, and the proof that a hard margin does not exist."""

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
    found = page.figure.separation
    if found is None or "hulls" in page.concealed:
        return
    for hull, colour in zip(found.hulls, page.theme.classes, strict=True):
        page.area(page.viewport.to_pixels(hull), faded(colour, 0.13))
        page.lines([_closed(hull)], page.style.pen(faded(colour, 0.8), 1.3))
    if len(found.overlap):
        page.area(page.viewport.to_pixels(found.overlap), faded(page.theme.ghost, 0.3))
        page.lines([_closed(found.overlap)], page.style.pen(page.theme.ghost, 2.4))


def _caption(page: PaintContext, text: str, pixel: Floats) -> None:
    if page.viewport.contains(pixel):
        any(page.label(text, pixel, gap * page.style.scale, page.theme.ghost, 13) for gap in (8, 24, 48, 80))


def proof(page: PaintContext) -> None:
    found, fit, theme = page.figure.separation, page.outcome.fit, page.theme
    if "hulls" in page.concealed:
        return
    if found and found.bridge is not None:
        ends = page.viewport.to_pixels(found.bridge)
        page.lines([found.bridge], page.style.pen(theme.ghost, 2.6))
        page.marks(
            Mark("circle", 3 * page.style.scale, theme.ghost, None), ends[page.viewport.contains(ends)]
        )
        _caption(page, f"gap {number(float(np.hypot(*np.diff(found.bridge, axis=0)[0])))}", ends.mean(axis=0))
    elif found and len(found.overlap):
        middle = page.viewport.to_pixels(found.overlap.mean(axis=0))
        if len(found.overlap) == 1 and page.viewport.contains(middle):
            page.marks(
                Mark("circle", 2.2 * page.radius, None, theme.ghost, 2.4 * page.style.scale), middle[None]
            )
        _caption(page, "the hulls meet here", middle)
    elif (
        isinstance(fit, Fit)
        and fit.witness is not None
        and len(page.pixels)
        and page.outcome.rows is not None
    ):
        if page.outcome.model_type.has_pairs:
            ends = page.pixels[page.outcome.pairs[fit.witness > 0]]
            page.arrows(ends[:, 0], ends[:, 1], page.style.pen(theme.warning, 3), extent(page) + 3)
        else:
            pixels = page.pixels[page.outcome.rows[fit.witness != 0]]
            ring = Mark(
                "circle", extent(page) + 1.3 * page.radius, None, theme.warning, 2.2 * page.style.scale
            )
            page.marks(ring, pixels[page.viewport.contains(pixels)])
