"""A figure view that passes the mouse and the keys to its tool."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from svmviz.live.document import Document
from svmviz.ui.canvas import hover
from svmviz.ui.canvas.figure_view import FigureView
from svmviz.ui.canvas.tool import PanTool, Pointer, SelectTool, Tool
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.parts import extends, pixel_of


class Canvas(FigureView):
    tool_changed = Signal()

    def __init__(self, document: Document, with_legend: bool = True) -> None:
        super().__init__(document, with_legend)
        self.tool: Tool = SelectTool(self)
        self._pressed: tuple[Tool, Qt.MouseButton] | None = None
        self._space_down = False

    def set_tool(self, tool: Tool) -> None:
        self._end_drag()
        self.tool = tool
        self.viewport().setCursor(tool.cursor(None))
        self.tool_changed.emit()
        self.repaint_overlays()

    def _paint_tool(self, ctx: PaintContext) -> None:
        (self._pressed[0] if self._pressed else self.tool).paint(ctx)
        if self.pointer is not None and self._pressed is None and self.tool.hovers:
            disclosed = self.document.disclosed(ctx.outcome)
            hover.card(ctx, disclosed, self.pointer, self.row_at(self.pointer), self.pair_at(self.pointer))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer_of(event)
        self.setFocus()
        if self._pressed is None and self.plane.contains(pointer.pixel):
            panning = self._space_down or event.button() == Qt.MouseButton.MiddleButton
            if panning or event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
                self._pressed = PanTool(self) if panning else self.tool, event.button()
                self._pressed[0].press(pointer)
                self.repaint_overlays()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # two quick clicks are two clicks

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer_of(event)
        self.pointer = pointer.pixel if self.plane.contains(pointer.pixel) else None
        if self._pressed:
            self._pressed[0].move(pointer)
            if self._pressed and self._pressed[0].waits_for_frames:
                return
        else:
            cursor = Qt.CursorShape.ArrowCursor if self.pointer is None else self.tool.cursor(pointer)
            self.viewport().setCursor(cursor)
        self.repaint_overlays()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and self._pressed[1] == event.button():
            self._pressed[0].release(self._pointer_of(event))
            self._end_drag()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space_down = True
        elif not self.tool.key(event):
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_down = False

    def focusOutEvent(self, event: QEvent) -> None:
        self._space_down = False
        super().focusOutEvent(event)

    def _pointer_of(self, event: QMouseEvent) -> Pointer:
        pixel, right = pixel_of(event), event.button() == Qt.MouseButton.RightButton
        return Pointer(pixel, self.plane.to_places(pixel), right, extends(event))

    def _end_drag(self) -> None:
        if self._pressed:
            self._pressed[0].finish()
            self._pressed = None
            self.document.end_gesture()
            self.repaint_overlays()


class MainCanvas(Canvas):
    """The canvas that shows the document's figure, and whose viewport the figure is computed for."""

    default_tool_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setObjectName("canvas")
        document.figure_changed.connect(self._show_document_figure)
        document.replaced.connect(self._choose_view)
        self._show_document_figure()
        self._choose_view()

    def start(self) -> None:
        self.plane_changed.connect(self._send_viewport)
        self._send_viewport()

    def _send_viewport(self) -> None:
        self.document.set_viewport(self.plane)

    def _show_document_figure(self) -> None:
        self.show_figure(self.document.figure)

    def _choose_view(self) -> None:
        self._end_drag()
        self.fit_to_data()
        if self.document.scene.view:
            self.set_view(self.document.scene.view)
