"""The layers that show f: shading, band, margins, boundary, contours and ghosts."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.box import Box
from svmviz.draw.numerals import number
from svmviz.draw.style import Stroke, Style, Theme, diverging, packed, rgb
from svmviz.figure.captions import shortened
from svmviz.figure.contours import Lines
from svmviz.figure.field import COVERS, TONES
from svmviz.figure.layers.context import Context
from svmviz.figure.probability import contour_label

MARGIN_DASHES = (4.0, 2.6)
GHOST_DASHES = [(1.0, 1.4), (5.0, 1.5, 1.0, 1.5), (2.5, 1.5), (8.0, 2.0)]
BAND_OPACITY = 0.075
SIMILARITY_STRENGTH = 0.45  # of the shading with K(x, ·), at its largest value


@lru_cache(maxsize=8)
def _colour_table(theme: Theme, similarity: bool, shaded: bool, banded: bool) -> NDArray[np.uint32]:
    """The ARGB colour of each shade. The band is paler than the shaded sides, or grey without shading."""
    ends = (theme.ghost, theme.accent) if similarity else theme.classes
    tones, cover = np.linspace(-1, 1, TONES)[:, None], np.linspace(0, banded, COVERS)
    strength = np.full(COVERS, SIMILARITY_STRENGTH) if similarity else shaded * (0.23 - 0.11 * cover)
    colours = diverging(theme.background, ends, strength * tones)
    colours += (0.0 if shaded else BAND_OPACITY) * cover[:, None] * (rgb(theme.foreground) - colours)
    return packed(colours).ravel()


def shading(ctx: Context) -> None:
    figure = ctx.figure
    if ctx.outcome.is_curve and figure.margins[0] and ctx.shows("band"):
        outline = ctx.viewport.to_pixels(np.vstack([figure.margins[0][0], figure.margins[1][0][::-1]]))
        ctx.painter.fill([outline], ctx.theme.classes[1], 0.13)
    if figure.shades is None or figure.viewport is None:
        return
    if not (figure.similarity or ctx.shows("shading") or ctx.shows("band")) and ctx.style.on_page:
        return  # or a vector picture would hold a blank image
    table = _colour_table(ctx.theme, bool(figure.similarity), ctx.shows("shading"), ctx.shows("band"))
    colours = table.take(figure.shades)
    rows, columns = colours.shape
    left, right, bottom, top = figure.viewport.limits
    first, last = ctx.viewport.to_pixels([(left, top), (right, bottom)])
    half = (last - first) / (columns - 1, rows - 1) / 2  # a node of the grid is the middle of an image pixel
    if (last - first).max() < 3e4:
        (x, y), (width, height) = (first - half).tolist(), (last - first + 2 * half).tolist()
        ctx.painter.image(colours, Box(x, y, width, height))


def probability_stroke(style: Style) -> Stroke:
    return style.stroke(style.theme.foreground, 1, opacity=0.45)


def boundary_stroke(style: Style, of_regions: bool) -> Stroke:
    return style.stroke(style.theme.foreground, 1.8 if of_regions else 2.4)


def _edge_colours(ctx: Context) -> tuple[str, str]:
    return (ctx.theme.classes[1],) * 2 if ctx.outcome.is_curve else ctx.theme.classes


def curves_below(ctx: Context) -> None:
    if not ctx.crowded:
        _curves(ctx)


def curves_above(ctx: Context) -> None:
    """The curves lie above the points when these are dense enough to hide them."""
    if np.count_nonzero(ctx.in_view) > 5000:  # or a margin would vanish among the points of its own colour
        lines = [line for side in ctx.figure.margins for line in side] * ctx.shows("margins")
        ctx.lines(
            lines + ctx.figure.boundary * ctx.shows("boundary"), ctx.style.stroke(ctx.theme.background, 4)
        )
    if ctx.crowded:
        _curves(ctx)


def _curves(ctx: Context) -> None:
    figure, style = ctx.figure, ctx.style
    if ctx.shows("probability"):
        contours = [line for _, lines in figure.probabilities for line in lines]
        ctx.lines(contours, probability_stroke(style))
    if ctx.shows("margins"):
        for lines, colour in zip(figure.margins, _edge_colours(ctx), strict=True):
            ctx.lines(lines, style.stroke(colour, 1.6, MARGIN_DASHES))
    if ctx.shows("boundary"):
        contours = [line for _, lines in figure.levels for line in lines]
        ctx.lines(contours, style.stroke(ctx.theme.foreground, 1, opacity=0.3))
        ctx.lines(figure.boundary, boundary_stroke(style, bool(figure.regions)))
    for index, (_, lines) in enumerate(() if "ghosts" in ctx.concealed else figure.ghosts):
        ctx.lines(
            lines, style.stroke(ctx.theme.ghost_colour(index), 2.2, GHOST_DASHES[(index + index // 4) % 4])
        )


def label_line(
    ctx: Context, lines: Lines, text: str, colour: str, bold: bool = True, always: bool = True
) -> None:
    """During a drag among dense points, there is no time to search for a free spot."""
    ctx.label_line(lines, text, colour, bold, always, search=not (ctx.crowded and always) or ctx.figure.fine)


def curve_names(ctx: Context) -> None:
    figure = ctx.figure
    if ctx.scene.threshold and ctx.shows("boundary"):
        label_line(ctx, figure.boundary, f"threshold {number(ctx.scene.threshold)}", ctx.theme.foreground)
    if ctx.shows("margins"):
        names = ("−ε", "+ε") if ctx.outcome.is_curve else ("−1", "+1")
        for lines, name, colour in zip(figure.margins, names, _edge_colours(ctx), strict=True):
            label_line(ctx, lines, name, colour)
    for index, (label, lines) in enumerate(() if "ghosts" in ctx.concealed else figure.ghosts):
        label_line(ctx, lines, shortened(label, 44), ctx.theme.ghost_colour(index), bold=False)
    if ctx.shows("probability"):
        for level, lines in figure.probabilities:
            label_line(
                ctx, lines, contour_label(ctx.outcome, level), ctx.theme.muted, bold=False, always=False
            )
    if ctx.shows("boundary"):
        for level, lines in figure.levels:
            label_line(ctx, lines, number(level), ctx.theme.muted, bold=False, always=False)
