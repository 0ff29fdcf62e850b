"""The margins of the plot, and its layers from back to front."""

from collections.abc import Callable

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor

from svmviz.figure.captions import axis_names
from svmviz.figure.outcome import has_support, loss_has_margin
from svmviz.scene.scene import Scene
from svmviz.ui.paint import axes, legend, points, ranking, regions, separation, similarity, surface
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.style import Style

LAYERS: list[Callable[[PaintContext], None]] = [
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
    points.markers,
    points.mistakes,
    surface.curves_above,
    surface.curve_names,
    ranking.pair_slack,
    separation.gap_or_overlap,
    points.item_names,
    points.slack_values,
    similarity.shading_key,
]
# The other layers show the chosen machine, if there is one.
WHOLE_SCENE_LAYERS = (points.markers, points.item_names)


def borders(scene: Scene, style: Style, width: float, with_legend: bool = True) -> QMarginsF:
    """The margins around the plane, in whole pixels."""
    left, right = round(axes.LEFT * style.scale), round(12 * style.scale)
    top = 10 * style.scale + (legend.height(scene, style, width - left - right) if with_legend else 0)
    return QMarginsF(left, round(top), right, round(axes.BOTTOM * style.scale))


def frame_key(ctx: PaintContext) -> object:
    """A value that changes whenever anything outside the plane would be painted differently."""
    scene, outcome = ctx.scene, ctx.outcome
    settings = scene.settings
    legend_key = (
        scene.model_type,
        settings.kernel,
        loss_has_margin(scene),
        has_support(scene),
        scene.class_names,
    )
    shown = (
        dict(scene.layers),
        settings.probability,
        ctx.concealed,
        bool(scene.points.held_out.any()),
        outcome.on_plane,
        outcome.on_features,
    )
    return (
        ctx.viewport,
        ctx.style,
        axis_names(outcome),
        legend_key,
        shown,
        settings.multiclass,
        ctx.figure.sides,
    )


def paint_plane(ctx: PaintContext) -> None:
    ctx.painter.save()
    ctx.painter.setClipRect(ctx.rect, Qt.ClipOperation.ReplaceClip)
    ctx.painter.fillRect(ctx.rect, QColor(ctx.theme.background))
    for layer in LAYERS:
        layer(ctx if layer in WHOLE_SCENE_LAYERS else ctx.machine or ctx)
    ctx.painter.restore()


def paint(ctx: PaintContext, whole: QRectF, with_legend: bool = True) -> None:
    ctx.painter.fillRect(whole, QColor(ctx.theme.background))
    paint_plane(ctx)
    axes.frame(ctx)
    if with_legend and ctx.shows("legend"):
        legend.paint(ctx)
