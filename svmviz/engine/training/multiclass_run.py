"""Train the machines of a model of three or more classes."""

import time
from dataclasses import replace

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.results.subsets import SolvedSubsets
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.run import WORK_SECONDS, Training
from svmviz.engine.training.subsets import SubsetsRun, SubsetTrainer, class_subsets

_FREE_SECONDS = 0.01  # a running state that takes longer to make is reused, so that the solver is not starved
_FEW_MACHINES = 45  # with more, solving all together is quicker than finding those that an edit touched
_LARGE_MACHINE = 1000  # examples; from here on, warm starts one by one are quicker than a cold batch


class MulticlassRun(Training):
    """After an edit, a machine whose examples and settings are those of the warm start is kept as it is."""

    def __init__(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> None:
        self._examples, self._settings = examples, settings
        trainer = SubsetTrainer(examples, settings)
        classes, subsets = class_subsets(examples, settings)
        self._classes, earlier, together = classes, {}, trainer.can_share(subsets, trainer.settings)
        self._earlier_functions = warm.function.machine_functions if isinstance(warm, Multiclass) else None
        if isinstance(warm, Multiclass) and warm.solved is not None:
            is_edit = warm.solved.settings == trainer.settings and len(classes) <= _FEW_MACHINES
            if is_edit or not together or len(subsets.rows) >= _LARGE_MACHINE * len(classes):
                models = {machine.classes: machine.model for machine in warm.machines}
                earlier, together = (
                    {k: models[each] for k, each in enumerate(classes) if each in models},
                    False,
                )
        self._run = SubsetsRun(
            trainer, subsets, trainer.settings, earlier, lambda k: classes[k].prefix(examples.names)
        )
        self._work = self._run.training(together=together)
        self._result: Multiclass | None = None
        self._running: Multiclass | None = None
        self._reuse_seconds = 0.0  # of work, before `_running` is made again

    @property
    def done(self) -> bool:
        return self._result is not None

    def work(self) -> None:
        began = time.perf_counter()
        try:
            while self._result is None and time.perf_counter() < began + WORK_SECONDS:
                next(self._work)
        except StopIteration as end:
            self._result = self._model(end.value)
        self._reuse_seconds -= time.perf_counter() - began

    def fit(self) -> Multiclass:
        return self._result or finish(self.fitting())

    def fitting(self) -> Sliced[Multiclass]:
        """With its scores, so that a view need not compute them."""
        if self._result is not None:
            yield from self._result.scores.computing()
            return self._result
        if self._running is None or self._reuse_seconds <= 0:
            began = time.perf_counter()
            running = replace(self._model((yield from self._run.state())), status="running", note="")
            yield from running.scores.computing()
            self._running, self._reuse_seconds = running, 3 * (time.perf_counter() - began - _FREE_SECONDS)
        return self._running

    def _model(self, solved: SolvedSubsets) -> Multiclass:
        model = Multiclass.of(self._examples, self._settings, self._classes, solved.to_keep())
        if self._earlier_functions is not None:
            model.function.machine_functions.reuse_grids_of(self._earlier_functions)
        return model
