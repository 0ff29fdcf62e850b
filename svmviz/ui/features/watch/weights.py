"""The dock that shows each explicit weight as a named bar."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number, repeats
from svmviz.draw.viewport import Viewport
from svmviz.figure.diagnostics.weights import WeightPicture, weight_picture
from svmviz.live.document import Document
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import Plot
from svmviz.ui.dock_view import DockView
from svmviz.ui.host import Host
from svmviz.ui.paint.marks import paint_mark
from svmviz.ui.slide.layout import Column, Part
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import named

_ROW, _TALLEST_ROW, _COLUMN, _VALUE, _GAP = 18, 34, 280, 72, 10  # pixels at scale 1
_MOST_ON_SLIDE = 54
_ELISIONS = (Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideLeft)


def elided_apart(names: list[str], first: int, metrics: QFontMetricsF, width: float) -> list[str]:
    """Cut where most of the names stay different. The others get their number, from `first` + 1 on."""
    options = ([metrics.elidedText(name, mode, width) for name in names] for mode in _ELISIONS)
    best = min(options, key=lambda texts: sum(repeats(texts)))
    for index in np.flatnonzero(repeats(best)).tolist():
        label = f"#{first + index + 1} "
        best[index] = label + metrics.elidedText(
            names[index], _ELISIONS[0], width - metrics.horizontalAdvance(label)
        )
    return best


class WeightChart(Chart):
    """Bars in as many columns as fit, on one scale. More columns scroll."""

    of_machine = True
    margins = (0, _GAP // 2, 0, _GAP // 2)
    legend_rows = 0

    def __init__(self, document: Document) -> None:
        explanation = "A bar to the right raises f as its feature grows. A ring marks exactly 0."
        super().__init__(document, "Weights", explanation)
        self.picture = WeightPicture([], np.zeros(0), "")
        self.limit = 0.0  # the size of weight that fills a bar
        self.scroll_bar = QScrollBar(Qt.Orientation.Horizontal, self)
        self.scroll_bar.valueChanged.connect(self.redraw)
        self.sigDeviceRangeChanged.connect(self._update_scroll_bar)
        document.style_changed.connect(self._update_scroll_bar)

    def show_picture(self, picture: WeightPicture) -> None:
        """During a sweep the scale never shrinks, or shrinking weights would seem to stand still."""
        sweeping = self.document.history.in_gesture or self.document.watching
        held = self.limit if sweeping and picture.names == self.picture.names else 0.0
        self.picture, self.limit = picture, max(held, float(np.abs(picture.values).max(initial=0)))
        self._update_scroll_bar()
        self.set_axes()

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.scroll_bar, event.angleDelta()
        bar.setValue(bar.value() - int(np.sign(turn.x() + turn.y())))

    def _grid(self, area: Viewport, scale: float) -> tuple[int, int, int]:
        """The number of rows, of columns in view, and of all columns."""
        total = max(1, len(self.picture.names))
        columns = math.ceil(total / max(1, int(area.height / (_ROW * scale))))
        return math.ceil(total / columns), min(columns, max(1, int(area.width / (_COLUMN * scale)))), columns

    def _update_scroll_bar(self, *_: object) -> None:
        _rows, visible, columns = self._grid(self.plane, self.chart_style.scale)
        bar, height = self.scroll_bar, self.scroll_bar.sizeHint().height() * (columns > visible)
        bar.setRange(0, columns - visible)
        bar.setPageStep(visible)
        bar.setGeometry(0, self.height() - height, self.width(), height)
        self.setViewportMargins(0, 0, 0, height)

    def draw(self, plot: Plot) -> None:
        rows, visible, _ = self._grid(plot.viewport, plot.style.scale)
        first, width = self.scroll_bar.value() * rows, plot.rect.width() / visible
        height = min(plot.rect.height() / rows, _TALLEST_ROW * plot.style.scale)
        names = self.picture.names[first : first + rows * visible]
        name_width = min(max((plot.measure(name)[0] for name in names), default=0) + 2, 0.42 * width)
        for index, name in enumerate(
            elided_apart(names, first, QFontMetricsF(plot.style.font()), name_width)
        ):
            column, row = divmod(index, rows)
            top = plot.rect.center().y() + (row - rows / 2) * height
            cell = QRectF(plot.rect.left() + column * width + _GAP, top, width - 2 * _GAP, height)
            self._draw_bar(plot, cell, name, name_width, float(self.picture.values[first + index]))

    def _draw_bar(self, plot: Plot, cell: QRectF, name: str, name_width: float, value: float) -> None:
        theme, scale, fill = plot.theme, plot.style.scale, plot.painter.fillRect
        track = cell.adjusted(name_width + _GAP, 0, -_VALUE * scale, 0)
        x, y = round(track.center().x()), track.center().y()
        plot.aligned_text(name, track.left() - _GAP, y, theme.foreground if value else theme.muted, 1, 12)
        text, colour = (number(value), theme.foreground) if value else ("exactly 0", theme.accent)
        plot.aligned_text(text, cell.right(), y, colour, 1, 12)
        fill(QRectF(track.left(), round(y), track.width(), 1), theme.panel)
        fill(QRectF(x, cell.top(), 1, cell.height() + 0.5), theme.rule)
        if value:
            length = max(1.5, abs(value) / self.limit * track.width() / 2)  # a tiny weight is still not 0
            left, height = x + 1 if value > 0 else x - length, 0.64 * cell.height()
            fill(QRectF(left, y - height / 2, length, height), theme.classes[value > 0])
        else:
            paint_mark(
                plot.painter,
                Mark("circle", 4 * scale, theme.background, theme.accent, 1.6 * scale),
                x + 0.5,
                y,
            )


class WeightsView(DockView):
    of_machine = True
    reveals_answer = True
    slide_size = (900, 500)

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "weights")
        self.bars = named(WeightChart(host.document), "weight_bars")
        self._slide_bars = WeightChart(host.document)  # never on the screen
        self._slide_bars.setParent(self)
        self._slide_bars.hide()
        self.follow(weight_picture)
        self.arrange_plots(self.bars)

    def slide_content(self) -> Part:
        picture = self.bars.picture.largest(_MOST_ON_SLIDE)
        self._slide_bars.show_picture(picture)
        return Column(self._slide_bars.part(), Text(picture.caption))

    def display(self, picture: WeightPicture) -> None:
        self.bars.show_picture(picture)
        self.caption.setText(picture.caption)
