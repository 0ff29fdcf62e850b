"""Every model's primal and dual are those of an independent computation, with outliers and extreme scales."""

from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale
from sklearn.svm import OneClassSVM

import svmviz
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests.engine.solvers.problems import MODELS, problem


def objectives(fit):
    """The primal of the f that is returned, and the dual of its α, in extended precision."""
    examples, settings = fit.examples, fit.equivalent
    x, c, y = (np.array(each, np.longdouble) for each in (examples.items, fit.coefficients, examples.targets))
    if settings.kernel == "linear":  # through w, since cᵀKc cancels too much where longdouble is float64
        half_norm = ((c @ x) ** 2).sum() / 2
    elif settings.kernel == "rbf":
        half_norm = c @ np.exp(-fit.kernel.gamma * ((x[:, None] - x) ** 2).sum(axis=2)) @ c / 2
    else:
        half_norm = c @ (fit.kernel.gamma * (x @ x.T) + 1) ** 3 @ c / 2
    f, C = examples.scores(fit.function(examples.items)), settings.C
    if settings.task == "one_class":
        return half_norm + np.maximum(-f, 0).sum() + settings.nu * len(x) * fit.b, -half_norm
    if settings.loss == "square":
        return half_norm + C * ((f - y) ** 2).sum() / 2, c @ y - c @ c / (2 * C) - half_norm
    if settings.task == "regress":
        slack = np.maximum(np.abs(f - y) - settings.epsilon, 0)
        if fit.settings.nu:
            return half_norm + C * (
                slack.sum() + fit.settings.nu * len(x) * settings.epsilon
            ), c @ y - half_norm
        return half_norm + C * slack.sum(), c @ y - settings.epsilon * np.abs(c).sum() - half_norm
    slack, dual = np.maximum(1 - y * f, 0), fit.alpha.sum() - half_norm
    if settings.loss == "squared_hinge":
        return half_norm + C * slack @ slack, dual - fit.alpha @ fit.alpha / (4 * C)
    return half_norm + C * slack.sum(), dual


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("model", MODELS)
def test_optimal_means_that_an_independent_gap_is_closed(model, kernel):
    optimal = 0
    for seed, (size, far) in enumerate(product([1e-4, 1.0, 30.0], [1.0, 100.0, -1000.0, 1000.0])):
        settings = Settings(kernel=kernel, gamma=1 / max(size, 1) ** 2, coef0=1.0, **MODELS[model])
        examples = problem(seed, 60, settings.task, columns=3)
        examples.items[:] = size * (examples.items + 2)
        examples.items[0] = size * far
        fit = solve(examples, settings)
        if fit.status == "optimal":
            optimal += 1
            primal, dual = objectives(fit)
            assert [fit.primal, fit.dual, dual] == pytest.approx([float(primal)] * 3, rel=1e-5), (size, far)
    assert optimal >= (4 if model == "nu" else 8)  # a ν-SVM has no margin on the tiny points


@pytest.mark.parametrize("seed", range(6))
def test_one_far_point_does_not_spoil_a_one_class_outline(seed):
    X = np.random.default_rng(seed).normal(size=(200, 3)) + 2
    X[0] = 1000
    chosen = {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1, "nu": 0.3}
    solution = svmviz.one_class(X, **chosen)
    assert solution.status == "optimal"
    assert 0.27 <= (solution.predict(X) < 0).mean() <= 0.3
    assert (solution.predict(X[1:]) == OneClassSVM(**chosen).fit(X).predict(X[1:])).mean() >= 0.97


@pytest.mark.parametrize("tol", [1e-1, 1e-3, 1e-6])
@pytest.mark.parametrize("count", [200, 201, 569])
def test_at_most_a_share_nu_are_outliers_at_any_tolerance(count, tol):
    X = scale(load_breast_cancer().data)[:count]
    for kernel, factor in (("rbf", 1.0), ("linear", 1e-6), ("linear", 1e6)):
        items = X if kernel == "rbf" else factor * (X + 1)
        solution = svmviz.one_class(items, kernel=kernel, nu=0.05, gamma=0.1, tol=tol)
        is_outlier = solution.predict(items) < 0
        assert solution.status == "optimal"
        assert is_outlier.mean() <= 0.05
        assert (solution.alpha[is_outlier] == 1).all()


def test_a_far_point_is_outside_the_outline_at_a_tiny_nu():
    X = np.random.default_rng(0).normal(size=(100, 2))
    solution = svmviz.one_class(X, nu=1e-8)
    assert solution.predict([[50, 50]]) == -1
    assert (solution.predict(X) == 1).all()


@pytest.mark.parametrize(("size", "wild"), [(1.0, 1e12), (1e-6, 1.0)])
def test_a_wild_target_does_not_loosen_the_fit_of_the_others(size, wild):
    examples, fits = problem(0, 200, "regress"), []
    for target in (100 * size, wild):  # both lie above the tube, so both give the same f
        targets = np.append(target, size * examples.targets[1:])
        chosen = Settings(task="regress", loss="epsilon", C=size, epsilon=0.1 * size)
        fits.append(solve(TrainingSet(examples.items, targets, examples.weights), chosen))
    np.testing.assert_allclose(fits[1].decision, fits[0].decision, atol=1e-5 * size)


@pytest.mark.parametrize(("solver", "C"), [("smo", 1e4), ("interior-point", 1e3)])
def test_thousands_of_points_with_squared_slack_take_few_steps_at_a_large_c(solver, C):
    examples = problem(0, 6000, noise=1.5)
    fit = solve(examples, Settings(loss="squared_hinge", gamma=0.1, C=C, solver=solver))
    slack = np.maximum(1 - examples.targets * fit.function(examples.items), 0)
    assert (fit.status, fit.iterations < 200, fit.free.sum() > 5000) == ("optimal", True, True)
    np.testing.assert_allclose(fit.alpha / (2 * C), slack, atol=1e-6)


def test_one_huge_value_in_a_sparse_table_does_not_hide_the_optimum():
    random = np.random.default_rng(0)
    X = random.normal(size=(600, 2000)) * (random.random((600, 2000)) < 0.002)
    y = np.resize([1, -1], 600)
    X[::2, 0], X[1::2, 0], X[0, 0] = 1.0, -0.2, 4e8
    sparse, dense = (svmviz.fit(rows, y, kernel="linear") for rows in (csr_array(X), X))
    assert (sparse.status, dense.status) == ("optimal", "optimal")
    slack = np.maximum(1 - y * (X @ sparse.w + sparse.b), 0)
    assert sparse.w @ sparse.w / 2 + slack.sum() == pytest.approx(dense.dual, rel=1e-5)
