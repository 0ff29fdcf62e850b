"""The layers that show the points: markers, rings, slack and mistakes."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from svmviz.engine.arrays import Bools, Floats
from svmviz.figure.captions import shortened
from svmviz.figure.figure import whiskers
from svmviz.figure.label_placement import thinned
from svmviz.figure.numerals import number
from svmviz.figure.outcome import loss_has_margin
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.items import as_qimage
from svmviz.ui.paint.marks import cross_mark, point_mark, ring_mark
from svmviz.ui.style import faded

RING_SIZES = 6
MOST_LABELS = 120  # that are tried in one frame
MOST_THUMBNAILS = 400


def has_thumbnails(page: PaintContext) -> bool:
    return page.scene.points.kind == "images" and page.in_view.sum() <= MOST_THUMBNAILS


def _shown(page: PaintContext) -> Bools:
    return np.where(page.scene.points.held_out, page.shows("test"), page.shows("points"))


def _thumbnail_mask(page: PaintContext) -> Bools:
    """The points drawn as thumbnails: as many as hide no other thumbnail. The rest get plain markers."""
    thumbnail, pixels = np.zeros(len(page.scene.points), bool), page.pixels
    for row in page.rows(_shown(page)) if has_thumbnails(page) else ():
        thumbnail[row] = (np.abs(pixels[thumbnail] - pixels[row]).max(axis=1) > 5.6 * page.radius).all()
    return thumbnail


def extent(page: PaintContext) -> float:
    """How far a marker reaches from its middle."""
    return page.radius * (3.3 if has_thumbnails(page) else 1.0)


def _ring_radii(page: PaintContext, shares: Floats, thumbnail: Bools) -> Floats:
    """The radii grow with the square root of α, given as a fraction of the largest."""
    size = np.rint(np.sqrt(shares) * (RING_SIZES - 1)) / (RING_SIZES - 1)
    return np.where(thumbnail, extent(page), page.radius) + page.radius * (0.55 + 0.85 * size)


def slack_whiskers(page: PaintContext) -> None:
    if not page.shows("slack") or page.outcome.model_type.has_pairs:
        return
    rows = np.flatnonzero(page.outcome.has_slack)
    if len(rows) > 800:
        rows = page.rows(page.outcome.has_slack)
        rows = rows[thinned(page.pixels[rows], 12.0)]
    starts, ends = (page.viewport.to_pixels(places) for places in whiskers(page.outcome, rows))
    has_classes = page.outcome.model_type.has_classes
    labels = page.scene.points.labels[rows] if has_classes else np.ones(len(rows), int)
    dense = len(starts) > 200
    for label, colour in enumerate(page.theme.classes if len(starts) else ()):
        pen = page.style.pen(faded(colour, 0.35 if dense else 0.8), 1.0 if dense else 1.5)
        page.segments(starts[labels == label], ends[labels == label], pen, take_room=not dense)


def rings(page: PaintContext) -> None:
    if not page.shows("support") or page.outcome.model_type.has_pairs or not page.outcome.machine:
        return
    largest = page.outcome.machine.alpha.max()
    weight = min(1.0, page.radius / page.style.scale / 4.5)
    for bound, chosen in ((True, page.outcome.bound), (False, page.outcome.free)):
        rows = page.rows(chosen, cell=3 * page.radius)
        radii = _ring_radii(page, page.outcome.alpha[rows] / (largest or 1), _thumbnail_mask(page)[rows])
        for radius in np.unique(radii).tolist():
            page.marks(ring_mark(page.style, radius, bound, weight), page.pixels[rows[radii == radius]])


def _thumbnails(page: PaintContext, thumbnail: Bools) -> None:
    points, half = page.scene.points, 2.4 * page.radius
    page.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    page.painter.setBrush(Qt.BrushStyle.NoBrush)
    for row in page.rows(thumbnail):
        x, y = page.pixels[row]
        box = QRectF(x - half, y - half, 2 * half, 2 * half)
        page.painter.drawImage(box, as_qimage(points.items[row]))
        dashes = (1.5, 1.0) if points.held_out[row] else ()
        page.painter.setPen(page.style.pen(page.theme.classes[points.labels[row]], 2, dashes))
        page.painter.drawRect(box)
    for label in (0, 1):  # a badge, since colour alone must not tell the classes apart
        rows = page.rows((points.labels == label) & thumbnail)
        page.marks(point_mark(page.style, label, 0.8 * page.radius), page.pixels[rows] - half)


def markers(page: PaintContext) -> None:
    thumbnail = _thumbnail_mask(page)
    points, classify = page.scene.points, page.outcome.model_type.has_classes
    labels = points.labels if classify else np.zeros(len(points), int)
    for layer, hollow in (("test", True), ("points", False)):
        if not page.shows(layer):
            continue
        # Thinning both classes at once keeps either from covering the other where they mix.
        rows = page.rows((points.held_out == hollow) & ~thumbnail, cell=1.2 * page.radius)
        for label in (0, 1):
            class_rows = rows[labels[rows] == label]
            absent = points.weights[class_rows] == 0
            mark = point_mark(page.style, label, page.radius, hollow)
            page.marks(mark, page.pixels[class_rows[~absent]])
            page.painter.setOpacity(0.3)
            page.marks(mark, page.pixels[class_rows[absent]])
            page.painter.setOpacity(1.0)
    if thumbnail.any():
        _thumbnails(page, thumbnail)


def mistakes(page: PaintContext) -> None:
    if page.shows("mistakes") and page.outcome.model_type.has_classes:
        rows = page.rows(page.outcome.wrong & _shown(page), cell=4 * page.radius)
        radius = page.radius * (1.6 if has_thumbnails(page) else 1)
        page.marks(cross_mark(page.style, radius), page.pixels[rows])


def slack_values(page: PaintContext) -> None:
    outcome = page.outcome
    has_point_slack = loss_has_margin(page.scene) and not outcome.model_type.has_pairs
    if not (page.shows("slack_values") and outcome.machine and has_point_slack):
        return
    rows = page.rows(outcome.has_slack)
    if not len(rows) or len(rows) > (10 * MOST_LABELS if page.figure.fine else MOST_LABELS // 3):
        return
    gap = extent(page) + page.radius * (1.4 if page.shows("support") and outcome.machine.has_support else 0.3)
    page.room.take_spots(page.pixels[page.rows(outcome.free | outcome.bound)], gap)
    for row in rows[np.argsort(-outcome.slack[rows])][:MOST_LABELS]:
        slack = outcome.slack[row]
        text = f"{slack:.2f}" if 0.005 <= slack < 100 else number(slack, 2)
        page.label(f"ξ={text}", page.pixels[row], gap + 2, page.theme.ink)


def item_names(page: PaintContext) -> None:
    """The strings themselves, the numbers by which ranked items are listed, and weights other than 1."""
    points, ranking = page.scene.points, page.outcome.model_type.has_pairs
    # The first letters of a long string do not identify it.
    strings = points.items[:50] if points.kind == "strings" else ()
    legible = len(strings) and np.median([len(text) for text in strings]) <= 24
    rows = page.rows(_shown(page) & ((points.weights != 1) | bool(ranking or legible)))
    if len(rows) > 3 * MOST_LABELS:
        return
    for row in rows[:MOST_LABELS]:
        parts = [f"#{row + 1}"] if ranking else []
        parts += [shortened(points.items[row], 14)] if legible else []
        parts += [f"×{number(points.weights[row], 3)}"] if points.weights[row] != 1 else []
        gap = extent(page) + page.radius * (0.3 if ranking else 1.2)
        page.label(" ".join(parts), page.pixels[row], gap, page.theme.ink if ranking else page.theme.muted)
