"""From a scene to a stream of figures: early and coarse ones while it is solved, then a fine one."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from svmviz.draw.viewport import Viewport
from svmviz.engine.results.multiclass import Classes, Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.errors import InputError
from svmviz.figure.field import Sampler
from svmviz.figure.figure import Figure, iter_figure
from svmviz.figure.outcome import Outcome
from svmviz.live.calibrator import Calibrator
from svmviz.live.ghosts import GhostTracer
from svmviz.live.incremental_solver import FRAME_SECONDS, IncrementalSolver, same_problem
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs, training_split


@dataclass(frozen=True, eq=False)
class Request:
    scene: Scene
    viewport: Viewport
    selected: int | None = None  # the id of the point whose kernel shades the canvas
    fit: Predictor | None = None  # a solver's state on this scene, to be drawn instead of the solution
    stop: bool = False  # the user wants the solve to end where it is
    machine: Classes | None = None  # the one to draw; `fit` may then be a state of that machine


class Pipeline:
    """Keeps what makes the next figure quick: the warm start, the ghosts' fits and the feature-space axes."""

    def __init__(self, solved: Outcome | None = None) -> None:
        """`solved` is not trained again."""
        self._solver = IncrementalSolver(solved)
        self._sampler = Sampler()
        self._projected: Outcome | None = None
        self._chosen: tuple[Outcome, Classes | None, Outcome | None] | None = None
        self._ghosts = GhostTracer()
        self._calibrator = Calibrator(solved)

    def _project(self, outcome: Outcome) -> Outcome:
        has_places = outcome.on_plane or outcome.on_line or outcome.on_features or outcome.is_curve
        if not len(outcome.scene.points) or has_places:
            return outcome
        last = self._projected
        if last and last.fit is outcome.fit and same_problem(last.scene, outcome.scene):
            return replace(outcome, embedding=last.embedding)
        try:
            self._projected = outcome.embedded(last.embedding if last else None)
        except InputError as error:
            return Outcome(outcome.scene, hint=str(error))
        return self._projected

    def _machine(self, outcome: Outcome, chosen: Classes | None) -> Outcome | None:
        """The same object for as long as the outcome is, so that a pan makes no view compute again."""
        if self._chosen is None or self._chosen[:2] != (outcome, chosen):
            self._chosen = outcome, chosen, _chosen_outcome(outcome, chosen)
        return self._chosen[2]

    def figure(self, request: Request, fine: bool = True) -> Generator[None, None, Figure]:
        """A fine figure waits for the solution; a coarse one waits a frame at most."""
        state = (
            request.fit if request.scene.is_multiclass and not isinstance(request.fit, Multiclass) else None
        )
        if request.fit is None or state is not None:
            time_limit = float("inf") if fine else FRAME_SECONDS
            outcome = yield from self._solver.outcome(request.scene, time_limit, request.stop)
        else:
            outcome = Outcome(request.scene, request.fit, training_split(request.scene).rows)
        if request.fit is None and not request.stop:
            outcome = yield from self._calibrator.calibrated(outcome, at_rest=fine)
        if machine := self._machine(outcome, request.machine):
            machine = self._project(_with_state(machine, state) if state else machine)
        outcome = _placed_beside(outcome, machine) if machine else self._project(outcome)
        try:
            for each in filter(None, (outcome, machine)):
                each.prepare(fine)
        except InputError as error:
            return Figure(Outcome(request.scene, hint=f"f has no value at a test point. {error}"))
        try:
            figure = yield from iter_figure(
                outcome, request.viewport, fine, self._sampler, request.selected, machine
            )
            if machine:  # a ghost is a whole model
                return figure
            return (yield from self._ghosts.with_ghosts(figure, request.viewport))
        except InputError as error:  # a typed kernel can overflow, or be undefined, away from the points
            return Figure(replace(outcome, hint=f"f cannot be drawn over this whole view. {error}"))

    def stream(self, request: Request) -> Iterator[Figure | None]:
        """Coarse figures until the solve ends. None marks a place at which the caller may stop."""
        while True:
            began = time.perf_counter()
            figure = yield from self.figure(request, fine=False)
            drawing_seconds = time.perf_counter() - began - FRAME_SECONDS
            yield figure
            fit = figure.outcome.fit
            if request.fit is not None or fit is None or fit.status != "running":
                return
            # On large problems a figure costs more than a frame; most of the time still goes to the solver.
            yield from self._solver.outcome(request.scene, max(len(fit.examples) * 2e-6, 2 * drawing_seconds))


def _chosen_outcome(outcome: Outcome, chosen: Classes | None) -> Outcome | None:
    """None if the model has no such machine. Where only two classes have points, their machine is shown."""
    classes = outcome.machine_classes
    if len(classes) == 1:
        return outcome.machine_outcome(0)
    return outcome.machine_outcome(classes.index(chosen)) if chosen in classes else None


def _with_state(machine: Outcome, state: Predictor) -> Outcome:
    """The machine at a solver's state. The solver runs on the preprocessed points, as the model's did."""
    assert machine.fit is not None
    if machine.preprocessor.changes_units:
        state = state.after(machine.preprocessor, machine.fit.original, machine.fit.settings)
    return replace(machine, fit=state, rows=training_split(machine.preprocessed.scene).rows, seconds=0.0)


def _placed_beside(outcome: Outcome, machine: Outcome) -> Outcome:
    """The whole outcome, with every point placed in the machine's picture of feature space."""
    if machine.embedding is None:
        return outcome
    places = machine.embedding.place(inputs(outcome.preprocessed.scene))
    return replace(outcome, embedding=replace(machine.embedding, places=places))
