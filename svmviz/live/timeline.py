"""A solver's whole run, with random access: a few checkpoints, and exact replay between them."""

from collections.abc import Generator
from dataclasses import dataclass

from svmviz.engine.results.fit import Fit
from svmviz.engine.runtime.slices import Sliced, T
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.steps import Step
from svmviz.engine.training.solve import start
from svmviz.live.clock import work_time
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

MOST_CHECKPOINTS, FEWEST_CHECKPOINTS = 48, 4
KEPT_EXAMPLES = 500_000  # over all checkpoints, each of which holds a few numbers for every example
SLICE_SECONDS = 0.004


@dataclass(frozen=True, eq=False)
class SolverState:
    """Its position counts the steps asked for. A solver may need one more to find that it has ended."""

    position: int
    fit: Fit
    step: Step | None  # the one that led here
    last: bool


class Stride:
    """How many steps fill a slice of time, learnt as they are taken."""

    def __init__(self) -> None:
        self._steps = 1
        self.seconds = 0.0  # of all the work done through it

    def timed(self, work: Sliced[T]) -> Sliced[T]:
        """Do the work and count its time, yielding when it has gone on for longer than a stride should."""
        while True:
            began = work_time()
            try:
                while work_time() - began < 4 * SLICE_SECONDS:
                    next(work)
            except StopIteration as end:
                return end.value
            finally:
                self.seconds += work_time() - began
            yield

    def advance(self, run: Run, most: int) -> Sliced[int]:
        """Returns the number of steps asked of the run."""
        steps, before = min(self._steps, most), self.seconds
        yield from self.timed(run.advancing(steps))
        seconds = self.seconds - before
        if seconds > 4 * SLICE_SECONDS:
            self._steps = max(1, steps // 2)
        elif seconds < SLICE_SECONDS and steps == self._steps:
            self._steps *= 2
        return steps


def stops(length: int, growth: float) -> list[int]:
    """Positions from 0 to `length`: every one at first, where most happens, then a factor apart."""
    found = [0]
    while found[-1] < length:
        found.append(min(length, max(found[-1] + 1, int(found[-1] * growth))))
    return found


class Timeline:
    """The methods are generators that yield every few milliseconds; they may interleave on one thread.

    They raise InputError if the scene has no model.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.reached = 0  # the furthest position that is known to exist
        self.survey_seconds = 0.0  # the work done so far by the latest `survey`
        self.end: SolverState | None = None
        self.checkpoints: dict[int, Run] = {}
        self._capacity = FEWEST_CHECKPOINTS
        self._last_shown: tuple[int, Run] | None = (
            None  # the last run shown, whose kernel rows are still cached
        )

    def seek(self, position: int) -> Generator[None, None, SolverState]:
        """The state at a position, or the last one if the run ends sooner."""
        position = max(position, 0)
        if self.end is not None and position >= self.end.position:
            return self.end
        at, run = yield from self._checkpoint_before(position)
        if self._last_shown is not None and at <= self._last_shown[0] <= position:
            (at, run), self._last_shown = self._last_shown, None
        stride = Stride()
        while at < position and not run.done:
            at += yield from stride.advance(run, position - at)
            self._add_checkpoint(at, run)
            yield
        if run.done:
            return (yield from self._find_end(run))
        self._last_shown = at, run
        return SolverState(at, run.fit(), run.last_step, last=False)

    def survey(self, seconds: float = float("inf")) -> Generator[None, None, None]:
        """Run ahead to find the end, for at most so much processor time."""
        (at, run), stride = (yield from self._checkpoint_before(self.reached)), Stride()
        self.survey_seconds = 0.0
        while self.end is None and not run.done and self.survey_seconds < seconds:
            at += yield from stride.advance(run, 1 + at)
            self._add_checkpoint(at, run)
            self.survey_seconds = stride.seconds
            yield
        if run.done:
            yield from self._find_end(run)

    def _checkpoint_before(self, position: int) -> Sliced[tuple[int, Run]]:
        if not self.checkpoints:
            examples = training_split(self.scene).examples
            run = start(examples, self.scene.settings, stepwise=True)
            yield from Stride().timed(run.advancing(0))
            self.checkpoints[0] = run
            self._capacity = min(max(KEPT_EXAMPLES // len(examples), FEWEST_CHECKPOINTS), MOST_CHECKPOINTS)
        at = max(kept for kept in self.checkpoints if kept <= position)
        return at, self.checkpoints[at].copy()

    def _add_checkpoint(self, position: int, run: Run) -> None:
        """Past the capacity, the checkpoint whose neighbours are closest is dropped."""
        if run.done:
            return
        self.reached = max(self.reached, position)
        self.checkpoints[position] = run.copy()
        if len(self.checkpoints) > self._capacity:
            kept = sorted(self.checkpoints)
            crowded = min(range(1, len(kept) - 1), key=lambda k: kept[k + 1] - kept[k - 1])
            del self.checkpoints[kept[crowded]]

    def _find_end(self, ended: Run) -> Generator[None, None, SolverState]:
        """Replay the last step, to learn whether the run ends with it or only on being asked for another."""
        if self.end is None:
            steps = ended.iterations
            (at, run), stride = (yield from self._checkpoint_before(steps)), Stride()
            while at < steps:
                at += yield from stride.advance(run, steps - at)
                yield
            self.reached = steps + (not run.done)
            self.end = SolverState(
                self.reached, ended.fit(), ended.last_step if run.done else None, last=True
            )
        return self.end
