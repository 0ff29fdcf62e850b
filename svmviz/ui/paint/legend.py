"""The legend, in a strip above the plane so that it never hides a point."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmviz.engine.multiclass import Classes
from svmviz.figure.captions import shortened
from svmviz.figure.outcome import has_support, loss_has_margin
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene
from svmviz.ui.paint import regions
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import Mark, cross_mark, point_mark, ring_mark
from svmviz.ui.paint.ranking import pair_pen
from svmviz.ui.paint.surface import MARGIN_DASHES, boundary_pen, probability_pen
from svmviz.ui.style import Style, faded

ROW, SAMPLE, SPACE = 22, 20, 14  # pixels at scale 1
MAX_CLASSES = 12  # that are listed; of more, hovering and the toolbar name the rest

Sample = Callable[[QPainter, float, float], None]


@dataclass(frozen=True)
class Entry:
    text: str
    layer: str
    sample: Sample | None
    applies: bool = True


def _line_sample(style: Style, *pens: QPen) -> Sample:
    def paint(painter: QPainter, x: float, y: float) -> None:
        half = (SAMPLE / 2 - 1) * style.scale
        for index, pen in enumerate(pens):
            level = y + (index - (len(pens) - 1) / 2) * 6 * style.scale
            painter.setPen(pen)
            painter.drawLine(QLineF(x - half, level, x + half, level))

    return paint


def _class_entries(scene: Scene, style: Style) -> list[Entry]:
    names = scene.class_names[: scene.class_count]
    listed = names if len(names) <= MAX_CLASSES else names[: MAX_CLASSES - 2]
    entries = [
        Entry(
            shortened(name, 22 if len(names) < 6 else 14),
            "points",
            point_mark(style, label, 5 * style.scale).paint,
        )
        for label, name in enumerate(listed)
    ]
    if unlisted := len(names) - len(listed):
        entries.append(Entry(f"and {unlisted} more classes", "points", None))
    return entries


def _entries(scene: Scene, style: Style, whiskers: bool = True, sides: Classes | None = None) -> list[Entry]:
    """With the `sides` of a chosen machine, the lines are those of that machine."""
    classes, style = _class_entries(scene, style), style.for_machine(sides)
    theme, radius, model_type = style.theme, 5 * style.scale, scene.model_type
    margins, support = loss_has_margin(scene), has_support(scene)
    test = Entry("test", "test", point_mark(style, 0, radius, True).paint, bool(scene.points.held_out.any()))
    if model_type.has_pairs:
        return [
            Entry("better → worse", "pairs", _line_sample(style, pair_pen(style, "plain"))),
            Entry("free support pair", "support", _line_sample(style, pair_pen(style, "free")), support),
            Entry("bound support pair", "support", _line_sample(style, pair_pen(style, "bound")), support),
            Entry("wrong order", "mistakes", Mark("cross", 0.8 * radius, None, theme.classes[1], 2).paint),
            Entry("equal score", "boundary", _line_sample(style, style.pen(faded(theme.foreground, 0.3), 1))),
            test,
        ]
    free = "free support vector" if model_type.bound_words else "support vector"
    rings = [
        Entry(text, "support", ring_mark(style, 1.4 * radius, bound).paint, support and bool(text))
        for text, bound in ((free, False), (model_type.bound_words, True))
    ]
    is_whole = scene.is_multiclass and sides is None
    line = _line_sample(style, boundary_pen(style, is_whole))
    below, above = (style.pen(colour, 1.6, MARGIN_DASHES) for colour in theme.classes)
    whisker = _line_sample(style, style.pen(theme.classes[1], 1.5))
    if model_type.has_targets:
        return [
            Entry("f(x)", "boundary", line),
            Entry("ε-tube", "margins", _line_sample(style, above, above), margins),
            *rings,
            Entry("slack ξ" if margins else "residual", "slack", whisker),
            test,
        ]
    mistakes = Entry(model_type.wrong_word, "mistakes", cross_mark(style, radius).paint)
    if not model_type.has_labels:
        return [Entry("outline f = 0", "boundary", line), *rings, mistakes, test]
    positive = shortened(scene.class_names[sides.positive if sides else 1], 22)
    text = "probability of the likeliest class" if is_whole else f"probability of {positive}"
    probability = [
        Entry(text, "probability", _line_sample(style, probability_pen(style)))
    ] * scene.settings.probability
    if is_whole:
        undecided = "tied vote" if scene.settings.multiclass == "ovo" else "no f > 0"
        return [
            *classes,
            Entry("boundary", "boundary", line, scene.is_plane),
            Entry(undecided, "shading", partial(regions.hatch_sample, style), scene.is_plane),
            Entry("support vector", "support", regions.support_mark(style, radius).paint, support),
            mistakes,
            *probability,
            test,
        ]
    return [
        *classes,
        Entry("boundary", "boundary", line),
        Entry("margins", "margins", _line_sample(style, above, below), margins),
        *rings,
        Entry("slack ξ", "slack", whisker, margins and whiskers),
        mistakes,
        *probability,
        test,
    ]


def _wrap(entries: list[Entry], style: Style, width: float) -> list[tuple[float, int]]:
    """The offset and the row of each entry."""
    metrics = QFontMetricsF(style.font())
    positions, x, row = [], 0.0, 0
    for entry in entries:
        length = (SAMPLE + 3) * style.scale + metrics.horizontalAdvance(entry.text)
        if x and x + length > width:
            x, row = 0.0, row + 1
        positions.append((x, row))
        x += length + SPACE * style.scale
    return positions


def height(scene: Scene, style: Style, width: float) -> float:
    """The height for every entry that could appear, so that the plane keeps its place when one does."""
    if not shows(scene, "legend"):
        return 0.0
    entries = _entries(scene, style, sides=Classes(0, 1))  # a machine has more than the whole model
    return (_wrap(entries, style, width)[-1][1] + 1) * ROW * style.scale


def paint(ctx: PaintContext) -> None:
    style, outcome = ctx.style, ctx.outcome
    whiskers = ctx.scene.settings.kernel_type.is_linear or not (outcome.on_plane or outcome.on_features)
    entries = _entries(ctx.scene, style, whiskers, ctx.figure.sides)
    entries = [entry for entry in entries if entry.applies and ctx.shows(entry.layer)]
    positions = _wrap(entries, style, ctx.rect.width())
    metrics = QFontMetricsF(style.font())
    ctx.painter.setFont(style.font())
    for entry, (offset, row) in zip(entries, positions, strict=True):
        x = ctx.rect.left() + offset
        y = ctx.rect.top() - (3 + (positions[-1][1] - row + 0.5) * ROW) * style.scale
        if entry.sample:
            entry.sample(ctx.painter, x + SAMPLE / 2 * style.scale, y)
        ctx.painter.setPen(QColor(ctx.theme.foreground))
        baseline = y + metrics.ascent() - metrics.height() / 2
        ctx.painter.drawText(QPointF(x + (SAMPLE + 3) * style.scale, baseline), entry.text)
