"""The line of every machine at once, each in the colours of its classes."""

import math

from svmviz.draw.style import Stroke, Style
from svmviz.figure.layers.context import Context
from svmviz.figure.machine_lines import MOST_LINES
from svmviz.scene.scene import Scene

_DASH = 14  # pixels at scale 1; shorter ones blend into a third colour
_FEW_LINES = 6  # with more, they are thinner


def strokes(style: Style, labels: list[int], width: float = 1.8, dash: float = _DASH) -> list[Stroke]:
    """A solid line in the first class's colour and, of a pair, dashes over it in the second's."""
    colours = map(style.class_colour, labels)
    return [
        style.stroke(colour, width, dashes)
        for colour, dashes in zip(colours, ((), (dash / width,) * 2), strict=False)
    ]


def legend_entry(scene: Scene, style: Style) -> tuple[str, list[Stroke]]:
    if scene.settings.multiclass == "ovr":
        some = f" ({MOST_LINES} largest)" * (scene.class_count > MOST_LINES)
        return f"a class against the rest{some}", strokes(style, [0])
    some = f" ({MOST_LINES} longest borders)" * (math.comb(scene.class_count, 2) > MOST_LINES)
    return f"line between two classes{some}", strokes(style, [0, 1], dash=_DASH * 0.65)


def lines(ctx: Context) -> None:
    if (
        (regions := ctx.figure.regions) is None
        or not ctx.shows("machine_lines")
        or "boundary" in ctx.concealed
    ):
        return
    width = 1.8 if len(regions.machine_lines) <= _FEW_LINES else 1.4
    for classes, own in regions.machine_lines.items():
        for stroke in strokes(ctx.style, [label for label in classes if label is not None], width):
            ctx.lines(own, stroke)
