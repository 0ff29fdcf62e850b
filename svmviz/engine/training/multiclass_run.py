"""Train the machines of a multiclass model, on all cores."""

import time
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel, parameters, resolve_gamma
from svmviz.engine.results.multiclass import Classes, Machine, Multiclass, MulticlassFunction, TrainingScores
from svmviz.engine.results.predictor import Predictor, Status
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import Sliced, finish, spans
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.run import Training
from svmviz.engine.training.machine import start_machine
from svmviz.errors import InputError

_WORST_FIRST: tuple[Status, ...] = ("running", "not_separable", "stopped", "stationary", "optimal")
_STATE_EFFORT = 2e5  # nanoseconds to start a machine and make its present model
_FREE_SECONDS = 0.01  # a running state that takes longer to make is reused, so that the solver is not starved


def machine_classes(examples: TrainingSet, settings: Settings) -> list[Classes]:
    """The machines that are needed for the classes that have points."""
    present = np.unique(examples.targets[examples.weights > 0]).astype(int).tolist()
    if len(present) < 2:
        raise InputError("A boundary needs two classes, and only one has points to train on.")
    if settings.multiclass == "ovr":
        return [Classes(None, label) for label in present]
    return [Classes(*pair) for pair in combinations(present, 2)]


def _with_common_gamma(settings: Settings, examples: TrainingSet) -> Settings:
    """Every machine takes the γ of the whole set, as in scikit-learn."""
    if not isinstance(settings.gamma, str) or "gamma" not in parameters(settings.kernel):
        return settings
    make_kernel(settings, examples.items)  # refuses points that are too large or small for gamma="scale"
    return replace(settings, gamma=resolve_gamma(settings.gamma, examples.items))


def _two_class_set(examples: TrainingSet, classes: Classes) -> tuple[Ints, TrainingSet]:
    rows = np.flatnonzero(classes.includes(examples.targets))
    items = examples.items if len(rows) == len(examples) else examples.items.take(rows, axis=0)
    signs = np.where(examples.targets[rows] == classes.positive, 1.0, -1.0)
    ids = rows if examples.ids is None else examples.ids[rows]
    return rows, TrainingSet(items, signs, examples.weights[rows], ids=ids)


def _smaller_share(classes: Classes, totals: Floats) -> float:
    """The smaller side's share of a machine's weight, given the weight of each class."""
    share = totals[classes.positive] / totals[classes.includes(np.arange(len(totals)))].sum()
    return float(min(share, 1 - share))


def _same_examples(one: TrainingSet, other: TrainingSet) -> bool:
    columns = ("ids", "targets", "weights", "items")
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in columns)


@dataclass(frozen=True)
class _Finished(Training):
    """A machine that needs no more training."""

    model: Predictor
    done = True

    def work(self) -> None:
        pass

    def fit(self) -> Predictor:
        return self.model


class MulticlassRun(Training):
    """A machine whose examples and settings are those of the warm start is kept as it is."""

    def __init__(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> None:
        self._examples, self._settings = examples, settings
        compilation.wait_if_large(len(examples))
        self._machine_settings = _with_common_gamma(settings, examples)
        self._classes = machine_classes(examples, settings)
        earlier = warm.machines if isinstance(warm, Multiclass) else ()
        self._warm = {machine.classes: machine.model for machine in earlier}
        self._earlier_functions = warm.function.machine_functions if isinstance(warm, Multiclass) else None
        self._runs: dict[Classes, tuple[Ints, Training]] = {}
        self._result: Multiclass | None = None
        self._running: Multiclass | None = None
        self._reuse_seconds = 0.0  # of work, before `_running` is made again
        self._work = self._training()

    @property
    def done(self) -> bool:
        return self._result is not None

    def work(self) -> None:
        began = time.perf_counter()
        next(self._work, None)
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
            running = replace((yield from self._combining()), status="running", note="")
            yield from running.scores.computing()
            self._running, self._reuse_seconds = running, 3 * (time.perf_counter() - began - _FREE_SECONDS)
        return self._running

    def _title(self, classes: Classes) -> str:
        return f"In the machine “{classes.title(self._examples.names)}”"

    def _run(self, classes: Classes) -> tuple[Ints, Training]:
        """A machine's rows and its run, which is started when first asked for."""
        if classes not in self._runs:
            rows, examples = _two_class_set(self._examples, classes)
            self._runs[classes] = rows, self._started(classes, examples)
        return self._runs[classes]

    def _started(self, classes: Classes, examples: TrainingSet) -> Training:
        warm = self._warm.pop(classes, None)
        if warm is not None and _same_examples(warm.examples, examples):
            if warm.settings == self._machine_settings and warm.status != "running":
                return _Finished(warm)
            examples = warm.examples  # the solvers reuse more when it is the very same object
        usable = None if warm is None or warm.status == "not_separable" else warm
        try:
            return start_machine(examples, self._machine_settings, usable)
        except InputError as error:
            raise InputError(f"{self._title(classes)}: {error}") from None

    def _training_machine(self, classes: Classes) -> Sliced[None]:
        rows, run = self._run(classes)
        try:
            while not run.done:
                run.work()
                yield
            self._runs[classes] = rows, _Finished(run.fit())
        except InputError as error:
            raise InputError(f"{self._title(classes)}: {error}") from None

    def _training(self) -> Sliced[None]:
        # The most unequal pair has the smallest feasible ν, so its error is the one that holds for all.
        totals = np.bincount(self._examples.labels, self._examples.weights).astype(float)
        order = sorted(self._classes, key=lambda classes: _smaller_share(classes, totals))
        counts = np.bincount(self._examples.labels)
        largest = np.sort(counts)[-2:].sum() if order[0].negative is not None else counts.sum()
        yield from in_parallel(map(self._training_machine, order), int(largest))
        self._result = yield from self._combining()

    def _combining(self) -> Sliced[Multiclass]:
        """The model that the machines make in their present states."""
        machines = []
        for some in spans(len(self._classes), _STATE_EFFORT):
            for classes in self._classes[some]:
                rows, run = self._run(classes)
                machines.append(Machine(classes, rows, run.fit()))
            yield
        function = MulticlassFunction(machines, self._examples.class_count)
        if self._earlier_functions is not None:
            function.machine_functions.reuse_grids_of(self._earlier_functions)
        known = None
        if not function.is_voting:  # each machine already has its f at every item
            known = function.scores(np.array([machine.model.decision for machine in machines]))
        worst = min(machines, key=lambda machine: _WORST_FIRST.index(machine.model.status))
        return Multiclass(
            examples=self._examples,
            settings=self._settings,
            function=function,
            scores=TrainingScores(function, self._examples.items, known),
            machines=tuple(machines),
            status=worst.model.status,
            iterations=sum(machine.model.iterations for machine in machines),
            note=worst.model.note and f"{self._title(worst.classes)}: {worst.model.note}",
        )
