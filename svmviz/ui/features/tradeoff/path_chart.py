"""The curves against log C, in stacked panels under one cursor."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from svmviz.engine.arrays import Floats
from svmviz.engine.model_type import ModelType
from svmviz.engine.selection.c_path import CPath
from svmviz.figure.numerals import number, percent
from svmviz.figure.viewport import ticks
from svmviz.live.tradeoff import PATH_CS, Study
from svmviz.ui.computation import Computation
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.tradeoff.chart import STEPS, Chart
from svmviz.ui.features.tradeoff.series import Series, series_of
from svmviz.ui.paint.context import polygon
from svmviz.ui.plot import decade
from svmviz.ui.style import faded

LOW, HIGH = round(math.log10(PATH_CS[0])), round(math.log10(PATH_CS[-1]))
PANELS = ((("error",), 1.8), (("margin", "support"), 1.0), (("terms",), 1.0))  # scales, and height


def power_of(C: float) -> float:
    """Where C lies on the axis, or the end that it lies beyond."""
    return math.log10(min(max(C, PATH_CS[0]), PATH_CS[-1]))


def stop_at(power: float) -> float:
    """The nearest C at which the slider stops too."""
    return float(f"{10 ** (round(40 * min(max(power, LOW), HIGH)) / 40):.2g}")


def nearest(C: float) -> int:
    """The index of the computed C that is closest."""
    return int(np.abs(np.log10(PATH_CS) - power_of(C)).argmin())


@dataclass(frozen=True)
class Axis:
    rect: QRectF
    low: float
    high: float
    log: bool

    def pixels(self, values: Floats) -> Floats:
        along = np.log10(np.maximum(values, 10 ** (self.low - 9))) if self.log else values
        return self.rect.bottom() - 3 - (along - self.low) / (self.high - self.low) * (self.rect.height() - 6)

    def marks(self, spacing: float) -> list[float]:
        most = self.rect.height() / spacing
        if not self.log:
            return [value for value, _ in ticks(self.low, self.high, most)]
        step = math.ceil((self.high - self.low) / max(most, 1.0))
        return [10.0**power for power in range(round(self.low), round(self.high) + 1) if power % step == 0]


def _axis(rect: QRectF, scale: str, curves: Floats) -> Axis:
    if scale in ("error", "support"):
        highest = float(np.nan_to_num(curves, posinf=0).max())
        return Axis(rect, 0.0, 1.08 * highest or (0.1 if scale == "error" else 1.0), False)
    # A term that is next to nothing beside the other would squeeze all else into a line.
    values = curves[np.isfinite(curves) & (curves > 0) & (curves > 1e-4 * np.fmax.reduce(curves))]
    powers = np.log10(values) if values.size else np.zeros(1)
    low = math.floor(powers.min())
    return Axis(rect, low, max(math.ceil(powers.max()), low + 1), True)


class PathChart(Chart):
    def __init__(self, view: DockView, work: Computation) -> None:
        super().__init__(view, work)
        self.hidden: set[str] = set()  # keys of series
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setAccessibleName("C path")
        self.setAccessibleDescription("Drag, or press the left and right arrows, to change C.")

    @property
    def area(self) -> QRectF:
        scale = self.view.look.scale
        return QRectF(self.rect()).adjusted(60 * scale, 5 * scale, -52 * scale, -21 * scale)

    def x_of(self, C: float) -> float:
        return self.area.left() + (power_of(C) - LOW) / (HIGH - LOW) * self.area.width()

    def drawn(self) -> list[Series]:
        found = series_of(self.study.scene) if self.study else []
        return [series for series in found if not series.absent and series.key not in self.hidden]

    def draw(self, painter: QPainter, study: Study[CPath]) -> None:
        area, drawn, gap = self.area, self.drawn(), 7 * self.view.look.scale
        used = {series.scale for series in drawn}
        panels = [([scale for scale in scales if scale in used], share) for scales, share in PANELS]
        panels = [(scales, share) for scales, share in panels if scales]
        top, room = area.top(), area.height() - gap * (len(panels) - 1)
        for index, (scales, share) in enumerate(panels):
            rect = QRectF(area.left(), top, area.width(), room * share / sum(each for _, each in panels))
            top = rect.bottom() + gap
            self._frame(painter, rect)
            flat = self._plateau(study.table, rect)
            painter.fillRect(flat, faded(self.view.look.theme.ink, 0.06))
            curves = [
                curve
                for side, scale in enumerate(scales)
                for curve in self._curves(painter, study, rect, side, [s for s in drawn if s.scale == scale])
            ]
            if index == min(1, len(panels) - 1):
                self._name_plateau(painter, flat, curves)
        self._cursor(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.document.end_gesture()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.study and event.buttons() & Qt.MouseButton.LeftButton:
            share = (event.position().x() - self.area.left()) / self.area.width()
            self.document.configure(True, C=stop_at(LOW + share * (HIGH - LOW)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.document.end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.study and event.key() in STEPS:
            index = nearest(self.document.scene.settings.C) + sum(STEPS[event.key()])
            self.document.configure(True, C=PATH_CS[min(max(index, 0), len(PATH_CS) - 1)])
        else:
            super().keyPressEvent(event)

    def _plateau(self, path: CPath, rect: QRectF) -> QRectF:
        """The part of a panel in which C no longer matters."""
        flat = QRectF(rect)
        flat.setLeft(self.x_of(path.plateau.C) if path.plateau else rect.right())
        return flat

    def _name_plateau(self, painter: QPainter, flat: QRectF, curves: list[Floats]) -> None:
        """At the height that is farthest from the curves."""
        words, x = "C no longer matters", flat.center().x()
        if painter.fontMetrics().horizontalAdvance(words) + 10 < flat.width():
            taken = np.array([np.interp(x, *curve.T) for curve in curves if len(curve)])
            heights = np.linspace(flat.top() + self._line / 2, flat.bottom() - self._line / 2, 9)
            clear = np.abs(heights[:, None] - taken).min(axis=1, initial=self._line)
            self.text(painter, words, x, heights[clear.argmax()], self.view.look.theme.muted)

    @property
    def _line(self) -> float:
        return 16 * self.view.look.scale

    def _frame(self, painter: QPainter, rect: QRectF) -> None:
        theme = self.view.look.theme
        for power in range(LOW, HIGH + 1):
            x = round(self.x_of(10.0**power))
            painter.fillRect(QRectF(x, rect.top(), 1, rect.height()), faded(theme.ink, 0.06))
        painter.fillRect(QRectF(rect.left(), round(rect.bottom()), rect.width(), 1), QColor(theme.rule))

    def _curves(
        self, painter: QPainter, study: Study[CPath], rect: QRectF, side: int, group: list[Series]
    ) -> list[Floats]:
        """Gives the pixels of each."""
        drawn = []
        style, path, scale = self.view.look, study.table, group[0].scale
        curves = [getattr(path, series.key) for series in group]
        validated = any(series.key == "cv_error" for series in group)
        axis = _axis(rect, scale, np.array(curves + [path.cv_error + path.cv_spread] * validated))
        self._scale(painter, axis, group[0], side, study.scene.model_type)
        xs, C = np.array([self.x_of(C) for C in PATH_CS]), self.document.scene.settings.C
        painter.save()
        painter.setClipRect(rect.adjusted(-5, -1, 5, 1))
        if validated:
            self._validation(painter, path, axis, xs)
        for series, values in zip(group, curves, strict=True):
            pixels, known = np.column_stack([xs, axis.pixels(values)]), np.flatnonzero(np.isfinite(values))
            drawn.append(pixels[known])
            painter.setPen(series.pen(style))
            for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
                painter.drawPolyline(polygon(pixels[run]))
            if nearest(C) in known:
                x = xs[nearest(C)] if series.key == "cv_error" else self.x_of(C)  # where the legend reads it
                spot = QPointF(x, np.interp(x, *pixels[known].T))
                painter.setPen(style.pen(style.theme.paper, 1))
                painter.setBrush(series.pen(style).color())
                painter.drawEllipse(spot, 3.2 * style.scale, 3.2 * style.scale)
        painter.restore()
        return drawn

    def _scale(self, painter: QPainter, axis: Axis, series: Series, side: int, model_type: ModelType) -> None:
        """The ticks and the name of one axis. The margin, which shares a panel, is in its colour."""
        style, rect, scale = self.view.look, axis.rect, series.scale
        colour = style.theme.series[series.colour] if scale == "margin" else style.theme.muted
        x, anchor = (rect.right() + 6, 0.0) if side else (rect.left() - 6, 1.0)
        for value in axis.marks(0.95 * self._line):
            if axis.log:
                label = decade(round(math.log10(value)))
            elif scale == "support" and value != round(value):
                continue
            else:
                label = percent(value) if scale == "error" and not model_type.has_targets else number(value)
            y = float(axis.pixels(np.array(value)))
            self.text(painter, label, x, min(max(y, rect.top() + 4), rect.bottom() - 4), colour, anchor)
        name = model_type.error_name if scale == "error" else scale
        painter.save()
        painter.translate(self.width() - 10 * style.scale if side else 10 * style.scale, rect.center().y())
        painter.rotate(-90)
        painter.translate(-self.width() / 2, 0)
        self.text(painter, name, self.width() / 2, 0, colour if scale == "margin" else style.theme.ink)
        painter.restore()

    def _validation(self, painter: QPainter, path: CPath, axis: Axis, xs: Floats) -> None:
        """The spread over the folds, and a ring on the best C."""
        style, known = self.view.look, np.isfinite(path.cv_error)
        colour = style.theme.series[0]
        upper, lower = (
            np.column_stack([xs, axis.pixels(np.maximum(path.cv_error + sign * path.cv_spread, 0))])[known]
            for sign in (1, -1)
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(colour, 0.15))
        painter.drawPolygon(polygon(np.vstack([upper, lower[::-1]])))
        if path.best_C is not None:
            best = nearest(path.best_C)
            x, y, radius = xs[best], axis.pixels(path.cv_error)[best], 5.5 * style.scale
            painter.save()
            painter.setClipping(False)
            painter.setPen(style.pen(colour, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(x, y), radius, radius)
            above = y - 1.5 * self._line > axis.rect.top()
            anchor, plate = -0.2 if best == 0 else 0.5, faded(style.theme.paper, 0.75)
            self.text(painter, "best", x, y + (-0.9 if above else 0.9) * self._line, colour, anchor, plate)
            painter.restore()

    def _cursor(self, painter: QPainter) -> None:
        style, area, C = self.view.look, self.area, self.document.scene.settings.C
        x, y = self.x_of(C), area.bottom() + 11 * style.scale
        label = f"{'◂ ' * (PATH_CS[0] > C)}C = {number(C, 3)}{' ▸' * (PATH_CS[-1] < C)}"
        clear = painter.fontMetrics().horizontalAdvance(label) / 2 + 18 * style.scale
        step = math.ceil(36 * style.scale * (HIGH - LOW) / area.width())
        for power in range(LOW, HIGH + 1):
            if power % step == 0 and abs(self.x_of(10.0**power) - x) > clear:
                self.text(painter, decade(power), self.x_of(10.0**power), y, style.theme.muted)
        painter.setPen(style.pen(style.theme.ink, 1.2))
        painter.drawLine(QLineF(x, area.top(), x, y))
        self.text(painter, label, x, y, style.theme.paper, plate=QColor(style.theme.ink))
