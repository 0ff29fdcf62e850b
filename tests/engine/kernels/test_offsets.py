"""Moving a column far from 0 changes no model that it should not."""

import numpy as np
import pytest

import svmviz
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve

KERNELS = ["rbf", "laplacian", "linear", "2*rbf", "rbf + linear", "1 + 2*linear", "features(x1, x2^2)"]


def problem(columns, offset=0.0):
    """The values have few digits, so that adding the offset rounds none."""
    X = np.round(np.random.default_rng(0).normal(size=(150, columns)) * 1024) / 1024
    return X + offset * (np.arange(columns) == 0), X[:, 0] * X[:, 1] + X[:, 0]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("columns", "offset"), [(2, 1e9), (20, 1e6)])
@pytest.mark.parametrize("edges", [[0], [-1, 0]])
def test_f_is_the_same(kernel, columns, offset, edges):
    (X, target), far = problem(columns), problem(columns, offset)[0]
    near, moved = (
        svmviz.fit(each, np.digitize(target, edges), kernel=kernel, gamma=0.3) for each in (X, far)
    )
    assert moved.status == "optimal"
    np.testing.assert_allclose(moved.decision_function(far), near.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("edges", [[0], [-1, 0]])
def test_b_is_that_of_the_kernel_as_it_was_written(edges):
    X, target = problem(2, 1e3)
    y = np.digitize(target, edges)
    solution = svmviz.fit(X, y, kernel="rbf + 2*linear", gamma=0.3)
    machine, items = (solution.machines or [solution])[0], X[y < 2]
    sums = svmviz.gram("rbf + 2*linear", items, gamma=0.3) @ (machine.alpha * (2 * y[y < 2] - 1))
    np.testing.assert_allclose(machine.decision_function(items), sums + machine.b, atol=1e-5)


def test_a_drag_far_from_the_origin_gives_the_model_of_a_fresh_solve():
    (X, target), settings = problem(2, 1e5), Settings(kernel="rbf + linear", gamma=0.3)
    before, after = (TrainingSet(X.copy(), np.where(target > 0, 1.0, -1.0), np.ones(len(X))) for _ in "ab")
    after.items[3] += 2
    warm = solve(after, settings, solve(before, settings))
    np.testing.assert_allclose(warm.function(X), solve(after, settings).function(X), atol=1e-4)
