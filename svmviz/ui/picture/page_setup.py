"""The size and look of a picture, and where the plane lies on it."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QApplication

from svmviz.draw.box import Box
from svmviz.draw.layout import Part
from svmviz.draw.surface import paint_page
from svmviz.draw.viewport import Limits, Viewport
from svmviz.engine.results.multiclass import Classes
from svmviz.engine.results.predictor import Predictor
from svmviz.figure.figure import Figure
from svmviz.figure.layers import layout
from svmviz.figure.layers.context import Context, Overlay
from svmviz.figure.outcome import Outcome
from svmviz.live.pipeline import Pipeline, Request
from svmviz.scene.scene import Scene
from svmviz.ui.paint.painter import QtPainter
from svmviz.ui.style import THEMES, Style

MAX_AREA = 880 * 660  # in canvas pixels; a larger picture is the same layout at a higher resolution
MIN_SIZE = (400, 300)  # in canvas pixels; what the axes and the legend need
_CAPTION_FLAGS = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


def start_qt() -> None:
    """Unless it is running. Text cannot be measured without it."""
    if QApplication.instance() is None:
        QApplication(["svmviz"])


@dataclass(frozen=True)
class PageSetup:
    size: tuple[int, int]  # in the picture's own pixels
    style: Style
    concealed: frozenset[str] = frozenset()  # layers that a lesson hides for now
    caption: str = ""  # written under the picture
    least_size: tuple[int, int] = MIN_SIZE
    with_legend: bool = True
    exact_limits: bool = False  # whether the plane shrinks to the limits that it is given

    @classmethod
    def of(cls, size: tuple[int, int], theme: str = "light", caption: str = "") -> "PageSetup":
        start_qt()
        return cls(size, Style(THEMES[theme]), caption=caption)

    @property
    def zoom(self) -> float:
        """The picture's pixels for each of the canvas's."""
        (width, height), scale = self.size, self.style.scale
        sharpened = max(1.0, math.sqrt(width * height / MAX_AREA))
        return min(sharpened, width / (scale * self.least_size[0]), height / (scale * self.least_size[1]))

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.size[0] / self.zoom, self.size[1] / self.zoom)

    @property
    def content(self) -> QRectF:
        """The rectangle above the caption."""
        if not self.caption:
            return self.rect
        metrics = QFontMetricsF(self.style.font(13))
        lines = metrics.boundingRect(self.rect.adjusted(12, 0, -12, 0), _CAPTION_FLAGS, self.caption)
        return self.rect.adjusted(0, 0, 0, -round(lines.height() + 12 * self.style.scale))

    @property
    def _box(self) -> Box:
        return Box(0, 0, self.content.width(), self.content.height())

    def begin(self, painter: QPainter) -> None:
        """Make the painter's units those of `rect`, and write the caption."""
        painter.scale(self.zoom, self.zoom)
        if self.caption:
            painter.setFont(self.style.font(13))
            painter.setPen(QColor(self.style.theme.muted))
            painter.drawText(
                self.rect.adjusted(10, self.content.height(), -10, 0), _CAPTION_FLAGS, self.caption
            )

    def viewport(self, outcome: Outcome, limits: Limits | None = None) -> Viewport:
        """The viewport that holds the limits or, given none, all of the points."""
        return layout.fitted_viewport(self._plane_area(outcome.scene), outcome, limits, self.exact_limits)

    def _plane_area(self, scene: Scene) -> Box:
        return layout.plane_area(self._box, scene, self.style, self.with_legend)

    def compose(
        self,
        pipeline: Pipeline,
        scene: Scene,
        limits: Limits | None = None,
        fit: Predictor | None = None,
        selected: int | None = None,
        machine: Classes | None = None,
    ) -> Generator[None, None, Figure]:
        """The figure of a scene's solution, or of the solver's state in `fit`, laid out for this page."""
        guess = self.viewport(Outcome(scene), limits)
        figure = yield from pipeline.figure(Request(scene, guess, selected, fit, machine=machine))
        # Items that only a model can place have their places now.
        viewport = self.viewport(figure.outcome, limits)
        if viewport != guess:
            figure = yield from pipeline.figure(Request(scene, viewport, selected, fit, machine=machine))
        return figure

    def paint(self, painter: QPainter, figure: Figure, vector: bool, overlay: Overlay | None = None) -> None:
        viewport = self.viewport(figure.outcome, figure.viewport.limits if figure.viewport else None)
        ctx = Context(self._page_painter(painter, vector), figure, viewport, self.concealed)
        layout.paint_figure(ctx, self.with_legend, self._plane_area(ctx.scene))
        if overlay:
            overlay(ctx)

    def paint_drawing(self, painter: QPainter, vector: bool, drawing: Part) -> None:
        paint_page(self._page_painter(painter, vector), drawing, self._box)

    def _page_painter(self, painter: QPainter, vector: bool) -> QtPainter:
        self.begin(painter)
        own = QtPainter(painter, replace(self.style, on_page=True), vector)
        own.rectangle(self._box, self.style.theme.background)
        return own
