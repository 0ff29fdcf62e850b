"""The interface of a running solver, used to stream, cancel, step and rewind it."""

from typing import Protocol, Self

from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.solvers.steps import Step

WORK_SECONDS = 0.003  # after which `work` starts nothing new


class Training(Protocol):
    """A model of any type in training."""

    @property
    def done(self) -> bool: ...

    def work(self) -> None:
        """Advance for a few milliseconds, so that the caller can cancel the run within a frame."""

    def fit(self) -> Predictor:
        """The present model."""

    def fitting(self) -> Sliced[Predictor]:
        """`fit`, in slices where it takes long, as it does with many classes."""
        yield from ()
        return self.fit()

    def completing(self) -> Sliced[Predictor]:
        """Work to the end, in slices, and give the model."""
        while not self.done:
            self.work()
            yield
        return self.fit()


class Run(Training, Protocol):
    """A kernel machine in training, which can also be taken step by step."""

    @property
    def iterations(self) -> int: ...

    @property
    def last_step(self) -> Step | None:
        """Known for a run that was started stepwise."""

    def advance(self, steps: int) -> None:
        """Take that many steps, or fewer if done. The state depends on their total alone, bit for bit."""
        finish(self.advancing(steps))

    def advancing(self, steps: int) -> Sliced[None]:
        """`advance`, in slices, since one step can take long. Until it ends, the run may only be dropped."""

    def copy(self) -> Self:
        """An independent run in the same state. Only a run that was started stepwise is sure to have one."""

    def fit(self) -> Fit:
        """The present model, `running` until done. Asking does not alter the steps that follow."""
