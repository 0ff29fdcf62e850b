"""The page's canvases. Each shows a drawing, and passes it the pointer and the keys."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import Key
from svmviz.draw.layout import Part
from svmviz.draw.surface import Surface
from svmviz.figure.layers import layout
from svmviz.live.document import Document
from svmviz.views.plane.plane import PlanePart
from svmviz.web.painter import Shape, ShapePainter

FINGER_REACH = 2.2  # times that of the mouse

Event = Mapping[str, Any]


class Screen:
    def __init__(self, document: Document, drawing: Callable[[], Part], size: tuple[int, int]) -> None:
        """`size` holds until the page gives the true one."""
        self.surface, self.is_stale = Surface(drawing), True
        self._document, self._box = document, Box(0, 0, *size)
        document.style_changed.connect(self.update)

    def update(self) -> None:
        self.is_stale = True

    def resize(self, width: float, height: float) -> None:
        self._box = Box(0, 0, max(round(width), 100), max(round(height), 60))
        self.update()

    def handle(self, event: Event) -> bool:
        """Whether the event was used."""
        surface, pixel = self.surface, np.array(event.get("at", ()), float)
        button, extend = event.get("button", "left"), event.get("extend", False)
        match event["type"]:
            case "press":
                used = surface.press(pixel, button, extend)
            case "move":
                used = surface.move(pixel, extend)
            case "release":
                used = surface.release(pixel, button, extend)
            case "cancel":
                used = surface.cancel()
            case "wheel":
                used = surface.wheel(pixel, event["notches"])
            case "key":
                used = surface.key(Key(event["key"], event["shift"]))
            case _:
                used = surface.leave()
        self.is_stale |= used
        return used

    def pictures(self, name: str) -> dict[str, Any]:
        """The parts of the page's state that show it."""
        self.is_stale = False
        self.surface.paint(painter := ShapePainter(self._document.style), self._box)
        return {name: {"size": self._box[2:], "shapes": painter.shapes}}


class PlaneScreen(Screen):
    """The figure and what lies over it are two pictures, so that hovering sends no point again."""

    def __init__(self, plane: PlanePart, size: tuple[int, int]) -> None:
        super().__init__(plane.document, lambda: plane, size)
        self._plane = plane
        self._painted: object = None
        self._shapes: list[Shape] = []
        self._point_geometry: dict[str, object] = {}
        plane.changed.connect(self.update)
        plane.document.style_changed.connect(self._lay_out)
        self._lay_out()

    def resize(self, width: float, height: float) -> None:
        super().resize(width, height)
        self._lay_out()

    def handle(self, event: Event) -> bool:
        if "is_finger" in event:
            self._plane.reach = FINGER_REACH if event["is_finger"] else 1.0
        if event["type"] == "pinch":
            self._plane.pan(np.array(event["by"], float))
            return super().handle({**event, "type": "wheel"})
        return super().handle(event)

    def pictures(self, name: str) -> dict[str, Any]:
        self.is_stale, plane, style = False, self._plane, self._document.style
        ctx = plane.context(painter := ShapePainter(style))
        if (painted := (plane.figure, plane.viewport, self._box, style, ctx.concealed)) != self._painted:
            layout.paint_figure(ctx)
            self._painted, self._point_geometry = painted, ctx.point_geometry
            self._shapes, painter.shapes = painter.shapes, []
        else:
            ctx.reuse(self._point_geometry)
        plane.paint_foreground(ctx)
        return {name: {"size": self._box[2:], "shapes": self._shapes}, f"{name}_overlay": painter.shapes}

    def _lay_out(self) -> None:
        self.surface.lay_out(self._box, self._document.style)
        self._plane.resize(self._box, self._document.style)
