"""Pictures of the items that are graphs or images."""

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.marks import Mark
from svmviz.draw.painter import Colours, Painter
from svmviz.draw.style import packed
from svmviz.engine.data.items import Graph, Image


def image_colours(image: Image) -> Colours:
    return packed(np.frombuffer(image.rgb, np.uint8).reshape(image.height, image.width, 3))


def paint_item(painter: Painter, item: Graph | Image, area: Box) -> None:
    """As large as fits, in the middle of the area."""
    if isinstance(item, Image):
        zoom, (x, y) = min(area.width / item.width, area.height / item.height), area.centre
        width, height = zoom * item.width, zoom * item.height
        painter.image(image_colours(item), Box(x - width / 2, y - height / 2, width, height), smooth=zoom < 2)
    elif item.labels:
        _paint_graph(painter, item, area)


def _paint_graph(painter: Painter, graph: Graph, area: Box) -> None:
    from svmviz.figure.graph_layout import layout

    style = painter.style
    radius, places = 4 * style.scale, layout(graph)
    places = places - (places.min(axis=0) + places.max(axis=0)) / 2
    zoom = ((np.array(area[2:]) - 2 * radius) / (np.ptp(places, axis=0) + 1e-9)).min()
    pixels, labels = places * zoom + area.centre, np.array(graph.labels)
    edges = np.array(graph.edges, np.int64).reshape(-1, 2)
    painter.segments(pixels[edges[:, 0]], pixels[edges[:, 1]], style.stroke(style.theme.muted, 1.2))
    colours = style.theme.series[::-1]
    for label in np.unique(labels).tolist():
        cycle, colour = divmod(label, len(colours))  # once the colours run out, the shape changes
        mark = Mark("triangle" if cycle % 2 else "circle", radius, colours[colour], style.theme.background)
        painter.marks(mark, pixels[labels == label])
