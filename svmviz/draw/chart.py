"""A part with two axes and a legend, and the chart of a matrix of cells with its colour bar."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.draw.axis import Axis, Ticks
from svmviz.draw.box import Box
from svmviz.draw.events import ARROWS, Cursor, Key, Pointer
from svmviz.draw.frame import TICK_SIZE, draw_frame, draw_grid, margin_below, margin_beside
from svmviz.draw.layout import Part
from svmviz.draw.legend import Entry, draw_legend, legend_height
from svmviz.draw.painter import Colours, Painter, TextRecorder
from svmviz.draw.plot import Plot
from svmviz.draw.style import Style
from svmviz.draw.viewport import Viewport, squared

Cell = tuple[int, int]  # its index along x, then along y


class Chart(Part):
    """A subclass implements `axes` and `draw`:

    class RocChart(Chart):
        def axes(self) -> tuple[Axis, Axis]:
            return Axis(0, 1, "false positives", percent_ticks), Axis(0, 1, "recall", percent_ticks)

        def draw(self, plot: Plot) -> None:
            plot.curve(self.fpr, self.tpr, plot.style.stroke(plot.theme.accent, 2), "ROC")
    """

    equal_scales = False  # whether a unit is as long on both axes
    square = False  # whether the plot area is a square
    has_legend = True  # if so, `draw` runs twice: first to find how much room the legend needs
    right_margin = 10.0  # pixels at scale 1
    tallest = 1.1  # its height over its width

    def axes(self) -> tuple[Axis, Axis]:
        raise NotImplementedError

    def draw(self, plot: Plot) -> None:
        """Within the plot area."""
        raise NotImplementedError

    def draw_outside(self, plot: Plot) -> None:
        """After the frame and with no clipping: for a second y axis or a colour bar."""

    def x_cursor(self) -> tuple[float, str] | None:
        """The value and the label of a vertical line, if there is one."""
        return None

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, self.tallest * width

    def _plot(self, painter: Painter, box: Box, x: Axis, y: Axis, legend: Sequence[Entry]) -> Plot:
        style = painter.style
        top = round(4 * style.scale + legend_height(legend, style, box.width - 8 * style.scale))
        right = round(self.right_margin * style.scale)
        area = box.inset(margin_beside(y, style), top, right, margin_below(x, style))
        width, height = max(area.width, 20), max(area.height, 20)
        if self.square:
            side = min(width, height)
            area = Box(area.left + (width - side) // 2, area.top + (height - side) // 2, side, side)
        else:
            area = Box(area.left, area.top, width, height)
        limits = (x.low, x.high, y.low, y.high)
        return Plot(
            painter, Viewport.on(area, squared(limits, *area[2:]) if self.equal_scales else limits), x, y
        )

    def paint(self, painter: Painter, box: Box) -> None:
        (x, y), style, legend = self.axes(), painter.style, list[Entry]()
        if self.has_legend:
            self.draw(trial := self._plot(TextRecorder(style), box, x, y, ()))
            legend = trial.legend
        plot = self._plot(painter, box, x, y, legend)
        if not style.on_page:
            self.viewport = plot.viewport
        draw_grid(plot)
        with painter.clipped(plot.box.inset(-1, -3, -3, -1)):
            self.draw(plot)
        draw_frame(plot, _draw_cursor(plot, *cursor) if (cursor := self.x_cursor()) else (0.0, 0.0))
        self.draw_outside(plot)
        width = box.width - 8 * style.scale
        fits_above_plot = legend_height(legend, style, box.right - plot.box.left) <= legend_height(
            legend, style, width
        )
        left = plot.box.left if fits_above_plot else box.right - width
        draw_legend(painter, legend, left, plot.box.top - 3 * style.scale, box.right - left)


def _draw_cursor(plot: Plot, value: float, label: str) -> tuple[float, float]:
    """A vertical line, with its label on the x axis. Returns the pixels between which the label lies."""
    x, box, style = float(plot.to_pixels(value, 1)[0]), plot.box, plot.style
    y = box.bottom + 11 * style.scale * bool(label)
    plot.painter.line((x, box.top), (x, y), style.stroke(plot.theme.foreground, 1.3))
    if not label:
        return 0.0, 0.0
    width, height = plot.measure(label, TICK_SIZE)
    tag = Box(min(x - width / 2, box.right + 6 * style.scale - width) - 3, y - height / 2, width + 6, height)
    plot.painter.rectangle(tag, plot.theme.foreground, radius=3)
    plot.text(label, tag.centre, plot.theme.background, TICK_SIZE)
    return tag.left - 3, tag.right + 3


class CellChart(Chart):
    """On both axes, cell k covers k − ½ to k + ½. The pointer or the arrow keys point at a cell."""

    interactive = True
    has_legend = False
    pointed: Cell | None = None

    @property
    def present(self) -> Cell | None:
        """The cell that is in use, from which the arrow keys start."""
        return None

    def activate(self, cell: Cell, extend: bool) -> None:
        """On a click on a cell, and on Enter."""

    def point_at(self, cell: Cell | None) -> None:
        self.pointed = cell

    def hover(self, pointer: Pointer | None) -> None:
        cell = np.rint(pointer.place) if pointer else None
        inside = cell is not None and self.viewport and self.viewport.contains(self.viewport.to_pixels(cell))
        self.point_at((int(cell[0]), int(cell[1])) if cell is not None and inside else None)

    def cursor(self, pointer: Pointer) -> Cursor:
        return "pointer" if self.pointed else "default"

    def click(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if self.pointed and not pointer.right:
            self.activate(self.pointed, pointer.extend)

    def key(self, key: Key) -> bool:
        if key.name in ARROWS:
            first, last = np.transpose([(axis.low + 0.5, axis.high - 0.5) for axis in self.axes()])
            right, down = ARROWS[key.name]
            here = self.pointed or self.present or (first + last) // 2
            x, y = np.clip(np.add(here, (right, -down)), first, last)
            self.point_at((int(x), int(y)))
        elif self.pointed and key.name in ("Enter", " "):
            self.activate(self.pointed, key.shift)
        else:
            return False
        return True


def cell_box(plot: Plot, cell: Cell) -> Box:
    """In whole pixels, with a gap of one between neighbours."""
    return Box.between(*np.rint(plot.viewport.to_pixels(np.add(cell, [[-0.5], [0.5]])))).inset(0, 0, 1, 1)


@dataclass(frozen=True)
class ColourBar:
    """A chart that has one sets its `right_margin` to `ColourBar.WIDTH`, and draws it in `draw_outside`."""

    WIDTH = 66  # pixels at scale 1
    colours: Colours  # of shape (n,), from the bottom to the top
    labels: Ticks  # their coordinates run from 0 at the bottom to 1 at the top

    def draw(self, plot: Plot) -> None:
        scale, area = plot.style.scale, plot.box
        bar = Box(area.right + math.ceil(8 * scale), area.top, round(11 * scale), area.height)
        plot.painter.image(np.ascontiguousarray(self.colours[::-1, None]), bar)
        plot.painter.rectangle(bar, None, plot.style.stroke(plot.theme.rule, 1))
        for share, text in self.labels:
            y = bar.bottom - 6 * scale - share * (bar.height - 12 * scale)
            plot.text(text, (bar.right + 4, y), plot.theme.muted, TICK_SIZE, anchor=0)
