"""The legend, in a strip above the plane so that it never hides a point."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.legend import Entry, Hatch, Overlaid, Sample, draw_legend, legend_height
from svmviz.draw.marks import Mark, cross_mark, point_mark, ring_mark
from svmviz.draw.numerals import number
from svmviz.draw.style import Style
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.results.multiclass import Classes
from svmviz.figure.captions import shortened
from svmviz.figure.layers import number_line, regions
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.ranking import pair_stroke
from svmviz.figure.layers.surface import MARGIN_DASHES, boundary_stroke, probability_stroke
from svmviz.figure.line_graph import MOST_TERMS, LineGraph
from svmviz.figure.outcome import bound_words, has_support, loss_has_margin
from svmviz.figure.regions import can_be_undecided
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene

MAX_CLASSES = 12  # that are listed; of more, hovering and the toolbar name the rest


@dataclass(frozen=True)
class LayerEntry(Entry):
    layer: str
    applies: bool = True
    is_bound: bool = False  # for the layer of support vectors, which has an entry for each kind


def _entry(text: str, layer: str, sample: Sample | None, applies: bool = True) -> LayerEntry:
    return LayerEntry(text, sample, layer, applies)


def _machine_lines_entry(scene: Scene, style: Style) -> LayerEntry:
    text, strokes = regions.machine_lines_entry(scene, style)
    return _entry(text, "machine_lines", Overlaid(strokes), scene.has_own_axes)


def _class_entries(scene: Scene, style: Style) -> list[LayerEntry]:
    names = scene.class_names[: scene.class_count]
    listed = names if len(names) <= MAX_CLASSES else names[: MAX_CLASSES - 2]
    entries = [
        _entry(
            shortened(name, 22 if len(names) < 6 else 14),
            "points",
            point_mark(style, label, 5 * style.scale),
        )
        for label, name in enumerate(listed)
    ]
    if unlisted := len(names) - len(listed):
        entries.append(_entry(f"and {unlisted} more classes", "points", None))
    return entries


def _entries(
    scene: Scene, style: Style, whiskers: bool = True, sides: Classes | None = None
) -> list[LayerEntry]:
    """With the `sides` of a chosen machine, the lines are those of that machine."""
    classes, style = _class_entries(scene, style), style.for_machine(sides)
    theme, radius, task = style.theme, 5 * style.scale, scene.task
    margins, support = loss_has_margin(scene), has_support(scene)
    is_whole = scene.is_multiclass and sides is None
    line, whisker = (boundary_stroke(style, is_whole),), (style.stroke(theme.classes[1], 1.5),)
    below, above = (style.stroke(colour, 1.6, MARGIN_DASHES) for colour in theme.classes)
    boundary = f"boundary f = {number(scene.threshold)}" if scene.threshold else "boundary"
    free = "free support vector" if bound_words(scene) else "support vector"
    likely = (
        "the likeliest class"
        if is_whole
        else shortened(scene.class_names[sides.positive if sides else 1], 22)
    )
    probability = _entry(f"probability of {likely}", "probability", (probability_stroke(style),))
    entries = {  # the task chooses among these
        "classes": classes,
        "boundary": [_entry(boundary, "boundary", line)],
        "curve": [_entry("f(x)", "boundary", line)],
        "outline": [_entry("outline f = 0", "boundary", line)],
        "margins": [_entry("margins", "margins", (above, below), margins)],
        "tube": [_entry("ε-tube", "margins", (above, above), margins)],
        "rings": [
            LayerEntry(text, ring_mark(style, 1.4 * radius, bound), "support", support and bool(text), bound)
            for text, bound in ((free, False), (bound_words(scene), True))
        ],
        "slack": [_entry("slack ξ", "slack", whisker, margins and whiskers)],
        "residuals": [_entry("slack ξ" if margins else "residual", "slack", whisker)],
        "mistakes": [_entry(task.wrong_word, "mistakes", cross_mark(style, 0.8 * radius))],
        "probability": [probability] * scene.settings.probability,
        "pairs": [
            _entry("better → worse", "pairs", (pair_stroke(style, "plain"),)),
            _entry("free support pair", "support", (pair_stroke(style, "free"),), support),
            LayerEntry("bound support pair", pair_stroke(style, "bound"), "support", support, is_bound=True),
            _entry("wrong order", "mistakes", Mark("cross", 0.8 * radius, None, theme.classes[1], 2)),
            _entry("equal score", "boundary", (style.stroke(theme.foreground, 1, opacity=0.3),)),
        ],
    }
    if is_whole:
        undecided = "tied vote" if scene.settings.multiclass == "ovo" else "no f > 0"
        can_tie = can_be_undecided(scene.settings)
        entries["boundary"] = [
            _entry("boundary", "boundary", line, scene.has_own_axes),
            _machine_lines_entry(scene, style),
            _entry(undecided, "shading", Hatch(regions.hatch_stroke(style)), scene.has_own_axes and can_tie),
        ]
        entries["rings"] = [_entry("support vector", "support", regions.support_mark(style, radius), support)]
        entries["margins"] = entries["slack"] = []
    test = _entry("test", "test", point_mark(style, 0, radius, True), bool(scene.points.held_out.any()))
    return [*(entry for key in task.legend for entry in entries[key]), test]


def _line_entries(scene: Scene, style: Style, graph: LineGraph | None = None) -> list[LayerEntry]:
    """Of the curves over a number line. With no graph, all that could appear."""
    is_whole, term = scene.is_multiclass, scene.task.term_words
    if graph is None or graph.term_count > len(graph.terms):
        term += f", largest {MOST_TERMS}"
    owner = "class" if scene.settings.is_joint else "machine"
    strokes = tuple(style.stroke(style.class_colour(label), 1.6) for label in (2, 1))
    f = (f"each {owner}'s f(x)", strokes) if is_whole else ("f(x)", (number_line.graph_stroke(style),))
    terms = tuple(number_line.term_stroke(style, label) for label in scene.task.term_labels)
    return [
        _entry(f[0], "boundary", f[1], graph is None or bool(len(graph.machines))),
        _entry(term, "terms", terms, graph is None or bool(len(graph.terms))),
    ]


def height(scene: Scene, style: Style, width: float) -> float:
    """The height for every entry that could appear, so that the plane keeps its place when one does."""
    if not shows(scene, "legend"):
        return 0.0
    entries = _entries(scene, style, sides=Classes(0, 1))  # a machine has more than the whole model
    entries += _line_entries(scene, style) * scene.is_line
    if scene.is_multiclass and shows(scene, "machine_lines"):
        entries.append(_machine_lines_entry(scene, style))
    return legend_height(entries, style, width)


def shown_entries(ctx: Context) -> list[LayerEntry]:
    outcome = ctx.outcome
    whiskers = kernel_type_of(ctx.scene.settings).is_linear or not (outcome.on_plane or outcome.on_features)
    entries = _entries(ctx.scene, ctx.style, whiskers and not outcome.on_line, ctx.figure.sides)
    if graph := (own := ctx.machine or ctx).figure.graph:
        entries += _line_entries(own.scene, own.style, graph)[: 1 + ctx.shows("support")]
    entries = [entry for entry in entries if entry.applies and ctx.shows(entry.layer)]
    return [entry for entry in entries if _is_drawn(ctx.machine or ctx, entry)]


def _is_drawn(ctx: Context, entry: LayerEntry) -> bool:
    """On the screen, a mark that the next drag could bring keeps its entry, so the legend stays still."""
    outcome = ctx.outcome
    if entry.layer not in ("slack", "mistakes", "support") and not isinstance(entry.sample, Hatch):
        return True
    if not (ctx.style.on_page or (entry.layer != "support" and math.isinf(ctx.scene.settings.C))):
        return True
    if isinstance(entry.sample, Hatch):
        return bool(ctx.figure.regions and ctx.figure.regions.undecided)
    if entry.layer == "support" and outcome.machine:
        return bool((outcome.bound if entry.is_bound else outcome.free).any())
    return bool({"slack": outcome.has_slack, "mistakes": outcome.wrong}.get(entry.layer, np.True_).any())


def paint(ctx: Context, area: Box | None = None) -> None:
    area = area or ctx.box
    draw_legend(ctx.painter, shown_entries(ctx), area.left, ctx.box.top - 3 * ctx.style.scale, area.width)
