"""A plot area while it is being painted: its axes, and what is drawn against them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from svmviz.draw.marks import Mark
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.scene.scene import Scene
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.legend import Entry
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.style import Style

DASHES = (4, 3)
_BLANK = Figure(Outcome(Scene()), fine=True)


class Plot(PaintContext):
    """`xs` and `ys` are values on the axes. What is drawn with a `label` is listed in the legend."""

    def __init__(
        self, painter: QPainter, viewport: Viewport, style: Style, vector: bool, x: Axis, y: Axis
    ) -> None:
        super().__init__(painter, _BLANK, viewport, style, vector)
        self.x, self.y = x, y
        self.legend: list[list[Entry]] = [[]]

    def panel(self, top: float, height: float, y: Axis) -> "Plot":
        """A horizontal strip of this plot, with a y axis of its own."""
        view = (*self.viewport.view[:2], y.low, y.high)
        viewport = Viewport(view, self.viewport.width, height, self.viewport.x, top)
        return Plot(self.painter, viewport, self.style, self.vector, self.x, y)

    def coordinates(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        return np.stack(np.broadcast_arrays(self.x.coordinates(xs), self.y.coordinates(ys)), axis=-1)

    def to_pixels(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        return self.viewport.to_pixels(self.coordinates(xs, ys))

    def add_to_legend(self, sample: Mark | QPen, label: str) -> None:
        if label:
            self.legend[-1].append((sample, label))

    def curve(self, xs: ArrayLike, ys: ArrayLike, pen: QPen, label: str = "") -> None:
        """It has a gap wherever a value is not finite."""
        points = self.coordinates(xs, ys)
        runs = np.split(points, np.flatnonzero(np.diff(np.isfinite(points).all(axis=1))) + 1)
        self.lines([run for run in runs if np.isfinite(run).all()], pen)
        self.add_to_legend(pen, label)

    def scatter(self, xs: ArrayLike, ys: ArrayLike, mark: Mark, label: str = "") -> None:
        self.marks(mark, self.to_pixels(xs, ys).reshape(-1, 2))
        self.add_to_legend(mark, label)

    def reference_lines(
        self, pen: QPen | None = None, xs: Sequence[float] = (), ys: Sequence[float] = (), label: str = ""
    ) -> None:
        """Vertical and horizontal lines across the plot, by default in the colour of the axes."""
        left, right, bottom, top = self.viewport.view
        pen = pen or self.style.pen(self.theme.rule, 1)
        self.lines(np.array([[(x, bottom), (x, top)] for x in self.x.coordinates(xs)]), pen)
        self.lines(np.array([[(left, y), (right, y)] for y in self.y.coordinates(ys)]), pen)
        self.add_to_legend(pen, label)

    def outline(self, rect: QRectF, pen: QPen) -> None:
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(rect)

    def aligned_text(
        self, text: str, x: float, y: float, colour: str, anchor: float = 0.5, size: int = 11
    ) -> None:
        """Text at a pixel. `anchor` is the share of its width that lies left of x."""
        self.text(text, np.array([x + (0.5 - anchor) * self.measure(text, size)[0], y]), colour, size)

    def draw_x_axis(self, spacing: float, cursor: tuple[float, str] | None = None) -> None:
        """Ticks are `spacing` pixels apart or more. Their labels leave room for that of the cursor."""
        if self.x.ticks is None:
            return
        rect, scale, y = self.rect, self.style.scale, round(self.rect.bottom())
        self.painter.fillRect(QRectF(rect.left(), y, rect.width(), 1), self.theme.rule)
        for at, text in self.x.ticks(*self.viewport.view[:2], rect.width() / spacing / scale):
            x = self.viewport.to_pixels((at, 0))[0]
            self.painter.fillRect(QRectF(round(x), y, 1, 3 * scale), self.theme.rule)
            label = cursor[1] if cursor else ""
            distance = abs(x - self.to_pixels(cursor[0], 1)[0]) if cursor and label else np.inf
            if distance > self.measure(label + text, 11)[0] / 2 + 6 * scale:
                self.aligned_text(text, x, y + 11 * scale, self.theme.muted)
        self.text(self.x.name, np.array([rect.center().x(), y + 27 * scale]), self.theme.foreground)

    def draw_y_axis(self, spacing: float, right: bool = False) -> None:
        if self.y.ticks is None:
            return
        rect, scale, colour = self.rect, self.style.scale, self.y.colour
        x, outwards = (round(rect.right()), scale) if right else (round(rect.left()) - 1, -scale)
        self.painter.fillRect(QRectF(x, rect.top(), 1, rect.height()), self.theme.rule)
        for at, text in self.y.ticks(*self.viewport.view[2:], rect.height() / spacing / scale):
            y = self.viewport.to_pixels((0, at))[1]
            self.painter.fillRect(QRectF(x, round(y), 3 * outwards, 1).normalized(), self.theme.rule)
            y = np.clip(y, rect.top() + 3 * scale, rect.bottom() - 3 * scale)
            self.aligned_text(text, x + 6 * outwards, y, colour or self.theme.muted, 0 if right else 1)
        self.painter.save()
        self.painter.translate(x + (42 if right else 51) * outwards, rect.center().y())
        self.painter.rotate(-90 if len(self.y.name) > 1 else 0)
        size = 12 if self.measure(self.y.name)[0] < rect.height() else 11
        self.text(self.y.name, np.zeros(2), colour or self.theme.foreground, size)
        self.painter.restore()

    def draw_cursor(self, value: float, label: str) -> None:
        """A vertical line, with its label on the x axis."""
        x, y = self.to_pixels(value, 1)[0], self.rect.bottom() + 11 * self.style.scale * bool(label)
        self.painter.setPen(self.style.pen(self.theme.foreground, 1.3))
        self.painter.drawLine(QLineF(x, self.rect.top(), x, y))
        if label:
            width, height = self.measure(label, 11)
            self.painter.setBrush(self.painter.pen().color())
            self.painter.drawRoundedRect(QRectF(x - width / 2 - 3, y - height / 2, width + 6, height), 3, 3)
            self.aligned_text(label, x, y, self.theme.background)
