"""The three-dimensional view: turned by mouse and keys, and linked to the selection."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from svmviz.draw.events import CLICK_SLOP
from svmviz.draw.surface import draw_card
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats
from svmviz.figure.camera import Camera
from svmviz.figure.feature_view import Figure3D
from svmviz.figure.figure import Figure
from svmviz.figure.layers.pointer import hover_lines
from svmviz.live.document import Document
from svmviz.ui.features.workbench.painter3d import Painter3D
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.parts import ARROWS, extends, pixel_of
from svmviz.ui.style import Style

DEGREES_PER_PIXEL, DEGREES_PER_KEY = 0.45, 6.0
PROMPT = "Drag to turn"
HELP = "Drag or press the arrow keys to turn it, scroll to zoom, and press Home to reset."


class Orbit(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.figure: Figure3D | None = None
        self.camera = Camera()
        self.stage = 2.0  # of the animation: 0 is the plane, 1 the lifted points, 2 feature space
        self._document = document
        self._pointer: Floats | None = None
        self._pressed: Floats | None = None
        self._rotating = False
        self._cache: tuple[object, QImage] | None = None
        self.setAccessibleName("Feature space in three dimensions")
        self.setAccessibleDescription(HELP)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 160)
        document.selection_changed.connect(self.update)
        document.style_changed.connect(self.update)

    def show_figure(self, figure: Figure3D | None) -> None:
        self.figure = figure
        self.update()

    def set_stage(self, stage: float) -> None:
        self.stage = stage
        self.update()

    def set_camera(self, camera: Camera) -> None:
        self.camera = camera
        self.update()

    def pixels(self) -> Floats:
        """Where each of the figure's points is drawn."""
        assert self.figure is not None
        return self.camera.project(self.figure.pose(self.stage).points, self.width(), self.height())[0]

    def row_at(self, pixel: Floats) -> int | None:
        if self.figure is None:
            return None
        distances = np.hypot(*(self.pixels() - pixel).T)
        near = distances.min() <= 8 * self._document.style.scale
        return int(self.figure.rows[distances.argmin()]) if near else None

    def _page(
        self, painter: QPainter, figure: Figure3D, rect: QRectF, style: Style, vector: bool = False
    ) -> PaintContext:
        viewport = Viewport((0.0, 1.0, 0.0, 1.0), rect.width(), rect.height())
        return PaintContext(
            painter, Figure(figure.outcome, fine=vector), viewport, style, vector, self._document.concealed
        )

    def paint(self, painter: QPainter, rect: QRectF, style: Style, vector: bool) -> None:
        """Paint the figure on a slide, from the present angle and with no point selected."""
        if figure := self.figure:
            painter.setClipRect(rect)
            painter.translate(rect.topLeft())
            ctx = self._page(painter, figure, rect, style, vector)
            Painter3D(ctx, figure, self.stage, self.camera, False).paint(np.zeros(len(figure.rows), bool))

    def _image(self, figure: Figure3D) -> QImage:
        """The figure as an image, cached so that hovering costs little."""
        document, ratio = self._document, self.devicePixelRatioF()
        coarse = document.history.in_gesture
        appearance = document.style, document.concealed, document.selection.tobytes(), coarse
        key = figure, self.camera, self.stage, self.size(), ratio, appearance
        if self._cache is None or self._cache[0] != key:
            image = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(ratio)
            image.fill(QColor(document.style.theme.background))
            selected = np.isin(figure.outcome.scene.points.ids[figure.rows], document.selection)
            with QPainter(image) as painter:
                ctx = self._page(painter, figure, QRectF(self.rect()), document.style)
                Painter3D(ctx, figure, self.stage, self.camera, coarse).paint(selected)
            self._cache = key, image
        return self._cache[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.figure is None:
                painter.fillRect(self.rect(), QColor(self._document.style.theme.background))
                return
            painter.drawImage(0, 0, self._image(self.figure))
            ctx = self._page(painter, self.figure, QRectF(self.rect()), self._document.style)
            if self.camera == Camera():
                width, height = ctx.measure(PROMPT, 11)
                ctx.text(PROMPT, np.array([self.width() - width / 2 - 8, height]), ctx.theme.muted, 11)
            if self._pointer is not None and (row := self.row_at(self._pointer)) is not None:
                draw_card(
                    ctx.painter,
                    hover_lines(ctx, self.figure.outcome, self._pointer, row, None),
                    self._pointer,
                    ctx.box,
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._rotating = pixel_of(event), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = pixel_of(event)
        self._pointer = pixel if self._pressed is None else None
        if self._pressed is not None and (self._rotating or np.hypot(*(pixel - self._pressed)) >= CLICK_SLOP):
            self.camera = self.camera.turned(*(DEGREES_PER_PIXEL * (pixel - self._pressed)))
            self._pressed, self._rotating = pixel, True
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed is not None and not self._rotating, None
        if clicked and self.figure is not None:
            row = self.row_at(pixel_of(event))
            ids = self.figure.outcome.scene.points.ids[[] if row is None else [row]]
            self._document.select(np.setxor1d(self._document.selection, ids) if extends(event) else ids)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.set_camera(self.camera.zoomed(1.15 ** (event.angleDelta().y() / 120)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.set_camera(self.camera.turned(*(DEGREES_PER_KEY * np.array(ARROWS[event.key()]))))
        elif event.key() == Qt.Key.Key_Home:
            self.set_camera(Camera())
        else:
            event.ignore()
