"""Ranking is the classification of differences: each pair is a point, and the boundary meets the origin."""

import numpy as np

from svmviz.draw.events import Pointer
from svmviz.draw.marks import Mark
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Ints
from svmviz.figure.figure import Figure, draw
from svmviz.figure.outcome import Outcome
from svmviz.figure.ranking import differences
from svmviz.live.document import Document
from svmviz.live.job import Steps
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.dock_view import DockView
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.slide.layout import Column, Part
from svmviz.ui.slide.plane import PlanePart
from svmviz.ui.slide.text import Text
from svmviz.views.plane.plane import PlanePart as Plane
from svmviz.views.plane.tools import PanTool

CAPTION = "▲ is better − worse, and ● is worse − better. The same w separates them, through the origin."


def _drawing(outcome: Outcome, viewport: Viewport) -> Steps:
    """The figure, and the ids of the two items behind each difference."""
    figure = yield from draw(differences(outcome), viewport, fine=False)
    return figure, outcome.scene.points.ids[outcome.pairs]


class _PickPair(PanTool):
    def __init__(self, view: "Differences") -> None:
        super().__init__(view.canvas.plane)
        self._view = view

    def click(self, pointer: Pointer) -> None:
        row, pairs = self.plane.row_at(pointer.pixel), self._view.pairs
        self.document.select(pair=None if row is None else tuple(pairs[row % len(pairs)].tolist()))


class Differences(DockView):
    reveals_answer = True

    def __init__(self, document: Document) -> None:
        super().__init__(document, "differences")
        self.pairs: Ints = np.empty((0, 2), np.int64)
        self.canvas = Canvas(Plane(document, "", with_legend=False))
        self.canvas.setAccessibleName("Differences")
        self.canvas.plane.set_tool(_PickPair(self))
        self.canvas.plane.overlays.append(self._paint)
        self.canvas.plane.show_figure(Figure(Outcome(Scene())))
        self.follow(
            lambda outcome: _drawing(outcome, self.canvas.plane.viewport), lambda: self.canvas.plane.viewport
        )
        self.canvas.plane.viewport_changed.connect(self.work.refresh)
        self.arrange_plots(self.canvas)

    def display(self, result: tuple[Figure, Ints]) -> None:
        before, (figure, self.pairs) = self.canvas.plane.figure.outcome.places, result
        self.caption.setText(CAPTION)
        self.canvas.plane.show_figure(figure)
        if not (np.array_equal(before, figure.outcome.places) or self.document.history.in_gesture):
            self.canvas.plane.fit_to_data()

    def slide_content(self) -> Part:
        return Column(PlanePart(self.canvas, with_legend=False), Text(CAPTION))

    def _paint(self, ctx: PaintContext) -> None:
        origin = ctx.viewport.to_pixels(np.zeros((1, 2)))
        chosen = np.flatnonzero((self.pairs == (self.document.selected_pair or (-1, -1))).all(axis=1))
        ctx.arrows(origin.repeat(len(chosen), 0), ctx.pixels[chosen], ctx.style.pen(ctx.theme.accent, 2.4))
        if ctx.viewport.contains(origin).all():
            ctx.marks(
                Mark("circle", 3.5 * ctx.style.scale, ctx.theme.background, ctx.theme.foreground, 1.5), origin
            )
