"""Where the plane lies in a picture, and its layers from back to front."""

from collections.abc import Callable

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.box import Box
from svmviz.draw.frame import draw_frame, draw_grid, margin_below, margin_beside
from svmviz.draw.style import Style
from svmviz.draw.viewport import Limits, Viewport, around, squared
from svmviz.figure.layers import (
    legend,
    number_line,
    points,
    ranking,
    regions,
    separation,
    similarity,
    surface,
)
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome
from svmviz.scene.scene import Scene


def _grid(ctx: Context) -> None:
    if ctx.shows("grid"):
        draw_grid(ctx)


LAYERS: list[Callable[[Context], None]] = [
    surface.shading,
    regions.areas,
    _grid,
    regions.hatching,
    regions.machine_lines,
    number_line.line,
    number_line.terms,
    separation.hulls,
    points.slack_whiskers,
    surface.curves_below,
    number_line.graph_of_f,
    ranking.direction,
    ranking.pairs,
    points.rings,
    regions.support_rings,
    points.mistakes,
    points.markers,
    surface.curves_above,
    surface.curve_names,
    ranking.pair_values,
    separation.gap_or_overlap,
    points.item_names,
    points.values,
    similarity.shading_key,
]
_NAMED = Axis(name="x")
# The other layers show the chosen machine, if there is one.
WHOLE_SCENE_LAYERS = (points.markers, points.item_names)


def plane_area(box: Box, scene: Scene, style: Style, with_legend: bool = True) -> Box:
    """What is left of a box within the axes and below the legend, in whole pixels."""
    left, right = margin_beside(_NAMED, style), round(12 * style.scale)
    top = 10 * style.scale + (legend.height(scene, style, box.width - left - right) if with_legend else 0)
    area = box.inset(left, round(top), right, margin_below(_NAMED, style))
    return area._replace(width=max(area.width, 20), height=max(area.height, 20))


def fitted_viewport(
    area: Box, outcome: Outcome, limits: Limits | None = None, exact: bool = False
) -> Viewport:
    """The viewport that holds all of the limits or, given none, all of the points.

    For equal scales the limits are widened or, if they must be `exact`, the area is made smaller.
    """
    limits = limits or around(outcome.extent)
    if exact and not outcome.scales_freely:
        spans = np.ptp(np.reshape(limits, (2, 2)), axis=1) / outcome.units
        width, height = (spans * (area[2:] / spans).min()).tolist()
        return Viewport(
            limits, width, height, round(area.centre[0] - width / 2), round(area.centre[1] - height / 2)
        )
    return Viewport.on(area, limits if outcome.scales_freely else squared(limits, *area[2:], outcome.units))


def paint_layers(ctx: Context) -> None:
    """Everything within the plane. The caller clips."""
    for layer in LAYERS:
        layer(ctx if layer in WHOLE_SCENE_LAYERS else ctx.machine or ctx)


def paint_plane(ctx: Context) -> None:
    with ctx.painter.clipped(ctx.box):
        if ctx.figure.shades is None or ctx.figure.viewport != ctx.viewport:  # or the shading covers it
            ctx.painter.rectangle(ctx.box, ctx.theme.background)
        paint_layers(ctx)


def paint_figure(ctx: Context, with_legend: bool = True, area: Box | None = None) -> None:
    """The plane with its axes and its legend. `area` is that of `plane_area`, if the plane has less of it."""
    paint_plane(ctx)
    draw_frame(ctx)
    if with_legend and ctx.shows("legend"):
        legend.paint(ctx, area)


def frame_key(ctx: Context) -> object:
    """A value that changes whenever anything outside the plane would be painted differently."""
    return ctx.viewport, ctx.style, ctx.x, ctx.y, ctx.shows("legend") and legend.shown_entries(ctx)
