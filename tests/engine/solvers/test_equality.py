"""A dual states its own equality constraints and feasible start."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import OneClassSVM

from svmviz.engine.problems.dual import Dual
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.training.solve import solve
from tests.engine.solvers.problems import problem, settings_for


def fixed_sum_dual(examples, settings, present, upper):
    """Σβ is 0.3 of the total weight, with no linear term: the dual of a one-class SVM."""
    zeros, start = np.zeros(len(present)), 0.3 * upper
    return Dual(
        zeros, zeros, upper, present, present, None, len(zeros), False, totals=(start.sum(),), start=start
    )


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(("solver", "count"), [("smo", 45), ("smo", 705), ("platt", 45)])
def test_a_sum_other_than_zero_agrees_with_libsvm(monkeypatch, solver, count, kernel):
    monkeypatch.setattr(MODEL_TYPES["classify"], "build_dual", fixed_sum_dual)
    examples = problem(0, count)
    examples = replace(examples, items=examples.items + 2)
    fit = solve(examples, settings_for(solver=solver, kernel=kernel, gamma=0.5, C=1.0, tol=1e-7))
    peer = OneClassSVM(kernel=kernel, gamma=0.5, nu=0.3, tol=1e-7).fit(examples.items)
    assert fit.status == "optimal"
    assert fit.alpha.sum() == pytest.approx(0.3 * count)
    np.testing.assert_allclose(fit.decision, peer.decision_function(examples.items), atol=1e-3)


def test_each_group_is_restored_to_its_own_total():
    dual = fixed_sum_dual(None, None, np.arange(6), np.ones(6))
    dual = replace(dual, totals=(1.5, 0.25), group=np.arange(6) // 3)
    beta = np.array([0.0, 0, 0, 1, 1, 0])
    dual.restore_equalities(beta, np.arange(6.0))
    assert beta.tolist() == [1, 0.5, 0, 0, 0.25, 0]
