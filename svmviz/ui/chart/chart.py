"""The widget of a chart. One method paints it, on the screen and in every export."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from svmviz.draw.viewport import Viewport, squared
from svmviz.live.document import Document
from svmviz.ui.chart.axis import NO_AXIS, Axis
from svmviz.ui.chart.legend import ROW_HEIGHT, draw_legend
from svmviz.ui.chart.plot import Plot
from svmviz.ui.slide.layout import Painted
from svmviz.ui.style import Style, faded
from svmviz.ui.widgets import describe


class Chart(pg.GraphicsView):
    """Subclasses implement `draw`, and call `set_axes` or `redraw` when their data change."""

    margins = (63, 8, 12, 39)  # left, top, right and bottom of the plot area, in pixels at scale 1
    legend_rows = 1
    tick_spacing = (60, 30)  # the least pixels between ticks, on x and on y
    full_size = (1, 1)  # needed at scale 1; text is enlarged only as far as it fits
    of_machine = False  # whether its two classes are drawn as those of the chosen machine
    clipped = True  # whether `draw` is confined to the plot area

    def __init__(self, document: Document, name: str, explanation: str = "") -> None:
        super().__init__()
        self.document = document
        self.axes: tuple[Axis, Axis] | None = None  # with None, `message` is shown instead of the plot
        self.message = ""
        self.equal_scales = False  # whether a unit is as long on both axes
        self.stale = False  # an out-of-date chart is faded
        describe(self, name, explanation)
        self.setMinimumSize(120, 90)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        document.style_changed.connect(self.redraw)

    def draw(self, plot: Plot) -> None:
        raise NotImplementedError

    def x_cursor(self) -> tuple[float, str] | None:
        """The value and the label of the cursor, if there is one."""
        return None

    def set_axes(self, x: Axis = NO_AXIS, y: Axis = NO_AXIS) -> None:
        self.axes, self.message = (x, y), ""
        self.redraw()

    def show_message(self, message: str) -> None:
        self.axes, self.message = None, message
        self.redraw()

    def set_stale(self, stale: bool) -> None:
        self.stale = stale
        self.redraw()

    def redraw(self) -> None:
        self.viewport().update()

    @property
    def chart_style(self) -> Style:
        return self._for_machine(self.document.style).fitted(self.size(), self.full_size)

    def _for_machine(self, style: Style) -> Style:
        return style.for_machine(self.document.figure.sides if self.of_machine else None)

    @property
    def plane(self) -> Viewport:
        """Converts between the axes' coordinates and the widget's pixels."""
        return self._plane_in(QRectF(self.viewport().rect()), self.chart_style.scale)

    def plot_rect(self, rect: QRectF, scale: float) -> QRectF:
        """The plot area of a chart that fills `rect`."""
        left, top, right, bottom = (round(scale * margin) for margin in self.margins)
        return rect.adjusted(left, top + round(self.legend_rows * ROW_HEIGHT * scale), -right, -bottom)

    def _plane_in(self, rect: QRectF, scale: float) -> Viewport:
        area, (x, y) = self.plot_rect(rect, scale), self.axes or (NO_AXIS, NO_AXIS)
        view, size = (x.low, x.high, y.low, y.high), (max(area.width(), 20), max(area.height(), 20))
        return Viewport(squared(view, *size) if self.equal_scales else view, *size, area.x(), area.y())

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool = False) -> None:
        """Paint the chart into `rect` of any painter. `vector` is for SVG and PDF."""
        painter.fillRect(rect, style.theme.background)
        if self.axes is None:
            painter.setFont(style.font(13))
            painter.setPen(style.theme.muted)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(rect.adjusted(20, 0, -20, 0), flags, self.message)
            return
        plot = Plot(painter, self._plane_in(rect, style.scale), style, vector, *self.axes)
        cursor = self.x_cursor()
        plot.draw_x_axis(self.tick_spacing[0], cursor)
        plot.draw_y_axis(self.tick_spacing[1])
        painter.save()
        painter.setClipRect(plot.rect.adjusted(-1, -4, 4, 1) if self.clipped else rect)
        self.draw(plot)
        painter.restore()
        if cursor:
            plot.draw_cursor(*cursor)
        draw_legend(
            plot,
            plot.legend,
            rect.left() + 10 * style.scale,
            rect.top() + 3,
            room=rect.width() - 12 * style.scale,
        )
        if self.stale:
            painter.fillRect(rect, faded(style.theme.background, 0.6))

    def part(self, stretch: float = 1, tallest: float = 1.0) -> Painted:
        """The chart as a part of a slide."""

        def paint(painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
            self.paint(painter, rect, self._for_machine(style), vector)

        return Painted(paint, stretch, tallest)

    def sizeHint(self) -> QSize:
        """A graphics view would ask for the size of its scene, and make its dock scroll."""
        return self.minimumSize()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        rect, style = QRectF(self.viewport().rect()), self.chart_style
        painter.save()
        painter.resetTransform()
        self.paint(painter, rect, style)
        if self.hasFocus():
            painter.setPen(style.pen(style.theme.rule, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect)
        painter.restore()
