"""The legend, in a strip above the plane so that it never hides a point."""

from dataclasses import dataclass

import numpy as np

from svmviz.draw.marks import Mark, cross_mark, point_mark, ring_mark
from svmviz.draw.numerals import number
from svmviz.draw.style import Stroke, Style
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.results.multiclass import Classes
from svmviz.figure.captions import shortened
from svmviz.figure.layers import regions
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.ranking import pair_stroke
from svmviz.figure.layers.surface import MARGIN_DASHES, boundary_stroke, probability_stroke
from svmviz.figure.outcome import bound_words, has_support, loss_has_margin
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene

ROW, SAMPLE, SPACE = 22, 20, 14  # pixels at scale 1
MAX_CLASSES = 12  # that are listed; of more, hovering and the toolbar name the rest


@dataclass(frozen=True)
class Hatch:
    stroke: Stroke


Sample = Mark | Hatch | tuple[Stroke, ...]  # strokes are drawn one above the other


@dataclass(frozen=True)
class Entry:
    text: str
    layer: str
    sample: Sample | None
    applies: bool = True


def _class_entries(scene: Scene, style: Style) -> list[Entry]:
    names = scene.class_names[: scene.class_count]
    listed = names if len(names) <= MAX_CLASSES else names[: MAX_CLASSES - 2]
    entries = [
        Entry(
            shortened(name, 22 if len(names) < 6 else 14),
            "points",
            point_mark(style, label, 5 * style.scale),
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
    test = Entry("test", "test", point_mark(style, 0, radius, True), bool(scene.points.held_out.any()))
    if model_type.has_pairs:
        return [
            Entry("better → worse", "pairs", (pair_stroke(style, "plain"),)),
            Entry("free support pair", "support", (pair_stroke(style, "free"),), support),
            Entry("bound support pair", "support", (pair_stroke(style, "bound"),), support),
            Entry("wrong order", "mistakes", Mark("cross", 0.8 * radius, None, theme.classes[1], 2)),
            Entry("equal score", "boundary", (style.stroke(theme.foreground, 1, opacity=0.3),)),
            test,
        ]
    free = "free support vector" if bound_words(scene) else "support vector"
    rings = [
        Entry(text, "support", ring_mark(style, 1.4 * radius, bound), support and bool(text))
        for text, bound in ((free, False), (bound_words(scene), True))
    ]
    is_whole = scene.is_multiclass and sides is None
    line = (boundary_stroke(style, is_whole),)
    below, above = (style.stroke(colour, 1.6, MARGIN_DASHES) for colour in theme.classes)
    whisker = (style.stroke(theme.classes[1], 1.5),)
    if model_type.has_targets:
        return [
            Entry("f(x)", "boundary", line),
            Entry("ε-tube", "margins", (above, above), margins),
            *rings,
            Entry("slack ξ" if margins else "residual", "slack", whisker),
            test,
        ]
    mistakes = Entry(model_type.wrong_word, "mistakes", cross_mark(style, 0.8 * radius))
    if not model_type.has_labels:
        return [Entry("outline f = 0", "boundary", line), *rings, mistakes, test]
    positive = shortened(scene.class_names[sides.positive if sides else 1], 22)
    text = "probability of the likeliest class" if is_whole else f"probability of {positive}"
    probability = [Entry(text, "probability", (probability_stroke(style),))] * scene.settings.probability
    if is_whole:
        undecided = "tied vote" if scene.settings.multiclass == "ovo" else "no f > 0"
        return [
            *classes,
            Entry("boundary", "boundary", line, scene.is_plane),
            Entry(undecided, "shading", Hatch(regions.hatch_stroke(style)), scene.is_plane),
            Entry("support vector", "support", regions.support_mark(style, radius), support),
            mistakes,
            *probability,
            test,
        ]
    return [
        *classes,
        Entry(f"boundary f = {number(scene.threshold)}" if scene.threshold else "boundary", "boundary", line),
        Entry("margins", "margins", (above, below), margins),
        *rings,
        Entry("slack ξ", "slack", whisker, margins and whiskers),
        mistakes,
        *probability,
        test,
    ]


def _wrap(entries: list[Entry], style: Style, width: float) -> list[tuple[float, int]]:
    """The offset and the row of each entry."""
    positions, x, row = [], 0.0, 0
    for entry in entries:
        length = (SAMPLE + 3) * style.scale + style.measure(entry.text)[0]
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


def shown_entries(ctx: Context) -> list[Entry]:
    outcome = ctx.outcome
    whiskers = kernel_type_of(ctx.scene.settings).is_linear or not (outcome.on_plane or outcome.on_features)
    entries = _entries(ctx.scene, ctx.style, whiskers, ctx.figure.sides)
    return [entry for entry in entries if entry.applies and ctx.shows(entry.layer)]


def _paint_sample(ctx: Context, sample: Sample, x: float, y: float) -> None:
    centre, scale = np.array([[x, y]]), ctx.style.scale
    if isinstance(sample, Mark):
        ctx.marks(sample, centre)
    elif isinstance(sample, Hatch):
        middles, rise = centre + scale * np.array([[-5, 0], [0, 0], [5, 0]]), scale * np.array([5, -5])
        ctx.draw_segments(middles - rise, middles + rise, sample.stroke)
    else:
        half = np.array([(SAMPLE / 2 - 1) * scale, 0])
        for index, stroke in enumerate(sample):
            middle = centre + np.array([0, (index - (len(sample) - 1) / 2) * 6 * scale])
            ctx.draw_segments(middle - half, middle + half, stroke)


def paint(ctx: Context) -> None:
    entries, scale = shown_entries(ctx), ctx.style.scale
    positions = _wrap(entries, ctx.style, ctx.viewport.width)
    for entry, (offset, row) in zip(entries, positions, strict=True):
        x = ctx.viewport.x + offset
        y = ctx.viewport.y - (3 + (positions[-1][1] - row + 0.5) * ROW) * scale
        if entry.sample:
            _paint_sample(ctx, entry.sample, x + SAMPLE / 2 * scale, y)
        ctx.text(
            entry.text, np.array([x + (SAMPLE + 3) * scale, y]), ctx.theme.foreground, layout="from_left"
        )
