from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import KernelCenterer

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.polynomial import PolynomialMap
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start
from svmviz.views.solver.captions import step_sentence
from tests.engine.primal.reference import optimum, root_of
from tests.engine.samples import sample

RIDGE = Settings(task="regress", loss="square", kernel="linear")
LASSO = replace(RIDGE, penalty="l1")
seeds, Cs = st.integers(0, 10_000), st.sampled_from([0.01, 0.3, 1, 100, 1e4])


@given(seeds, Cs, st.sampled_from([1, 5, 80, 500]))
def test_ridge_agrees_with_scikit_learn(seed, C, columns):
    examples = sample("regress", seed, 40, columns)
    fit = solve(examples, replace(RIDGE, C=C))
    theirs = Ridge(1 / C, solver="svd").fit(examples.items, examples.targets, examples.weights)
    assert fit.status == "optimal"
    np.testing.assert_allclose([*fit.w, fit.b], [*theirs.coef_, theirs.intercept_], atol=1e-7)
    np.testing.assert_allclose(fit.coefficients @ examples.items, fit.w, atol=1e-7)


@given(seeds, Cs, st.integers(1, 8))
def test_the_lasso_agrees_with_scikit_learn_zeros_included(seed, C, columns):
    examples = sample("regress", seed, 40, columns)
    fit = solve(examples, replace(LASSO, C=C))
    theirs = Lasso(1 / (2 * C * examples.weights.sum()), tol=1e-13, max_iter=100_000)
    theirs.fit(examples.items, examples.targets, examples.weights)
    assert fit.status == "optimal" and ((fit.w == 0) == (theirs.coef_ == 0)).all()
    np.testing.assert_allclose([*fit.w, fit.b], [*theirs.coef_, theirs.intercept_], atol=1e-7)


@given(seeds, Cs, st.sampled_from(["rbf", "laplacian", "poly"]))
def test_kernel_ridge_agrees_with_clarabel(seed, C, kernel):
    examples, settings = sample("regress", seed, 30), replace(RIDGE, kernel=kernel, C=C, coef0=1)
    fit = solve(examples, settings)
    features = root_of(fit.kernel.matrix(examples.items, examples.items))
    assert fit.status == "optimal"
    assert fit.primal == pytest.approx(optimum(features, examples, settings), rel=1e-5)


@given(seeds, Cs, st.integers(2, 9), st.integers(1, 2), st.sampled_from([12, 50]), st.booleans())
def test_the_polynomial_lasso_agrees_with_clarabel(seed, C, degree, columns, count, rounded):
    examples = sample("regress", seed, count, columns)
    if rounded:  # on a few distinct values many features are exactly dependent
        examples = replace(examples, items=examples.items.round())
    settings = replace(LASSO, kernel="poly", C=C, degree=degree, gamma=0.5, coef0=1)
    fit, features = solve(examples, settings), PolynomialMap(columns, degree, 0.5)(examples.items)
    assert fit.status == "optimal"
    assert fit.primal == pytest.approx(optimum(features, examples, settings), rel=1e-5)


@pytest.mark.parametrize("settings", [RIDGE, LASSO])
def test_ill_conditioned_powers_are_certified(settings):
    x = np.linspace(0, 5, 80)[:, None]
    examples = TrainingSet(x, np.sin(2 * x[:, 0]) + np.random.default_rng(0).normal(0, 0.1, 80), np.ones(80))
    fit = solve(examples, replace(settings, kernel="poly", degree=10, gamma=1, coef0=1, C=1e3))
    assert fit.status == "optimal" and fit.error < 0.11


@pytest.mark.parametrize(("count", "kernel"), [(700, "laplacian"), (2100, "rbf")])
def test_many_points_agree_with_kernel_ridge(count, kernel):
    examples = sample("regress", 0, count, weighted=False)
    fit, y = solve(examples, replace(RIDGE, kernel=kernel, C=10)), examples.targets
    gram = KernelCenterer().fit_transform(fit.kernel.matrix(examples.items, examples.items))
    theirs = KernelRidge(0.1, kernel="precomputed").fit(gram, y - y.mean()).predict(gram) + y.mean()
    assert fit.status == "optimal"
    np.testing.assert_allclose(fit.function(examples.items), theirs, atol=1e-5)


@pytest.mark.parametrize("settings", [RIDGE, LASSO, replace(RIDGE, kernel="rbf")])
@pytest.mark.parametrize("count", [1, 7, 500])
def test_a_constant_target_needs_only_the_intercept(settings, count):
    examples = replace(sample("regress", 0, count, weighted=False), targets=np.full(count, 0.7))
    fit = solve(examples, settings)
    assert fit.status == "optimal" and (fit.decision == 0.7).all()


@pytest.mark.parametrize("settings", [RIDGE, LASSO, replace(RIDGE, kernel="rbf", C=1e3)])
def test_steps_can_be_replayed_and_end_at_the_optimum(settings):
    examples = sample("regress", 1, 50, 5)
    run, straight = start(examples, settings, stepwise=True), start(examples, settings, stepwise=True)
    while not run.done:
        run = run.copy()
        run.advance(1)
        assert step_sentence(run.fit(), run.last_step, "abcde") and run.fit().dual <= run.fit().primal * (
            1 + 1e-12
        )
    straight.advance(10_000)
    assert run.iterations > 2 and (run.fit().decision == straight.fit().decision).all()
    assert run.fit().status == "optimal"
    assert run.fit().primal == pytest.approx(solve(examples, settings).primal, rel=1e-9)


def test_an_invalid_kernel_gives_a_stationary_point():
    examples = sample("regress", 0)
    fit = solve(examples, replace(RIDGE, kernel="sigmoid"))
    assert fit.status == "stationary"
    np.testing.assert_allclose(fit.coefficients, fit.upper * (examples.targets - fit.decision), atol=1e-8)
