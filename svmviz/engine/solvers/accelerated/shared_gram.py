"""Turn subsets of a training set into one batch for `gram_rounds`, and its arrays back into models."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.preprocessing.preprocessor import Preprocessor
from svmviz.engine.problems.dual import NU_CLASSES, Dual
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.problems.problem import Problem, build_dual, upper_bounds
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.results.subsets import SolvedSubsets, Subsets
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import Sliced, finish, spans
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.accelerated import gram_rounds
from svmviz.engine.solvers.accelerated.fits import final_fit, fit_of
from svmviz.engine.solvers.accelerated.gram_rounds import CERTIFIED, RECORD, Records, Variables
from svmviz.engine.solvers.accelerated.warm_start import MAX_C_FACTOR
from svmviz.engine.solvers.certificate import iterate_at
from svmviz.engine.solvers.explicit_features import ExplicitOperator, operator_for
from svmviz.engine.solvers.operators import KernelOperator
from svmviz.engine.solvers.row_cache import RowCache

_CACHED_ITEMS = 400  # their Gram matrix fits in the processor's cache, where its order does not matter
_DUAL_NS = 5e4  # nanoseconds to build one dual by itself


@jit()
def _carry_over(old: Variables, earlier: Records, new: Variables, records: Records, factor: float) -> None:
    """Start each dual from its certified solution at a C that was smaller by `factor`.

    Where no α was at its bound and all still fit, they stay as they are. Otherwise they are scaled with C.
    """
    for p in range(len(records)):
        record, before, must_scale = records[p], earlier[p], records[p]["total"] != 0
        if before["status"] != CERTIFIED:
            continue
        for k in range(record["start"], record["end"]):
            beta = old.beta[k]
            is_bound = (beta != 0) & ((beta == old.lower[k]) | (beta == old.upper[k]))
            must_scale |= is_bound | (beta < new.lower[k]) | (beta > new.upper[k])
        if must_scale and len(new.ridge):
            continue
        scale = factor if must_scale else 1.0
        for k in range(record["start"], record["end"]):
            beta, lower, upper = old.beta[k], new.lower[k], new.upper[k]
            moved = min(max(scale * beta, lower), upper)
            moved = upper if beta == old.upper[k] else lower if beta == old.lower[k] else moved
            new.beta[k] = new.applied[k] = moved
            new.values[k] = scale * old.values[k]
        record["drift"] = scale * (before["drift"] + before["reach"] / 4)


@dataclass(eq=False)
class Batch:
    """The duals of some subsets, one after another."""

    examples: TrainingSet
    settings: Settings
    operator: KernelOperator
    places: Ints  # for each example, its item in the operator
    subsets: Subsets
    entry: Ints  # for each variable, its entry in `subsets`
    starts: Ints  # where the variables of each subset begin, and where the last end
    variables: Variables
    records: Records
    dual: Dual | None  # that of the only subset, if there is one

    def copy(self) -> "Batch":
        """As it is between two slices, at the β whose f is known."""
        own = self.variables
        variables = own._replace(beta=own.applied.copy(), values=own.values.copy())
        return replace(self, variables=variables, records=self.records.copy())

    def start_from(self, earlier: "Batch") -> None:
        """Scale the α of the same subsets at another C, so that those at their bounds stay there."""
        alpha_bound, is_squared = model_type_of(self.settings).alpha_bound, len(self.variables.ridge) > 0
        factor = 1.0 if is_squared else alpha_bound(self.settings) / alpha_bound(earlier.settings)
        if 1 / MAX_C_FACTOR <= factor <= MAX_C_FACTOR:
            _carry_over(earlier.variables, earlier.records, self.variables, self.records, factor)

    @cached_property
    def scales(self) -> Floats:
        """For each subset, the factor from the dual's f to the model's: 1/ρ in ν-SVC."""
        records = self.records
        if records["kind"][0] != NU_CLASSES:
            return np.ones(len(records))
        return 1 / np.where(records["f_scale"] > 0, records["f_scale"], 1.0)

    @cached_property
    def intercepts(self) -> Floats:
        """For each subset, what is added to Σ cK on the operator's kernel to give f."""
        return (self.records["intercept"] + self.records["offset"]) * self.scales

    def sums(self, cache: RowCache, machines: slice, columns: Ints, ranges: Ints) -> Floats:
        own, starts = self.variables, self.starts[machines.start : machines.stop + 1]
        return gram_rounds.kernel_sums(
            cache.values, cache.slots, own.item, own.applied, starts, columns, ranges
        )

    def decision_at(self, cache: RowCache, rows: Ints, machines: slice) -> Floats:
        ranges = np.zeros((2, machines.stop - machines.start), np.int64)
        ranges[1] = len(rows)
        values = self.sums(cache, machines, self.places[rows], ranges).reshape(ranges.shape[1], len(rows))
        return values * self.scales[machines, None] + self.intercepts[machines, None]

    def functions(self, coefficients: Floats, preprocessor: Preprocessor | None) -> FunctionStack:
        operator = self.operator
        table = self.subsets.starts, self.places[self.subsets.rows], coefficients, self.intercepts
        if isinstance(operator, ExplicitOperator):
            return FunctionStack.shared(
                operator.kernel, operator.features.T, *table, preprocessor, operator.centre
            )
        return FunctionStack.shared(operator.shifted, operator.items, *table, preprocessor)  # type: ignore[attr-defined]

    def fit(self, k: int) -> Fit:
        """The model of one subset, as its own solve would have returned it."""
        examples = self.subsets.training_set(self.examples, k)
        problem, record = Problem(examples, self.settings, self.operator.kernel, self.dual), self.records[k]
        own, dual = slice(record["start"], record["end"]), problem.dual
        beta, values = self.variables.beta[own].copy(), self.variables.values[own]
        with np.errstate(all="ignore"):
            is_whole = examples is self.examples and not examples.is_multiclass
            operator = self.operator if is_whole else finish(operator_for(problem))
            if record["status"] != CERTIFIED:
                iterate = finish(iterate_at(dual, operator, beta, problem.tol, 0.0))
                return fit_of(problem, operator, iterate, int(record["steps"]))
            is_same = type(operator) is type(self.operator)
            solver = finish(
                gram_rounds.hand_over(dual, operator, problem.tol, beta, values if is_same else None, record)
            )
            finish(solver.run())
            return final_fit(problem, solver, solver.steps)

    def solved(self, cache: RowCache | None) -> Sliced[SolvedSubsets]:
        """A subset that is not certified is `running`. With no `cache`, held-out entries get only b."""
        subsets, records, own, scales = self.subsets, self.records, self.variables, self.scales
        values = np.zeros(len(subsets.rows))
        values[self.entry] = own.values
        if cache is not None and not subsets.weights.all():
            held_out = (subsets.weights == 0).nonzero()[0]
            edges, columns = held_out.searchsorted(subsets.starts), self.places[subsets.rows[held_out]]
            for some in spans(len(records), 0.3 * len(held_out) * len(own.beta) / len(records) ** 2):
                ranges = np.stack([edges[some], edges[1:][some]])
                values[held_out[edges[some.start] : edges[some.stop]]] = self.sums(
                    cache, some, columns, ranges
                )
                yield
        coefficients = np.asarray(np.bincount(self.entry, own.applied, len(values)), float)
        loss, dual = records["loss"], records["dual"]
        if records["kind"][0] == NU_CLASSES:  # its objectives become those of the C-SVM at C = 1/ρ
            coefficients, values = coefficients * scales[subsets.owners], values * scales[subsets.owners]
            loss, dual = ((each * scales + 2 * records["total"]) * scales for each in (loss, dual))
        b = self.intercepts
        if isinstance(self.operator, ExplicitOperator):
            on_centre = self.operator.centre @ self.operator.features
        else:
            on_centre = self.operator.shifted.dropped_terms(self.operator.items)  # type: ignore[attr-defined]
        if on_centre is not None:
            b = b - np.bincount(subsets.owners, coefficients * on_centre[self.places[subsets.rows]], len(b))
        return SolvedSubsets(
            subsets,
            self.examples,
            self.settings,
            ["optimal" if status == CERTIFIED else "running" for status in records["status"].tolist()],
            coefficients,
            values + self.intercepts[subsets.owners],
            records["steps"].copy(),
            b.copy(),
            records["norm_squared"] * scales * scales,
            loss.copy(),
            dual.copy(),
            make_model=self.fit,
            make_functions=partial(self.functions, coefficients),
            from_kept_rows=None if cache is None else partial(self.decision_at, cache),
            warm_start=self,
        )


class SharedGram:
    """The kernel rows of one training set, which serve any number of batches, one at a time."""

    def __init__(self, examples: TrainingSet, kernel: Kernel) -> None:
        self._examples, self._sorted, self._kernel = examples, examples, kernel
        self._places = np.arange(len(examples))
        if examples.is_multiclass and len(examples) > _CACHED_ITEMS and not kernel.is_stored:
            order = examples.targets.argsort(kind="stable")  # a pair of classes then reads adjacent values
            self._sorted = TrainingSet(
                examples.items[order], examples.targets[order], examples.weights[order]
            )
            self._places = order.argsort()
        self._operator: KernelOperator | None = None
        self.cache: RowCache | None = None

    def _duals(self, subsets: Subsets, settings: Settings) -> Sliced[list[Dual]]:
        """Where no sum of α is fixed, one dual of all the entries serves for every subset."""
        entries = TrainingSet(subsets.rows[:, None], subsets.targets, subsets.weights)
        model_type = model_type_of(settings)
        if not model_type.fixed_sums and len(subsets) > 1:
            upper = upper_bounds(entries, settings)
            (present,) = upper.nonzero()
            if len(present):
                return [model_type.build_dual(entries, settings, present, upper[present])]
        duals = []
        for some in spans(len(subsets), _DUAL_NS):
            for own in map(subsets.entries, range(some.start, some.stop)):
                part = TrainingSet(entries.items[own], entries.targets[own], entries.weights[own])
                duals.append(build_dual(part, settings))
            yield
        return duals

    def batch(self, subsets: Subsets, settings: Settings) -> Sliced[Batch]:
        duals, count = (yield from self._duals(subsets, settings)), len(subsets)
        dual, records = duals[0], np.empty(count, RECORD)
        if len(duals) > 1:
            entry = np.concatenate([each.example + subsets.starts[k] for k, each in enumerate(duals)])
            variables = Variables(*map(np.concatenate, zip(*map(Variables.at_start, duals), strict=True)))
        else:
            if dual.has_tube and count > 1:  # the two α of an entry must lie in its subset's range
                dual = dual.part(np.argsort(subsets.owners[dual.example], kind="stable"))
            entry, variables = dual.example, Variables.at_start(dual)
        records[:] = [gram_rounds.record_of(each) for each in duals]
        starts = np.array([0, len(entry)])
        if count > 1:
            starts = subsets.owners[entry].searchsorted(np.arange(count + 1))
            records["start"], records["end"] = starts[:-1], starts[1:]
        if len(duals) < count:
            records["split"] = starts[1:] - starts[:-1]
        if self._operator is None:
            problem = Problem(self._sorted, settings, self._kernel, dual)
            self._operator = yield from operator_for(problem, may_map=False)
        variables, only = (
            Variables(self._places[subsets.rows[entry]], *variables[1:]),
            dual if count == 1 else None,
        )
        return Batch(
            self._examples,
            settings,
            self._operator,
            self._places,
            subsets,
            entry,
            starts,
            variables,
            records,
            only,
        )

    def solve(self, batch: Batch, needs_most_rows: bool) -> Sliced[None]:
        if self.cache is None:
            self.cache = yield from gram_rounds.cache_for(batch.operator, needs_most_rows)
        lengths, tol = batch.operator.lengths, batch.settings.tol
        yield from gram_rounds.take_rounds(self.cache, lengths, batch.variables, batch.records, tol)
