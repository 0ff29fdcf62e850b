"""The cells of the C × γ heat map and their colour bar."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QInputEvent, QLinearGradient, qGray

from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.engine.selection.plan import Sweep
from svmviz.engine.sigma import gamma_of
from svmviz.live.document import Document
from svmviz.live.tradeoff import Study
from svmviz.report.quantity import error_text
from svmviz.scene.preprocessed import training_features
from svmviz.ui.chart.axis import Axis
from svmviz.ui.chart.grid import Cell, GridChart, cell_rect, draw_colour_bar
from svmviz.ui.chart.plot import Plot
from svmviz.ui.computation import Computation
from svmviz.ui.features.tradeoff.study_chart import StudyChart
from svmviz.ui.style import Theme, mixed


def _axes(sweep: Sweep) -> tuple[Sequence[float | None], Sequence[float | None]]:
    """The values of C, and of γ or σ; (None,) for a setting that the model does not have."""
    varied = sweep.plan.varied
    return varied.get("C") or (None,), varied.get("gamma") or varied.get("sigma") or (None,)


def errors_of(sweep: Sweep) -> Floats:
    """With a row for each C and a column for each γ, also where the model has only one of them."""
    return sweep.scores.reshape(len(_axes(sweep)[0]), -1)


def sweep_cell(sweep: Sweep, cell: Cell) -> tuple[int, ...]:
    """A cell of the chart as an index of the sweep."""
    return cell if len(sweep.plan.varied) == 2 else (max(cell),)


def _index(values: Sequence[float | None], value: float) -> int | None:
    """The index of the nearest value, unless that is off by more than a quarter of a decade or so."""
    distances = [
        0.0 if each in (None, value) else abs(math.log10(each) - math.log10(value)) for each in values
    ]
    return distances.index(min(distances)) if min(distances) <= 0.27 else None


def _labels(values: Sequence[float | None]) -> list[str]:
    return ["" if value is None else number(value, 3) for value in values]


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

    def axes_of(self, study: Study) -> tuple[Axis, Axis]:
        (Cs, widths), name = _axes(study.sweep), "σ" if "sigma" in study.sweep.plan.varied else "γ"
        return Axis.categorical(_labels(Cs)), Axis.categorical(_labels(widths), name * any(widths))

    def show_study(self, result: Study | str) -> None:
        if (
            isinstance(result, str)
            or not np.less(self.pointed or (0, 0), errors_of(result.sweep).shape).all()
        ):
            self.pointed = None
        super().show_study(result)

    def cell_of(self, C: float, gamma: float) -> Cell | None:
        if self.study is None:
            return None
        Cs, widths = _axes(self.study.sweep)
        sigmas = self.study.sweep.plan.varied.get("sigma", ())
        column, row = _index(Cs, C), _index(list(map(gamma_of, sigmas)) or widths, gamma)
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
            self.study.sweep,
            self.study.scene.model_type,
            plot.theme,
            plot.style.scale,
        )
        known = grid.scores[np.isfinite(grid.scores)]
        low, spread = (float(known.min()), float(np.ptp(known))) if known.size else (0.0, 0.0)
        best = grid.best
        for (column, row), error in np.ndenumerate(errors_of(grid)):
            rect, share = cell_rect(plot, (column, row)), (error - low) / (spread or 1.0)
            if np.isfinite(error):
                _draw_cell(
                    plot, rect, share, error_text(error, model_type), sweep_cell(grid, (column, row)) == best
                )
            else:
                plot.painter.fillRect(rect, theme.panel)
        for cell, colour in ((self.present, theme.foreground), (self.pointed, theme.classes[1])):
            if cell:
                plot.outline(cell_rect(plot, cell), plot.style.pen(colour, 2))
        area, gradient = plot.rect, QLinearGradient()
        plot.aligned_text(
            "C" * ("C" in grid.plan.varied),
            area.right() + 4,
            area.bottom() + 11 * scale,
            theme.foreground,
            0,
            13,
        )
        bar = QRectF(
            area.right() + 18 * scale, area.top() + 20 * scale, 11 * scale, area.height() - 20 * scale
        )
        plot.aligned_text(model_type.error_name, bar.left(), area.top() + 7 * scale, theme.foreground, 0)
        for share in (0, 1):
            gradient.setColorAt(share, _colour(theme, share * (spread > 0)))
        shares = (0.0, 0.5, 1.0) if spread else (0.5,) * bool(known.size)
        draw_colour_bar(
            plot, bar, gradient, [(at, error_text(low + at * spread, model_type)) for at in shares]
        )

    def activate(self, cell: Cell, event: QInputEvent) -> None:
        if self.study:
            self.document.configure(**self.study.sweep.plan.settings_at(sweep_cell(self.study.sweep, cell)))
