"""A view's drawing that makes sense only with the main plane, which a page must therefore show too."""

from collections.abc import Iterator

from svmviz.draw.box import Box
from svmviz.draw.layout import Part, Placed, Tiles
from svmviz.draw.style import Style


class BesidePlane(Part):
    def __init__(self, plane: Part, on_screen: Part, on_page: Part) -> None:
        self._on_screen, self._on_page = on_screen, Tiles(plane, on_page)

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return (self._on_page if style.on_page else self._on_screen).heights(width, style)

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        return (self._on_page if style.on_page else self._on_screen).place(box, style)
