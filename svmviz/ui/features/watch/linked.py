"""A chart whose dots are the canvas's points or pairs: selecting in either selects in both."""

from itertools import product

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent

from svmviz.draw.marks import Mark, point_mark
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.figure.diagnostics.dots import Dots, sample
from svmviz.live.document import Document
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import Plot
from svmviz.ui.parts import extends, pixel_of
from svmviz.ui.style import faded

HOW = "To select points, click a dot, drag a box or press the arrow keys."


def select(document: Document, dots: Dots, chosen: Ints, extend: bool = False) -> None:
    ids = dots.ids[chosen].ravel()
    if dots.paired and len(chosen) == 1 and not extend:
        document.select(pair=(int(ids[0]), int(ids[1])))
    else:
        document.select(np.union1d(ids, document.selection) if extend else ids)


class LinkedChart(Chart):
    of_machine = True

    def __init__(self, document: Document, name: str, explanation: str) -> None:
        super().__init__(document, name, f"{explanation} {HOW}")
        self.dots: Dots | None = None
        self._band: Floats | None = None  # two corners of the rubber band
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        document.selection_changed.connect(self.redraw)

    @property
    def selected(self) -> Ints:
        if self.dots is None:
            return np.empty(0, np.int64)
        return self.dots.selected(self.document.selection, self.document.selected_pair)

    def draw_dots(self, plot: Plot, dots: Dots, largest: float = 4.5) -> None:
        style, selected = plot.style, sample(self.selected)
        shrunk = round(2 * largest * (100 / len(dots.drawn)) ** 0.25) / 2  # many dots are drawn smaller
        radius = style.scale * max(2.0, min(largest, shrunk))
        colour = faded(plot.theme.accent, 0.2).name(QColor.NameFormat.HexArgb)
        halo = Mark("circle", radius + 5 * style.scale, colour, plot.theme.accent, 1.3 * style.scale)
        plot.marks(halo, plot.viewport.to_pixels(dots.places[selected]))
        drawn = np.union1d(dots.drawn, selected)
        passes = 1 if len(drawn) < 200 else 7  # alternate the classes, or the last would hide the first
        for hollow, start, label in product((True, False), range(passes), (0, 1)):
            some = drawn[start::passes]
            some = some[(dots.labels[some] == label) & (dots.hollow[some] == hollow)]
            plot.marks(point_mark(style, label, radius, hollow), plot.viewport.to_pixels(dots.places[some]))
        if self._band is not None:
            plot.painter.setPen(style.pen(plot.theme.accent, 1))
            plot.painter.setBrush(faded(plot.theme.accent, 0.08))
            plot.painter.drawRect(QRectF(*self._band.min(axis=0), *np.ptp(self._band, axis=0)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._band = np.array([pixel_of(event)] * 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._band is not None:
            self._band[1] = pixel_of(event)
            self.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        band, self._band, dots = self._band, None, self.dots
        self.redraw()
        if band is None or dots is None:
            return
        band[1], pixels = pixel_of(event), self.plane.to_pixels(dots.places)
        if np.ptp(band, axis=0).max() > 4:
            chosen = np.flatnonzero(((pixels >= band.min(axis=0)) & (pixels <= band.max(axis=0))).all(axis=1))
        else:
            distances = np.hypot(*(pixels[dots.drawn] - band[1]).T)
            chosen = dots.drawn[
                [distances.argmin()] if distances.min() <= 9 * self.document.style.scale else []
            ]
        select(self.document, dots, chosen, extends(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if direction is None or self.dots is None:
            event.ignore()
            return
        order = np.argsort(self.dots.places[:, 0], kind="stable")[::direction]
        here = np.flatnonzero(np.isin(order, self.selected))
        select(self.document, self.dots, order[[min(here[-1] + 1, len(order) - 1) if len(here) else 0]])
