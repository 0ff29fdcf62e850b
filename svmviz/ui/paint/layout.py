"""The whole plot on a `QPainter`: the layers within the plane, then the axes and the legend."""

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor

from svmviz.figure.captions import axis_names
from svmviz.figure.layers import axes, layout, legend
from svmviz.figure.outcome import has_support, loss_has_margin
from svmviz.scene.scene import Scene
from svmviz.ui.paint import similarity
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.style import Style


def borders(scene: Scene, style: Style, width: float, with_legend: bool = True) -> QMarginsF:
    """The margins around the plane, in whole pixels."""
    return QMarginsF(*layout.borders(scene, style, width, with_legend))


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
    if ctx.figure.shades is None or ctx.figure.viewport != ctx.viewport:  # otherwise the shading covers it
        ctx.painter.fillRect(ctx.rect, QColor(ctx.theme.background))
    layout.paint_layers(ctx)
    similarity.shading_key(ctx.machine or ctx)
    ctx.painter.restore()


def paint(ctx: PaintContext, whole: QRectF, with_legend: bool = True) -> None:
    ctx.painter.fillRect(whole, QColor(ctx.theme.background))
    paint_plane(ctx)
    axes.frame(ctx)
    if with_legend and ctx.shows("legend"):
        legend.paint(ctx)
