"""The perceptron as a model of its own, judged by scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier

import svmviz
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.solvers import perceptron
from svmviz.engine.training.solve import start
from tests.engine.test_baselines import NEW, clouds, features


def reference(passes, average):
    rule = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1}
    return SGDClassifier(**rule, shuffle=False, tol=None, max_iter=passes, average=average)


@pytest.mark.parametrize("average", [False, True])
@pytest.mark.parametrize(("classes", "apart", "passes"), [(2, 1, 1), (2, 1, 7), (2, 5, 40), (4, 2, 9)])
def test_it_is_scikit_learns_without_shuffling(classes, apart, passes, average):
    (X, y), weights = clouds(1, 40, classes, apart), np.random.default_rng(0).uniform(0.5, 2, 40)
    settings = {"loss": "perceptron", "epochs": passes, "average": average, "multiclass": "ovr"}
    found = svmviz.fit(X, y, kernel="linear", sample_weight=weights, **settings)
    expected = reference(passes, average).fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(found.decision_function(NEW), expected.decision_function(NEW), atol=1e-9)
    machines = found.machines or [found]
    np.testing.assert_allclose(
        [[*each.w, each.b] for each in machines], np.c_[expected.coef_, expected.intercept_], atol=1e-9
    )
    assert (found.margin, found.primal, found.dual, found.alpha) == (None,) * 4
    assert not len(found.support) and not len(found.on_margin)


@pytest.mark.parametrize("cached_values", [100, 10**6])
def test_the_averaged_kernel_perceptron_is_that_on_the_features(monkeypatch, cached_values):
    monkeypatch.setattr(perceptron, "_CACHED_VALUES", cached_values)
    (X, y), kernel = clouds(3), "rbf(gamma=3)"
    found, mapped = (
        svmviz.fit(X, y, kernel=kernel, loss="perceptron", epochs=6, average=True),
        features(kernel, X),
    )
    expected = reference(6, True).fit(mapped, y).decision_function(mapped)
    np.testing.assert_allclose([found.decision_function(X), found._fit.decision], [expected] * 2, atol=1e-7)


def test_without_a_number_of_passes_it_stops_after_a_pass_with_no_update():
    X, y, w, b, updates, passes = [[1.0], [3.0]], [-1, 1], 0, 0, [], 0
    while not updates or updates[-1] == passes:
        passes += 1
        for (x,), sign in zip(X, y, strict=True):
            if sign * (w * x + b) <= 0:
                w, b, updates = w + sign * x, b + sign, [*updates, passes]
    found = svmviz.fit(X, y, kernel="linear", loss="perceptron")
    assert (found.status, found.w[0], found.b) == ("optimal", w, b)
    assert (found.iterations, found._fit.passes) == (len(updates), passes)


def test_a_long_run_has_states_to_show():
    X, y = clouds(2)
    run = start(TrainingSet(X, 2.0 * y - 1, np.ones(50)), Settings(loss="perceptron", epochs=10**6))
    run.work()
    assert not run.done and run.fit().status == "running" and run.fit().iterations > 0
