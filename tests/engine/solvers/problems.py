"""Random problems, and a check of a Fit that trusts nothing but its function and its α."""

import numpy as np
import pytest

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from tests import reference

SOLVERS = ("smo", "interior-point")
KERNELS = ("linear", "poly", "rbf", "laplacian")
TASKS = ("classify", "regress", "rank")
COMBINATIONS = [(s, t) for s in (*SOLVERS, "platt") for t in TASKS if (s, t) != ("platt", "rank")]
MODELS = {
    "hinge": {},
    "squared hinge": {"loss": "squared_hinge"},
    "nu": {"nu": 0.6},
    "tube": {"task": "regress", "loss": "epsilon"},
    "nu tube": {"task": "regress", "loss": "epsilon", "nu": 0.4},
    "ridge": {"task": "regress", "loss": "square"},
    "one class": {"task": "one_class", "nu": 0.3},
    "rank": {"task": "rank"},
}


def settings_for(task="classify", **chosen):
    return Settings(task=task, loss="epsilon" if task == "regress" else "hinge", **chosen)


def problem(seed, count=30, task="classify", noise=0.5, columns=2):
    random = np.random.default_rng(seed)
    items = random.normal(size=(count, columns))
    score = items @ random.normal(size=columns) + noise * random.normal(size=count)
    if task == "rank":
        first = random.integers(0, count, 2 * count)
        pairs = np.column_stack([first, (first + random.integers(1, count, len(first))) % count])
        pairs = np.where((score[pairs[:, :1]] > score[pairs[:, 1:]]), pairs, pairs[:, ::-1])
        return TrainingSet(items, np.ones(len(pairs)), np.ones(len(pairs)), pairs, np.arange(len(pairs)))
    targets = score if task == "regress" else np.where(score > np.median(score), 1.0, -1.0)
    return TrainingSet(items, targets, np.ones(count), ids=np.arange(count))


def finished(run):
    while not run.done:
        run.work()
    return run.fit()


def assert_certified(fit, matrix=None):
    """Work the duality gap out afresh, on scikit-learn's Gram matrix."""
    examples, settings, coefficients = fit.examples, fit.settings, fit.coefficients
    assert fit.status == "optimal", fit.note
    assert ((fit.alpha >= 0) & (fit.alpha <= fit.upper)).all()
    assert abs(coefficients.sum()) <= 1e-9 * fit.alpha.sum()
    matrix = reference.gram(settings, examples.items) if matrix is None else matrix
    decision, norm = fit.function(examples.items), coefficients @ matrix @ coefficients
    np.testing.assert_allclose(decision, matrix @ coefficients + fit.b, atol=1e-6, rtol=1e-6)
    np.testing.assert_allclose(decision, fit.decision, atol=1e-7, rtol=1e-7)
    if settings.task == "regress":
        slack = np.maximum(0, np.abs(decision - examples.targets) - settings.epsilon)
        dual = examples.targets @ coefficients - settings.epsilon * fit.alpha.sum() - norm / 2
    else:
        slack = np.maximum(0, 1 - examples.targets * examples.scores(decision))
        dual = fit.alpha.sum() - norm / 2
    np.testing.assert_allclose(fit.slack, slack, atol=1e-7)
    primal = norm / 2 + (fit.upper @ slack if np.isfinite(settings.C) else 0)
    assert [primal, dual, fit.dual] == pytest.approx([fit.primal] * 3, rel=1.5 * settings.tol)
