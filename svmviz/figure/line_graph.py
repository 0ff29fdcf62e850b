"""The curves over a number line: f(x), and the term that each support vector adds to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.multiclass import Classes, Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.calibration import machine_values
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome

MOST_TERMS, MOST_MACHINES = 40, 10  # that get a curve


@dataclass(frozen=True, eq=False)
class LineGraph:
    """Each curve is a row of heights over `xs`, with NaN where the kernel has no value."""

    xs: Floats
    machines: Floats  # f of each; none of a model that has no machines, or too many
    terms: Floats  # c·K(support vector, x) of those with the largest |c|; f is b and the sum of them all
    coefficients: Floats  # c of each term
    term_count: int  # how many there are in all


def _heights(function: Callable[[Floats], Floats], xs: Floats, points: Floats) -> Floats:
    """A kernel such as features(log(x1)) has no value in part of the view: then only among the points."""
    with np.errstate(over="ignore", invalid="ignore"):
        try:
            return function(xs[:, None].copy())
        except InputError:
            inside = xs.clip(points.min(), points.max())
            return np.where(inside == xs, function(inside[:, None]), np.nan)


def sides_of(model: Predictor | None) -> Sequence[Classes]:
    """For each f of a model of many classes, the classes that it speaks against and for."""
    return model.function.classes if isinstance(model, Multiclass) else ()


def line_graph(outcome: Outcome, xs: Floats) -> LineGraph:
    model, fit, points, none = outcome.model, outcome.machine, outcome.places[:, 0], np.empty((0, len(xs)))
    assert model is not None
    has_curves = not outcome.scene.is_multiclass or 0 < len(sides_of(model)) <= MOST_MACHINES
    machines = _heights(lambda rows: machine_values(model.function, rows), xs, points) if has_curves else none
    if fit is None or fit.coefficients is None or not fit.has_support:
        return LineGraph(xs, machines, none, np.empty(0), 0)
    count = int(np.count_nonzero(fit.coefficients))
    largest = np.argsort(-np.abs(fit.coefficients), kind="stable")[: min(count, MOST_TERMS)]
    centres, coefficients = fit.examples.items[largest], fit.coefficients[largest]
    kernels = (
        _heights(lambda rows: fit.kernel.matrix(centres, fit.preprocessor(rows)), xs, points)
        if count
        else none
    )
    return LineGraph(xs, machines, coefficients[:, None] * kernels, coefficients, count)
