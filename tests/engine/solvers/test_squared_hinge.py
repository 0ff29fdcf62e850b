"""The squared hinge with many free α, for kernels from wide to narrow."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

import svmviz


@pytest.mark.parametrize(
    ("count", "gamma", "C"), [(800, 0.5, 1e4), (2600, 2.2, 1e4), (800, 40.0, 1e4), (800, 1e4, 10.0)]
)
def test_each_alpha_is_2c_times_its_weight_and_slack(count, gamma, C):
    random, y = np.random.default_rng(0), np.resize([1.0, -1.0], count)
    X = random.normal(size=(count, 2)) + np.outer(y, [1, 0.5])
    weights = random.choice([0.0, 1.0, 2.0], count, p=[0.05, 0.8, 0.15])
    solution = svmviz.fit(X, y, loss="squared_hinge", gamma=gamma, C=C, sample_weight=weights)
    f = rbf_kernel(X, gamma=gamma) @ (solution.alpha * y) + solution.b
    assert solution.status == "optimal" and abs(solution.alpha @ y) <= 1e-12 * solution.alpha.sum()
    np.testing.assert_allclose(solution.alpha / (2 * C), weights * np.maximum(1 - y * f, 0), atol=1e-5)


def test_points_on_a_line_with_a_narrow_kernel():
    random, y = np.random.default_rng(0), np.resize([1.0, -1.0], 1500)
    X = (random.normal(size=1500) + y)[:, None]
    solution = svmviz.fit(X, y, loss="squared_hinge", gamma=1e4, C=100.0)
    slack = np.maximum(1 - y * solution.decision_function(X), 0)
    assert solution.status == "optimal"
    np.testing.assert_allclose(solution.alpha / 200, slack, atol=1e-5)
