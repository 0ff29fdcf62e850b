"""Every solver against independent ones."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_moons
from sklearn.svm import SVC, SVR

from svmviz.engine.data.items import objects
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.solvers import interior_point
from svmviz.engine.solvers.accelerated import decomposition
from svmviz.engine.training.solve import solve
from tests import reference
from tests.engine.solvers.problems import (
    COMBINATIONS,
    KERNELS,
    SOLVERS,
    TASKS,
    assert_certified,
    problem,
    settings_for,
)

seeds = st.integers(0, 10_000)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("solver", "task"), COMBINATIONS)
@settings(max_examples=6)
@given(seed=seeds, count=st.integers(4, 40), power=st.floats(-3, 4), coef0=st.sampled_from([0.0, 1.0]))
def test_the_objective_is_clarabels_warm_and_cold(solver, task, kernel, seed, count, power, coef0):
    examples = problem(seed, count, task)
    examples = replace(examples, weights=np.random.default_rng(seed).uniform(0.5, 2, len(examples)))
    C = 10 ** (min(power, 1) if solver == "platt" else power)
    chosen = settings_for(task, kernel=kernel, C=C, coef0=coef0, solver=solver)
    best, _ = reference.optimum(examples, chosen)
    items = examples.items.copy()
    items[0] += 0.3
    earlier = solve(replace(examples, items=items), replace(chosen, C=C / 2))
    for fit in (solve(examples, chosen), solve(examples, chosen, earlier)):
        assert_certified(fit)
        assert fit.primal == pytest.approx(best, rel=1e-5, abs=1e-11)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("kernel", "C"), [("linear", 1e4), ("poly", 0.01), ("rbf", 1e3), ("laplacian", 10.0)]
)
def test_problems_larger_than_a_working_set(solver, task, kernel, C):
    examples = problem(1, 400 if task == "rank" else 800, task)
    assert_certified(solve(examples, settings_for(task, kernel=kernel, C=C, solver=solver)))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("columns", "kernel", "gamma"), [(2, "rbf", 50.0), (30, "rbf", "scale"), (40, "linear", 1)]
)
def test_a_rank_beyond_the_factor(solver, columns, kernel, gamma, monkeypatch):
    monkeypatch.setattr(interior_point, "MAX_RANK", 20)
    chosen = Settings(kernel=kernel, gamma=gamma, C=10.0, solver=solver)
    assert_certified(solve(problem(2, 700, columns=columns, noise=2), chosen))


def test_more_free_variables_than_a_working_set_holds(monkeypatch):
    monkeypatch.setattr(decomposition, "_MAX_WORKING_SET", 300)
    fit = solve(problem(3, 900), Settings(gamma=300.0, C=10.0))
    assert fit.free.sum() > 600
    assert_certified(fit)


@pytest.mark.parametrize("solver", [*SOLVERS, "platt"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("epsilon", [0.0, 0.3])
def test_regression_agrees_with_svr(solver, kernel, epsilon):
    examples = problem(4, 60, "regress")
    fit = solve(examples, settings_for("regress", kernel=kernel, epsilon=epsilon, solver=solver))
    theirs = SVR(kernel=kernel, epsilon=epsilon, tol=1e-9).fit(examples.items, examples.targets)
    np.testing.assert_allclose(fit.decision, theirs.predict(examples.items), atol=1e-4)
    assert np.flatnonzero(fit.alpha).tolist() == sorted(theirs.support_)
    np.testing.assert_allclose(fit.alpha, np.abs(fit.coefficients))


def test_thousands_of_points_agree_with_svc():
    items, labels = make_moons(3000, noise=0.3, random_state=0)
    fit = solve(TrainingSet(items, 2.0 * labels - 1, np.ones(3000)), Settings())
    theirs = SVC(tol=1e-7).fit(items, labels)
    np.testing.assert_allclose(fit.decision, theirs.decision_function(items), atol=1e-4)
    assert_certified(fit)


@pytest.mark.parametrize("solver", [*SOLVERS, "platt"])
def test_strings_need_nothing_of_their_own(solver):
    random = np.random.default_rng(0)
    words = objects("".join(row) for row in random.choice(list("acgt"), (40, 12)))
    examples = TrainingSet(words, np.resize([1.0, -1.0], 40), np.ones(40))
    fit = solve(examples, Settings(kernel="spectrum(k=2)", solver=solver))
    matrix = fit.kernel.matrix(words, words)
    assert_certified(fit, matrix)
    assert fit.primal == pytest.approx(reference.optimum(examples, fit.settings, matrix)[0], rel=1e-5)
