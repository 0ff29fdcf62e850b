"""The legend of a figure, as matplotlib's own, so that the caller can move or remove it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.legend_handler import HandlerPathCollection, HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from svmviz.draw.legend import Entry, Hatch, Sample
from svmviz.draw.marks import Mark
from svmviz.draw.style import Stroke
from svmviz.figure.layers.context import Context
from svmviz.notebook.axes_painter import PLAIN_TEXT, POINTS, line_properties, mark_collection


def _handle(sample: Sample | None, ax: Axes) -> Artist | tuple[Artist, ...]:
    if isinstance(sample, Mark):
        return mark_collection(sample, np.zeros((1, 2)), ax)
    if isinstance(sample, Hatch):
        return Patch(facecolor="none", edgecolor=sample.stroke.colour, hatch="////", linewidth=0)
    if sample is None:
        return Patch(visible=False)
    strokes = [sample] if isinstance(sample, Stroke) else dict.fromkeys(sample)
    return tuple(Line2D([], [], **line_properties(stroke)) for stroke in strokes)


def add_legend(ax: Axes, ctx: Context, entries: Sequence[Entry], **position: Any) -> None:
    legend = ax.legend(
        [_handle(entry.sample, ax) for entry in entries],
        [""] * len(entries),  # matplotlib would leave out a name that starts with an underscore
        handler_map={tuple: HandlerTuple(None, 0.2), PathCollection: HandlerPathCollection(yoffsets=[0.5])},
        fontsize=12 * ctx.style.scale * POINTS,
        labelcolor=ctx.theme.foreground,
        facecolor=ctx.theme.background,
        edgecolor=ctx.theme.rule,
        handletextpad=0.4,
        **position,
    )
    for label, entry in zip(legend.get_texts(), entries, strict=True):
        label.set(text=entry.text, **PLAIN_TEXT)
