"""What the docks that still paint with a `QPainter` need. It goes with the last of them."""

from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from svmviz.draw.style import Stroke
from svmviz.figure.layers.context import Context, Overlay
from svmviz.ui.paint.painter import QtPainter
from svmviz.ui.paint.painter import _polygon as polygon

__all__ = ["Overlay", "PaintContext", "polygon"]
_arrows = Context.arrows


def _pen_arrows(self: Any, starts: Any, ends: Any, pen: Any, gap: float = 0.0) -> None:
    if isinstance(pen, QPen):
        pen = Stroke(pen.color().name(), pen.widthF(), tuple(pen.dashPattern()), pen.color().alphaF())
    _arrows(self, starts, ends, pen, gap)


def _area(self: Any, pixels: Any, colour: Any, opacity: float = 1.0) -> None:
    self.painter.fill(
        [pixels], *((colour, opacity) if isinstance(colour, str) else (colour.name(), colour.alphaF()))
    )


_context: Any = Context
_painter: Any = QtPainter
_context.arrows, _context.area = _pen_arrows, _area
_context.rect = property(lambda self: QRectF(*self.box))
_context.vector = property(lambda self: self.painter.vector)
_painter.__getattr__ = lambda self, name: getattr(self.qt, name)


class PaintContext(Context):
    def __init__(
        self,
        painter: Any,
        figure: Any,
        viewport: Any,
        style: Any,
        vector: bool = False,
        concealed: Any = frozenset(),
    ) -> None:
        qt = painter if isinstance(painter, QPainter) else painter.qt
        super().__init__(QtPainter(qt, style, vector), figure, viewport, concealed)
