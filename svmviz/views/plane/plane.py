"""The part that shows a figure: it pans and zooms, finds the point under a pixel, and has a tool."""

import math

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import Cursor, Key, Pointer
from svmviz.draw.layout import Part
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.surface import draw_card
from svmviz.draw.viewport import Limits, Viewport, around, is_drawable, squared
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Graph, Image
from svmviz.engine.runtime.slices import finish
from svmviz.figure.captions import picture_of
from svmviz.figure.figure import Figure, iter_figure
from svmviz.figure.layers import layout
from svmviz.figure.layers.context import Context, Overlay
from svmviz.figure.layers.items import paint_item
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.events import Signal
from svmviz.live.ghosts import GhostTracer
from svmviz.scene.scene import Scene
from svmviz.views.plane import picking
from svmviz.views.plane.tools import PanTool, SelectTool, Tool
from svmviz.views.plane.tooltips import hover_lines

ZOOM_PER_NOTCH = 1.2
ASPECT_TOLERANCE = 0.03  # a smaller change of scaling leaves the view alone, and no eye sees it
_LEGEND_FIELDS = ("settings", "layers", "class_names")  # of a scene; the height of the legend depends on them


def _scaling(scene: Scene) -> object:
    return scene.settings.scale, scene.settings.project


class PlanePart(Part):
    """It shows the figure given to `show_figure`, with the document's selection."""

    interactive = True
    aspect = 1.1
    description = "The points and their model"
    viewport: Viewport
    reach = 1.0  # a factor on the distance within which the pointer finds a point

    def __init__(self, document: Document, name: str, with_legend: bool = True) -> None:
        self.document, self.name, self.with_legend = document, name, with_legend
        self.changed = Signal(document.loop)  # it must be painted again
        self.viewport_changed = Signal(document.loop)
        self.moved = Signal(document.loop)  # the user has panned or zoomed
        self.tool_changed = Signal(document.loop)
        self.menu_requested = Signal(document.loop)  # with a pixel: the commands for the selection
        self.figure = Figure(Outcome(document.scene))
        self.overlays: list[Overlay] = []  # painted over the figure; emit `changed`
        self.pointer: Floats | None = None  # the pixel under the mouse
        self.limits = around(self.figure.outcome.extent)  # what must be in view, whatever the plane's shape
        self.tool: Tool = SelectTool(self)
        self._pressed: Tool | None = None
        self._follows_points = True  # keep items that the model places in view, until the user pans or zooms
        self._units: Floats | None = None  # of each axis, where both are spaced alike
        self._box, self._style = Box(0, 0, 640, 480), document.style
        self.viewport = Viewport.on(self._box, self.limits)
        document.selection_changed.connect(self.changed)
        document.scene_changed.connect(self._follow_model)
        self._update_viewport(self._area())

    def show_figure(self, figure: Figure) -> None:
        before, scene, self.figure = self.figure.outcome.scene, figure.outcome.scene, figure
        if _scaling(scene) != _scaling(before):
            self.fit_to_data()
        if any(getattr(scene, name) is not getattr(before, name) for name in _LEGEND_FIELDS):
            self._update_viewport(self._area())
        self._follow_model()
        self.changed.emit()

    def resize(self, box: Box, style: Style) -> None:
        """Give it its place on the screen."""
        if (box, style) != (self._box, self._style):
            self._box, self._style = box, style
            self._update_viewport(self._area())

    def set_limits(self, limits: Limits) -> None:
        if is_drawable(limits):
            self.limits = limits
            self._update_viewport(self.viewport.box)

    def fit_to_data(self) -> None:
        self._follows_points = True
        self.set_limits(around(self.figure.outcome.extent))

    def move_to(self, limits: Limits) -> None:
        """As the user's choice, so that no new figure fits the view again."""
        self._follows_points = False
        self.set_limits(limits)
        self.moved.emit()

    def zoom(self, factor: float | Floats, about: Floats | None = None) -> None:
        """Zoom by a factor, or by one for each axis, keeping the pixel `about` fixed."""
        fixed = self.viewport.centre if about is None else self.viewport.to_places(about)
        offsets = np.reshape(self.viewport.limits, (2, 2)) - fixed[:, None]
        self.move_to(tuple((fixed[:, None] + offsets / np.reshape(factor, (-1, 1))).ravel().tolist()))

    def pan(self, pixels: Floats) -> None:
        self.move_to(tuple((self.viewport.limits - np.repeat(pixels / self.viewport.scale, 2)).tolist()))

    def row_at(self, pixel: Floats) -> int | None:
        """The row, in the figure's scene, of the point under a pixel."""
        return picking.row_at(self.figure.outcome, self.viewport, pixel, self.reach * self._style.scale)

    def pair_at(self, pixel: Floats) -> int | None:
        """The index, among the figure's pairs, of the arrow under a pixel."""
        return picking.pair_at(self.figure.outcome, self.viewport, pixel, self.reach * self._style.scale)

    def set_tool(self, tool: Tool) -> None:
        self.finish()
        self.tool = tool
        self.tool_changed.emit()
        self.changed.emit()

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, 1.4 * width

    def context(self, painter: Painter) -> Context:
        """For painting it on the screen."""
        painter.in_motion = not self.figure.fine
        return Context(painter, self.figure, self.viewport, self.document.concealed)

    def paint(self, painter: Painter, box: Box) -> None:
        if painter.style.on_page:
            ctx = self._page_context(painter, box)
            layout.paint_figure(ctx, self.with_legend)
            self.paint_overlays(ctx)
        else:
            self.resize(box, painter.style)
            layout.paint_figure(ctx := self.context(painter), self.with_legend)
            self.paint_foreground(ctx)
            painter.in_motion = False

    def paint_overlays(self, ctx: Context) -> None:
        with ctx.painter.clipped(ctx.box):
            for overlay in self.overlays:
                overlay(ctx)

    def paint_foreground(self, ctx: Context) -> None:
        """All that lies over the figure on the screen."""
        self.paint_overlays(ctx)
        with ctx.painter.clipped(ctx.box):
            picking.paint_selection(ctx, self.document.selection, self.document.selected_pair)
            (self._pressed or self.tool).paint(ctx)
            if self.pointer is not None and self._pressed is None and self.tool.hovers:
                self._paint_card(ctx, self.pointer)

    @property
    def waits_for_frames(self) -> bool:
        return self._pressed is not None and self._pressed.waits_for_frames

    def press(self, pointer: Pointer) -> None:
        if self.viewport.contains(pointer.pixel):
            self._pressed = PanTool(self) if pointer.button == "middle" else self.tool
            self._pressed.press(pointer)

    def move(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if self._pressed:
            self._pressed.move(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._pressed:
            self._pressed.release(pointer)

    def finish(self) -> None:
        if self._pressed:
            self._pressed.finish()
            self._pressed = None
            self.document.end_gesture()
            self.changed.emit()

    def hover(self, pointer: Pointer | None) -> None:
        self.pointer = pointer.pixel if pointer and self.viewport.contains(pointer.pixel) else None

    def cursor(self, pointer: Pointer) -> Cursor:
        return "default" if self.pointer is None else self.tool.cursor(pointer)

    def key(self, key: Key) -> bool:
        return self.tool.key(key)

    def wheel(self, pixel: Floats, notches: float) -> bool:
        """Over an axis that scales freely, only that axis is zoomed."""
        area = self.viewport.box
        axes = np.array([pixel[0] >= area.left, pixel[1] <= area.bottom]) if self._units is None else 1
        self.zoom(ZOOM_PER_NOTCH ** (notches * axes), pixel)
        return True

    @property
    def outcomes(self) -> tuple[Outcome, Outcome | None]:
        """What it shows, and the machine that is chosen from that."""
        return self.figure.outcome, self.figure.machine.outcome if self.figure.machine else None

    def _page_context(self, painter: Painter, box: Box) -> Context:
        """The figure is computed again, for the shape that it gets."""
        outcome, machine = self.outcomes
        area = layout.plane_area(box, outcome.scene, painter.style, self.with_legend)
        viewport = layout.fitted_viewport(area, outcome, None if self._follows_points else self.limits)
        figure = finish(iter_figure(outcome, viewport, machine=machine))
        if self.figure.ghosts:
            figure = finish(GhostTracer().with_ghosts(figure, viewport))
        return Context(painter, figure, viewport, self.document.concealed)

    def _paint_card(self, ctx: Context, pixel: Floats) -> None:
        row, outcome = self.row_at(pixel), self.document.disclosed(ctx.outcome)
        item = None if row is None else picture_of(ctx.scene, row) or ctx.scene.points.items[row]
        if lines := hover_lines(ctx, outcome, pixel, row, self.pair_at(pixel)):
            pictured = item if isinstance(item, Graph | Image) else None
            area = draw_card(ctx.painter, lines, pixel, ctx.box, 150 * ctx.style.scale * bool(pictured))
            if pictured:
                paint_item(ctx.painter, pictured, area)

    def _area(self) -> Box:
        return layout.plane_area(self._box, self.figure.outcome.scene, self._style, self.with_legend)

    def _update_viewport(self, area: Box) -> None:
        limits = self.limits if self._units is None else squared(self.limits, *area[2:], self._units)
        before, self.viewport = self.viewport, Viewport.on(area, limits)
        if self.viewport != before:
            self.viewport_changed.emit()
            self.changed.emit()

    def _follow_model(self) -> None:
        """Space the axes as the model sees them. A drag changes the scaling, but must not move the view."""
        outcome, dragging = self.figure.outcome, self.document.history.in_gesture
        if dragging and outcome.on_plane:
            return
        units = None if outcome.scales_freely else outcome.units
        wanted, present = (0.0 if each is None else float(each[1] / each[0]) for each in (units, self._units))
        if not math.isclose(wanted, present, rel_tol=0.0 if wanted == 1 else ASPECT_TOLERANCE):
            self._units = units
            self._update_viewport(self.viewport.box)
        is_at_rest = not (dragging or outcome.is_running)
        if self._follows_points and len(outcome.places) and is_at_rest and not outcome.on_plane:
            self._refit_heights(outcome) if outcome.on_line else self._refit(outcome)

    def _refit_heights(self, outcome: Outcome) -> None:
        """The number line stays as it is, or it would move under the pointer with each new point."""
        (low, high), (bottom, top) = outcome.extent[:, 1], self.limits[2:]
        if low < bottom or high > top or high - low < 0.5 * (top - bottom):
            self.set_limits((*self.limits[:2], *around(outcome.extent)[2:]))

    def _refit(self, outcome: Outcome) -> None:
        """Fit the view again if the items that the model places have left it, or fill too little of it."""
        pixels = self.viewport.to_pixels(outcome.places)
        shares = np.array([np.ptp(pixels[:, 0]), np.ptp(pixels[:, 1])]) / self.viewport.box[2:]
        filled = shares[shares > 1e-9].min(initial=1) if outcome.scales_freely else shares.max()
        if filled < 0.55 or not self.viewport.contains(pixels, -6).all():
            self.fit_to_data()
