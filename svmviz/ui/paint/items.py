"""Previews of graphs and images."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from svmviz.draw.marks import Mark
from svmviz.engine.data.items import Graph, Image
from svmviz.ui.paint.marks import paint_mark
from svmviz.ui.style import Style


def as_qimage(image: Image) -> QImage:
    return QImage(image.rgb, image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888).copy()


def paint_item(painter: QPainter, item: Graph | Image, area: QRectF, style: Style) -> None:
    if isinstance(item, Image):
        size = QSizeF(item.width, item.height).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(area.topLeft(), size)
        box.moveCenter(area.center())
        painter.drawImage(box, as_qimage(item))
    elif item.labels:
        _paint_graph(painter, item, area, style)


def _paint_graph(painter: QPainter, graph: Graph, area: QRectF, style: Style) -> None:
    from svmviz.figure.graph_layout import layout

    radius = 4 * style.scale
    places = layout(graph)
    places = places - (places.min(axis=0) + places.max(axis=0)) / 2
    zoom = ((np.array([area.width(), area.height()]) - 2 * radius) / (np.ptp(places, axis=0) + 1e-9)).min()
    pixels = (places * zoom + (area.center().x(), area.center().y())).tolist()
    painter.setPen(style.pen(style.theme.muted, 1.2))
    painter.drawLines([QLineF(*pixels[one], *pixels[other]) for one, other in graph.edges])
    colours = style.theme.series[::-1]
    for label, (x, y) in zip(graph.labels, pixels, strict=True):
        cycle, colour = divmod(label, len(colours))  # once the colours run out, the shape changes
        mark = Mark("triangle" if cycle % 2 else "circle", radius, colours[colour], style.theme.background)
        paint_mark(painter, mark, x, y)
