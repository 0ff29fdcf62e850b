"""Train the joint model: from an earlier one where that is quick, and otherwise afresh."""

import time
from collections.abc import Iterator

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.results.joint import JointFunction, JointMulticlass
from svmviz.engine.results.multiclass import Classes, TrainingScores
from svmviz.engine.results.predictor import NOT_VALID_NOTE, Predictor, Status
from svmviz.engine.runtime.slices import Sliced, finish, quietly
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.explicit_features import operator_for
from svmviz.engine.solvers.linear_algebra import BlockedCholesky
from svmviz.engine.solvers.low_rank import factorise
from svmviz.engine.solvers.run import WORK_SECONDS, Training
from svmviz.engine.solvers.weston_watkins import active_set, coordinate_descent, interior_point
from svmviz.engine.solvers.weston_watkins.problem import Certificate, Iterate, JointProblem
from svmviz.errors import InputError

MAX_ALPHAS = 500_000  # points times classes
MAX_GRAM_POINTS = 4000  # for coordinate descent, which holds the Gram matrix: 128 MB
MAX_UNKNOWNS = 2000  # of a Newton step: the rank of the Gram matrix, times the classes but one
_MAX_RANK = 600
_MAX_TESTED = 600  # points on which a kernel that is not valid in general is tested

_NO_MARGIN = "No hard margin: with this kernel, no functions put every point's own class ahead of the others."
_TOO_THIN = "The hard margin, if there is one, is too thin for floating point. Use a finite C."


def _refined(problem: JointProblem, alpha: Floats) -> Sliced[Iterate | None]:
    """The optimum near α, unless its b is not unique and so would depend on the start."""
    near = yield from active_set.refine(problem, Iterate(alpha, np.zeros(problem.class_count)))
    return near if near and active_set.fixes_intercepts(problem, near.alpha) else None


def _finished(problem: JointProblem, iterates: Iterator[Iterate | None]) -> Iterator[Iterate | None]:
    """The first that is close is also offered with its free α exactly on their margins."""
    is_first = True
    for iterate in iterates:
        if iterate and iterate.is_close and is_first:
            is_first = False
            yield (yield from _refined(problem, iterate.alpha))
        yield iterate


class WestonWatkinsRun(Training):
    def __init__(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> None:
        self._examples, self._settings, (self._rows,) = examples, settings, examples.weights.nonzero()
        self._classes, self._labels = np.unique(examples.labels[self._rows], return_inverse=True)
        if len(self._classes) < 2:
            raise InputError("A boundary needs two classes, and only one has points to train on.")
        if len(self._rows) * len(self._classes) > MAX_ALPHAS:
            raise InputError(
                f"Weston-Watkins takes at most {MAX_ALPHAS:,} points × classes, and there are "
                f"{len(self._rows):,} × {len(self._classes)}. Use one against one."
            )
        self._kernel = make_kernel(settings, examples.items)
        self._is_valid, self._steps = self._kernel.is_psd, 0
        self._warm = warm if isinstance(warm, JointMulticlass) else None
        self._state: tuple[JointProblem, Iterate] | None = None
        self._result: JointMulticlass | None = None
        self._work = quietly(self._solving())

    @property
    def done(self) -> bool:
        return self._result is not None

    def work(self) -> None:
        until = time.perf_counter() + WORK_SECONDS
        try:
            while self._result is None and time.perf_counter() < until:
                next(self._work)
        except StopIteration as end:
            self._result, self._warm = end.value, None

    def fit(self) -> JointMulticlass:
        return self._result or finish(self.fitting())

    def fitting(self) -> Sliced[JointMulticlass]:
        while self._state is None:
            self.work()
            yield
        problem, iterate = self._state
        model = self._result or self._model(
            problem, (yield from quietly(problem.certify(iterate))), "running"
        )
        yield from model.scores.computing()
        return model

    def _problem(self) -> Sliced[JointProblem]:
        """Its operator, and its limits on C, are those of any two-class SVM on the same points."""
        items, weights = self._examples.items[self._rows], self._examples.weights[self._rows]
        two_classes = TrainingSet(items, np.where(self._labels, 1.0, -1.0), weights)
        operator = yield from operator_for(Problem(two_classes, self._settings, self._kernel))
        return JointProblem(operator, self._labels.astype(np.int64), weights, self._settings.C)

    def _warm_start(self, problem: JointProblem) -> Floats | None:
        """The earlier α of the points that remain. One at its bound follows that bound."""
        warm, examples = self._warm, self._examples
        if warm is None or warm.status != "optimal" or warm.examples.class_count != examples.class_count:
            return None
        keys, earlier = (
            np.arange(len(each)) if each.ids is None else each.ids for each in (examples, warm.examples)
        )
        _, new, old = np.intersect1d(keys[self._rows], earlier, return_indices=True)
        alpha, known = np.zeros_like(problem.upper), warm.alpha[old][:, self._classes]
        is_bound = (known > 0) & (known / warm.settings.C >= (1 - 1e-12) * warm.examples.weights[old, None])
        growth = 1.0 if problem.is_hard or not is_bound.any() else self._settings.C / warm.settings.C
        alpha[new] = np.where(is_bound, problem.upper[new], np.minimum(growth * known, problem.upper[new]))
        return alpha

    def _iterates(self, problem: JointProblem, zero: Iterate) -> Iterator[Iterate | None]:
        """Those of one method after another, until the caller has its proof."""
        operator, count = problem.operator, problem.count
        if not self._is_valid and count <= _MAX_TESTED:
            gram, _ = yield from coordinate_descent.centred_gram(operator)
            gram += 1e-13 * count * operator.size * np.eye(count)
            self._is_valid = (yield from BlockedCholesky.of(gram)) is not None
        if self._is_valid:
            if (alpha := self._warm_start(problem)) is not None:
                yield (yield from _refined(problem, alpha))
            negligible = 0.01 * min(self._settings.tol, 1e-6) * min(1 / problem.upper.max(), operator.size)
            most = min(MAX_UNKNOWNS // (problem.class_count - 1), _MAX_RANK)
            factor = yield from factorise(operator, negligible, most)
            if len(factor.rows) < most or factor.remainder.max() <= negligible:
                yield from _finished(problem, interior_point.iterates(problem, factor))
                return
        if count > MAX_GRAM_POINTS:
            cause = "whose Gram matrix has so high a rank" if self._is_valid else "that may not be valid"
            raise InputError(
                f"With a kernel {cause}, Weston-Watkins takes at most {MAX_GRAM_POINTS:,} points, "
                f"and there are {count:,}. Use one against one."
            )
        yield from coordinate_descent.iterates(problem, zero)

    def _solving(self) -> Sliced[JointMulticlass]:
        problem, best = (yield from self._problem()), None
        zero = Iterate(np.zeros_like(problem.upper), np.zeros(problem.class_count))
        self._state = problem, zero
        for iterate in self._iterates(problem, zero):
            yield
            if iterate is None:
                continue
            self._state, self._steps = (problem, iterate), self._steps + 1
            if not iterate.is_close:
                continue
            found = yield from problem.certify(iterate)
            if abs(found.gap) <= self._settings.tol:
                status: Status = "optimal" if self._is_valid else "stationary"
                return self._model(problem, found, status, "" if self._is_valid else NOT_VALID_NOTE)
            if problem.is_hard and not self._kernel.separates and problem.proves_no_margin(iterate):
                return self._model(problem, found, "not_separable", f"{_NO_MARGIN} Use a finite C.")
            best = found if best is None or abs(found.gap) <= abs(best.gap) else best
        assert best is not None
        note = f"It stopped at a relative gap of {abs(best.gap):.1e}. Try a smaller C, or scale the features."
        return self._model(problem, best, "stopped", _TOO_THIN if problem.is_hard else note)

    def _in_full(self, table: Floats) -> Floats:
        """With zeros for the points of weight 0, and for the classes that have no points."""
        full = np.zeros((len(self._examples), self._examples.class_count))
        full[np.ix_(self._rows, self._classes)] = table
        return full

    def _model(
        self, problem: JointProblem, found: Certificate, status: Status, note: str = ""
    ) -> JointMulticlass:
        examples, classes = self._examples, [Classes(None, label) for label in self._classes.tolist()]
        functions, b = zip(*map(problem.operator.function, found.vectors, found.b.tolist()), strict=True)
        function = JointFunction(classes, examples.class_count, FunctionStack(functions))
        known = function.scores(found.scores.T) if len(self._rows) == len(examples) else None
        intercepts, w = np.full(examples.class_count, -np.inf), None
        intercepts[self._classes] = b
        if self._kernel.is_linear or self._kernel.feature_names:
            planes = [getattr(each, "plane", each) for each in functions]
            if all(hasattr(plane, "w") for plane in planes):
                w = np.zeros((examples.class_count, len(planes[0].w)))
                w[self._classes] = [plane.w for plane in planes]
        return JointMulticlass(
            examples=examples,
            settings=self._settings,
            function=function,
            scores=TrainingScores(function, examples.items, known),
            status=status,
            iterations=self._steps,
            note=note,
            w=w,
            kernel=self._kernel,
            b=intercepts,
            alpha=self._in_full(found.iterate.alpha),
            slack=self._in_full(found.slack),
            penalty_term=found.penalty_term,
            loss_term=found.loss_term,
            dual=found.dual,
            gap=found.gap,
        )
