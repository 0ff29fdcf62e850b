"""The dock that plots the primal, the dual and the gap of several solvers on the same points."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from svmviz.draw.numerals import count, duration, number
from svmviz.engine.selection.sweep import WIDE_GAP
from svmviz.engine.training.parameters import SOLVERS
from svmviz.live.job import Steps
from svmviz.live.race import SECONDS, Trace, method_name, race, refusals
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.features.watch.convergence_charts import GapChart, ObjectiveChart, solver_colour, solver_pen
from svmviz.ui.features.watch.panel import player_of
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox
from svmviz.ui.slide.layout import Column, Part, Row
from svmviz.ui.slide.table import TablePart
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import LEFT, Choice, describe, named

_AXES = {"by step": "Against the number of steps", "by time": "Against the processor time spent on steps"}


def _summary(trace: Trace) -> str:
    name = trace.method
    steps = f"{count(int(trace.steps[-1]), 'step')}, {duration(trace.seconds[-1])}"
    if trace.status in ("running", "stopped"):
        return (
            f"{name}: gap {number(trace.gap[-1], 2)} {'so far, ' * (trace.status == 'running')}after {steps}."
        )
    return f"{name}: {trace.status.replace('_', ' ')} after {steps}."


class Race(DockView):
    of_machine = True
    reveals_answer = True
    refresh_ms = 250
    full_size = (900, 260)
    slide_size = (700, 420)

    def __init__(self, host: Host) -> None:
        super().__init__(host.document, "race")
        self.traces: dict[str, Trace] = {}
        self._failures: dict[str, str] = {}
        self._notes: list[str] = []
        self._chosen = set(SOLVERS)
        self.solver_boxes = {name: named(QCheckBox(name), f"race_{name}") for name in SOLVERS}
        self.axis = named(Choice("Race by", "What the solvers are compared by"), "race_axis")
        self.axis.offer(_AXES, "by step")
        self.axis.setMinimumContentsLength(8)
        self.axis.chosen.connect(self._draw)
        self.objectives = named(ObjectiveChart(host.document), "race_objectives")
        self.gaps = named(GapChart(host.document), "race_gaps")
        self.run(self._steps, self._inputs)
        for chart in (self.objectives, self.gaps):
            self.work.stale_changed.connect(chart.set_stale)
            chart.step_chosen.connect(lambda step: player_of(host).go(step))
        for box in self.solver_boxes.values():
            box.setMinimumWidth(20)
            box.clicked.connect(self._choose)
        controls = hbox(*self.solver_boxes.values(), self.axis, (self.work, 1), spacing=8)
        controls.setContentsMargins(0, 0, 0, 2)
        charts = self.replaceable((self.objectives, 4), (self.gaps, 5))
        self.arrange(controls, (charts, 1), self.caption, spacing=0)

    def _racing(self) -> tuple[str, ...]:
        """The present solver, and the chosen ones that can solve this problem."""
        settings = self.document.scene.settings
        refused = refusals(settings)
        return tuple(
            name
            for name in SOLVERS
            if name == settings.solver or (name in self._chosen and name not in refused)
        )

    def _steps(self) -> Steps:
        scene = self.document.machine_scene
        return (
            race(scene, self._racing())
            if scene
            else one_step(lambda outcome: outcome.hint or "Solving…")(self.outcome)
        )

    def _inputs(self) -> object:
        scene = self.document.machine_scene
        return scene and (scene.settings, scene.class_weights, scene.pairs, scene.points, self._racing())

    def _choose(self) -> None:
        for name, box in self.solver_boxes.items():
            if box.isEnabled():
                (self._chosen.add if box.isChecked() else self._chosen.discard)(name)
        self.refresh()

    def refresh(self) -> None:
        settings, racing = self.document.scene.settings, self._racing()
        refused = refusals(settings)
        for name, box in self.solver_boxes.items():
            box.setChecked(name in racing)
            box.setEnabled(name not in refused)
            box.setText(name if name in refused else method_name(replace(settings, solver=name)))
            own = "It is the solver in use, so it is always shown." if name == settings.solver else ""
            summary = f"{SOLVERS[name].summary} {own or f'It runs for at most {SECONDS:g} s.'}"
            describe(box, f"Race {name}", refused.get(name, summary))
            colour = "" if name in refused else f"color: {solver_colour(self.look, name)};"  # of its curve
            sheet = f"QCheckBox {{ {colour} font-weight: 600; }}"
            if sheet != box.styleSheet():
                box.setStyleSheet(sheet)
        self.work.refresh()
        if not self.document.history.in_gesture:
            self.objectives.redraw()
            self.gaps.redraw()

    def display(self, found: dict[str, Trace | str]) -> None:
        self.traces = {name: trace for name, trace in found.items() if isinstance(trace, Trace)}
        self._failures = {name: reason for name, reason in found.items() if isinstance(reason, str)}
        self._draw()

    def slide_content(self) -> Part:
        names = [name for name in SOLVERS if name in self.traces]
        pens = [partial(solver_pen, solver=name) for name in names]
        legend = TablePart((), [[_summary(self.traces[name])] for name in names], (LEFT,), pens=pens)
        return Column(Row(self.objectives.part(4), self.gaps.part(5)), legend, Text(" ".join(self._notes)))

    def _draw(self) -> None:
        if self.reason.text():
            return
        watched, by_time = self.document.scene.settings.solver, self.axis.currentText() == "by time"
        own = {name: trace for name, trace in self.traces.items() if name == watched}
        self.objectives.show_traces(own, watched, by_time)
        self.gaps.show_traces(self.traces, watched, by_time)
        names = [name for name in SOLVERS if name in self.traces]
        results = [_summary(self.traces[name]).replace(" ", "\N{NO-BREAK SPACE}") for name in names]
        # A run that ends far off, as a diverging one does, needs its explanation.
        self._notes = [trace.note for trace in own.values() if trace.note and not trace.gap[-1] <= WIDE_GAP]
        self._notes += [f"{name} stopped. {reason}" for name, reason in self._failures.items()]
        self.caption.setText("    ".join(results + self._notes))
