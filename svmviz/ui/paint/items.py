"""Previews of graphs and images, for the docks that still paint with a `QPainter`."""

from typing import Any

from svmviz.draw.box import Box
from svmviz.figure.layers import items
from svmviz.ui.paint.painter import QtPainter


def paint_item(painter: Any, item: Any, area: Any, style: Any) -> None:
    items.paint_item(QtPainter(getattr(painter, "qt", painter), style), item, Box(*area.getRect()))
