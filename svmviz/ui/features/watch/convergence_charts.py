"""The two charts of the race: primal and dual, and each solver's gap."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPen

from svmviz.engine.arrays import Floats
from svmviz.engine.registry import SOLVERS
from svmviz.live.race import Trace
from svmviz.ui.features.watch import player_of
from svmviz.ui.features.watch.chart import DASHES, Chart, Entry, Ticks, rules
from svmviz.ui.host import Host
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.paint.marks import Mark
from svmviz.ui.parts import pixel_of
from svmviz.ui.plot import decade
from svmviz.ui.style import Style

_SMALLEST_GAP = 1e-10  # a smaller one is drawn at this floor


def _powers(shift: float = 0.0) -> Callable[[float, float, float], Ticks]:
    """Ticks at powers of ten, on an axis that holds log₁₀(value + shift)."""

    def ticks(low: float, high: float, most: float) -> Ticks:
        stride = max(1, math.ceil((high - low) / max(most, 1)))
        powers = range(0 if shift else stride * math.ceil(low / stride), math.floor(high) + 1, stride)
        return [(0.0, "0")] * bool(shift) + [(math.log10(10.0**k + shift), decade(k)) for k in powers]

    return ticks


def solver_colour(style: Style, solver: str) -> str:
    return style.theme.series[list(SOLVERS).index(solver)]


class ConvergenceChart(Chart):
    """Traces against log steps or log time, with a cursor at the watched step."""

    def __init__(self, window: Host, name: str, explanation: str) -> None:
        super().__init__(window.document, name, f"{explanation} Click or drag to watch the solver there.", 1)
        self._window = window
        self.traces: dict[str, Trace] = {}
        self.watched = ""
        self.by_time = self.stale = False

    def along(self, trace: Trace) -> Floats:
        return np.log10(np.maximum(1e3 * trace.seconds, 1e-3) if self.by_time else trace.steps + 1)

    def heights(self) -> tuple[float, float]:
        raise NotImplementedError

    def draw_traces(self, page: PaintContext) -> None:
        raise NotImplementedError

    def show_traces(self, traces: dict[str, Trace], watched: str, by_time: bool) -> None:
        self.traces, self.watched, self.by_time, self.view = traces, watched, by_time, None
        if traces:
            places = np.concatenate([self.along(trace) for trace in traces.values()])
            low, high = float(places.min()), max(float(places.max()), float(places.min()) + 1.05)
            self.view = (low - 0.02 * (high - low), high + 0.02 * (high - low), *self.heights())
        self.tickers["bottom"] = _powers(0.0 if by_time else 1.0)
        self.name_axes(bottom="processor time in ms" if by_time else "steps")
        self.redraw()

    @property
    def cursor_step(self) -> int | None:
        fit = self.document.outcome.fit
        return fit.iterations if fit and self.document.watching and not self.stale else None

    def curve(self, page: PaintContext, trace: Trace, values: Floats, pen: QPen) -> None:
        places = np.column_stack([self.along(trace), values])
        finite = np.isfinite(values)
        stretches = np.split(places, np.flatnonzero(np.diff(finite)) + 1)
        page.lines([stretch for stretch in stretches if np.isfinite(stretch).all()], pen)
        page.marks(
            Mark("circle", 2.8 * page.style.scale, pen.color().name(), None),
            page.viewport.to_pixels(places[finite][-1:]),
        )

    def draw(self, page: PaintContext) -> None:
        page.painter.setOpacity(0.3 if self.stale else 1.0)
        self.draw_traces(page)
        step, trace = self.cursor_step, self.traces.get(self.watched)
        if step is not None and trace is not None and step <= trace.steps[-1]:
            x = np.interp(math.log10(step + 1), np.log10(trace.steps + 1), self.along(trace))
            rules(page, page.style.pen(page.theme.ink, 1.3), xs=[x])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        trace = self.traces.get(self.watched)
        if trace is not None and not self.stale and event.buttons() & Qt.MouseButton.LeftButton:
            x = self.plane.to_places(pixel_of(event))[0]
            step = round(10 ** np.interp(x, self.along(trace), np.log10(trace.steps + 1))) - 1
            player_of(self._window).go(step)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class Objectives(ConvergenceChart):
    def __init__(self, window: Host) -> None:
        super().__init__(
            window, "Primal and dual", "The optimum lies between the present solver's two curves."
        )
        self.name_axes(left="objective")

    def heights(self) -> tuple[float, float]:
        """Early values may dwarf the optimum, and must not flatten the part where the curves meet."""
        trace = self.traces[self.watched]
        both = np.array([np.where(np.isfinite(trace.primal), trace.primal, trace.dual), trace.dual])
        last = float(np.abs(both[:, -1]).max())
        top = min(float(both.max()), 4 * (last or math.inf))
        top = top if top > 0 else 1.0
        bottom = min(0.0, 1.5 * float(both[:, -1].min()))
        return bottom - 0.05 * (top - bottom), top + 0.05 * (top - bottom)

    def _pens(self) -> list[QPen]:
        style = self.document.style
        return [style.pen(solver_colour(style, self.watched), 2, dashes) for dashes in ((), DASHES)]

    def entries(self) -> list[list[Entry]]:
        return [list(zip(self._pens(), ("primal", "dual"), strict=True))]

    def draw_traces(self, page: PaintContext) -> None:
        trace = self.traces[self.watched]
        for values, pen in zip((trace.primal, trace.dual), self._pens(), strict=True):
            self.curve(page, trace, values, pen)


class Gaps(ConvergenceChart):
    def __init__(self, window: Host) -> None:
        super().__init__(window, "Duality gap", "Primal minus dual, as a share of the objective.")
        self.name_axes(left="gap")
        self.tickers["left"] = _powers()

    def heights(self) -> tuple[float, float]:
        return math.log10(_SMALLEST_GAP) - 0.5, 0.7

    def entries(self) -> list[list[Entry]]:
        style = self.document.style
        row: list[Entry] = [(style.pen(style.theme.muted, 1, DASHES), "tolerance")]
        return [row + [(style.pen(style.theme.ink, 1.3), "watched step")] * (self.cursor_step is not None)]

    def draw_traces(self, page: PaintContext) -> None:
        style = page.style
        rules(page, style.pen(page.theme.muted, 1, DASHES), ys=[math.log10(self.document.scene.settings.tol)])
        for name, trace in self.traces.items():
            pen = style.pen(solver_colour(style, name), 2.4 if name == self.watched else 1.5)
            self.curve(page, trace, np.log10(np.maximum(np.abs(trace.gap), _SMALLEST_GAP)), pen)
