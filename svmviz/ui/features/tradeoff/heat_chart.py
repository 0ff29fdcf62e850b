"""The cells of the C × γ heat map and their colour bar."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QLinearGradient, QMouseEvent, QPainter, qGray

from svmviz.engine.arrays import Floats
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.engine.model_type import ModelType
from svmviz.engine.selection.grid import Grid
from svmviz.figure.numerals import number
from svmviz.figure.scorecard import error_text
from svmviz.live.tradeoff import Study
from svmviz.scene.training import inputs
from svmviz.ui.computation import Computation
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.tradeoff.chart import STEPS, Chart
from svmviz.ui.style import mixed

Cell = tuple[int, int]  # the index of C, then that of γ


def _index(values: Floats, value: float) -> int | None:
    """Of the cell that holds the value, each being half a decade wide."""
    distances = np.abs(np.log10(values) - math.log10(value))
    return int(distances.argmin()) if distances.min() <= 0.27 else None


class HeatChart(Chart):
    pointed_changed = Signal()

    def __init__(self, view: DockView, work: Computation) -> None:
        super().__init__(view, work)
        self.pointed: Cell | None = None  # by the mouse or the arrow keys
        self._gamma: tuple[object, float] = (None, 1.0)
        self.setMouseTracking(True)
        self.setAccessibleName("C × γ heat map")
        self.setAccessibleDescription("The arrows choose a cell, and Enter applies it.")

    @property
    def area(self) -> QRectF:
        scale = self.view.look.scale
        return QRectF(self.rect()).adjusted(64 * scale, 6 * scale, -84 * scale, -20 * scale)

    def cell_of(self, C: float, gamma: float) -> Cell | None:
        if self.study is None:
            return None
        column, row = _index(self.study.table.Cs, C), _index(self.study.table.gammas, gamma)
        return None if column is None or row is None else (column, row)

    @property
    def present(self) -> Cell | None:
        """The cell of the settings, unless they lie off the map."""
        if self.study is None:
            return None
        settings, scene = self.document.scene.settings, self.study.scene
        if self._gamma[0] != (settings.gamma, scene):
            gamma = resolve_gamma(settings.gamma, inputs(scene)[~scene.points.held_out])
            self._gamma = (settings.gamma, scene), gamma
        return self.cell_of(settings.C, self._gamma[1])

    def rect_of(self, cell: Cell) -> QRectF:
        assert self.study is not None
        area, (rows, columns) = self.area, self.study.table.cv_error.shape
        left, right = (round(area.left() + area.width() * (cell[0] + side) / columns) for side in (0, 1))
        top, bottom = (round(area.bottom() - area.height() * (cell[1] + side) / rows) for side in (1, 0))
        return QRectF(left, top, right - left - 1, bottom - top - 1)

    def draw(self, painter: QPainter, study: Study[Grid]) -> None:
        grid, style, model_type = study.table, self.view.look, study.scene.model_type
        theme, known = style.theme, grid.cv_error[np.isfinite(grid.cv_error)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)
        best = self.cell_of(*grid.best) if grid.best else None
        for (row, column), error in np.ndenumerate(grid.cv_error):
            rect, share = self.rect_of((column, row)), (error - low) / (high - low or 1.0)
            painter.fillRect(rect, QColor(self._colour(share) if np.isfinite(error) else theme.panel))
            text = f"{'★ ' * ((column, row) == best)}{error_text(error, model_type)}"
            if not self._fits(painter, text, rect):
                text = "★" * ((column, row) == best)
            if np.isfinite(error):
                self.text(painter, text, *rect.center().toTuple(), self._ink_on(share))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for cell, pen in (
            (self.present, style.pen(theme.ink, 2)),
            (self.pointed, style.pen(theme.classes[1], 2)),
        ):
            if cell:
                painter.setPen(pen)
                painter.drawRect(self.rect_of(cell))
        self._axes(painter, grid)
        self._bar(painter, low, high, model_type)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._cell_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._apply(self._cell_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.study and event.key() in STEPS:
            last = np.array(self.study.table.cv_error.shape[::-1]) - 1
            column, row = np.clip(
                np.add(self.pointed or self.present or last // 2, STEPS[event.key()]), 0, last
            )
            self._point((int(column), int(row)))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._apply(self.pointed)
        else:
            super().keyPressEvent(event)

    def _cell_at(self, pixel: QPointF) -> Cell | None:
        area = self.area
        across, up = (pixel.x() - area.left()) / area.width(), (area.bottom() - pixel.y()) / area.height()
        if self.study is None or not (0 <= across < 1 and 0 <= up < 1):
            return None
        return int(across * len(self.study.table.Cs)), int(up * len(self.study.table.gammas))

    def _point(self, cell: Cell | None) -> None:
        if cell != self.pointed:
            self.pointed = cell
            self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
            self.pointed_changed.emit()

    def _apply(self, cell: Cell | None) -> None:
        if cell and self.study:
            grid = self.study.table
            self.document.configure(C=float(grid.Cs[cell[0]]), gamma=float(grid.gammas[cell[1]]))

    def _colour(self, share: float) -> str:
        theme = self.view.look.theme
        return mixed(theme.paper, theme.series[0], 0.07 + 0.93 * share)

    def _ink_on(self, share: float) -> str:
        """Of ink and paper, the one that stands out more."""
        theme, ground = self.view.look.theme, qGray(QColor(self._colour(share)).rgb())
        return max(theme.ink, theme.paper, key=lambda colour: abs(qGray(QColor(colour).rgb()) - ground))

    def _fits(self, painter: QPainter, text: str, rect: QRectF) -> bool:
        metrics = painter.fontMetrics()
        return metrics.horizontalAdvance(text) + 2 <= rect.width() and metrics.ascent() <= rect.height()

    def _axes(self, painter: QPainter, grid: Grid) -> None:
        style, area, cell = self.view.look, self.area, self.rect_of((0, 0))
        below, muted = area.bottom() + 10 * style.scale, style.theme.muted
        step = 1 if self._fits(painter, "0.001", cell) else 2
        for column in range(0, len(grid.Cs), step):
            self.text(painter, number(grid.Cs[column]), self.rect_of((column, 0)).center().x(), below, muted)
        for row in range(0, len(grid.gammas), step):
            y = self.rect_of((0, row)).center().y()
            self.text(painter, number(grid.gammas[row]), area.left() - 6, y, muted, 1)
        painter.save()
        painter.setFont(style.font(13))
        self.text(painter, "C", area.right() + 4, below, style.theme.ink, 0)
        self.text(painter, "γ", 6 * style.scale, area.center().y(), style.theme.ink, 0)
        painter.restore()

    def _bar(self, painter: QPainter, low: float, high: float, model_type: ModelType) -> None:
        style, area = self.view.look, self.area
        bar = QRectF(area.right() + 18 * style.scale, area.top(), 11 * style.scale, area.height())
        bar.adjust(0, 22 * style.scale, 0, -6 * style.scale)
        ramp = QLinearGradient(bar.bottomLeft(), bar.topLeft())
        for share in (0.0, 1.0):
            ramp.setColorAt(share, QColor(self._colour(share * (high > low))))
        painter.fillRect(bar, ramp)
        self.text(
            painter, model_type.error_name, bar.left(), area.top() + 7 * style.scale, style.theme.ink, 0
        )
        for share in (0.0, 0.5, 1.0) if high > low else (0.5,):
            label, y = error_text(low + share * (high - low), model_type), bar.bottom() - share * bar.height()
            self.text(painter, label, bar.right() + 5, y, style.theme.muted, 0)
