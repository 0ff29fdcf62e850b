"""A plot that is drawn with the canvas's own marks, and a key to them."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from svmviz.figure.figure import Figure
from svmviz.figure.outcome import Outcome
from svmviz.figure.viewport import Viewport, squared, ticks
from svmviz.live.document import Document
from svmviz.scene.scene import Scene, View
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import Mark
from svmviz.ui.plot import Plot, set_margins
from svmviz.ui.style import faded
from svmviz.ui.widgets import describe

DASHES = (4, 3)
KEY_ROW = 18  # pixels at scale 1
_BLANK = Figure(Outcome(Scene()), fine=True)

Entry = tuple[Mark | QPen, str]
Ticks = list[tuple[float, str]]


def key(
    page: PaintContext, rows: Sequence[Sequence[Entry]], left: float, top: float, plate: bool = False
) -> None:
    scale, painter = page.style.scale, page.painter
    for index, row in enumerate(rows):
        x, y = left, top + (index + 0.5) * KEY_ROW * scale
        for sample, text in row:
            width = page.measure(text, 11.5)[0]
            if plate:
                room = QRectF(x - 3, y - KEY_ROW / 2 * scale, width + 30 * scale, KEY_ROW * scale)
                painter.fillRect(room, faded(page.theme.paper, 0.88))
            if isinstance(sample, Mark):
                sample.paint(painter, x + 9 * scale, y)
            else:
                painter.setPen(sample)
                painter.drawLine(QLineF(x, y, x + 18 * scale, y))
            page.text(text, np.array([x + 22 * scale + width / 2, y]), page.theme.ink, 11.5)
            x += width + 33 * scale


def rules(page: PaintContext, pen: QPen, xs: Sequence[float] = (), ys: Sequence[float] = ()) -> None:
    """Upright and level lines right across the view."""
    left, right, bottom, top = page.viewport.view
    lines = [[(x, bottom), (x, top)] for x in xs] + [[(left, y), (right, y)] for y in ys]
    page.lines(np.array(lines), pen)


def short_ticks(low: float, high: float, most: float) -> Ticks:
    """Long labels would run into the name of an upright axis."""
    found = ticks(low, high, most)
    if all(len(text) <= 5 and "e" not in text for _, text in found):
        return found
    return [(at, re.sub(r"e\+?(-?)0*", r"e\1", f"{at + 0.0:.3g}").replace("-", "−")) for at, _ in found]


class Chart(Plot):
    """Subclasses give `view` and `draw`, and call `redraw` when what they show has changed."""

    def __init__(self, document: Document, name: str, explanation: str, key_rows: int = 0) -> None:
        super().__init__(document, name)
        describe(self, name, explanation)
        self.view: View | None = None  # with None, nothing is drawn
        self.equal = False  # whether a unit is as long on both axes
        self.tickers: dict[str, Callable[[float, float, float], Ticks]] = {
            "bottom": ticks,
            "left": short_ticks,
        }
        self._key_rows = key_rows
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.getViewBox().disableAutoRange()
        self.getViewBox().sigResized.connect(self.redraw)
        document.style_changed.connect(self._make_room)
        self._make_room()

    @property
    def plane(self) -> Viewport:
        x, y, width, height = self.getViewBox().geometry().getRect()
        view, width, height = self.view or (0.0, 1.0, 0.0, 1.0), max(width, 20.0), max(height, 20.0)
        return Viewport(squared(view, width, height) if self.equal else view, width, height, x, y)

    def draw(self, page: PaintContext) -> None:
        raise NotImplementedError

    def entries(self) -> list[list[Entry]]:
        """The rows of the key."""
        return []

    def redraw(self) -> None:
        plane, scale = self.plane, self.document.style.scale
        sides = {"bottom": (plane.view[:2], plane.width / 60), "left": (plane.view[2:], plane.height / 30)}
        self.getViewBox().setRange(xRange=plane.view[:2], yRange=plane.view[2:], padding=0)
        for side, (span, most) in sides.items():
            self.plotItem.getAxis(side).setTicks(
                [self.tickers[side](*span, most / scale) if self.view else []]
            )
        self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.view is None:
            return
        painter.save()
        painter.resetTransform()
        page = PaintContext(painter, _BLANK, self.plane, self.document.style)
        key(page, self.entries(), 10 * page.style.scale, 3)
        painter.setClipRect(page.rect.adjusted(-1, -4, 4, 1))
        self.draw(page)
        painter.restore()

    def _make_room(self) -> None:
        """The axes have a fixed size, so that the digits of their ticks do not move the plot."""
        scale = self.document.style.scale
        set_margins(self.plotItem, 5, 8 + self._key_rows * KEY_ROW * scale, 12, 4)
        self.plotItem.getAxis("left").setWidth(58 * scale)
        self.plotItem.getAxis("bottom").setHeight(36 * scale)
        self.redraw()
