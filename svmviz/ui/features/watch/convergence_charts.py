"""The two charts of the race: the primal and dual objectives, and each solver's duality gap."""

import math

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPen

from svmviz.draw.marks import Mark
from svmviz.engine.data.arrays import Floats
from svmviz.engine.training.parameters import SOLVERS
from svmviz.live.document import Document
from svmviz.live.race import Trace
from svmviz.ui.chart.axis import Axis, Ticks, log_ticks
from svmviz.ui.chart.chart import Chart
from svmviz.ui.chart.plot import DASHES, Plot
from svmviz.ui.parts import pixel_of
from svmviz.ui.style import Style

_SMALLEST_GAP = 1e-10  # a smaller one is drawn at this value
_HOW = "Click or drag to watch the solver there."


def _step_ticks(low: float, high: float, most: float) -> Ticks:
    """At 0 and at powers of ten, on an axis of log₁₀(steps + 1)."""
    return [(0.0, "0")] + [(math.log10(10**power + 1), text) for power, text in log_ticks(0, high, most)]


def solver_colour(style: Style, solver: str) -> str:
    return style.theme.series[list(SOLVERS).index(solver)]


def solver_pen(style: Style, solver: str, width: float = 2) -> QPen:
    return style.pen(solver_colour(style, solver), width)


class ConvergenceChart(Chart):
    """Traces against log steps or log time, with a cursor at the watched step."""

    step_chosen = Signal(int)
    full_size = (320, 180)

    def __init__(self, document: Document, name: str, explanation: str) -> None:
        super().__init__(document, name, f"{explanation} {_HOW}")
        self.traces: dict[str, Trace] = {}
        self.watched = ""  # the name of the present solver
        self.by_time = False

    def xs(self, trace: Trace) -> Floats:
        return np.log10(np.maximum(1e3 * trace.seconds, 1e-3) if self.by_time else trace.steps + 1)

    def y_axis(self) -> Axis:
        raise NotImplementedError

    def show_traces(self, traces: dict[str, Trace], watched: str, by_time: bool) -> None:
        self.traces, self.watched, self.by_time = traces, watched, by_time
        if not traces:
            self.show_message("")
            return
        xs = np.concatenate([self.xs(trace) for trace in traces.values()])
        low, high = xs.min(), max(xs.max(), xs.min() + 1.05)
        name, ticks = ("processor time in ms", log_ticks) if by_time else ("steps", _step_ticks)
        self.set_axes(Axis(low, high, name, ticks).padded(0.02), self.y_axis())

    @property
    def cursor_step(self) -> int | None:
        fit = self.document.machine_outcome.fit
        return fit.iterations if fit and self.document.watching and not self.stale else None

    def x_cursor(self) -> tuple[float, str] | None:
        step, trace = self.cursor_step, self.traces.get(self.watched)
        if step is None or trace is None or step > trace.steps[-1]:
            return None
        return np.interp(math.log10(step + 1), np.log10(trace.steps + 1), self.xs(trace)), ""

    def draw_trace(self, plot: Plot, trace: Trace, values: Floats, pen: QPen, label: str = "") -> None:
        """With a dot at its last value."""
        xs, finite = self.xs(trace), np.isfinite(values)
        plot.curve(xs, values, pen, label)
        dot = Mark("circle", 2.8 * plot.style.scale, pen.color().name(), None)
        plot.scatter(xs[finite][-1:], values[finite][-1:], dot)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        trace = self.traces.get(self.watched)
        if trace is not None and not self.stale and event.buttons() & Qt.MouseButton.LeftButton:
            x = self.plane.to_places(pixel_of(event))[0]
            self.step_chosen.emit(round(10 ** np.interp(x, self.xs(trace), np.log10(trace.steps + 1))) - 1)


class ObjectiveChart(ConvergenceChart):
    def __init__(self, document: Document) -> None:
        explanation = "The optimum lies between the present solver's two curves."
        super().__init__(document, "Primal and dual", explanation)

    def y_axis(self) -> Axis:
        """Early values may be far above the optimum, and must not flatten the part where the curves meet."""
        trace = self.traces[self.watched]
        both = np.array([np.where(np.isfinite(trace.primal), trace.primal, trace.dual), trace.dual])
        last = float(np.abs(both[:, -1]).max())
        top = min(float(both.max()), 4 * (last or math.inf))
        bottom = min(0.0, 1.5 * float(both[:, -1].min()))
        return Axis(bottom, top if top > 0 else 1.0, "objective").padded(0.05)

    def draw(self, plot: Plot) -> None:
        trace, colour = self.traces[self.watched], solver_colour(plot.style, self.watched)
        self.draw_trace(plot, trace, trace.primal, plot.style.pen(colour, 2), "primal")
        self.draw_trace(plot, trace, trace.dual, plot.style.pen(colour, 2, DASHES), "dual")


class GapChart(ConvergenceChart):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Duality gap", "Primal minus dual, as a share of the objective.")

    def y_axis(self) -> Axis:
        return Axis.logarithmic(math.log10(_SMALLEST_GAP) - 0.5, 0.7, "gap")

    def draw(self, plot: Plot) -> None:
        style, tolerance = plot.style, self.document.scene.settings.tol
        plot.reference_lines(style.pen(plot.theme.muted, 1, DASHES), ys=[tolerance], label="tolerance")
        if self.cursor_step is not None:
            plot.add_to_legend(style.pen(plot.theme.foreground, 1.3), "watched step")
        for name, trace in self.traces.items():
            pen = solver_pen(style, name, 2.4 if name == self.watched else 1.5)
            self.draw_trace(plot, trace, np.maximum(np.abs(trace.gap), _SMALLEST_GAP), pen)
