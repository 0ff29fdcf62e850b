"""The fast paths for tables reach the optimum, by a certificate worked out here from the kernel's formula."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from svmviz.engine.data.items import objects
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.standard import Laplacian, Linear, Poly, Rbf
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.accelerated import gram_rounds
from svmviz.engine.training.solve import solve, start, train
from tests.engine.solvers.problems import settings_for


def table(count, columns, density=1.0, task="classify", absent=0.0):
    random = np.random.default_rng(count + columns)
    items = random.normal(size=(count, columns)) * (random.random((count, columns)) < density)
    scores = items @ random.normal(size=columns)
    scores = scores / scores.std() + 0.3 * random.normal(size=count) + 0.4
    weights = random.choice([0.5, 1.0, 2.0], count) * (random.random(count) >= absent)
    return TrainingSet(items, scores if task == "regress" else np.sign(scores), weights)


def formula(kernel, items):
    if items.dtype == object:
        return kernel.matrix(items, items)
    if isinstance(kernel, Rbf):
        return np.exp(-kernel.gamma * cdist(items, items, "sqeuclidean"))
    if isinstance(kernel, Laplacian):
        return np.exp(-kernel.gamma * cdist(items, items, "cityblock"))
    products = items @ items.T
    return (
        products if isinstance(kernel, Linear) else (kernel.gamma * products + kernel.coef0) ** kernel.degree
    )


def assert_optimal(fit):
    examples, settings, c = fit.examples, fit.settings, fit.coefficients
    values, upper = c @ formula(fit.kernel, examples.items), settings.C * examples.weights
    if settings.task == "regress":
        slack = np.abs(examples.targets - values - fit.b) - settings.epsilon
        gain = c @ examples.targets - settings.epsilon * np.abs(c).sum()
    else:
        slack, gain = 1 - examples.targets * (values + fit.b), np.abs(c).sum()
        assert (c * examples.targets >= 0).all()
    primal, dual = c @ values / 2 + upper @ np.maximum(slack, 0), gain - c @ values / 2
    assert fit.status == "optimal"
    assert (np.abs(c) <= upper).all()
    assert abs(c.sum()) <= 1e-12 * np.abs(c).sum()
    assert primal - dual <= settings.tol * primal
    np.testing.assert_allclose(fit.decision, values + fit.b, atol=1e-7)
    np.testing.assert_allclose(fit.function(examples.items), fit.decision, atol=1e-7)


@pytest.mark.parametrize("absent", [0.0, 0.2])
@pytest.mark.parametrize(
    ("shape", "kernel", "task"),
    [
        ((150, 20), "rbf", "classify"),
        ((900, 5), "rbf", "classify"),
        ((900, 2), "rbf", "classify"),
        ((700, 7), "laplacian", "classify"),
        ((900, 30), "poly", "classify"),
        ((500, 150), "rbf", "classify"),
        ((800, 150, 0.05), "rbf", "classify"),
        ((800, 150, 0.05), "poly", "classify"),
        ((500, 10), "rbf", "regress"),
        ((900, 6), "linear", "classify"),
        ((200, 30), "linear", "classify"),
        ((900, 40), "linear", "regress"),
        ((900, 3), "poly", "classify"),
        ((500, 400, 0.05), "linear", "classify"),
        ((300, 400, 0.05), "linear", "regress"),
    ],
)
def test_each_fast_path_and_a_warm_start_from_it_reach_the_optimum(shape, kernel, task, absent):
    examples, settings = table(*shape, task=task, absent=absent), settings_for(task, kernel=kernel, C=2.0)
    fit = solve(examples, settings)
    assert_optimal(fit)
    assert_optimal(solve(examples, replace(settings, C=5.0), fit))


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
@pytest.mark.parametrize("task", ["classify", "regress"])
def test_a_cache_with_room_for_few_rows_gives_the_same_optimum(task, kernel, monkeypatch):
    monkeypatch.setattr(gram_rounds, "MAX_VALUES", 700 * 260)
    assert_optimal(solve(table(700, 14, task=task), settings_for(task, kernel=kernel)))


@pytest.mark.parametrize("gamma", [1e-7, 0.1, 1e4])
@pytest.mark.parametrize("far", [1e3, 1e12, 1e30])
def test_a_table_ends_certified_with_outliers_and_equal_rows(far, gamma):
    examples = table(300, 5)
    examples.items[:3], examples.items[10:40] = far * examples.items[:3], examples.items[40:70]
    assert_optimal(solve(examples, Settings(C=10.0, gamma=gamma)))


@pytest.mark.parametrize("far", [1.0, 30.0, 1e4, 1e9])
def test_sums_of_rbf_keep_their_digits_between_near_outliers(far):
    items, coefficients = table(301, 7).items, np.linspace(-1, 1, 41)
    items[:10] = far * items[0] + 0.1 * items[10:20]
    expected = coefficients @ np.exp(-0.1 * cdist(items[:41], items, "sqeuclidean"))
    np.testing.assert_allclose(Rbf(0.1).matvec(items[:41], coefficients, items), expected, rtol=0, atol=5e-14)


def test_with_w_at_zero_few_support_vectors_are_free():
    random = np.random.default_rng(0)
    examples = TrainingSet(random.normal(size=(1200, 2)), np.resize([1.0, 1.0, -1.0], 1200), np.ones(1200))
    fit = solve(examples, Settings(kernel="linear"))
    assert_optimal(fit)
    assert not fit.w.any()
    assert fit.free.sum() <= 3


@pytest.mark.parametrize("density", [1.0, 0.05])
@pytest.mark.parametrize("far", [1.0, 30.0, 1e4, 1e9])
def test_rbf_by_dot_products_keeps_its_digits_between_near_outliers(far, density):
    items = table(700, 150, density).items
    items[:10] = far * items[0] + 0.1 * items[10:20]
    kernel, rows = Rbf(0.01).shifted(), np.arange(20)
    expected = np.expm1(-0.01 * cdist(items[rows], items, "sqeuclidean"))
    gram = kernel.gram(items)
    np.testing.assert_allclose(gram.block(rows[3:4])[0], expected[3], rtol=0, atol=2e-14)
    np.testing.assert_allclose(gram.block(rows), expected, rtol=0, atol=2e-14)
    np.testing.assert_allclose(gram.block(rows, rows[::-1].copy()), expected[:, 19::-1], rtol=0, atol=2e-14)
    np.testing.assert_allclose(kernel.matrix(items[rows], items), expected, rtol=0, atol=2e-14)


@pytest.mark.parametrize("kernel", [Poly(1.0, 1, 0.0), Poly(0.5, 2, 1.0)])
def test_sparse_products_are_right_with_common_columns_and_empty_rows(kernel):
    items = table(700, 150, 0.03).items
    items[:, :4], items[5] = table(700, 4).items, 0.0
    gram, expected = kernel.gram(items), formula(kernel, items)
    assert gram.computes_whole_rows
    for item in (0, 5, 699):
        np.testing.assert_allclose(gram.block(np.array([item]))[0], expected[item], atol=1e-12)
    np.testing.assert_allclose(gram.block(np.arange(700)), expected, atol=1e-12)
    np.testing.assert_allclose(gram.diagonal(), expected.diagonal(), atol=1e-12)


@pytest.mark.parametrize("kernel", ["spectrum(k=3)", "normalize(spectrum(k=2))", "substring"])
def test_many_strings_are_solved_on_their_counts(kernel):
    random = np.random.default_rng(0)
    texts = objects("".join(random.choice(list("abcdef"), length)) for length in random.integers(0, 9, 520))
    signs = np.array([1.0 if "ab" in text or "e" not in text else -1.0 for text in texts])
    fit = solve(TrainingSet(texts, signs, np.ones(520)), Settings(kernel=kernel))
    assert_optimal(fit)


@pytest.mark.parametrize("gamma", [0.05, 5.0])
@pytest.mark.parametrize("columns", [7, 120])
def test_the_scores_of_many_classes_are_the_votes_of_their_machines(columns, gamma):
    items = table(300, columns).items
    items[:20] = items[20:40]
    examples = TrainingSet(items, items[:, :4].argmax(axis=1) * 1.0, np.ones(300), class_count=4)
    model, votes = finish(train(examples, Settings(gamma=gamma))), np.zeros((300, 4))
    stacked = model.function.machine_functions(items)
    for machine, values in zip(model.machines, stacked, strict=True):
        fit, (negative, positive) = machine.model, machine.classes
        f = np.exp(-gamma * cdist(items, fit.examples.items, "sqeuclidean")) @ fit.coefficients + fit.b
        np.testing.assert_allclose(values, f, atol=1e-11)
        votes[np.arange(300), np.where(values > 0, positive, negative)] += 1
    np.testing.assert_array_equal(model.decision, votes)


def test_the_first_state_of_many_machines_is_made_in_slices():
    examples = TrainingSet(table(60, 2).items, np.arange(60.0) % 20, np.ones(60), class_count=20)
    assert sum(1 for _ in start(examples, Settings()).fitting()) >= 190 / 10
