"""The margins of the plot, and its layers from back to front."""

from collections.abc import Callable

from svmviz.draw.style import Style
from svmviz.figure.layers import axes, legend, points, ranking, regions, separation, surface
from svmviz.figure.layers.context import Context
from svmviz.scene.scene import Scene

LAYERS: list[Callable[[Context], None]] = [
    surface.shading,
    regions.areas,
    axes.grid,
    regions.hatching,
    separation.hulls,
    points.slack_whiskers,
    surface.curves_below,
    ranking.direction,
    ranking.pairs,
    points.rings,
    regions.support_rings,
    points.mistakes,
    points.markers,
    surface.curves_above,
    surface.curve_names,
    ranking.pair_slack,
    separation.gap_or_overlap,
    points.item_names,
    points.slack_values,
]
# The other layers show the chosen machine, if there is one.
WHOLE_SCENE_LAYERS = (points.markers, points.item_names)


def borders(scene: Scene, style: Style, width: float, with_legend: bool = True) -> tuple[int, int, int, int]:
    """The left, top, right and bottom margins around the plane, in whole pixels."""
    left, right = round(axes.LEFT * style.scale), round(12 * style.scale)
    top = 10 * style.scale + (legend.height(scene, style, width - left - right) if with_legend else 0)
    return left, round(top), right, round(axes.BOTTOM * style.scale)


def paint_layers(ctx: Context) -> None:
    """Everything within the plane. The caller clips."""
    for layer in LAYERS:
        layer(ctx if layer in WHOLE_SCENE_LAYERS else ctx.machine or ctx)
