"""Draw an outcome on a matplotlib `Axes`: its view, layers, names and legend."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.legend_handler import HandlerPathCollection, HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from svmviz.draw.box import Box
from svmviz.draw.legend import Entry, Hatch, Sample
from svmviz.draw.marks import Mark
from svmviz.draw.style import DARK, LIGHT, Stroke, Style
from svmviz.draw.surface import paint_page
from svmviz.draw.viewport import Viewport, around, squared
from svmviz.engine.runtime.slices import finish
from svmviz.figure.captions import axis_names, shortened
from svmviz.figure.explanations import explanation
from svmviz.figure.figure import iter_figure
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.layout import paint_layers
from svmviz.figure.layers.legend import shown_entries
from svmviz.figure.outcome import Outcome
from svmviz.live.ghosts import GhostTracer
from svmviz.notebook.axes_painter import (
    PIXELS_PER_INCH,
    PLAIN_TEXT,
    POINTS,
    AxesPainter,
    AxesStyle,
    line_properties,
    mark_collection,
)
from svmviz.report import QUANTITIES
from svmviz.scene.layers import shows
from svmviz.scene.truth import reports_truth
from svmviz.views.workspace import finished_view

FIGURE_INCHES = (7.6, 4.4)  # of a figure of its own, with the legend beside the axes
FULL_SIZE_PIXELS = 340  # in smaller axes, marks and type shrink


def new_axes(fills_figure: bool) -> Axes:
    """On a new figure of pyplot's, which a notebook displays. A view draws its own margins."""
    from matplotlib import pyplot

    if fills_figure:
        return pyplot.figure(figsize=(9, 5.4)).add_axes((0, 0, 1, 1))
    return pyplot.subplots(figsize=FIGURE_INCHES, layout="constrained")[1]


def _size_in_pixels(ax: Axes, least: float) -> list[float]:
    size = ax.get_position(original=True).transformed(ax.figure.transSubfigure).size
    return list(np.maximum(np.array(size) / ax.figure.dpi * PIXELS_PER_INCH, least).tolist())


def _viewport(ax: Axes, outcome: Outcome) -> Viewport:
    """It holds the points and what else these axes, or those that share theirs, hold. Set limits stay."""
    width, height = _size_in_pixels(ax, 40.0)
    view = np.reshape(around(outcome.extent), (2, 2))
    for axis, shared in enumerate((ax.get_shared_x_axes(), ax.get_shared_y_axes())):
        for other in shared.get_siblings(ax):
            low, high = other.dataLim.get_points()[:, axis]
            view[axis] = min(view[axis, 0], low), max(view[axis, 1], high)
    is_set = not ax.get_autoscalex_on(), not ax.get_autoscaley_on()
    view = np.where(np.array(is_set)[:, None], np.sort([ax.get_xlim(), ax.get_ylim()]), view)
    if outcome.scales_freely:
        return Viewport(tuple(view.ravel().tolist()), width, height)
    if not any(is_set):
        return Viewport(squared(tuple(view.ravel().tolist()), width, height, outcome.units), width, height)
    spans = np.ptp(view, axis=1) / outcome.units
    width, height = (spans * ((width, height) / spans).min()).tolist()  # equal scales shrink the box
    return Viewport(tuple(view.ravel().tolist()), width, height)


def _style(ax: Axes, viewport: Viewport) -> Style:
    *background, opacity = to_rgba(ax.get_facecolor())
    theme = DARK if opacity and np.mean(background) < 0.4 else LIGHT
    size = np.sqrt(viewport.width * viewport.height)
    return Style(theme, float(np.clip(size / FULL_SIZE_PIXELS, 0.7, 1.0)), on_page=True)


def _explain(ax: Axes, ctx: Context) -> None:
    """Say why there is no boundary, or one that is not to be trusted."""
    if text := explanation(ctx.outcome):
        ax.text(
            0.5,
            0.03,
            textwrap.fill(text, max(20, int(ctx.viewport.width / (7.5 * ctx.style.scale)))),
            transform=ax.transAxes,
            ha="center",
            va="bottom",
            size=12 * ctx.style.scale * POINTS,
            color=ctx.theme.foreground,
            bbox={"boxstyle": "round", "facecolor": ctx.theme.panel, "edgecolor": ctx.theme.rule},
            **PLAIN_TEXT,
        )


def _true_errors(outcome: Outcome) -> str:
    keys = outcome.task.true_errors
    return ", ".join(" ".join(QUANTITIES[key].read(outcome.scene, outcome)[:2]) for key in keys)


def _legend(ax: Axes, ctx: Context, beside: bool) -> None:
    """Within the axes it could hide points, so there it lists only the classes unless more is asked for."""
    entries = shown_entries(ctx)
    if beside:
        _add_legend(ax, ctx, entries, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    elif entries := [entry for entry in entries if entry.layer == "points" or "legend" in ctx.scene.layers]:
        _add_legend(ax, ctx, entries, loc="best")


def draw_on(ax: Axes, outcome: Outcome, legend_beside: bool) -> None:
    if not len(outcome.places) and not outcome.is_curve:
        outcome = outcome.embedded()
    viewport = _viewport(ax, outcome)
    figure = finish(GhostTracer().with_ghosts(finish(iter_figure(outcome, viewport)), viewport))
    if not (shows(outcome.scene, "shading") or shows(outcome.scene, "band")):
        figure = replace(figure, shades=None)
    ctx = Context(AxesPainter(ax, viewport, _style(ax, viewport)), figure, viewport, frozenset({"grid"}))
    limits = ax.dataLim.frozen()
    paint_layers(ctx)
    ax.dataLim.set_points(limits.get_points())  # the shading reaches a little beyond the view
    ax.ignore_existing_data_limits = False
    ax.update_datalim(np.reshape(viewport.limits, (2, 2)).T)
    ax.autoscale_view()
    if not outcome.scales_freely:
        ax.set_aspect(outcome.units[0] / outcome.units[1])
    if outcome.scene.layers.get("grid"):
        ax.grid(color=ctx.theme.foreground, alpha=0.1)
    across, up = (shortened(name, 60) for name in axis_names(outcome))
    ax.set_xlabel(across, **PLAIN_TEXT)
    ax.set_ylabel(up, **PLAIN_TEXT)
    _explain(ax, ctx)
    if reports_truth(outcome.scene) and outcome.model:
        ax.set_title(_true_errors(outcome), loc="right", size=12 * ctx.style.scale * POINTS, **PLAIN_TEXT)
    if ctx.shows("legend"):
        _legend(ax, ctx, legend_beside)


def draw_view_on(ax: Axes, outcome: Outcome, name: str, **options: Any) -> None:
    """The view fills the axes, whose own frame is switched off."""
    width, height = _size_in_pixels(ax, 100.0)
    viewport = Viewport((0.0, width, 0.0, height), width, height)
    style = AxesStyle(_style(ax, viewport).theme)
    with finished_view(outcome.scene, name, style, outcome, **options) as view:
        paint_page(AxesPainter(ax, viewport, style), view.picture(), Box(0, 0, width, height))
    ax.set(xlim=(0, width), ylim=(0, height), aspect=1, label=view.title)
    ax.set_axis_off()


def _legend_handle(sample: Sample | None, ax: Axes) -> Artist | tuple[Artist, ...]:
    if isinstance(sample, Mark):
        return mark_collection(sample, np.zeros((1, 2)), ax)
    if isinstance(sample, Hatch):
        return Patch(facecolor="none", edgecolor=sample.stroke.colour, hatch="////", linewidth=0)
    if sample is None:
        return Patch(visible=False)
    strokes = [sample] if isinstance(sample, Stroke) else dict.fromkeys(sample)
    return tuple(Line2D([], [], **line_properties(stroke)) for stroke in strokes)


def _add_legend(ax: Axes, ctx: Context, entries: Sequence[Entry], **position: Any) -> None:
    """As matplotlib's own, so that the caller can move or remove it."""
    legend = ax.legend(
        [_legend_handle(entry.sample, ax) for entry in entries],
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
