"""A dock's view laid out for a page: its charts, tables and text, with none of its controls."""

from collections.abc import Generator
from dataclasses import dataclass, replace

from PySide6.QtGui import QPainter

from svmviz.ui.picture.formats import Paint
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.slide.layout import Column, Part

_MARGIN = 14  # pixels at scale 1


@dataclass(frozen=True)
class Slide:
    content: Part
    least_size: tuple[int, int]  # in pixels at scale 1; on a smaller page everything shrinks

    def drawing(self, setup: PageSetup) -> Generator[None, None, Paint]:
        """It may run on any thread. What it returns reads widgets, and so is called on the GUI thread."""
        setup = replace(setup, least_size=self.least_size)
        margin = round(_MARGIN * setup.style.scale)
        rect = setup.content.adjusted(margin, margin, -margin, -margin)
        paint_content = yield from Column(self.content).drawing(rect, setup.style)

        def paint(painter: QPainter, vector: bool) -> None:
            setup.begin(painter)
            paint_content(painter, vector)

        return paint
