"""The weights of a model on features that have names."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.layout import GAP, Enlarged, Part, Scrolling
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import count, number, repeats
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.text import elided
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.results.fit import Fit
from svmviz.figure.outcome import Outcome
from svmviz.figure.weight_names import iter_feature_weights, polynomial_map, weight_names
from svmviz.live.job import Steps
from svmviz.views.dots import require_machine
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View

_ROW, _TALLEST_ROW, _COLUMN, _VALUE = 18, 34, 280, 66  # pixels at scale 1
_FEW = 8  # bars, which are drawn larger on a slide


@dataclass(frozen=True, eq=False)
class WeightPicture:
    names: list[str]
    values: Floats
    caption: str


def _caption(fit: Fit, values: Floats) -> str:
    zeros = int((values == 0).sum())
    caption = f"{zeros:,} of {count(len(values), 'weight')} {'is' if zeros == 1 else 'are'} exactly 0."
    if not zeros:
        caption = "No weight is exactly 0."
    if fit.preprocessor.changes_units:
        caption += f" The features are in {fit.preprocessor.units_name}."
    if fit.model_type.has_intercept:
        caption += f" The intercept b = {number(fit.b)} is not penalised."
    if fit.settings.penalty == "l2":
        return f"{caption} The L2 penalty makes weights small; L1 can make them 0."
    advice = "Raise C for fewer zeros." if zeros == len(values) else "Lower C for more zeros."
    return f"{caption} {advice}"


def weight_picture(outcome: Outcome) -> Generator[None, None, WeightPicture]:
    fit = require_machine(outcome)
    names = weight_names(outcome.scene, fit)
    if fit.w is not None:
        return WeightPicture(names, fit.w, _caption(fit, fit.w))
    values = yield from iter_feature_weights(fit, polynomial_map(fit))
    if isinstance(fit.kernel, Poly) and fit.kernel.coef0:  # b does the constant's work, so its weight is 0
        names, values = names[:-1], values[:-1]
    return WeightPicture(names, values, _caption(fit, values))


def elided_apart(names: list[str], numbers: Sequence[int], width: float, style: Style) -> list[str]:
    """Cut where most of the names stay different. The others get their numbers."""
    options = ([elided(name, width, style, cut=cut) for name in names] for cut in (0.5, 1.0, 0.0))
    best = min(options, key=lambda texts: sum(repeats(texts)))
    for index in np.flatnonzero(repeats(best)).tolist():
        label = f"#{numbers[index]} "
        best[index] = label + elided(names[index], width - style.measure(label)[0], style, cut=0.5)
    return best


class WeightBars(Scrolling):
    """Bars in as many columns as fit, on one scale. On the screen more scroll; a page has the largest."""

    name = "weight_bars"
    description = "A bar to the right raises f as its feature grows. A ring marks exactly 0."
    picture = WeightPicture([], np.zeros(0), "")
    limit = 0.0  # the size of weight that fills a bar

    def heights(self, width: float, style: Style) -> tuple[float, float]:
        return 0, len(self.picture.names) * _TALLEST_ROW * style.scale

    def paint(self, painter: Painter, box: Box) -> None:
        style, values = painter.style, self.picture.values
        least, shown = _ROW * style.scale, np.arange(len(values))
        fitting = max(1, int(box.height / least))
        columns = min(math.ceil(len(values) / fitting), max(1, int(box.width / (_COLUMN * style.scale))))
        if style.on_page and len(values) > fitting * columns:
            shown = np.sort(np.argsort(-np.abs(values), kind="stable")[: max(1, fitting - 1) * columns])
            note = f"The {len(shown)} of {len(values):,} weights that are furthest from 0"
            painter.text(note, (box.centre[0], box.bottom - least / 2), style.theme.muted)
            box = box.inset(0, 0, 0, least)
        rows = math.ceil(len(shown) / columns)
        height, width, offset = max(least, box.height / rows), box.width / columns, 0.0
        if not style.on_page:
            self.scroll_within(rows * height - 1, box.height)
            offset = self.offset
        column, row = np.divmod(np.arange(len(shown)), rows)
        seen = np.flatnonzero(((row + 1) * height > offset) & (row * height < offset + box.height))
        names = [self.picture.names[index] for index in shown[seen]]
        name_width = min(max((style.measure(name)[0] for name in names), default=0) + 2, 0.42 * width)
        with painter.clipped(box):
            for at, name in zip(
                seen, elided_apart(names, (shown[seen] + 1).tolist(), name_width, style), strict=True
            ):
                cell = Box(
                    box.left + column[at] * width, box.top + row[at] * height - offset, width - GAP, height
                )
                self._paint_bar(painter, cell, name, name_width, float(values[shown[at]]))
        self.paint_scroll_bar(painter, box)

    def _paint_bar(self, painter: Painter, cell: Box, name: str, name_width: float, value: float) -> None:
        theme, scale = painter.style.theme, painter.style.scale
        track = cell.inset(name_width + GAP, 0, _VALUE * scale, 0)
        x, y = round(track.centre[0]), track.centre[1]
        painter.text(name, (track.left - GAP, y), theme.foreground if value else theme.muted, anchor=1)
        text, colour = (number(value), theme.foreground) if value else ("exactly 0", theme.accent)
        painter.text(text, (cell.right, y), colour, anchor=1)
        painter.rectangle(Box(track.left, round(y), track.width, 1), theme.panel)
        painter.rectangle(Box(x, cell.top, 1, cell.height + 0.5), theme.rule)
        if value:
            length = max(1.5, abs(value) / self.limit * track.width / 2)  # a tiny weight is still not 0
            left, height = x + 1 if value > 0 else x - length, 0.64 * cell.height
            painter.rectangle(Box(left, y - height / 2, length, height), theme.classes[value > 0])
        else:
            painter.mark(Mark("circle", 4 * scale, theme.background, theme.accent, 1.6 * scale), (x + 0.5, y))


@register
class WeightsView(View[WeightPicture]):
    name, title, group = "weights", "Weights", "optimum"
    summary = "The weight of each feature, with those that are exactly 0"
    of_machine = True

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.bars = WeightBars()

    def job(self) -> Steps:
        return weight_picture(self.outcome)

    def take(self, picture: WeightPicture) -> None:
        """During a sweep the scale never shrinks, or shrinking weights would seem to stand still."""
        sweeping = self.document.history.in_gesture or self.document.watching
        held = self.bars.limit if sweeping and picture.names == self.bars.picture.names else 0.0
        self.bars.picture, self.bars.limit = picture, max(held, float(np.abs(picture.values).max(initial=0)))

    def content(self, picture: WeightPicture) -> Part:
        return Enlarged(self.bars, 500, 1.5) if len(picture.names) <= _FEW else self.bars

    def caption(self, picture: WeightPicture) -> str:
        return picture.caption
