"""The data, the clock and the peer that the solver benchmarks share."""

import time
import warnings

import numpy as np
from sklearn.datasets import make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, SVR

from svmviz.engine.data.training_set import TrainingSet

DATA = ("moons", "blobs")
quick = False  # set by `--quick`: the benchmarks on tables and texts leave out their slow cells


def examples_of(name, count):
    if name == "moons":
        items, labels = make_moons(count, noise=0.3, random_state=0)
    else:
        items, labels = make_blobs(count, centers=[[-1, -0.5], [1, 0.5]], random_state=0)
    return TrainingSet(items, 2.0 * labels - 1, np.ones(count))


def timed(work):
    """CPU seconds and the result. Quick work is run up to five times, and the best time counts."""
    times = []
    while len(times) < 5 and sum(times) < 0.2:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def in_turns(*works):
    """`timed` for each. They take turns, up to nine, so that all meet the same load on the machine."""
    times, results = [[] for _ in works], [None] * len(works)
    for turn in range(9):
        for place, work in enumerate(works):
            if sum(times[place]) < 0.2 or (turn < 3 and sum(times[place]) < 2):
                start = time.process_time()
                results[place] = work()
                times[place].append(time.process_time() - start)
    return list(zip(map(min, times), results, strict=True))


def geometric_mean(ratios):
    return float(np.exp(np.mean(np.log(ratios))))


def fitted(model, *data):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return model.fit(*data)


def libsvm(examples, settings):
    """Seconds and model at LIBSVM's default tolerance. The cap on iterations can only shorten its time."""
    cap = min(1_000_000, 1_000_000_000 // len(examples))
    chosen = {"kernel": settings.kernel, "C": settings.C, "gamma": settings.gamma, "max_iter": cap}
    model = SVR(epsilon=settings.epsilon, **chosen) if settings.task == "regress" else SVC(**chosen)
    return timed(lambda: fitted(model, examples.items, examples.targets))


def gap_of(model, fit):
    """The relative duality gap of the peer's classifier, on the problem that `fit` solves."""
    examples, signed = fit.examples, model.dual_coef_[0]
    values = fit.kernel.matvec(model.support_vectors_, signed, examples.items)
    half_norm = signed @ values[model.support_] / 2
    primal = half_norm + fit.upper @ np.maximum(0, 1 - examples.targets * (values + model.intercept_[0]))
    return (primal - (np.abs(signed).sum() - half_norm)) / primal
