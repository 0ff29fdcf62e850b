"""Train and trace the ghosts of a scene: pinned models, baselines, and the optimum beside sgd."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.draw.viewport import Viewport
from svmviz.engine.preprocessing.preprocessor import same_preprocessing
from svmviz.engine.problems.model_type import Baseline, model_type_of
from svmviz.engine.results.predictor import Function
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.training.parameters import conflict
from svmviz.engine.truth import Truth
from svmviz.errors import InputError
from svmviz.figure.contours import Lines, curve
from svmviz.figure.field import Sampler
from svmviz.figure.figure import Comparison, Errors, Figure, ghost_lines
from svmviz.figure.outcome import Outcome
from svmviz.live.incremental_solver import FRAME_SECONDS, IncrementalSolver, same_problem
from svmviz.report.metrics import errors_of
from svmviz.scene.layers import shows
from svmviz.scene.scene import Ghost, Scene
from svmviz.scene.training import training_split
from svmviz.scene.truth import draws_truth, known_truth, truth_of


def _with_points(ghost: Ghost, scene: Scene) -> Ghost:
    """A ghost with no points takes the scene's, and a baseline also takes its kernel and C."""
    model_type, settings = ghost.scene.model_type, ghost.scene.settings
    if isinstance(model_type, Baseline):
        settings = model_type.settings_beside(scene.settings, settings)
        return Ghost(model_type.caption(settings), replace(scene, settings=settings, threshold=0.0))
    if len(ghost.scene.points):
        return ghost
    return Ghost(ghost.label, replace(scene, settings=settings, class_weights=ghost.scene.class_weights))


def _exact_ghost(scene: Scene) -> Ghost:
    """The optimum that sgd converges to or, where no exact solver has its loss, the SVM's."""
    settings = replace(scene.settings, solver="smo")
    if not conflict(settings):
        return Ghost("exact optimum", replace(scene, settings=settings))
    settings = replace(settings, loss=model_type_of(settings).losses[0], penalty="l2")
    return Ghost("exact SVM (hinge, L2)", replace(scene, settings=settings))


def _can_be_drawn(ghost: Scene, outcome: Outcome) -> bool:
    """Principal components are the same axes only for the same points, prepared the same way."""
    scene = outcome.scene
    if outcome.on_features:
        return ghost.points == scene.points and same_preprocessing(ghost.settings, scene.settings)
    return (outcome.on_plane and ghost.is_plane) or (outcome.on_line and ghost.is_line)


def _ghosts_of(outcome: Outcome) -> list[Ghost]:
    """Where no ghost can be drawn, a baseline still has its errors."""
    scene = outcome.scene
    ghosts = [_with_points(ghost, scene) for ghost in scene.ghosts] if shows(scene, "ghosts") else []
    if not solver_of(scene.settings).is_exact and shows(scene, "optimum"):
        ghosts.append(_exact_ghost(scene))
    return [
        ghost
        for ghost in ghosts
        if (ghost.is_baseline or _can_be_drawn(ghost.scene, outcome)) and ghost.scene.task is outcome.task
    ]


def _from_truth(scene: Scene, baseline: Baseline) -> Outcome:
    try:
        split = training_split(scene)
        model = baseline.from_truth(split.examples, scene.settings, truth_of(scene))
    except InputError as error:
        return Outcome(scene, hint=str(error))
    return Outcome(scene, model, split.rows)


def _where_known(truth: Truth, lines: Lines) -> Lines:
    """The pieces of a Bayes boundary that lie on its grid, or of a true curve where it has a value."""
    pieces = []
    for line in lines:
        is_known = truth.covers(line[:, : truth.columns])
        breaks = np.flatnonzero(np.diff(is_known)) + 1
        pieces += np.split(line, breaks)[0 if is_known[:1].all() else 1 :: 2]
    return pieces


def _true_curve(figure: Figure, viewport: Viewport) -> Lines:
    outcome, scene = figure.outcome, figure.outcome.scene
    is_wanted = outcome.is_curve and draws_truth(scene) and shows(scene, "ghosts")
    if not (is_wanted and (truth := known_truth(scene)) and truth.columns == 1):
        return []
    return _where_known(truth, [curve(truth.function, viewport, outcome.places[:, 0], figure.fine)])


@dataclass(frozen=True, eq=False)
class _Trace:
    function: Function | None
    viewport: Viewport
    fine: bool
    lines: Lines


class _GhostState:
    """What is kept of one ghost from frame to frame."""

    def __init__(self) -> None:
        self._solver, self._sampler = IncrementalSolver(), Sampler()
        self._last: Outcome | None = None
        self._trace: _Trace | None = None
        self._is_slow = False  # whether its last training took longer than a frame

    def outcome(self, scene: Scene, fine: bool) -> Sliced[Outcome | None]:
        """A baseline has no unfinished state to show. One that is slow keeps its last model until at rest."""
        model_type, time_limit = scene.model_type, math.inf if fine else FRAME_SECONDS
        if not isinstance(model_type, Baseline):
            return (yield from self._solver.outcome(scene, time_limit))
        if model_type.needs_truth:
            return _from_truth(scene, model_type)
        if fine or not self._is_slow:
            solved = yield from self._solver.finished(scene, time_limit)
            self._is_slow, self._last = solved is None or solved.seconds > FRAME_SECONDS, solved or self._last
        return self._last

    def lines(self, outcome: Outcome, viewport: Viewport, fine: bool) -> Sliced[Lines]:
        trace, function = self._trace, outcome.function
        if trace is None or trace.function is not function or trace.viewport != viewport or trace.fine < fine:
            lines = yield from ghost_lines(outcome, viewport, fine, self._sampler)
            if isinstance(outcome.model_type, Baseline) and outcome.model_type.needs_truth and lines:
                lines = _where_known(truth_of(outcome.scene), lines)
            trace = self._trace = _Trace(function, viewport, fine, lines)
        return trace.lines


def _has_same_axes(ghost: Outcome, outcome: Outcome) -> bool:
    """On features, the ghost shares the SVM's preprocessing, and so the two features that it makes."""
    return any(
        getattr(ghost, axes) and getattr(outcome, axes) for axes in ("on_plane", "on_line", "on_features")
    )


def _comparison(ghost: Ghost, index: int, solved: Outcome | None) -> Comparison:
    """A model of earlier points has no errors to report."""
    is_present = solved is not None and same_problem(solved.scene, ghost.scene)
    errors = errors_of(solved) if solved and is_present else Errors()
    note = "" if solved is None else solved.fit.note if solved.fit else solved.hint
    return Comparison(ghost.scene.settings.task, index, errors, note)


class GhostTracer:
    def __init__(self) -> None:
        self._states: dict[tuple[str, int], _GhostState] = {}  # by model type, and place among its ghosts

    def _states_for(self, ghosts: list[Ghost]) -> list[_GhostState]:
        models = [ghost.scene.settings.task for ghost in ghosts]
        keys = [(model, models[:index].count(model)) for index, model in enumerate(models)]
        self._states = {key: self._states.get(key) or _GhostState() for key in keys}
        return list(self._states.values())

    def with_ghosts(self, figure: Figure, viewport: Viewport) -> Sliced[Figure]:
        ghosts, drawn, models, comparisons = _ghosts_of(figure.outcome), [], [], []
        for index, (ghost, state) in enumerate(zip(ghosts, self._states_for(ghosts), strict=True)):
            solved = yield from state.outcome(ghost.scene, figure.fine)
            label, lines = ghost.label, []
            if solved and _has_same_axes(solved, figure.outcome):
                lines = yield from state.lines(solved, viewport, figure.fine)
            if ghost.is_baseline:
                comparisons.append(_comparison(ghost, index, solved))
                if solved and solved.fit and solved.fit.status == "stopped":
                    label += ", not converged"
            drawn.append((label, lines))
            models.append(solved.model if solved else None)
        if lines := _true_curve(figure, viewport):
            drawn.append((figure.outcome.task.truth_title, lines))
            models.append(None)
        return replace(figure, ghosts=drawn, ghost_models=models, comparisons=comparisons)
