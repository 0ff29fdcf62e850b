"""A cold fit against LIBSVM where the Gram matrix is far from low rank: a large γ, or many columns."""

from functools import partial

import numpy as np
from sklearn.datasets import make_classification

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.benchmarks import peer


def table(count, columns):
    items, labels = make_classification(
        count, columns, n_informative=columns // 2, flip_y=0.05, random_state=0
    )
    return TrainingSet(items / items.std(axis=0), 2.0 * labels - 1, np.ones(count))


def problems():
    for count in (1000, 5000):
        for gamma in (100.0, 1e4):
            yield f"moons, γ = {gamma:g}", peer.examples_of("moons", count), "rbf", gamma
        for columns in (20, 200):
            yield f"{columns} columns", table(count, columns), "rbf", "scale"
        yield "20 columns, poly", table(count, 20), "poly", "scale"
        yield "50 columns, linear", table(count, 50), "linear", "scale"


def run():
    ratios = []
    for name, examples, kernel, gamma in problems():
        for C in (1.0, 100.0):
            settings = Settings(kernel=kernel, gamma=gamma, C=C, tol=1e-3)
            ours, fit = peer.timed(partial(solve, examples, settings))
            assert fit.status == "optimal"
            theirs, model = peer.libsvm(examples, settings)
            ratios.append(theirs / ours)
            print(
                f"{name:18} n = {len(examples):4}  C = {C:3g}  {fit.free.sum():4} free  "
                f"ours {1e3 * ours:7.1f} ms  peer {1e3 * theirs:7.1f} ms, "
                f"gap {peer.gap_of(model, fit):.0e}  ratio {ratios[-1]:5.1f}",
                flush=True,
            )
    print(f"Geometric mean: {peer.geometric_mean(ratios):.1f}; lowest: {min(ratios):.1f} (target 1)")
