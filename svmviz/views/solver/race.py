"""The primal, the dual and the gap of several solvers on the same points."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from svmviz.draw.axis import Axis, Ticks, log_ticks
from svmviz.draw.chart import Chart
from svmviz.draw.events import Cursor, Pointer
from svmviz.draw.layout import Column, Part, Tiles
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import duration, number
from svmviz.draw.plot import DASHES, Plot
from svmviz.draw.style import Stroke, Style
from svmviz.draw.table import Table, TableLine
from svmviz.engine.data.arrays import Floats
from svmviz.engine.selection.sweep import WIDE_GAP
from svmviz.engine.training.parameters import SOLVERS
from svmviz.errors import InputError
from svmviz.live.job import Steps
from svmviz.views.controls import Check, Choice, Control, Option
from svmviz.views.registry import register
from svmviz.views.solver.traces import SECONDS, Trace, method_name, race, refusals
from svmviz.views.solver.transport import SolverView
from svmviz.views.view import Surroundings

Results = dict[str, Trace | str]  # by solver: its trace, or why it failed

_SMALLEST_GAP = 1e-10  # a smaller one is drawn at this value
_AXES = {
    "step": Option("by step", "Against the number of steps"),
    "time": Option("by time", "Against the processor time spent on steps"),
}


def _step_ticks(low: float, high: float, most: float) -> Ticks:
    """At 0 and at powers of ten, on an axis of log₁₀(steps + 1)."""
    return [(0.0, "0")] + [(math.log10(10**power + 1), text) for power, text in log_ticks(0, high, most)]


def _stroke(style: Style, solver: str, width: float = 2, dashes: tuple[float, ...] = ()) -> Stroke:
    return style.stroke(style.theme.series[list(SOLVERS).index(solver)], width, dashes)


class _RaceChart(Chart):
    """Traces against log steps or log time, with a line at the watched step."""

    interactive = True
    aspect = 1.7

    def __init__(self, view: "RaceView") -> None:
        self.view = view

    def xs(self, trace: Trace) -> Floats:
        by_time = self.view.options.by == "time"
        return np.log10(np.maximum(1e3 * trace.seconds, 1e-3) if by_time else trace.steps + 1)

    def x_axis(self, *traces: Trace) -> Axis:
        xs = np.concatenate([self.xs(trace) for trace in traces])
        by_time = self.view.options.by == "time"
        name, ticks = ("processor time in ms", log_ticks) if by_time else ("steps", _step_ticks)
        return Axis(xs.min(), max(xs.max(), xs.min() + 1.05), name, ticks).padded(0.02)

    def x_cursor(self) -> tuple[float, str] | None:
        frame, trace = self.view.player.frame, self.view.own_trace
        if frame is None or trace is None or self.view.work.stale:
            return None
        step = frame.state.fit.iterations
        x = np.interp(math.log10(step + 1), np.log10(trace.steps + 1), self.xs(trace))
        return (x, f"step {step:,}") if step <= trace.steps[-1] else None

    def draw_trace(self, plot: Plot, trace: Trace, values: Floats, stroke: Stroke, label: str) -> None:
        """With a dot at its last value."""
        xs, finite = self.xs(trace), np.isfinite(values)
        plot.curve(xs, values, stroke, label)
        plot.scatter(
            xs[finite][-1:], values[finite][-1:], Mark("circle", 2.8 * plot.style.scale, stroke.colour, None)
        )

    def cursor(self, pointer: Pointer) -> Cursor:
        return "ew-resize"

    def click(self, pointer: Pointer) -> None:
        if (trace := self.view.own_trace) and not (self.view.work.stale or pointer.right):
            power = np.interp(pointer.place[0], self.xs(trace), np.log10(trace.steps + 1))
            self.view.player.go(round(10**power) - 1)

    def drag(self, start: Pointer, pointer: Pointer) -> None:
        self.click(pointer)


class ObjectiveChart(_RaceChart):
    name = "race_objectives"
    description = "The optimum lies between the present solver's two curves."
    trace: Trace

    def axes(self) -> tuple[Axis, Axis]:
        """Early values may be far above the optimum, and must not flatten the part where the curves meet."""
        trace = self.trace
        both = np.array([np.where(np.isfinite(trace.primal), trace.primal, trace.dual), trace.dual])
        last = float(np.abs(both[:, -1]).max())
        top = min(float(both.max()), 4 * (last or math.inf))
        bottom = min(0.0, 1.5 * float(both[:, -1].min()))
        return self.x_axis(trace), Axis(bottom, top if top > 0 else 1.0, "objective").padded(0.05)

    def draw(self, plot: Plot) -> None:
        trace, stroke = self.trace, partial(_stroke, plot.style, self.view.solver)
        self.draw_trace(plot, trace, trace.primal, stroke(), f"primal of {trace.method}")
        self.draw_trace(plot, trace, trace.dual, stroke(dashes=DASHES), "dual")


class GapChart(_RaceChart):
    name = "race_gaps"
    description = "Primal minus dual, as a share of the objective."

    def axes(self) -> tuple[Axis, Axis]:
        x = self.x_axis(*self.view.traces.values())
        return x, Axis.logarithmic(math.log10(_SMALLEST_GAP) - 0.5, 0.7, "duality gap")

    def draw(self, plot: Plot) -> None:
        for solver, trace in self.view.traces.items():
            stroke = _stroke(plot.style, solver, 2.4 if solver == self.view.solver else 1.5)
            self.draw_trace(plot, trace, np.maximum(np.abs(trace.gap), _SMALLEST_GAP), stroke, trace.method)
        dashed = plot.style.stroke(plot.theme.muted, 1, DASHES)
        plot.reference_lines(dashed, ys=[self.view.document.scene.settings.tol], label="tolerance")


def _result_line(trace: Trace) -> TableLine:
    steps, gap = f"{int(trace.steps[-1]):,}", number(abs(trace.gap[-1]), 2)
    return TableLine([trace.method, trace.status.replace("_", " "), steps, duration(trace.seconds[-1]), gap])


@register
class RaceView(SolverView[Results]):
    name, title = "race", "Convergence race"
    summary = "How fast each solver reaches the optimum"
    live, refresh_seconds = False, 0.25

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.traces: dict[str, Trace] = {}
        self.objectives, self.gaps, self.table = ObjectiveChart(self), GapChart(self), Table("race_results")
        self.table.text_columns = (0, 1)

    @property
    def solver(self) -> str:
        return self.document.scene.settings.solver

    @property
    def own_trace(self) -> Trace | None:
        return self.traces.get(self.solver)

    def _racing(self) -> tuple[str, ...]:
        """The present solver, and the chosen ones that can solve this problem."""
        absent = {*self.options.without, *refusals(self.document.scene.settings)}
        return tuple(name for name in SOLVERS if name == self.solver or name not in absent)

    def controls(self) -> Sequence[Control]:
        settings, racing, controls = self.document.scene.settings, self._racing(), list[Control]()
        refused = refusals(settings)
        for name, solver in SOLVERS.items():
            own = "It is the solver in use, so it is always shown." * (name == self.solver)
            about = refused.get(name) or f"{solver.summary} {own or f'It runs for at most {SECONDS:g} s.'}"
            title = name if name in refused else method_name(replace(settings, solver=name))
            enter = partial(self._enter, name)
            controls.append(
                Check(f"race_{name}", title, about, name in racing, enter, enabled=name not in refused)
            )
        about = "What the solvers are compared by"
        axis = Choice(
            "race_axis", "Axis", about, self.options.by, _AXES, lambda by: self.set(by=by), labelled=False
        )
        return [*controls, axis, *self.step_controls()]

    def _enter(self, solver: str, races: bool) -> None:
        others = tuple(name for name in self.options.without if name != solver)
        self.set(without=others if races or solver == self.solver else (*others, solver))

    def inputs(self) -> object:
        scene = self.document.machine_scene
        return scene and (scene.settings, scene.class_weights, scene.pairs, scene.points, self._racing())

    def job(self) -> Steps:
        if (scene := self.document.machine_scene) is None:
            raise InputError(self.outcome.hint or "Solving…")
        return race(scene, self._racing())

    def take(self, result: Results) -> None:
        self.traces = {name: trace for name in SOLVERS if isinstance(trace := result.get(name), Trace)}

    def content(self, result: Results) -> Part:
        if not self.traces:
            raise InputError(self.caption(result))
        if own := self.own_trace:
            self.objectives.trace = own
        lines = [_result_line(trace) for trace in self.traces.values()]
        self.table.fill(("Solver", "Status", "Steps", "Time", "Gap"), lines)
        return Column(Tiles(self.objectives if own else None, self.gaps), self.table, gap=6)

    def caption(self, result: Results) -> str:
        """A run that ends far off, as a diverging one does, needs its explanation."""
        own = self.own_trace
        notes = [own.note] if own and own.note and not own.gap[-1] <= WIDE_GAP else []
        failures = [f"{name} stopped. {why}" for name, why in result.items() if isinstance(why, str)]
        return " ".join(notes + failures)

    def hint(self) -> str:
        return "Click or drag in a chart to watch the solver at that step."
