"""One step seen up close: the box of a pair of α, the line of a single one, or sgd's tangent."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from svmviz.engine.arrays import Floats
from svmviz.engine.polynomial import subscript
from svmviz.engine.solvers.dual.steps import PairStep, SingleStep
from svmviz.engine.solvers.primal.sgd_step import SgdStep
from svmviz.figure.diagnostics.losses import loss_name
from svmviz.figure.numerals import number
from svmviz.live.document import Document
from svmviz.ui.features.watch.chart import DASHES, Chart, Entry, rules, short_ticks
from svmviz.ui.features.watch.loss_plot import draw_loss, loss_pen, loss_view
from svmviz.ui.features.watch.overlay import LAMP
from svmviz.ui.features.watch.player import Frame
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import Mark
from svmviz.ui.style import Style, faded

_FAR_WALL = 12  # a bound this many times the α in play is left out of view
_FAR_PEAK = 1.5  # and so is a peak this many boxes away


def _marks(style: Style) -> tuple[Mark, Mark, Mark]:
    """For the start, the unclipped optimum and the clipped one."""
    theme, scale = style.theme, style.scale
    return (
        Mark("circle", 4 * scale, theme.paper, theme.ink, 1.5 * scale),
        Mark("cross", 5.5 * scale, None, theme.ghost, 2 * scale),
        Mark("circle", 5 * scale, LAMP, theme.ink, 1.2 * scale),
    )


def _numbers(values: Floats) -> str:
    text = ", ".join(number(value, 3) for value in values)
    return f"({text})" if len(values) > 1 else text


class Box(Chart):
    """A pair step in the plane of its two α. A single α gets the same picture with one axis."""

    def __init__(self, document: Document) -> None:
        explanation = (
            "The α must stay in the shaded box, between 0 and C times the weight, and a pair on the "
            "dashed line, which keeps Σαy = 0. The step goes to the line's best point, clipped to the box."
        )
        super().__init__(document, "The step's box", explanation, 3)
        self.uppers = self.before = self.after = np.zeros(2)
        self.peak: Floats | None = None
        self.along = np.zeros(2)
        self.count = 2  # of α

    def show_step(self, step: PairStep | SingleStep, frame: Frame) -> None:
        if isinstance(step, PairStep):
            values = step.uppers, step.before, step.after
            self.along = np.array([step.signs[0], -step.signs[1]])
            self.peak = None if step.unclipped is None else np.array(step.unclipped)
            names = [
                f"α{subscript(row + 1)} ({turn})"
                for row, turn in zip(frame.worked[:, 0], ("first", "second"), strict=True)
            ]
        else:
            values = (step.upper, 0.0), (step.before, 0.0), (step.after, 0.0)
            self.along, names = np.array([1.0, 0.0]), ["the pair's α", ""]
            self.peak = None if step.unclipped is None else np.array([step.unclipped, 0.0])
        self.uppers, self.before, self.after = np.array(values)
        self.count = 2 if isinstance(step, PairStep) else 1
        reach = float(max(*self.before, *self.after)) or 1.0
        corner = np.where(self.uppers <= _FAR_WALL * reach, self.uppers, 1.4 * reach)
        size, spots = corner.max(), [np.zeros(2), corner]
        if self.peak is not None and np.abs(self.peak - self.after).max() <= _FAR_PEAK * size:
            spots.append(self.peak)
        (left, bottom), (right, top) = (
            np.min(spots, axis=0) - 0.16 * size,
            np.max(spots, axis=0) + 0.16 * size,
        )
        self.view, self.equal = (left, right, bottom, top), True
        self.tickers["left"] = short_ticks if self.count == 2 else lambda *_: []
        self.name_axes(bottom=names[0], left=names[1])
        self.redraw()

    def entries(self) -> list[list[Entry]]:
        style, count = self.document.style, self.count
        start, peak, end = _marks(style)
        best = "no optimum on the line" if self.peak is None else f"unclipped {_numbers(self.peak[:count])}"
        clipped = self.peak is None or not np.allclose(self.peak, self.after, rtol=1e-9, atol=0)
        line = [(style.pen(style.theme.muted, 1.3, DASHES), "Σαy = 0")] if count == 2 else []
        uppers = self.uppers[: count if self.uppers[0] != self.uppers[1] else 1]
        wall = "α ≥ 0" if math.isinf(uppers[0]) else f"α ≤ {_numbers(uppers)}"
        shade = style.pen(faded(style.theme.accent, 0.3), 9)
        return [
            [(start, f"start {_numbers(self.before[:count])}"), *line],
            [(peak, best)],
            [(end, f"{'clipped' if clipped else 'end'} {_numbers(self.after[:count])}"), (shade, wall)],
        ]

    def draw(self, page: PaintContext) -> None:
        style, theme, to_pixels = page.style, page.theme, page.viewport.to_pixels
        far = 4 * float(np.abs(page.viewport.view).max())
        low, high = to_pixels((0, 0)), to_pixels(np.minimum(self.uppers, far))
        thick = np.array([0, 12 * style.scale * (self.count == 1)])
        page.painter.setPen(style.pen(theme.accent, 1.4))
        page.painter.setBrush(faded(theme.accent, 0.1))
        page.painter.drawRect(QRectF(QPointF(*(low + thick)), QPointF(*(high - thick))).normalized())
        page.lines([self.before + np.outer([-far, far], self.along)], style.pen(theme.muted, 1.3, DASHES))
        before, after = to_pixels([self.before]), to_pixels([self.after])
        start, peak, end = _marks(style)
        if self.peak is not None:
            beyond = to_pixels([self.peak])
            if page.viewport.contains(beyond[0]):
                page.marks(peak, beyond)
            else:
                page.arrows(*page.viewport.clip(after, beyond, -2), style.pen(theme.ghost, 1.6))
        page.arrows(before, after, style.pen(theme.ink, 2), gap=6 * style.scale)
        page.marks(start, before)
        page.marks(end, after)


class Tangent(Chart):
    """The sampled example on its loss, with the slope that sgd steps down."""

    def __init__(self, document: Document) -> None:
        explanation = "The sampled example before the step. The tangent's steepness is the size of ∂loss/∂f."
        super().__init__(document, "The sampled loss", explanation, 2)
        self.settings = document.scene.settings
        self.step: SgdStep | None = None
        self.spot, self.slope = np.zeros(2), 0.0

    def show_step(self, step: SgdStep | None, frame: Frame) -> None:
        fit = frame.moment.fit
        self.settings, self.step, self.spot = fit.settings, step, np.zeros(2)
        if step is not None:
            target = fit.examples.targets[step.examples[0]]
            self.spot = np.array(
                [fit.settings.model_type.loss_argument(np.array(step.score), target), step.loss]
            )
            self.slope = step.gradient * (-1 if fit.model_type.has_targets else target)
        self.view = loss_view(fit.settings, self.spot[:1])
        self.name_axes(bottom=fit.settings.model_type.loss_argument_name, left="loss")
        self.redraw()

    def entries(self) -> list[list[Entry]]:
        style, loss = self.document.style, self.settings.loss
        rows: list[list[Entry]] = [[(loss_pen(style, loss, True), f"{loss_name(loss)} loss")]]
        if self.step is not None:
            rows[0].append((_marks(style)[2], "sampled"))
            rows.append([(style.pen(style.theme.ghost, 2.6), f"∂loss/∂f = {number(self.step.gradient)}")])
        return rows

    def draw(self, page: PaintContext) -> None:
        rules(page, page.style.pen(page.theme.rule, 1), xs=[0])
        draw_loss(page, self.settings, self.settings.loss)
        if self.step is not None:
            spot, along = (
                page.viewport.to_pixels([self.spot]),
                np.array([1, self.slope]) * page.viewport.scale,
            )
            along *= 42 * page.style.scale / np.hypot(*along)
            page.segments(spot - along, spot + along, page.style.pen(page.theme.ghost, 2.6))
            page.marks(_marks(page.style)[2], spot)


class Spread(Chart):
    """Every α in order of size, for the steps that move many at once."""

    def __init__(self, document: Document) -> None:
        explanation = "Every α between its bounds, smallest first. At the optimum most lie on a bound."
        super().__init__(document, "All the α", explanation, 1)
        self.places, self.limit = np.zeros((0, 2)), math.inf

    def show_frame(self, frame: Frame) -> None:
        fit = frame.moment.fit
        upper, alpha = fit.upper[fit.upper > 0], fit.alpha[fit.upper > 0]
        shares = bool(np.isfinite(upper[0]) and (upper != fit.settings.C).any())
        alpha = np.sort(alpha / upper if shares else alpha)
        ranks = np.unique(np.linspace(0, len(alpha) - 1, 300).astype(np.int64))
        self.places, self.limit = (
            np.column_stack([ranks + 1, alpha[ranks]]),
            1.0 if shares else float(upper[0]),
        )
        top = self.limit if self.limit < _FAR_WALL * (alpha[-1] or math.inf) else float(alpha[-1]) or 1.0
        self.view = (-0.03 * len(alpha), 1.03 * len(alpha) + 1, -0.08 * top, 1.08 * top)
        noun = fit.model_type.example_noun
        self.name_axes(bottom=f"{noun}s, in order of α", left="α / (C · weight)" if shares else "α")
        self.redraw()

    def entries(self) -> list[list[Entry]]:
        style = self.document.style
        return [[(self._dot(), "one α"), (style.pen(style.theme.accent, 1.4), "its bounds")]]

    def _dot(self) -> Mark:
        return Mark("circle", 2.6 * self.document.style.scale, self.document.style.theme.ink, None)

    def draw(self, page: PaintContext) -> None:
        walls = [wall for wall in (0, self.limit) if wall < page.viewport.view[3]]
        rules(page, page.style.pen(page.theme.accent, 1.4), ys=walls)
        page.marks(self._dot(), page.viewport.to_pixels(self.places))
