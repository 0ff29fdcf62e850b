"""A caller's Gram matrix is valid if only rounding says otherwise."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel, sigmoid_kernel

import svmviz

X = np.random.default_rng(0).normal(size=(300, 2))
Y = X[:, 0] * X[:, 1] > 0.1


@pytest.mark.parametrize("items", [X.astype(np.float32), X + 100, X.astype(np.float32) + 100, X + 1e4])
def test_a_matrix_that_lost_digits_is_optimal(items):
    gram = rbf_kernel(items)
    solution, exact = svmviz.fit(gram, Y, kernel="precomputed"), svmviz.fit(X, Y, gamma=0.5)
    assert solution.status == "optimal"
    np.testing.assert_allclose(solution.decision_function(gram), exact.decision_function(X), atol=1e-3)


def test_so_is_one_of_low_rank():
    assert svmviz.fit(linear_kernel(X.astype(np.float32)), Y, kernel="precomputed").status == "optimal"


@pytest.mark.parametrize("largest", [1.0, 1e6])
def test_a_matrix_that_is_no_kernel_is_not(largest):
    gram = sigmoid_kernel(X, gamma=0.01)
    gram[0, 0] = largest  # must not widen the allowance of the others
    assert svmviz.fit(gram, Y, kernel="precomputed").status == "stationary"


@pytest.mark.parametrize(("flaw", "status"), [(0.0, "optimal"), (0.01, "stationary")])
def test_a_large_matrix_is_tested_whole(flaw, status):
    items = np.random.default_rng(0).normal(size=(2050, 2))
    gram = rbf_kernel(items.astype(np.float32)).astype(float)
    gram[[1, -1], [-1, 1]] += flaw  # in rows that an even sample leaves out
    solution = svmviz.fit(gram, items[:, 0] > 0, kernel="precomputed")
    assert solution.status == status and ("not valid" in solution.note) == bool(flaw)


def flawed_between_two_points():
    gram = rbf_kernel(X)
    gram[[1, -1], [-1, 1]] += 0.01
    return gram


@pytest.mark.parametrize("labels", [Y, np.arange(300) % 3])
def test_nothing_reports_an_optimum_before_the_whole_matrix_is_tested(labels):
    def fitted():
        return svmviz.fit(flawed_between_two_points(), labels, kernel="precomputed")

    assert fitted().status == "stationary" and "stationary" in repr(fitted())
    assert fitted().unique is None
    assert all(machine.status == "stationary" for machine in fitted().machines or ())


def test_a_later_change_to_the_matrix_does_not_alter_the_proof():
    gram = flawed_between_two_points()
    solution = svmviz.fit(gram, Y, kernel="precomputed")
    gram[:] = np.eye(len(gram))
    assert solution.status == "stationary"


def test_one_entry_that_is_not_symmetric_is_found():
    gram = rbf_kernel(X)
    gram[7, 201] += 1e-4
    with pytest.raises(ValueError, match=r"must be symmetric.* at \(7, 201\)"):
        svmviz.fit(gram, Y, kernel="precomputed")
