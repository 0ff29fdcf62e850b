"""Many models of subsets of one training set, held as arrays. A `Fit` is made only when it is asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.results.predictor import Predictor, Status
from svmviz.engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Subsets:
    """Subset k is the entries starts[k]:starts[k + 1]. The other arrays have a value for each entry."""

    rows: Ints  # its index in the whole training set
    starts: Ints
    targets: Floats  # ±1, or a number to regress
    weights: Floats  # 0 holds it out: it is not trained on, but gets its f

    @classmethod
    def whole(cls, examples: TrainingSet) -> "Subsets":
        return cls(np.arange(len(examples)), np.array([0, len(examples)]), examples.targets, examples.weights)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def entries(self, k: int) -> slice:
        return slice(self.starts[k], self.starts[k + 1])

    @cached_property
    def owners(self) -> Ints:
        """For each entry, its subset."""
        return np.arange(len(self)).repeat(self.starts[1:] - self.starts[:-1])

    def training_set(self, examples: TrainingSet, k: int) -> TrainingSet:
        if self.targets is examples.targets and self.weights is examples.weights and len(self) == 1:
            return examples
        own = self.entries(k)
        rows = self.rows[own]
        return TrainingSet(
            examples.items.take(rows, axis=0),
            self.targets[own],
            self.weights[own],
            ids=rows if examples.ids is None else examples.ids[rows],
            is_balanced=examples.is_balanced,
        )


@dataclass(eq=False)
class SolvedSubsets:
    """The numbers are those of each model's `Fit`, and NaN for a model that is no kernel machine."""

    subsets: Subsets
    examples: TrainingSet
    settings: Settings
    statuses: list[Status]
    coefficients: Floats  # for each entry
    decision: Floats  # for each entry, f
    steps: Ints  # this and the next four have a value for each subset
    b: Floats
    norm_squared: Floats
    loss_term: Floats
    dual: Floats
    # The rest is set where the models were solved together.
    make_model: Callable[[int], Fit] | None = None
    make_functions: Callable[[Preprocessor | None], FunctionStack] | None = None
    from_kept_rows: Callable[[Ints, slice], Floats] | None = None  # `decision_at`; it holds the Gram matrix
    warm_start: object = None
    _models: dict[int, Predictor] = field(default_factory=dict)
    _apart: set[int] = field(default_factory=set)  # the models that were solved one by one

    def __post_init__(self) -> None:
        """A model whose w is 0 but for rounding is made at once, since only its own `Fit` has w = 0 exactly.

        Otherwise rounding would choose among the classes whose machines all give f = −1.
        """
        if self.make_model is not None:
            for k in (np.abs(self.norm_squared) < 1e-12 * self.loss_term).nonzero()[0].tolist():
                if self.statuses[k] == "optimal" and k not in self._apart:
                    self.set_model(k, self.model(k))

    @classmethod
    def blank(cls, subsets: Subsets, examples: TrainingSet, settings: Settings) -> "SolvedSubsets":
        count, entries = len(subsets), np.zeros((2, len(subsets.rows)))
        numbers = np.zeros(count, np.int64), *np.full((4, count), np.nan)
        return cls(subsets, examples, settings, ["running"] * count, *entries, *numbers)

    @property
    def penalty_term(self) -> Floats:
        terms = self.norm_squared / 2
        for k in self._apart:
            terms[k] = getattr(self._models[k], "penalty_term", np.nan)
        return terms

    @property
    def primal(self) -> Floats:
        return self.penalty_term + self.loss_term

    @property
    def is_support(self) -> Bools:
        """For each entry, whether α > 0."""
        is_support = self.coefficients != 0
        for k in self._apart:
            is_support[self.subsets.entries(k)] = getattr(self._models[k], "alpha", 0.0) > 0
        return is_support

    def set_model(self, k: int, model: Predictor) -> None:
        own = self.subsets.entries(k)
        self._models[k], self.statuses[k], self.steps[k] = model, model.status, model.iterations
        self._apart.add(k)
        self.decision[own], self.coefficients[own] = model.decision, 0.0
        if isinstance(model, Fit):
            known = model.coefficients
            self.coefficients[own] = model.alpha * model.examples.targets if known is None else known
            self.b[k], self.norm_squared[k] = model.b, model.norm_squared
            self.loss_term[k], self.dual[k] = model.loss_term, model.dual

    def model(self, k: int) -> Predictor:
        if k not in self._models:
            assert self.make_model is not None
            self._models[k] = self.make_model(k)
        return self._models[k]

    @property
    def made_models(self) -> Mapping[int, Predictor]:
        return self._models

    def functions(self, preprocessor: Preprocessor | None = None) -> FunctionStack:
        if self.make_functions is not None and not self._apart:
            return self.make_functions(preprocessor)
        shared = self.make_functions(None).functions if self.make_functions else ()
        each = [self._models[k].function if k in self._apart else shared[k] for k in range(len(self.subsets))]
        return FunctionStack(each, preprocessor)

    def decision_at(self, rows: Ints, machines: slice = slice(None)) -> Floats:
        """f of these models at these examples of the whole set, (machines, len(rows))."""
        chosen, items = range(len(self.subsets))[machines], self.examples.items
        if self.from_kept_rows is None:
            return FunctionStack([self.model(k).function for k in chosen])(items[rows])
        values = self.from_kept_rows(rows, slice(chosen.start, chosen.stop))
        for k in self._apart.intersection(chosen):
            values[k - chosen.start] = self._models[k].function(items[rows])
        return values

    def to_keep(self) -> "SolvedSubsets":
        """The same models, without the Gram matrix."""
        return replace(self, from_kept_rows=None, warm_start=None)
