"""Charts of one solver step: the dual of the α that it moves, sgd's tangent, or all the α."""

import math

import numpy as np

from svmviz.draw.axis import Axis, counting_ticks, number_ticks
from svmviz.draw.box import Box
from svmviz.draw.chart import Chart
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.draw.plot import DASHES, Plot
from svmviz.draw.style import Style, mixed
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.solvers.steps import PairStep, SgdStep, SingleStep
from svmviz.figure.captions import point_name
from svmviz.figure.contours import contour_generator, grid_nodes
from svmviz.figure.model_captions import loss_name
from svmviz.tasks.base import task_of
from svmviz.views.optimum.losses import draw_loss, loss_axes
from svmviz.views.solver.marks import HIGHLIGHT
from svmviz.views.solver.pair_dual import PairDual
from svmviz.views.solver.player import StepFrame

_FAR_BOUND = 12  # an upper bound this many times the largest α shown is left out of view
_FAR_OPTIMUM = 1.5  # and so is an unclipped optimum this many box widths away
_CONTOURS, _NODES = 16, 70  # of the dual: about how many, and the nodes on each axis that they are traced on


def _highlighted_dot(style: Style) -> Mark:
    return Mark("circle", 5 * style.scale, HIGHLIGHT, style.theme.foreground, 1.2 * style.scale)


def _numbers(values: Floats) -> str:
    text = ", ".join(number(value, 3) for value in values)
    return f"({text})" if len(values) > 1 else text


class BoxChart(Chart):
    """A pair step in the plane of its two α. A step of a single α uses only the x axis."""

    name = "watch_box"
    description = (
        "The α must stay in the shaded box, between 0 and C times the weight, and a pair on the dashed line, "
        "which keeps the dual's equality. The step goes to the line's best point, clipped to the box."
    )
    equal_scales = True

    def __init__(self, step: PairStep | SingleStep, frame: StepFrame) -> None:
        scene, self.dual, self.is_clipped = frame.timeline.scene, frame.dual, step.is_clipped
        self.constraint = scene.task.equality_constraint
        if isinstance(step, PairStep):
            values = step.uppers, step.before, step.after
            self.count, self.direction = 2, np.array([step.signs[0], -step.signs[1]])
            self.unclipped = None if step.unclipped is None else np.array(step.unclipped)
            alpha = {False: "α", True: scene.task.negative_alpha_symbol}
            self.names = [
                f"{alpha[sign < 0]} of {point_name(scene, row)} ({order})"
                for row, sign, order in zip(
                    frame.working_set[:, 0], step.signs, ("first", "second"), strict=True
                )
            ]
        else:
            values = (step.upper, 0.0), (step.before, 0.0), (step.after, 0.0)
            self.count, self.direction, self.names = 1, np.array([1.0, 0.0]), ["the pair's α", ""]
            self.unclipped = None if step.unclipped is None else np.array([step.unclipped, 0.0])
            self.tallest = 0.45
        self.uppers, self.before, self.after = np.array(values)

    def axes(self) -> tuple[Axis, Axis]:
        largest = float(max(*self.before, *self.after)) or 1.0
        corner = np.where(self.uppers <= _FAR_BOUND * largest, self.uppers, 1.4 * largest)
        size, shown = corner.max(), [np.zeros(2), corner]
        if self.unclipped is not None and np.abs(self.unclipped - self.after).max() <= _FAR_OPTIMUM * size:
            shown.append(self.unclipped)
        low, high = np.min(shown, axis=0) - 0.16 * size, np.max(shown, axis=0) + 0.16 * size
        y_ticks = number_ticks if self.count == 2 else None
        return Axis(low[0], high[0], self.names[0]), Axis(low[1], high[1], self.names[1], y_ticks)

    def draw(self, plot: Plot) -> None:
        far = 4 * float(np.abs(plot.viewport.limits).max())
        self._draw_box(plot, far)
        if self.dual:
            self._draw_contours(plot, self.dual)
        line = plot.style.stroke(plot.theme.foreground, 1.2, DASHES)
        plot.lines([self.before + np.outer([-far, far], self.direction)], line)
        plot.add_to_legend(line, self.constraint if self.count == 2 else "")
        self._draw_step(plot)

    def _draw_box(self, plot: Plot, far: float) -> None:
        style, accent = plot.style, plot.theme.accent
        low, high = plot.viewport.to_pixels(np.array([(0, 0), np.minimum(self.uppers, far)]))
        thickness = np.array([0, 12 * style.scale * (self.count == 1)])
        plot.painter.rectangle(
            Box.between(low + thickness, high - thickness), accent, style.stroke(accent, 1.4), 0.1
        )
        uppers = self.uppers[: self.count if self.uppers[0] != self.uppers[1] else 1]
        sample = Mark(
            "square", 6 * style.scale, mixed(plot.theme.background, accent, 0.1), accent, style.scale
        )
        plot.add_to_legend(sample, "α ≥ 0" if math.isinf(uppers[0]) else f"0 ≤ α ≤ {_numbers(uppers)}")

    def _draw_contours(self, plot: Plot, dual: PairDual) -> None:
        """At equal steps of the dual, darker where it is higher. The heavy one passes through the end."""
        left, right, bottom, top = plot.viewport.limits
        nodes = grid_nodes(np.linspace(left, right, _NODES), np.linspace(bottom, top, _NODES))
        values = dual(np.moveaxis(nodes, 0, -1))
        low, span, colour = values.min(), np.ptp(values), plot.theme.series[0]
        if not 0 < span < math.inf:
            return
        tracer, spacing = contour_generator(*nodes, values, None), span / _CONTOURS
        heavy = plot.style.stroke(colour, 1.8)
        for level in spacing * np.arange(math.ceil(low / spacing), (low + span) / spacing):
            light = plot.style.stroke(colour, 1, opacity=0.3 + 0.5 * (level - low) / span)
            plot.lines(tracer.lines(level), light if level else heavy)  # type: ignore[arg-type]
        plot.add_to_legend((plot.style.stroke(colour, 1, opacity=0.5), heavy), "contours of the dual")

    def _draw_step(self, plot: Plot) -> None:
        style, theme, count = plot.style, plot.theme, self.count
        before, after = plot.viewport.to_pixels(np.array([[self.before], [self.after]]))
        plot.arrows(before, after, style.stroke(theme.foreground, 2), gap=6 * style.scale)
        start = Mark("circle", 4 * style.scale, theme.background, theme.foreground, 1.5 * style.scale)
        plot.scatter(self.before[0], self.before[1], start, f"start {_numbers(self.before[:count])}")
        if self.unclipped is not None and self.is_clipped:
            peak, label = (
                plot.viewport.to_pixels(self.unclipped[None]),
                f"peak {_numbers(self.unclipped[:count])}",
            )
            if plot.viewport.contains(peak[0]):
                cross = Mark("cross", 5.5 * style.scale, None, theme.ghost, 2 * style.scale)
                plot.scatter(self.unclipped[0], self.unclipped[1], cross, label)
            else:
                plot.arrows(*plot.viewport.clip(after, peak, -2), stroke := style.stroke(theme.ghost, 1.6))
                plot.add_to_legend(stroke, f"to the {label}")
        end = f"{'clipped' if self.is_clipped else 'peak'} {_numbers(self.after[:count])}"
        plot.scatter(self.after[0], self.after[1], _highlighted_dot(style), end)


class TangentChart(Chart):
    """The example that sgd sampled, on its loss curve with the tangent there."""

    name = "watch_tangent"
    description = "The sampled example before the step. The tangent's steepness is the size of ∂loss/∂f."
    stretch, tallest = 0.22, 0.6  # the update rule under it needs room

    def __init__(self, fit: Fit, step: SgdStep | None) -> None:
        self.settings, self.step, self.x_value, self.slope = fit.settings, step, 0.0, 0.0
        if step is not None:
            target = fit.examples.targets[step.examples[0]]
            self.x_value = float(fit.model_type.loss_argument(np.array(step.score), target))
            self.slope = step.gradient * task_of(fit.model_type).loss_argument_slope(target)

    def axes(self) -> tuple[Axis, Axis]:
        return loss_axes(self.settings, np.array([self.x_value]))

    def draw(self, plot: Plot) -> None:
        loss, stroke = self.settings.loss, plot.style.stroke(plot.theme.ghost, 2.6)
        plot.reference_lines(xs=[0])
        plot.add_to_legend(draw_loss(plot, self.settings, loss), f"{loss_name(loss)} loss")
        if self.step is not None:
            centre = plot.to_pixels([self.x_value], [self.step.loss])
            half = np.array([1, self.slope]) * plot.viewport.scale
            half *= 42 * plot.style.scale / np.hypot(*half)
            plot.segments(centre - half, centre + half, stroke)
            plot.scatter(self.x_value, self.step.loss, _highlighted_dot(plot.style), "sampled")
            plot.add_to_legend(stroke, f"∂loss/∂f = {number(self.step.gradient)}")


class SortedAlphaChart(Chart):
    """Every α in order of size, for the steps that move many at once."""

    name = "watch_alphas"
    description = "Every α between its bounds, smallest first. At the optimum most lie on a bound."

    def __init__(self, fit: Fit) -> None:
        upper, alpha = fit.upper[fit.upper > 0], fit.alpha[fit.upper > 0]
        weighted = bool(np.isfinite(upper[0]) and (upper != upper[0]).any())
        self.alpha, self.bound = np.sort(alpha / upper if weighted else alpha), 1.0 if weighted else upper[0]
        self.names = (
            f"{task_of(fit.model_type).example_noun}s, in order of α",
            "α / (C · weight)" if weighted else "α",
        )

    def axes(self) -> tuple[Axis, Axis]:
        largest = float(self.alpha[-1])
        top = self.bound if self.bound < _FAR_BOUND * (largest or math.inf) else largest or 1.0
        x = Axis(0, len(self.alpha) + 1, self.names[0], counting_ticks)
        return x.padded(0.03), Axis(0, top, self.names[1]).padded(0.08)

    def draw(self, plot: Plot) -> None:
        stroke = plot.style.stroke(plot.theme.accent, 1.4)
        plot.reference_lines(stroke, ys=[bound for bound in (0, self.bound) if bound < plot.y.high])
        ranks = np.unique(np.linspace(0, len(self.alpha) - 1, 300).astype(np.int64))
        dot = Mark("circle", 2.6 * plot.style.scale, plot.theme.foreground, None)
        plot.scatter(ranks + 1, self.alpha[ranks], dot, "one α")
        plot.add_to_legend(stroke, "its bounds")


def step_chart(frame: StepFrame) -> Chart | None:
    fit, step = frame.state.fit, frame.state.step
    if isinstance(step, PairStep | SingleStep):
        return BoxChart(step, frame)
    if not solver_of(fit.settings).is_exact:
        return TangentChart(fit, step if isinstance(step, SgdStep) else None)
    return None if frame.violators is None else SortedAlphaChart(fit)
