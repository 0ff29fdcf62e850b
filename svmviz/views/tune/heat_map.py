"""A sweep as a grid of coloured cells."""

import math

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.chart import Cell, CellChart, ColourBar, cell_box
from svmviz.draw.numerals import number
from svmviz.draw.plot import Plot
from svmviz.draw.style import Style, Theme, argb, mixed, rgb
from svmviz.live.document import Document
from svmviz.scene.scene import Scene
from svmviz.views.tune.series import SCORE, Series
from svmviz.views.tune.study import Study
from svmviz.views.tune.variables import axis_title, present_value


def present_cell(study: Study, scene: Scene) -> tuple[int, ...] | None:
    """The cell that has exactly the scene's settings."""
    cell = []
    for name, values in study.sweep.plan.varied.items():
        own = present_value(scene, name)
        same = [index for index, value in enumerate(values) if own is not None and math.isclose(value, own)]
        if not same:
            return None
        cell.append(same[0])
    return tuple(cell)


def _colour(theme: Theme, share: float) -> str:
    return mixed(theme.background, theme.series[0], 0.07 + 0.93 * share)


def _ink(theme: Theme, fill: str) -> str:
    """The colour of text that contrasts more with the fill."""

    def contrast(colour: str) -> float:
        return abs(float(np.dot(np.subtract(rgb(colour), rgb(fill)), (0.3, 0.59, 0.11))))

    return max(theme.foreground, theme.background, key=contrast)


def _on_chart(cell: tuple[int, ...] | None) -> Cell | None:
    """A sweep of one setting is one row."""
    return None if cell is None else (cell[0], cell[1] if len(cell) > 1 else 0)


class HeatChart(CellChart):
    description = "A cell for each pair of values. The arrows choose a cell, and Enter applies it."
    right_margin, aspect = ColourBar.WIDTH, 1.5

    def __init__(self, document: Document, name: str) -> None:
        self.document, self.name = document, name

    def show(self, study: Study, series: Series) -> "HeatChart":
        self.study, self.series = study, series
        self.values = series.values(study.sweep).reshape(study.sweep.plan.shape[0], -1)
        if self.pointed and not np.less(self.pointed, self.values.shape).all():
            self.pointed = None
        return self

    @property
    def pointed_cell(self) -> tuple[int, ...] | None:
        """As an index of the sweep."""
        return self.pointed and self.pointed[: len(self.study.sweep.plan.varied)]

    @property
    def present(self) -> Cell | None:
        return _on_chart(present_cell(self.study, self.document.scene))

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, min(1.1 * width, (60 + 100 * self.values.shape[1]) * style.scale)

    def axes(self) -> tuple[Axis, Axis]:
        axes = [
            Axis.categorical([number(value, 3) for value in values], axis_title(name), 40)
            for name, values in self.study.sweep.plan.varied.items()
        ]
        return axes[0], axes[1] if len(axes) > 1 else Axis(-0.5, 0.5, ticks=None)

    def _range(self) -> tuple[float, float]:
        """The lowest value, and how far the highest is above it."""
        known = self.values[np.isfinite(self.values)]
        return (float(known.min()), float(np.ptp(known))) if known.size else (math.nan, 0.0)

    def _type_size(self, plot: Plot, texts: list[str]) -> float:
        """The largest at which every cell holds its number, or 0."""
        room, longest = cell_box(plot, (0, 0)), max(texts, key=len)
        sizes = ((size, *plot.measure(longest, size, True)) for size in (12, 11, 10, 9))
        return next((size for size, width, height in sizes if width < room.width and height < room.height), 0)

    def draw(self, plot: Plot) -> None:
        theme, (low, spread) = plot.theme, self._range()
        best = _on_chart(self.study.best) if self.series.key == SCORE else None
        texts = [self.series.text(self.study, value).removesuffix("%") for value in self.values.flat]
        size = self._type_size(plot, texts)
        for ((column, row), value), text in zip(np.ndenumerate(self.values), texts, strict=True):
            box = cell_box(plot, (column, row))
            if not np.isfinite(value):
                plot.painter.rectangle(box, theme.panel)
                continue
            fill, is_best = _colour(theme, (value - low) / (spread or 1.0)), (column, row) == best
            plot.painter.rectangle(box, fill)
            (x, y), ink = box.centre, _ink(theme, fill)
            line = plot.measure(text, size or 11)[1]
            if is_best and size and box.height >= 2.1 * line:
                plot.text("★", (x, y - line / 2), ink, size)
                y += line / 2
            elif is_best:
                starred = f"★{text}"
                text = starred if size and plot.measure(starred, size, True)[0] < box.width else "★"
            if size or is_best:
                plot.text(text, (x, y), ink, size or 11, is_best)
        pointed = None if plot.style.on_page else self.pointed
        for cell, colour in ((self.present, theme.foreground), (pointed, theme.classes[1])):
            if cell:
                plot.painter.rectangle(cell_box(plot, cell), None, plot.style.stroke(colour, 2))

    def draw_outside(self, plot: Plot) -> None:
        low, spread = self._range()
        shares = (0.0, 0.5, 1.0) if spread else (0.5,) * math.isfinite(low)
        colours = [argb(_colour(plot.theme, share * (spread > 0))) for share in np.linspace(0, 1, 32)]
        labels = [(share, self.series.text(self.study, low + share * spread)) for share in shares]
        ColourBar(np.array(colours, np.uint32), labels).draw(plot)

    def activate(self, cell: Cell, extend: bool) -> None:
        plan = self.study.sweep.plan
        if settings := plan.settings_at(cell[: len(plan.varied)]):
            self.document.configure(False, **settings)
