"""The curves against log C, in stacked panels under one cursor."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.plan import Sweep
from svmviz.live.document import Document
from svmviz.live.tradeoff import PATH_CS, Study
from svmviz.ui.chart.axis import NO_AXIS, Axis, integer_ticks, number_ticks, percent_ticks
from svmviz.ui.chart.plot import Plot
from svmviz.ui.computation import Computation
from svmviz.ui.features.tradeoff.series import Series, series_of
from svmviz.ui.features.tradeoff.study_chart import StudyChart
from svmviz.ui.paint.marks import paint_mark
from svmviz.ui.parts import ARROWS, pixel_of
from svmviz.ui.style import faded

LOW, HIGH = round(math.log10(PATH_CS[0])), round(math.log10(PATH_CS[-1]))
PANELS = ((("error",), 1.8), (("margin", "support"), 1.0), (("terms",), 1.0))  # y axes, and relative height
_QUANTITIES = {  # of a sweep, by the key of a curve
    "training_error": "training_score",
    "cv_error": "score",
    "cv_spread": "fold_sd",
    "test_error": "test_score",
    "support": "support_vectors",
}
_LINE = 16  # the height of a line of text, in pixels at scale 1


def power_of(C: float) -> float:
    """log₁₀ C, clipped to the axis."""
    return math.log10(min(max(C, PATH_CS[0]), PATH_CS[-1]))


def stop_at(power: float) -> float:
    """10 to this power, rounded to a value of the C slider."""
    return float(f"{10 ** (round(40 * min(max(power, LOW), HIGH)) / 40):.2g}")


def nearest(C: float) -> int:
    """The index of the computed C that is closest."""
    return int(np.abs(np.log10(PATH_CS) - power_of(C)).argmin())


def curve(path: Sweep, key: str) -> Floats:
    return path.mean(_QUANTITIES.get(key, key))


def best_c(path: Sweep) -> float | None:
    """The C with the lowest cross-validated error so far; of several, the middle one, which is safest."""
    return PATH_CS[path.ties[(len(path.ties) - 1) // 2][0]] if path.ties else None


def _y_axis(study: Study, group: list[Series]) -> Axis:
    """The axis that these curves share."""
    path, model_type, name = study.sweep, study.scene.model_type, group[0].scale
    spread = [path.scores + path.sd for series in group if series.key == "cv_error"]
    curves = np.array([curve(path, series.key) for series in group] + spread)
    top = 1.08 * float(np.nan_to_num(curves, posinf=0).max())
    if name == "error":
        return Axis(
            0, top or 0.1, model_type.error_name, percent_ticks if model_type.error_is_share else number_ticks
        )
    if name == "support":
        return Axis(0, top or 1.0, name, integer_ticks)
    # A term that is tiny beside the other is left out, or it would flatten the rest.
    values = curves[np.isfinite(curves) & (curves > 0) & (curves > 1e-4 * np.fmax.reduce(curves))]
    powers = np.log10(values) if values.size else np.zeros(1)
    low = math.floor(powers.min())
    return Axis.logarithmic(low, max(math.ceil(powers.max()), low + 1), name)


def _draw_cross_validation(plot: Plot, path: Sweep) -> None:
    """The band of one standard deviation over the folds, and a ring on the best C."""
    scale, colour, known = plot.style.scale, plot.theme.series[0], np.isfinite(path.scores)
    upper, lower = (
        plot.to_pixels(PATH_CS, np.maximum(path.scores + sign * path.sd, 0))[known] for sign in (1, -1)
    )
    plot.area(np.vstack([upper, lower[::-1]]), faded(colour, 0.15))
    if (C := best_c(path)) is not None:
        best = nearest(C)
        x, y = plot.to_pixels(PATH_CS[best], path.scores[best])
        paint_mark(plot.painter, Mark("circle", 5.5 * scale, None, colour, 1.5 * scale), x, y)
        side = -1 if y - 1.5 * _LINE * scale > plot.rect.top() else 1
        centre = np.array([x + _LINE * scale * (best == 0), y + side * 0.9 * _LINE * scale])
        plot.text("best", centre, colour, 11, boxed=True)


def _label_plateau(plot: Plot, plateau: QRectF, curves: list[Floats]) -> None:
    """The label goes at the height that is farthest from the curves, which are in pixels."""
    text, x, line = "C no longer matters", plateau.center().x(), _LINE * plot.style.scale
    if plot.measure(text, 11)[0] + 10 < plateau.width():
        taken = np.array([np.interp(x, *curve.T) for curve in curves if len(curve)])
        heights = np.linspace(plateau.top() + line / 2, plateau.bottom() - line / 2, 9)
        clearance = np.abs(heights[:, None] - taken).min(axis=1, initial=line)
        plot.aligned_text(text, x, heights[clearance.argmax()], plot.theme.muted)


class PathChart(StudyChart):
    margins = (60, 5, 52, 21)
    legend_rows = 0
    tick_spacing = (36, 15)
    full_size = (480, 195)
    clipped = False

    def __init__(self, document: Document, work: Computation) -> None:
        super().__init__(document, "C path", "Drag, or press the left and right arrows, to change C.")
        self.hidden: set[str] = set()  # keys of series
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.follow(work)

    def axes_of(self, study: Study) -> tuple[Axis, Axis]:
        return Axis.logarithmic(LOW, HIGH), NO_AXIS

    def x_cursor(self) -> tuple[float, str]:
        C = self.document.scene.settings.C
        return 10 ** power_of(C), f"{'◂ ' * (PATH_CS[0] > C)}C = {number(C, 3)}{' ▸' * (PATH_CS[-1] < C)}"

    def draw(self, plot: Plot) -> None:
        assert self.study is not None
        groups: dict[str, list[Series]] = {}
        for series in series_of(self.study.scene):
            if not series.absent and series.key not in self.hidden:
                groups.setdefault(series.scale, []).append(series)
        panels = [(names, share) for names, share in PANELS if groups.keys() & names]
        top, gap, onset = plot.rect.top(), 7 * plot.style.scale, self.study.sweep.plateau
        for index, (names, share) in enumerate(panels):
            height = (plot.rect.height() - gap * (len(panels) - 1)) * share / sum(each for _, each in panels)
            panel, shade = plot.panel(top, height, NO_AXIS), faded(plot.theme.foreground, 0.06)
            panel.reference_lines(plot.style.pen(shade, 1), xs=[10.0**k for k in range(LOW, HIGH + 1)])
            plateau = QRectF(panel.rect)
            plateau.setLeft(plot.to_pixels(10 ** power_of(onset.C if onset else math.inf), 0)[0])
            plot.painter.fillRect(plateau, shade)
            plot.painter.fillRect(
                QRectF(panel.rect.left(), round(top + height), panel.rect.width(), 1), plot.theme.rule
            )
            curves = []
            for side, group in enumerate(groups[name] for name in names if name in groups):
                curves += self._draw_group(panel, self.study, group, right=side > 0)
            if index == min(1, len(panels) - 1):
                _label_plateau(plot, plateau, curves)
            top += height + gap

    def _draw_group(self, panel: Plot, study: Study, group: list[Series], right: bool) -> list[Floats]:
        """Draw curves with their y axis, and return the pixels of each."""
        style, rect, C = panel.style, panel.rect, self.document.scene.settings.C
        axis = _y_axis(study, group).padded(3 / max(rect.height(), 10))
        if axis.name == "margin":  # it shares its panel
            axis = replace(axis, colour=style.theme.series[group[0].colour])
        plot, curves = panel.panel(rect.top(), rect.height(), axis), []
        plot.draw_y_axis(self.tick_spacing[1], right)
        if any(series.key == "cv_error" for series in group):
            _draw_cross_validation(plot, study.sweep)
        plot.painter.save()
        plot.painter.setClipRect(rect.adjusted(-5, -1, 5, 1))
        for series in group:
            values, pen = curve(study.sweep, series.key), series.pen(style)
            plot.curve(PATH_CS, values, pen)
            curves.append(plot.to_pixels(PATH_CS, values)[np.isfinite(values)])
            if np.isfinite(values[nearest(C)]):  # a dot shows where the legend reads the curve
                x = plot.to_pixels(PATH_CS[nearest(C)] if series.key == "cv_error" else 10 ** power_of(C), 1)[
                    0
                ]
                dot = Mark(
                    "circle", 3.2 * style.scale, pen.color().name(), style.theme.background, style.scale
                )
                paint_mark(plot.painter, dot, x, np.interp(x, *curves[-1].T))
        plot.painter.restore()
        return curves

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.document.end_gesture()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.study and event.buttons() & Qt.MouseButton.LeftButton:
            self.document.configure(True, C=stop_at(self.plane.to_places(pixel_of(event))[0]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.document.end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.study and event.key() in ARROWS:
            right, down = ARROWS[event.key()]
            index = nearest(self.document.scene.settings.C) + right - down
            self.document.configure(True, C=PATH_CS[min(max(index, 0), len(PATH_CS) - 1)])
        else:
            event.ignore()
