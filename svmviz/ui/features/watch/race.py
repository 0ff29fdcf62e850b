"""The dock in which primal and dual close in on the optimum, and solvers race on the same points."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from svmviz.engine.registry import SOLVERS
from svmviz.engine.selection.c_path import WIDE_GAP
from svmviz.figure.numerals import count, duration, number
from svmviz.live.background import Steps
from svmviz.live.document import Document
from svmviz.live.race import SECONDS, Trace, method_name, race, refusals
from svmviz.ui.computation import HIDDEN, Computation, telling
from svmviz.ui.features.watch.convergence_charts import Gaps, Objectives, solver_colour
from svmviz.ui.host import Host
from svmviz.ui.parts import MARGINS, Caption
from svmviz.ui.throttle import Throttle
from svmviz.ui.widgets import Choice, describe, named

_AXES = {"by step": "Against the number of steps", "by time": "Against the processor time spent on steps"}


def _result(trace: Trace) -> str:
    name = trace.method
    steps = f"{count(int(trace.steps[-1]), 'step')}, {duration(trace.seconds[-1])}"
    if trace.status in ("running", "stopped"):
        return (
            f"{name}: gap {number(trace.gap[-1], 2)} {'so far, ' * (trace.status == 'running')}after {steps}."
        )
    return f"{name}: {trace.status.replace('_', ' ')} after {steps}."


class Race(QWidget):
    def __init__(self, window: Host) -> None:
        super().__init__()
        self._document: Document = window.document
        self.traces: dict[str, Trace] = {}
        self._failures: dict[str, str] = {}
        self._rivals = set(SOLVERS)
        self.entrants = {name: named(QCheckBox(name), f"race_{name}") for name in SOLVERS}
        self.axis = named(Choice("Race by", "What the solvers are compared by"), "race_axis")
        self.axis.offer(_AXES, "by step")
        self.axis.setMinimumContentsLength(8)
        self.axis.chosen.connect(self._display)
        self.objectives, self.gaps = (
            named(Objectives(window), "race_objectives"),
            named(Gaps(window), "race_gaps"),
        )
        self.caption = Caption("race_caption")
        self.work = Computation(self._document, self._inputs, self._job)
        self.work.result.connect(self._take)
        self.work.failed.connect(self._take)
        self.work.stale_changed.connect(self._mark_stale)

        controls, charts, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        controls.setContentsMargins(0, 0, 0, 2)
        controls.setSpacing(8)
        for box in self.entrants.values():
            box.setMinimumWidth(20)
            box.clicked.connect(self._enter)
            controls.addWidget(box)
        controls.addWidget(self.axis)
        controls.addWidget(self.work, 1)
        charts.addWidget(self.objectives, 4)
        charts.addWidget(self.gaps, 5)
        column.setContentsMargins(MARGINS)
        column.setSpacing(0)
        column.addLayout(controls)
        column.addLayout(charts, 1)
        column.addWidget(self.caption)
        self._document.scene_changed.connect(self._follow_edit)
        Throttle(self, self._document, self._follow_figure)
        self._document.style_changed.connect(self._restyle)
        self._restyle()

    def _racing(self) -> tuple[str, ...]:
        """The present solver always races."""
        settings = self._document.scene.settings
        barred = refusals(settings)
        return tuple(
            name
            for name in SOLVERS
            if name == settings.solver or (name in self._rivals and name not in barred)
        )

    def _name(self, solver: str) -> str:
        return method_name(replace(self._document.scene.settings, solver=solver))

    def _inputs(self) -> object:
        scene = self._document.scene
        return scene.settings, scene.class_weights, scene.pairs, scene.points, self._racing(), self._hidden

    @property
    def _hidden(self) -> bool:
        return "numbers" in self._document.concealed

    def _job(self) -> Steps:
        return telling(HIDDEN) if self._hidden else race(self._document.scene, self._racing())

    def _enter(self) -> None:
        for name, box in self.entrants.items():
            if box.isEnabled():
                (self._rivals.add if box.isChecked() else self._rivals.discard)(name)
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        settings, racing = self._document.scene.settings, self._racing()
        barred = refusals(settings)
        for name, box in self.entrants.items():
            box.setChecked(name in racing)
            box.setEnabled(name not in barred)
            box.setText(self._name(name) if name not in barred else name)
            own = "It is the present solver, so it always races." if name == settings.solver else ""
            summary = f"{SOLVERS[name].summary} {own or f'It may race for {SECONDS:g} s.'}"
            describe(box, f"Race {name}", barred.get(name, summary))
        self._restyle()
        self.work.refresh()

    def _restyle(self) -> None:
        """A solver's name has the colour of its curve."""
        style = self._document.style
        for name, box in self.entrants.items():
            colour = f"color: {solver_colour(style, name)};" if box.isEnabled() else ""
            sheet = f"QCheckBox {{ {colour} font-weight: 600; }}"
            if sheet != box.styleSheet():
                box.setStyleSheet(sheet)

    def _take(self, result: dict[str, Trace | str] | str) -> None:
        found = {} if isinstance(result, str) else result
        self.traces = {name: trace for name, trace in found.items() if isinstance(trace, Trace)}
        self._failures = {name: reason for name, reason in found.items() if isinstance(reason, str)}
        self._display()
        if isinstance(result, str):
            self.caption.setText(result)

    def _display(self) -> None:
        watched, by_time = self._document.scene.settings.solver, self.axis.currentText() == "by time"
        own = {name: trace for name, trace in self.traces.items() if name == watched}
        self.objectives.show_traces(own, watched, by_time)
        self.gaps.show_traces(self.traces, watched, by_time)
        names = [name for name in SOLVERS if name in self.traces]
        results = [_result(self.traces[name]).replace(" ", "\N{NO-BREAK SPACE}") for name in names]
        # A run that ends far off, as a diverging one does, needs its explanation.
        results += [trace.note for trace in own.values() if trace.note and not trace.gap[-1] <= WIDE_GAP]
        results += [f"{name} dropped out. {reason}" for name, reason in self._failures.items()]
        self.caption.setText("    ".join(results))

    def _mark_stale(self, stale: bool) -> None:
        self.objectives.stale = self.gaps.stale = stale
        self._repaint()

    def _follow_edit(self) -> None:
        if not self._document.history.in_gesture:
            self._follow()

    def _follow_figure(self) -> None:
        self._follow()
        if not self._document.history.in_gesture:
            self._repaint()

    def _repaint(self) -> None:
        for chart in (self.objectives, self.gaps):
            chart.viewport().update()
