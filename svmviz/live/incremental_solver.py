"""Solve one scene after another, each from the solution of the last."""

import time
from collections.abc import Generator
from dataclasses import replace

from svmviz.engine.solvers.run import Training
from svmviz.engine.training.solve import start
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split
from svmviz.tasks.data import Split

FRAME_SECONDS = 0.03  # a solve that takes longer is shown unfinished


def same_problem(one: Scene, other: Scene) -> bool:
    """Whether two scenes have the same model, whatever else differs."""
    return (
        one.settings == other.settings
        and one.class_weights == other.class_weights
        and one.points == other.points
        and one.pairs == other.pairs
        and one.whole_set == other.whole_set
    )


class IncrementalSolver:
    """Solves each scene with a warm start from the last. On the same problem, it resumes the run."""

    def __init__(self, solved: Outcome | None = None) -> None:
        self._scene = solved.scene if solved else None
        self._split: Split | None = None
        self._run: Training | None = None
        self._last = solved  # of the present problem
        self._warm = solved.model if solved else None
        self._seconds = 0.0

    def _begin(self, scene: Scene) -> None:
        self._scene, self._run, self._last, self._seconds = None, None, None, 0.0
        self._split = training_split(scene)
        began = time.perf_counter()
        self._run = start(self._split.examples, scene.settings, self._warm)
        self._scene, self._seconds = scene, time.perf_counter() - began

    def _work(self, scene: Scene, time_limit: float) -> Generator[None, None, None]:
        if self._scene is None or not same_problem(scene, self._scene):
            self._begin(scene)
        until = self._seconds + time_limit
        while self._run is not None and not self._run.done and self._seconds < until:
            began = time.perf_counter()
            self._run.work()
            self._seconds += time.perf_counter() - began
            yield

    def finished(self, scene: Scene, time_limit: float) -> Generator[None, None, Outcome | None]:
        """Like `outcome`, but None in place of an unfinished state."""
        try:
            yield from self._work(scene, time_limit)
        except InputError as error:
            self._scene = None
            return Outcome(scene, hint=str(error))
        return (yield from self.outcome(scene)) if self._run is None or self._run.done else None

    def outcome(
        self, scene: Scene, time_limit: float = float("inf"), stop: bool = False
    ) -> Generator[None, None, Outcome]:
        """The solution, or the state after `time_limit` seconds. Bad input gives a hint and no fit."""
        try:
            yield from self._work(scene, 0.0 if stop else time_limit)
            if self._run is None and self._last is not None:
                return self._last if self._last.scene is scene else replace(self._last, scene=scene)
            assert self._run is not None and self._split is not None
            fit = yield from self._run.fitting()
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
