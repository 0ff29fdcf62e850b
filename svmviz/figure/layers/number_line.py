"""The layers of data with one column: the number line, and f(x) and its terms as heights over it."""

from svmviz.draw.style import Stroke, Style
from svmviz.engine.data.arrays import Floats
from svmviz.figure.layers.context import Context
from svmviz.figure.line_graph import sides_of
from svmviz.figure.outcome import loss_has_margin

_FAR = 1e6  # heights of the view; a curve that is further off is cut there, or its pixels would overflow


def graph_stroke(style: Style) -> Stroke:
    return style.stroke(style.theme.accent, 2.4)


def term_stroke(style: Style, label: int, emphasis: float = 1.0) -> Stroke:
    return style.stroke(style.theme.classes[label], 1.1, opacity=0.25 + 0.35 * emphasis)


def _curve(ctx: Context, heights: Floats, stroke: Stroke) -> None:
    assert ctx.figure.graph is not None
    bottom, top = ctx.viewport.limits[2:]
    reach = _FAR * (top - bottom)
    ctx.curve(ctx.figure.graph.xs, heights.clip(bottom - reach, top + reach), stroke)


def line(ctx: Context) -> None:
    """With the heights ±1, where f meets the margins."""
    if not ctx.outcome.on_line:
        return
    graph = ctx.figure.graph
    has_margins = (
        graph and len(graph.machines) == 1 and loss_has_margin(ctx.scene) and 1 in ctx.outcome.task.levels
    )
    for height, colour in zip((-1, 1), ctx.theme.classes, strict=True):
        if has_margins and ctx.shows("margins") and ctx.shows("boundary"):
            ctx.reference_lines(ctx.style.stroke(colour, 1, (1.0, 3.0), 0.7), ys=[height])
    ctx.reference_lines(ctx.style.stroke(ctx.theme.muted, 1.4), ys=[0.0])


def terms(ctx: Context) -> None:
    if (graph := ctx.figure.graph) and ctx.shows("terms") and ctx.shows("support"):
        emphasis = min(1.0, 10 / max(len(graph.terms), 1))
        labels = (graph.coefficients > 0) * max(ctx.outcome.task.term_labels)
        for heights, label in zip(graph.terms, labels.tolist(), strict=True):
            _curve(ctx, heights, term_stroke(ctx.style, label, emphasis))


def graph_of_f(ctx: Context) -> None:
    """With many classes, each machine's f, in the colour of the class that it votes for above 0."""
    if not ((graph := ctx.figure.graph) and ctx.shows("boundary")):
        return
    sides = sides_of(ctx.outcome.model)[: len(graph.machines)]
    colours = [ctx.style.class_colour(classes.positive) for classes in sides]
    strokes = [ctx.style.stroke(colour, 1.6) for colour in colours] or [graph_stroke(ctx.style)]
    for heights, stroke in zip(graph.machines, strokes, strict=False):
        _curve(ctx, heights, stroke)
