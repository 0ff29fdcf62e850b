"""Charts of one solver step: the box constraint on the α it moves, sgd's tangent, or all the α."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.kernels.polynomial import subscript
from svmviz.engine.solvers.steps import PairStep, SgdStep, SingleStep
from svmviz.live.document import Document
from svmviz.ui.chart.axis import Axis, number_ticks
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import DASHES, Plot
from svmviz.ui.features.watch.overlay import HIGHLIGHT
from svmviz.ui.features.watch.player import Frame
from svmviz.ui.style import Style, faded
from svmviz.views.optimum.losses import draw_loss, loss_axes, loss_name

_FAR_BOUND = 12  # an upper bound this many times the largest α shown is left out of view
_FAR_OPTIMUM = 1.5  # and so is an unclipped optimum this many box widths away


def _highlighted_dot(style: Style) -> Mark:
    return Mark("circle", 5 * style.scale, HIGHLIGHT, style.theme.foreground, 1.2 * style.scale)


def _numbers(values: Floats) -> str:
    text = ", ".join(number(value, 3) for value in values)
    return f"({text})" if len(values) > 1 else text


class BoxChart(Chart):
    """A pair step in the plane of its two α. A step of a single α uses only the x axis."""

    of_machine = True
    legend_rows = 3

    def __init__(self, document: Document) -> None:
        explanation = (
            "The α must stay in the shaded box, between 0 and C times the weight, and a pair on the "
            "dashed line, which keeps the dual's equality. The step goes to the line's best point, "
            "clipped to the box."
        )
        super().__init__(document, "The step's box", explanation)
        self.equal_scales = True
        self.uppers = self.before = self.after = self.direction = np.zeros(2)
        self.unclipped: Floats | None = None
        self.count = 2  # of α

    def show_step(self, step: PairStep | SingleStep, frame: Frame) -> None:
        if isinstance(step, PairStep):
            values = step.uppers, step.before, step.after
            self.count, self.direction = 2, np.array([step.signs[0], -step.signs[1]])
            self.unclipped = None if step.unclipped is None else np.array(step.unclipped)
            first, second = (subscript(row + 1) for row in frame.working_set[:, 0])
            x_name, y_name = f"α{first} (first)", f"α{second} (second)"
        else:
            values = (step.upper, 0.0), (step.before, 0.0), (step.after, 0.0)
            self.count, self.direction = 1, np.array([1.0, 0.0])
            self.unclipped = None if step.unclipped is None else np.array([step.unclipped, 0.0])
            x_name, y_name = "the pair's α", ""
        self.uppers, self.before, self.after = np.array(values)
        largest = float(max(*self.before, *self.after)) or 1.0
        corner = np.where(self.uppers <= _FAR_BOUND * largest, self.uppers, 1.4 * largest)
        size, shown = corner.max(), [np.zeros(2), corner]
        if self.unclipped is not None and np.abs(self.unclipped - self.after).max() <= _FAR_OPTIMUM * size:
            shown.append(self.unclipped)
        low, high = np.min(shown, axis=0) - 0.16 * size, np.max(shown, axis=0) + 0.16 * size
        y_ticks = number_ticks if y_name else None
        self.set_axes(Axis(low[0], high[0], x_name), Axis(low[1], high[1], y_name, y_ticks))

    def draw(self, plot: Plot) -> None:
        style, theme, count, to_pixels = plot.style, plot.theme, self.count, plot.viewport.to_pixels
        far = 4 * float(np.abs(plot.viewport.view).max())
        low, high = to_pixels((0, 0)), to_pixels(np.minimum(self.uppers, far))
        thickness = np.array([0, 12 * style.scale * (count == 1)])
        box = QRectF(QPointF(*(low + thickness)), QPointF(*(high - thickness))).normalized()
        plot.painter.fillRect(box, faded(theme.accent, 0.1))
        plot.outline(box, style.pen(theme.accent, 1.4))
        constraint = style.pen(theme.muted, 1.3, DASHES)
        plot.lines([self.before + np.outer([-far, far], self.direction)], constraint)
        before, after = to_pixels([self.before]), to_pixels([self.after])
        start = Mark("circle", 4 * style.scale, theme.background, theme.foreground, 1.5 * style.scale)
        cross = Mark("cross", 5.5 * style.scale, None, theme.ghost, 2 * style.scale)
        optimum, clipped = "no optimum on the line", True
        if self.unclipped is not None:
            optimum = f"unclipped {_numbers(self.unclipped[:count])}"
            clipped = not np.allclose(self.unclipped, self.after, rtol=1e-9, atol=0)
            target = to_pixels([self.unclipped])
            if plot.viewport.contains(target[0]):
                plot.marks(cross, target)
            else:
                plot.arrows(*plot.viewport.clip(after, target, -2), style.pen(theme.ghost, 1.6))
        plot.arrows(before, after, style.pen(theme.foreground, 2), gap=6 * style.scale)
        plot.scatter(self.before[0], self.before[1], start, f"start {_numbers(self.before[:count])}")
        plot.add_to_legend(
            constraint, self.document.scene.model_type.equality_constraint if count == 2 else ""
        )
        plot.legend += [[(cross, optimum)], []]
        end = f"{'clipped' if clipped else 'end'} {_numbers(self.after[:count])}"
        plot.scatter(self.after[0], self.after[1], _highlighted_dot(style), end)
        uppers = self.uppers[: count if self.uppers[0] != self.uppers[1] else 1]
        bound = "α ≥ 0" if math.isinf(uppers[0]) else f"α ≤ {_numbers(uppers)}"
        plot.add_to_legend(style.pen(faded(theme.accent, 0.3), 9), bound)


class TangentChart(Chart):
    """The example that sgd sampled, on its loss curve with the tangent there."""

    of_machine = True
    legend_rows = 2

    def __init__(self, document: Document) -> None:
        explanation = "The sampled example before the step. The tangent's steepness is the size of ∂loss/∂f."
        super().__init__(document, "The sampled loss", explanation)
        self.settings = document.scene.settings
        self.step: SgdStep | None = None
        self.x_value = self.slope = 0.0

    def show_step(self, step: SgdStep | None, frame: Frame) -> None:
        fit = frame.state.fit
        self.settings, self.step, self.x_value = fit.settings, step, 0.0
        if step is not None:
            target = fit.examples.targets[step.examples[0]]
            self.x_value = float(fit.model_type.loss_argument(np.array(step.score), target))
            self.slope = step.gradient * (-1 if fit.model_type.has_targets else target)
        self.set_axes(*loss_axes(fit.settings, np.array([self.x_value])))

    def draw(self, plot: Plot) -> None:
        loss, pen = self.settings.loss, plot.style.pen(plot.theme.ghost, 2.6)
        plot.reference_lines(xs=[0])
        plot.add_to_legend(draw_loss(plot, self.settings, loss), f"{loss_name(loss)} loss")
        if self.step is not None:
            centre = plot.to_pixels([self.x_value], [self.step.loss])
            half = np.array([1, self.slope]) * plot.viewport.scale
            half *= 42 * plot.style.scale / np.hypot(*half)
            plot.segments(centre - half, centre + half, pen)
            plot.scatter(self.x_value, self.step.loss, _highlighted_dot(plot.style), "sampled")
            plot.legend.append([(pen, f"∂loss/∂f = {number(self.step.gradient)}")])


class SortedAlphaChart(Chart):
    """Every α in order of size, for the steps that move many at once."""

    of_machine = True

    def __init__(self, document: Document) -> None:
        explanation = "Every α between its bounds, smallest first. At the optimum most lie on a bound."
        super().__init__(document, "All the α", explanation)
        self.alpha, self.bound = np.zeros(0), math.inf

    def show_frame(self, frame: Frame) -> None:
        fit = frame.state.fit
        upper, alpha = fit.upper[fit.upper > 0], fit.alpha[fit.upper > 0]
        weighted = bool(np.isfinite(upper[0]) and (upper != upper[0]).any())
        self.alpha = alpha = np.sort(alpha / upper if weighted else alpha)
        self.bound = 1.0 if weighted else float(upper[0])
        top = self.bound if self.bound < _FAR_BOUND * (alpha[-1] or math.inf) else float(alpha[-1]) or 1.0
        x = Axis(0, len(alpha) + 1, f"{fit.model_type.example_noun}s, in order of α")
        self.set_axes(x.padded(0.03), Axis(0, top, "α / (C · weight)" if weighted else "α").padded(0.08))

    def draw(self, plot: Plot) -> None:
        pen = plot.style.pen(plot.theme.accent, 1.4)
        plot.reference_lines(pen, ys=[bound for bound in (0, self.bound) if bound < plot.y.high])
        ranks = np.unique(np.linspace(0, len(self.alpha) - 1, 300).astype(np.int64))
        dot = Mark("circle", 2.6 * plot.style.scale, plot.theme.foreground, None)
        plot.scatter(ranks + 1, self.alpha[ranks], dot, "one α")
        plot.add_to_legend(pen, "its bounds")
