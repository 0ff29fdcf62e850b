"""Start one model on examples that need no preprocessing and are not split into several machines."""

from dataclasses import replace

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.registry import SETTING_RANGES
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.run import Run, Training
from svmviz.engine.solvers.solver_type import solver_of

_KERNEL_SETTINGS = ("precomputed", "kernel", *SETTING_RANGES)


class _GeneratorRun(Training):
    """Work that gives a model, as a run whose only state to show is the last."""

    def __init__(self, work: Sliced[Predictor]) -> None:
        self._work = work
        self._result: Predictor | None = None

    @property
    def done(self) -> bool:
        return self._result is not None

    def work(self) -> None:
        try:
            next(self._work)
        except StopIteration as end:
            self._result = end.value

    def fit(self) -> Predictor:
        while self._result is None:
            self.work()
        return self._result


def _kernel(examples: TrainingSet, settings: Settings, warm: Fit | None) -> Kernel:
    """Reuse the kernel of the warm start where possible: along a path of C, making it takes much time."""
    if warm is None or warm.examples is not examples:
        return make_kernel(settings, examples.items)
    same = all(getattr(settings, name) == getattr(warm.settings, name) for name in _KERNEL_SETTINGS)
    return warm.kernel if same else make_kernel(settings, examples.items)


def start_solver(examples: TrainingSet, settings: Settings, warm: Predictor | None, stepwise: bool) -> Run:
    """The run of the solver that the settings of a kernel machine ask for."""
    warm = warm if isinstance(warm, Fit) else None
    kernel = _kernel(examples, settings, warm)
    compilation.wait_if_large(max(len(examples), len(examples.items)))
    return solver_of(settings).start(examples, settings, kernel, warm, stepwise)


def _within_steps(examples: TrainingSet, settings: Settings, limit: int) -> Sliced[Predictor]:
    """The optimum if that takes at most `limit` steps; otherwise the model after so many textbook steps."""
    run = start_solver(examples, settings, None, stepwise=False)
    while not run.done and run.iterations <= limit:
        run.work()
        yield
    if run.iterations <= limit:
        return run.fit()
    run = start_solver(examples, settings, None, stepwise=True)
    yield from run.advancing(limit)
    note = f"Solver terminated early (max_iter={limit})."
    return run.fit() if run.done else replace(run.fit(), status="stopped", note=note)


def start_machine(examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Training:
    model_type = model_type_of(settings)
    if not model_type.is_kernel_machine:
        return model_type.start(examples, settings) or _GeneratorRun(model_type.fit(examples, settings, warm))
    if settings.max_iter is not None:
        return _GeneratorRun(_within_steps(examples, settings, settings.max_iter))
    return start_solver(examples, settings, warm, stepwise=False)
