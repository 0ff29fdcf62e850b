"""Starting with no earlier α: from zero, or from the answer on a sample of the examples."""

from dataclasses import replace

import numpy as np

from svmviz.engine.fit import Fit
from svmviz.engine.slices import Sliced
from svmviz.engine.solvers.dual.certificate import assess
from svmviz.engine.solvers.dual.decomposition import Descent
from svmviz.engine.solvers.dual.explicit_features import space_of
from svmviz.engine.solvers.dual.kernel_operator import Space
from svmviz.engine.solvers.dual.primal_estimate import Guide
from svmviz.engine.solvers.dual.problem import pose
from svmviz.engine.solvers.dual.results import Job
from svmviz.engine.solvers.dual.warm_start import rebalance
from svmviz.engine.training_set import Examples

_THINNING = 4
_SMALLEST = 150  # examples in a sample
_ROUGH = 1e-2  # a sample's answer is only a guess at the whole's, so it need not be exact


def from_zero(job: Job, space: Space) -> Sliced[Descent]:
    dual, tol = job.dual, job.settings.tol
    model = yield from space.model(
        np.zeros(dual.items), 0.0 if dual.hard else float(dual.upper.max()) / dual.unit
    )
    return Descent(dual, space, tol, assess(dual, np.zeros(len(dual)), model, tol))


def sample_of(job: Job) -> Job | None:
    """A quarter of the examples with four times the weight, which have nearly the same f."""
    examples = job.examples
    present = np.flatnonzero(examples.weights)
    if job.dual.hard or not job.kernel.valid or len(present) < _THINNING * _SMALLEST:
        return None
    # Steps of the golden ratio are spread evenly, and fall in with no pattern in the order of the examples.
    turns = np.arange(len(present)) * 0.6180339887498949
    chosen = present[turns - np.floor(turns) < 1 / _THINNING]
    targets, weights = examples.targets[chosen], examples.weights[chosen] * (len(present) / len(chosen))
    if job.settings.model_type.has_classes and abs(targets.sum()) == len(targets):
        return None
    if examples.pairs is None:
        sample = Examples(examples.items.take(chosen, axis=0), targets, weights)
    else:
        sample = Examples(examples.items, targets, weights, examples.pairs[chosen])
    if weights.max() * job.settings.C > 1e100:
        return None
    return Job(sample, replace(job.settings, tol=_ROUGH), job.kernel, pose(sample, job.settings))


def from_sample(job: Job, rough: Fit, picture: Fit) -> Sliced[Descent]:
    """Put at its bound every α whose example has slack under the sample's f."""
    dual, tol = job.dual, job.settings.tol
    space = yield from space_of(job.kernel, job.examples.items)
    free = int(np.count_nonzero(rough.free))
    if np.count_nonzero(rough.bound) < 2 * free:  # too few α are at their bounds for that guess to help
        descent = yield from from_zero(job, space)
        descent.breadth = max(descent.breadth, min(4 * free, 2500))
        return descent
    guide = Guide.drawn(dual, picture)
    beta = np.where(guide.excess > 0, dual.upper, dual.lower)
    yield
    rebalance(dual, beta, guide.excess)
    model = yield from space.model(dual.coefficients(beta), float(dual.upper.max()) / dual.unit)
    yield
    return Descent(
        dual, space, tol, assess(dual, beta, model, tol), guide, breadth=64 + int(3 * len(dual) ** 0.5)
    )
