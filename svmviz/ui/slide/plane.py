"""Points and their model on a slide, drawn as the canvas draws them."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.draw.viewport import Viewport
from svmviz.figure.figure import draw
from svmviz.figure.layers import legend
from svmviz.scene.scene import View
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.slide.layout import Drawing, Part
from svmviz.ui.style import Style


@dataclass
class PlanePart(Part):
    """The figure of a canvas with its overlays, computed again for the shape that it gets."""

    canvas: Canvas
    view: View | None = None  # by default around the points
    with_legend: bool = True
    stretch: float = 1

    def __post_init__(self) -> None:
        self._figure, self._concealed = self.canvas.plane.figure, self.canvas.document.concealed

    def drawing(self, rect: QRectF, style: Style) -> Drawing:
        size = max(60, round(rect.width())), max(60, round(rect.height()))
        setup = PageSetup(size, style, self._concealed, least_size=(1, 1), with_legend=self.with_legend)
        outcome, machine = self._figure.outcome, self._figure.machine
        viewport = setup.viewport(outcome, self.view)
        figure = yield from draw(outcome, viewport, machine=machine.outcome if machine else None)

        def paint(painter: QPainter, vector: bool) -> None:
            painter.translate(rect.topLeft())
            setup.paint(painter, figure, vector, self.canvas.plane.paint_overlays)

        return paint


@dataclass
class PlaneLegend(Part):
    """One legend for several planes."""

    canvas: Canvas

    def __post_init__(self) -> None:
        self._figure = self.canvas.plane.figure

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        height = legend.height(self._figure.outcome.scene, style, width)
        return height, height

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        below = Viewport((0.0, 1.0, 0.0, 1.0), rect.width(), 1, rect.left(), rect.bottom())
        legend.paint(
            PaintContext(painter, self._figure, below, style, vector, self.canvas.document.concealed)
        )
