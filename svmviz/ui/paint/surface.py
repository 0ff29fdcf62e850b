"""The layers that show f: shading, band, margins, boundary, contours and ghosts."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from svmviz.figure.captions import shortened
from svmviz.figure.contours import Lines
from svmviz.figure.field import COVERS, TONES
from svmviz.figure.numerals import number
from svmviz.figure.strokes import runs_in_view, spots_along
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.similarity import SHADING
from svmviz.ui.style import Theme, faded

MARGIN_DASHES = (4.0, 2.6)
GHOST_DASHES = [(1.0, 1.4), (5.0, 1.5, 1.0, 1.5), (2.5, 1.5)]
BAND_OPACITY = 0.075


@lru_cache(maxsize=8)
def _colour_table(theme: Theme, similarity: bool, shaded: bool, banded: bool) -> NDArray[np.uint32]:
    """The ARGB colour of each shade. The band is paler than the shaded sides, or grey without shading."""
    ends = (theme.ghost, theme.accent) if similarity else theme.classes
    paper, ink, low, high = (np.array(QColor(name).getRgb())[:3] for name in (theme.paper, theme.ink, *ends))
    tone = np.linspace(-1, 1, TONES)[:, None, None]
    cover = np.linspace(0, banded, COVERS)[None, :, None]
    strength = SHADING if similarity else shaded * (0.23 - 0.11 * cover)
    colours = paper + strength * np.abs(tone) * (np.where(tone < 0, low, high) - paper)
    colours = colours + (0.0 if shaded else BAND_OPACITY) * cover * (ink - colours)
    red, green, blue = np.rint(colours).astype(np.uint32).reshape(-1, 3).T
    return np.uint32(0xFF000000) | red << 16 | green << 8 | blue


def shading(page: PaintContext) -> None:
    figure = page.figure
    if page.outcome.is_curve and figure.margins[0] and page.shows("band"):
        outline = page.viewport.to_pixels(np.vstack([figure.margins[0][0], figure.margins[1][0][::-1]]))
        page.area(outline, faded(page.theme.classes[1], 0.13))
    if figure.shades is None or figure.viewport is None:
        return
    table = _colour_table(page.theme, bool(figure.similarity), page.shows("shading"), page.shows("band"))
    colours = table.take(figure.shades)
    rows, columns = colours.shape
    image = QImage(colours.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
    left, right, bottom, top = figure.viewport.view
    first, last = page.viewport.to_pixels([(left, top), (right, bottom)])
    half = (last - first) / (columns - 1, rows - 1) / 2  # a node of the grid is the middle of an image pixel
    if (last - first).max() < 3e4:
        page.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        target = QRectF(QPointF(*(first - half)), QPointF(*(last + half)))
        page.painter.drawImage(target, image.copy() if page.vector else image)


def _ghost_colour(page: PaintContext, index: int) -> str:
    return (page.theme.ghost, page.theme.accent, page.theme.series[4])[index % 3]


def _edge_colours(page: PaintContext) -> tuple[str, str]:
    return (page.theme.classes[1],) * 2 if page.outcome.is_curve else page.theme.classes


def curves_below(page: PaintContext) -> None:
    if not page.crowded:
        _curves(page)


def curves_above(page: PaintContext) -> None:
    """The curves lie above the points when these are dense enough to hide them."""
    if page.in_view.sum() > 5000:  # or a margin would vanish among the points of its own colour
        lines = [line for side in page.figure.margins for line in side] * page.shows("margins")
        page.lines(lines + page.figure.boundary * page.shows("boundary"), page.style.pen(page.theme.paper, 4))
    if page.crowded:
        _curves(page)


def _curves(page: PaintContext) -> None:
    figure, style = page.figure, page.style
    if page.shows("margins"):
        for lines, colour in zip(figure.margins, _edge_colours(page), strict=True):
            page.lines(lines, style.pen(colour, 1.6, MARGIN_DASHES))
    if page.shows("boundary"):
        contours = [line for _, lines in figure.levels for line in lines]
        page.lines(contours, style.pen(faded(page.theme.ink, 0.3), 1))
        page.lines(figure.boundary, style.pen(page.theme.ink, 2.4))
    for index, (_, lines) in enumerate(() if "ghosts" in page.concealed else figure.ghosts):
        page.lines(lines, style.pen(_ghost_colour(page, index), 2.2, GHOST_DASHES[(index + index // 3) % 3]))


def _label_line(
    page: PaintContext, lines: Lines, text: str, colour: str, bold: bool = True, always: bool = True
) -> None:
    """Write on a line, at the first spot that covers no point and no other name."""
    width, height = page.measure(text, 12, bold)
    runs = [run for line in lines for run in runs_in_view(line, page.viewport)]
    spots = spots_along(runs, page.viewport, 18 * page.style.scale)
    spots = spots[np.abs(spots[:, 0] - page.rect.center().x()) < (page.rect.width() - width) / 2 - 6]
    if page.crowded and always and not page.figure.fine:  # no search for a free spot during a drag
        for spot in spots[:1]:
            page.text(text, spot, colour, 12, bold, plate=True)
        return
    centre = page.line_room.claim(spots[:80], width + 6, height)
    if centre is None and always and len(spots):
        centre = spots[0]
    if centre is not None:
        page.line_room.take_box(centre, width + 6, height)
        page.text(text, centre, colour, 12, bold, plate=True)


def curve_names(page: PaintContext) -> None:
    figure = page.figure
    if page.shows("margins"):
        names = ("−ε", "+ε") if page.outcome.is_curve else ("−1", "+1")
        for lines, name, colour in zip(figure.margins, names, _edge_colours(page), strict=True):
            _label_line(page, lines, name, colour)
    for index, (label, lines) in enumerate(() if "ghosts" in page.concealed else figure.ghosts):
        _label_line(page, lines, shortened(label, 44), _ghost_colour(page, index), bold=False)
    if page.shows("boundary"):
        for level, lines in figure.levels:
            _label_line(page, lines, number(level), page.theme.muted, bold=False, always=False)
