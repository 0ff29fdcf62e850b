"""Regression at n = 5,000 against SVR, and ranking with 20,000 pairs beside LinearSVC on the differences."""

from functools import partial
from itertools import product

import numpy as np
from sklearn.svm import LinearSVC

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.benchmarks import peer
from tests.benchmarks.large import peak_megabytes


def regression():
    random, ratios = np.random.default_rng(0), []
    x = random.uniform(-3, 3, (5000, 1))
    examples = TrainingSet(
        x, np.sin(2 * x[:, 0]) + x[:, 0] / 2 + random.normal(0, 0.3, len(x)), np.ones(len(x))
    )
    for kernel, C in product(("linear", "rbf"), (1.0, 100.0)):
        settings = Settings(task="regress", loss="epsilon", kernel=kernel, C=C, tol=1e-3)
        ours, fit = peer.timed(partial(solve, examples, settings))
        assert fit.status == "optimal"
        theirs, _ = peer.libsvm(examples, settings)
        ratios.append(theirs / ours)
        print(
            f"regress {kernel:6} C = {C:3g}  ours {1e3 * ours:5.1f} ms  SVR {1e3 * theirs:5.0f} ms",
            flush=True,
        )
    print(f"Geometric mean: {peer.geometric_mean(ratios):.0f} (target 5)")


def ranked(count):
    """Pairs of 1,000 items, each judged with its own noise, so that some contradict others."""
    random = np.random.default_rng(0)
    items, first = random.normal(size=(1000, 2)), random.integers(0, 1000, count)
    pairs = np.column_stack([first, (first + random.integers(1, 1000, count)) % 1000])
    lead = (items[pairs[:, 0]] - items[pairs[:, 1]]) @ [1.0, 0.5] + random.normal(0, 0.5, count)
    return TrainingSet(
        items, np.ones(count), np.ones(count), np.where(lead[:, None] > 0, pairs, pairs[:, ::-1])
    )


def ranking():
    examples = ranked(20_000)
    signs = np.resize([1.0, -1.0], len(examples))  # LinearSVC wants two classes
    differences = signs[:, None] * examples.scores(examples.items)
    for kernel, C in product(("linear", "rbf"), (1.0, 100.0)):
        settings = Settings(task="rank", kernel=kernel, C=C, tol=1e-3)
        ours, fit = peer.timed(partial(solve, examples, settings))
        assert fit.status == "optimal"
        line = (
            f"rank {kernel:6} C = {C:3g}  ours {1e3 * ours:5.1f} ms  "
            f"peak {peak_megabytes(examples, settings):.1f} MB "
            f"({peak_megabytes(ranked(80_000), settings):.1f} with four times the pairs)"
        )
        if kernel == "linear":
            model = LinearSVC(C=C, loss="hinge", fit_intercept=False, random_state=0)
            theirs, _ = peer.timed(partial(peer.fitted, model, differences, signs))
            w = model.coef_[0]
            excess = (w @ w / 2 + C * np.maximum(0, 1 - signs * (differences @ w)).sum()) / fit.primal - 1
            line += f"  LinearSVC {1e3 * theirs:.1f} ms, its objective {excess:+.0e} of ours"
        print(line, flush=True)


def run():
    regression()
    ranking()
