"""A sweep as curves against its first setting, in stacked panels under one cursor."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from svmviz.draw.axis import Axis, integer_ticks, number_ticks, percent_ticks
from svmviz.draw.box import Box
from svmviz.draw.chart import Chart
from svmviz.draw.events import ARROWS, Cursor, Key, Pointer
from svmviz.draw.frame import draw_y_axis
from svmviz.draw.layout import Column, Part
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number, percent
from svmviz.draw.plot import DASHES, Plot
from svmviz.draw.style import Stroke, Style
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.selection.plan import TRAIN_SIZE
from svmviz.live.document import Document
from svmviz.report.sweep_captions import is_percentage, score_name, symbol
from svmviz.views.tune.series import SCORE, WINS, Series
from svmviz.views.tune.study import Study

_PANELS = (("score",), (WINS,), ("margin", "support"), ("objective",))  # the left and right axis of each
MOST_IN_FAMILY = 12
_WIDE = 600  # pixels of a plot that has room for the full names of its curves
_FEW_VALUES = 15  # up to so many, each is marked on its curve


def _y_axis(study: Study, group: Sequence[Series]) -> Axis:
    """The axis that these series share."""
    sweep, name = study.sweep, group[0].axis
    curves = [series.values(sweep) for series in group]
    if any(series.key == SCORE for series in group) and study.is_path:
        curves += [sweep.scores + sweep.sd, sweep.scores - sweep.sd]
    values = np.array(curves)
    known = values[np.isfinite(values)]
    top = 1.08 * float(known.max(initial=0))
    if name == "score" and not SCORES[sweep.plan.score].is_error:
        return Axis(float(np.clip(known.min(initial=1), 0, 0.95)), 1, score_name(sweep)).padded(0.04)
    if name == "score":
        top = max(top, 1.2 * (study.bayes_rate or 0)) or 0.1
        return Axis(
            -0.02 * top, top, score_name(sweep), percent_ticks if is_percentage(sweep) else number_ticks
        )
    if name in ("support", WINS):
        return Axis(0, top or 1.0, name, integer_ticks)
    # A term that is tiny beside the other is left out, or it would flatten the rest.
    drawn = values[np.isfinite(values) & (values > 0) & (values > 1e-4 * np.fmax.reduce(values))]
    powers = np.log10(drawn) if drawn.size else np.zeros(1)
    low = math.floor(powers.min())
    return Axis.logarithmic(low, max(math.ceil(powers.max()), low + 1), name).padded(0.04)


def _family_stroke(style: Style, index: int) -> Stroke:
    lap, colour = divmod(index, len(style.theme.series))
    return style.stroke(style.theme.series[colour], 1.9, DASHES if lap else ())


class CurvePanel(Chart):
    """A drag in it, or an arrow key, changes the setting."""

    description = "Curves against a setting. Drag, or press the left and right arrows, to change it."
    tallest = 1.3
    is_first = is_last = True  # in its stack

    def __init__(self, document: Document, name: str) -> None:
        self.document, self.name = document, name

    def show(self, study: Study, groups: Sequence[Sequence[Series]], readings: Mapping[str, str]) -> None:
        """The first group has the left axis, and a second the right. `readings` go in the legend."""
        self.study, self.x, self.groups, self.readings = study, study.x_axis, groups, readings
        self.interactive = self.x.name != TRAIN_SIZE

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        """The legend and the x axis come on top of each panel's share."""
        return (30 + 36 * self.is_last + 20 * self.is_first) * style.scale, self.tallest * width

    def axes(self) -> tuple[Axis, Axis]:
        x = self.x.axis if self.is_last else replace(self.x.axis, name="", labelled=False)
        return x, _y_axis(self.study, self.groups[0])

    def x_cursor(self) -> tuple[float, str] | None:
        cursor = self.x.cursor(self.document.scene)
        return cursor and (cursor[0], cursor[1] * self.is_last)

    def _second_plot(self, plot: Plot) -> Plot:
        return plot.with_y(_y_axis(self.study, self.groups[1]))

    def draw(self, plot: Plot) -> None:
        if not self.study.is_path:
            self._draw_family(plot, self.groups[0][0])
        else:
            self._draw_plateau(plot)
            for side, group in enumerate(self.groups):
                for series in group:
                    self._draw_series(self._second_plot(plot) if side else plot, series, bool(side))
        if self.groups[0][0].axis == "score" and (rate := self.study.bayes_rate) is not None:
            stroke = plot.style.stroke(plot.theme.ghost, 1.3, (6, 2, 1, 2))
            plot.reference_lines(stroke, ys=[rate], label=f"Bayes rate: {percent(rate)}")
        if any(series.key == SCORE for series in self.groups[0]) and (best := self.study.best):
            ring = Mark("circle", 6 * plot.style.scale, None, plot.theme.foreground, 1.4 * plot.style.scale)
            plot.scatter(
                self.x.coordinate(self.x.values[best[0]]), self.study.sweep.scores[best], ring, "best"
            )

    def draw_outside(self, plot: Plot) -> None:
        if len(self.groups) > 1:
            draw_y_axis(self._second_plot(plot), right=True)

    def _curve(self, plot: Plot, values: Floats, stroke: Stroke, label: str) -> None:
        xs, ys = self.x.coordinates, values[self.x.order]
        plot.curve(xs, ys, stroke, label)
        if len(xs) <= _FEW_VALUES:
            known = np.isfinite(ys)
            plot.scatter(xs[known], ys[known], Mark("circle", 2.6 * plot.style.scale, stroke.colour, None))

    def _band(self, plot: Plot, scores: Floats, sd: Floats, colour: str, opacity: float) -> None:
        """It stays within the values that the score can have."""
        highest = 1 if self.study.scene.task.error_is_share else math.inf
        lower, upper = np.clip([scores - sd, scores + sd], 0, highest)[:, self.x.order]
        plot.band(self.x.coordinates, lower, upper, colour, opacity)

    def _draw_series(self, plot: Plot, series: Series, on_right: bool) -> None:
        sweep, stroke, order = self.study.sweep, series.stroke(plot.style), self.x.order
        values, label = series.values(sweep), series.title + " (right)" * on_right
        if len(self.groups[0]) > 1 and plot.box.width < _WIDE * plot.style.scale:  # the axis names the score
            label = label.removesuffix(f" {score_name(sweep)}")
        label += f": {self.readings[series.key]}" if series.key in self.readings else ""
        if series.key == WINS:
            bars = replace(stroke, width=min(0.6 * plot.box.width / len(order), 14 * plot.style.scale))
            xs = self.x.coordinates
            plot.segments(plot.to_pixels(xs, 0), plot.to_pixels(xs, values[order]), bars)
            plot.add_to_legend(plot.style.stroke(stroke.colour, 6), label)
            return
        if series.key == SCORE:
            self._band(plot, values, sweep.sd, stroke.colour, 0.15)
        self._curve(plot, values, stroke, label)

    def _draw_family(self, plot: Plot, series: Series) -> None:
        """One curve for each value of the second setting."""
        sweep = self.study.sweep
        name, values = list(sweep.plan.varied.items())[1]
        plot.add_to_legend(None, f"{series.title} for")
        for index, (value, curve) in enumerate(zip(values, series.values(sweep).T, strict=True)):
            stroke = _family_stroke(plot.style, index)
            if series.key == SCORE and sweep.plan.repeats > 1:
                self._band(plot, curve, sweep.sd[:, index], stroke.colour, 0.1)
            self._curve(plot, curve, stroke, f"{symbol(name)} = {number(value, 3)}")

    def _draw_plateau(self, plot: Plot) -> None:
        plateau = self.study.sweep.plateau
        if plateau and self.x.ascending[-1] > plateau.C:
            left = plot.to_pixels(self.x.coordinate(plateau.C), 1)[0]
            area = Box(left, plot.box.top, plot.box.right - left, plot.box.height)
            plot.painter.rectangle(area, plot.theme.foreground, opacity=0.07)
            text, scale = "C no longer matters", plot.style.scale
            if self.is_first and plot.measure(text, 11)[0] + 10 < area.width:
                plot.text(text, (area.centre[0], area.top + 9 * scale), plot.theme.muted, 11)
            elif self.is_first:
                plot.add_to_legend(plot.style.stroke(plot.theme.foreground, 10, opacity=0.12), text)

    def cursor(self, pointer: Pointer) -> Cursor:
        return "ew-resize"

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self.document.end_gesture()
        self.drag(pointer, pointer)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        if start.button == "left":
            self.document.configure(True, **{self.x.name: self.x.value_at(pointer.place[0])})

    def finish(self) -> None:
        super().finish()
        self.document.end_gesture()

    def key(self, key: Key) -> bool:
        if key.name not in ARROWS:
            return False
        (right, down), cursor = ARROWS[key.name], self.x.cursor(self.document.scene)
        here = int(np.abs(self.x.coordinates - cursor[0]).argmin()) if cursor else -1
        index = min(max(here + right - down, 0), len(self.x.values) - 1)
        self.document.configure(True, **{self.x.name: self.x.ascending[index]})
        return True


def stacked(
    panel_named: Callable[[str], CurvePanel],
    study: Study,
    shown: Sequence[Series],
    readings: Mapping[str, str],
) -> Part:
    """On a path, series share panels by their axes. A family has a panel for each series."""
    if study.is_path:
        by_axis = ([[each for each in shown if each.axis == axis] for axis in axes] for axes in _PANELS)
        layouts = [[group for group in groups if group] for groups in by_axis if any(groups)]
    else:
        layouts = [[[series]] for series in shown]
    panels = [panel_named(groups[0][0].axis if study.is_path else groups[0][0].key) for groups in layouts]
    for panel, groups in zip(panels, layouts, strict=True):
        panel.show(study, groups, readings)
        panel.is_first, panel.is_last = panel is panels[0], panel is panels[-1]
        panel.stretch = 2.2 if panel.is_first and study.is_path else 1
        panel.right_margin = 58 if any(len(each) > 1 for each in layouts) else 14
    return Column(*panels, gap=2)
