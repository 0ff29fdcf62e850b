"""The cells of the C × γ heat map and their colour bar."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QLinearGradient, QMouseEvent, qGray

from svmviz.engine.arrays import Floats
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.engine.selection.grid import Grid
from svmviz.figure.numerals import number
from svmviz.figure.scorecard import error_text
from svmviz.live.document import Document
from svmviz.live.tradeoff import Study
from svmviz.scene.preprocessed import training_features
from svmviz.ui.canvas.tool import ARROWS
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.grid import Cell, GridChart, cell_rect, draw_colour_bar
from svmviz.ui.chart.plot import Plot
from svmviz.ui.computation import Computation
from svmviz.ui.features.tradeoff.study_chart import StudyChart
from svmviz.ui.style import Theme, mixed


def _index(values: Floats, value: float) -> int | None:
    """The index of the cell that holds the value. Each cell is half a decade wide."""
    distances = np.abs(np.log10(values) - math.log10(value))
    return int(distances.argmin()) if distances.min() <= 0.27 else None


def _colour(theme: Theme, share: float) -> str:
    return mixed(theme.background, theme.series[0], 0.07 + 0.93 * share)


def _draw_cell(plot: Plot, rect: QRectF, share: float, text: str, best: bool) -> None:
    """The text is left out if it does not fit. Its colour is the one that contrasts more with the cell."""
    theme, fill = plot.theme, QColor(_colour(plot.theme, share))
    plot.painter.fillRect(rect, fill)
    colour = max(
        theme.foreground,
        theme.background,
        key=lambda each: abs(qGray(QColor(each).rgb()) - qGray(fill.rgb())),
    )
    text = "★ " * best + text
    width, height = plot.measure(text, 11)
    fits = width + 2 <= rect.width() and 0.8 * height <= rect.height()
    plot.aligned_text(text if fits else "★" * best, rect.center().x(), rect.center().y(), colour)


class HeatChart(GridChart, StudyChart):
    """A cell is the index of C and that of γ. The arrow keys move `pointed` too."""

    margins = (64, 6, 84, 20)
    tick_spacing = (36, 12)
    full_size = (590, 175)

    def __init__(self, document: Document, work: Computation) -> None:
        super().__init__(document, "C × γ heat map", "The arrows choose a cell, and Enter applies it.")
        self._gamma: tuple[object, float] = (None, 1.0)  # a cache of `resolve_gamma`, with its key
        self.setToolTip("")  # it would cover the cells that the mouse reads
        self.follow(work)

    def axes_of(self, study: Study[Grid]) -> tuple[Axis, Axis]:
        Cs, gammas = ([number(value) for value in values] for values in (study.table.Cs, study.table.gammas))
        return Axis.categorical(Cs), Axis.categorical(gammas, "γ")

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
            gamma = resolve_gamma(settings.gamma, training_features(scene))
            self._gamma = (settings.gamma, scene), gamma
        return self.cell_of(settings.C, self._gamma[1])

    def draw(self, plot: Plot) -> None:
        assert self.study is not None
        grid, model_type, theme, scale = (
            self.study.table,
            self.study.scene.model_type,
            plot.theme,
            plot.style.scale,
        )
        known = grid.cv_error[np.isfinite(grid.cv_error)]
        low, spread = (float(known.min()), float(np.ptp(known))) if known.size else (0.0, 0.0)
        best = self.cell_of(*grid.best) if grid.best else None
        for (row, column), error in np.ndenumerate(grid.cv_error):
            rect, share = cell_rect(plot, (column, row)), (error - low) / (spread or 1.0)
            if np.isfinite(error):
                _draw_cell(plot, rect, share, error_text(error, model_type), (column, row) == best)
            else:
                plot.painter.fillRect(rect, theme.panel)
        for cell, colour in ((self.present, theme.foreground), (self.pointed, theme.classes[1])):
            if cell:
                plot.outline(cell_rect(plot, cell), plot.style.pen(colour, 2))
        area, gradient = plot.rect, QLinearGradient()
        plot.aligned_text("C", area.right() + 4, area.bottom() + 11 * scale, theme.foreground, 0, 13)
        bar = QRectF(
            area.right() + 18 * scale, area.top() + 20 * scale, 11 * scale, area.height() - 20 * scale
        )
        plot.aligned_text(model_type.error_name, bar.left(), area.top() + 7 * scale, theme.foreground, 0)
        for share in (0, 1):
            gradient.setColorAt(share, _colour(theme, share * (spread > 0)))
        shares = (0.0, 0.5, 1.0) if spread else (0.5,)
        draw_colour_bar(
            plot, bar, gradient, [(at, error_text(low + at * spread, model_type)) for at in shares]
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._apply()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.study and event.key() in ARROWS:
            last, (right, down) = np.array(self.study.table.cv_error.shape[::-1]) - 1, ARROWS[event.key()]
            column, row = np.clip(np.add(self.pointed or self.present or last // 2, (right, -down)), 0, last)
            self.point_at((int(column), int(row)))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._apply()
        else:
            event.ignore()

    def _apply(self) -> None:
        if self.pointed and self.study:
            grid, (column, row) = self.study.table, self.pointed
            self.document.configure(C=float(grid.Cs[column]), gamma=float(grid.gammas[row]))
