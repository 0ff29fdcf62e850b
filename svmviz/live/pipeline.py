"""From a scene to a stream of figures: early and coarse ones while it is solved, then a fine one."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from svmviz.engine.multiclass import Classes, Multiclass
from svmviz.engine.predictor import Predictor
from svmviz.engine.registry import conflict
from svmviz.engine.run import Training
from svmviz.engine.solve import start_training
from svmviz.errors import InputError
from svmviz.figure.contours import Lines
from svmviz.figure.field import Sampler
from svmviz.figure.figure import Figure, draw, ghost_lines
from svmviz.figure.outcome import Outcome
from svmviz.figure.viewport import Viewport
from svmviz.live.machine_choice import chosen_outcome, placed_beside, with_state
from svmviz.scene.layers import shows
from svmviz.scene.scene import Ghost, Scene
from svmviz.scene.training import Split, training_split

FRAME_SECONDS = 0.03  # a solve that takes longer is shown unfinished


@dataclass(frozen=True, eq=False)
class Request:
    scene: Scene
    viewport: Viewport
    selected: int | None = None  # the id of the point whose kernel shades the canvas
    fit: Predictor | None = None  # a solver's state on this scene, to be drawn instead of the solution
    stop: bool = False  # the user wants the solve to end where it is
    machine: Classes | None = None  # the one to draw; `fit` may then be a state of that machine


def same_problem(one: Scene, other: Scene) -> bool:
    """Whether two scenes have the same model, whatever else differs."""
    return (
        one.settings == other.settings
        and one.class_weights == other.class_weights
        and one.points == other.points
        and one.pairs == other.pairs
    )


class IncrementalSolver:
    """Solves each scene with a warm start from the last. On the same problem, it resumes the run."""

    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._split: Split | None = None
        self._run: Training | None = None
        self._last: Outcome | None = None  # of the present problem
        self._warm: Predictor | None = None
        self._seconds = 0.0

    def _begin(self, scene: Scene) -> None:
        self._scene, self._run, self._last, self._seconds = None, None, None, 0.0
        self._split = training_split(scene)
        began = time.perf_counter()
        self._run = start_training(self._split.examples, scene.settings, self._warm)
        self._scene, self._seconds = scene, time.perf_counter() - began

    def outcome(
        self, scene: Scene, time_limit: float = float("inf"), stop: bool = False
    ) -> Generator[None, None, Outcome]:
        """The solution, or the state after `time_limit` seconds. Bad input gives a hint and no fit."""
        try:
            if self._scene is None or not same_problem(scene, self._scene):
                self._begin(scene)
            if self._run is None and self._last is not None:
                return self._last if self._last.scene is scene else replace(self._last, scene=scene)
            assert self._run is not None and self._split is not None
            until = self._seconds + time_limit
            while not (self._run.done or stop) and self._seconds < until:
                began = time.perf_counter()
                self._run.work()
                self._seconds += time.perf_counter() - began
                yield
            fit = self._run.fit()
            if stop and not self._run.done:
                note = (
                    f"Stopped after {fit.iterations:,} steps, short of the optimum. Any change solves again."
                )
                fit = replace(fit, status="stopped", note=note)
        except InputError as error:
            self._scene = None
            return Outcome(scene, hint=str(error))
        self._last = Outcome(scene, fit, self._split.rows, seconds=self._seconds)
        self._warm = self._last.model or self._warm
        self._run = self._run if fit.status == "running" else None
        return self._last


def _with_points(ghost: Ghost, scene: Scene) -> Ghost:
    if len(ghost.scene.points):
        return ghost
    return Ghost(
        ghost.label, replace(scene, settings=ghost.scene.settings, class_weights=ghost.scene.class_weights)
    )


def _exact_ghost(scene: Scene) -> Ghost:
    """The optimum that sgd converges to or, where no exact solver has its loss, the SVM's."""
    settings = replace(scene.settings, solver="smo")
    if not conflict(settings):
        return Ghost("exact optimum", replace(scene, settings=settings))
    settings = replace(settings, loss=settings.model_type.losses[0], penalty="l2")
    return Ghost("exact SVM (hinge, L2)", replace(scene, settings=settings))


class Pipeline:
    """Keeps what makes the next figure quick: the warm start, the ghosts' fits and the feature-space axes."""

    def __init__(self, flat: bool = False) -> None:
        """`flat` places even plane points in feature space."""
        self._flat = flat
        self._solver = IncrementalSolver()
        self._sampler = Sampler()
        self._projected: Outcome | None = None
        self._chosen: tuple[Outcome, Classes | None, Outcome | None] | None = None
        self._ghosts: list[IncrementalSolver] = []
        self._ghost_lines: dict[int, tuple[Predictor | None, Viewport, bool, Lines]] = {}

    def _project(self, outcome: Outcome) -> Outcome:
        has_places = outcome.on_plane or outcome.on_features or outcome.is_curve
        if not len(outcome.scene.points) or (has_places and not self._flat):
            return outcome
        last = self._projected
        if last and last.fit is outcome.fit and same_problem(last.scene, outcome.scene):
            return replace(outcome, flat=last.flat)
        try:
            self._projected = outcome.flattened(last.flat if last else None)
        except InputError as error:
            return Outcome(outcome.scene, hint=str(error))
        return self._projected

    def _machine(self, outcome: Outcome, chosen: Classes | None) -> Outcome | None:
        """The same object for as long as the outcome is, so that a pan makes no view compute again."""
        if self._chosen is None or self._chosen[:2] != (outcome, chosen):
            self._chosen = outcome, chosen, chosen_outcome(outcome, chosen)
        return self._chosen[2]

    def _ghost_figures(
        self, outcome: Outcome, viewport: Viewport, fine: bool
    ) -> Generator[None, None, list[tuple[str, Lines]]]:
        scene = outcome.scene
        ghosts = [_with_points(ghost, scene) for ghost in scene.ghosts] if shows(scene, "ghosts") else []
        if not scene.settings.solver_type.is_exact and shows(scene, "optimum"):
            ghosts.append(_exact_ghost(scene))
        ghosts = [
            ghost
            for ghost in ghosts
            if outcome.on_plane
            and ghost.scene.is_plane
            and ghost.scene.model_type.supervision == outcome.model_type.supervision
        ]
        self._ghosts = [*self._ghosts, *(IncrementalSolver() for _ in ghosts)][: len(ghosts)]
        known, drawn = self._ghost_lines, {}
        for index, (ghost, solver) in enumerate(zip(ghosts, self._ghosts, strict=True)):
            solved = yield from solver.outcome(ghost.scene, float("inf") if fine else FRAME_SECONDS)
            fit, view, was_fine, lines = known.get(index, (None, None, False, []))
            if fit is not solved.fit or view != viewport or was_fine < fine:
                lines, was_fine = (yield from ghost_lines(solved, viewport, fine)), fine
            drawn[index] = (solved.fit, viewport, was_fine, lines)
        self._ghost_lines = drawn
        return [(ghost.label, drawn[index][3]) for index, ghost in enumerate(ghosts)]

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
        if machine := self._machine(outcome, request.machine):
            machine = self._project(with_state(machine, state) if state else machine)
        outcome = placed_beside(outcome, machine) if machine else self._project(outcome)
        try:
            for each in filter(None, (outcome, machine)):
                each.prepare(fine)
        except InputError as error:
            return Figure(Outcome(request.scene, hint=f"f has no value at a test point. {error}"))
        try:
            figure = yield from draw(
                outcome, request.viewport, fine, self._sampler, request.selected, machine
            )
            if machine:  # a ghost is a whole model
                return figure
            return replace(figure, ghosts=(yield from self._ghost_figures(outcome, request.viewport, fine)))
        except InputError as error:  # a typed kernel can overflow, or be undefined, away from the points
            return Figure(replace(outcome, hint=f"f cannot be drawn over this whole view. {error}"))

    def stream(self, request: Request) -> Iterator[Figure | None]:
        """Coarse figures until the solve ends. None marks a place at which the caller may stop."""
        while True:
            figure = yield from self.figure(request, fine=False)
            yield figure
            fit = figure.outcome.fit
            if request.fit is not None or fit is None or fit.status != "running":
                return
            # On large problems a figure costs more than a frame; most of the time still goes to the solver.
            yield from self._solver.outcome(request.scene, len(fit.examples) * 2e-6)
