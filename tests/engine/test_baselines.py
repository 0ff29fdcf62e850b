"""The classifiers that the SVM is compared with, against scikit-learn's."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier

import svmviz
from svmviz.engine.data.training_set import TrainingSet, class_targets, predicted_labels
from svmviz.engine.problems.model_type import BASELINES
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from svmviz.errors import InputError

NEW = np.random.default_rng(99).normal(0, 2, (300, 2))


def clouds(seed, count=50, classes=2, apart=1.0):
    y = np.arange(count) % classes
    noise = np.random.default_rng(seed).normal(size=(count, 2))
    return noise + apart * np.c_[np.cos(2 * y), np.sin(2 * y)], y


def trained(name, X, y, weights=None, warm=None, **settings):
    classes = y.max() + 1
    weights = np.ones(len(y)) if weights is None else weights
    examples = TrainingSet(X, class_targets(y, classes), weights, class_count=classes)
    chosen = Settings(**settings)
    return finish(train(examples, BASELINES[name].settings_beside(chosen, chosen), warm))


def features(kernel, X):
    """Coordinates whose inner products are the kernel's."""
    values, vectors = np.linalg.eigh(svmviz.gram(kernel, X))
    return vectors * np.sqrt(np.maximum(values, 0))


@pytest.mark.parametrize("kernel", ["linear", "poly(degree=3, gamma=1, coef0=1)", "rbf(gamma=2)"])
@pytest.mark.parametrize(("C", "count", "apart"), [(1e-3, 50, 1), (1, 450, 1), (1e4, 50, 1), (1e4, 30, 6)])
def test_logistic_regression_reaches_the_optimum_cold_and_warm(kernel, C, count, apart):
    X, y = clouds(0, count, apart=apart)
    weights, mapped = np.arange(count) % 3.0, features(kernel, X)
    reference = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-14, max_iter=500)
    expected = reference.fit(mapped, y, weights).decision_function(mapped)
    for warm in (None, trained("logistic", -X, y, kernel="linear", C=1000)):
        model = trained("logistic", X, y, weights, warm, kernel=kernel, C=C)
        assert model.status == "optimal"
        np.testing.assert_allclose(model.function(X), expected, atol=1e-4, rtol=1e-4)


def test_logistic_regression_of_many_classes_is_one_against_the_rest():
    X, y = clouds(1, classes=3)
    reference = OneVsRestClassifier(LogisticRegression(tol=1e-12, solver="newton-cholesky")).fit(X, y)
    model = trained("logistic", X, y, kernel="linear")
    np.testing.assert_allclose(model.function(NEW), reference.decision_function(NEW), atol=1e-6)


def test_logistic_regression_refuses_a_kernel_that_is_not_valid():
    with pytest.raises(InputError, match="needs a valid kernel"):
        trained("logistic", *clouds(0), kernel="sigmoid")


@pytest.mark.parametrize(
    ("apart", "classes", "status"), [(4, 2, "optimal"), (1, 2, "stopped"), (7, 3, "optimal")]
)
def test_the_perceptron_takes_the_steps_of_scikit_learns(apart, classes, status):
    X, y = clouds(2, 30, classes, apart)
    model = trained("perceptron", X, y, kernel="linear")
    reference = Perceptron(shuffle=False, tol=None).fit(X, y)
    np.testing.assert_allclose(model.function(NEW), reference.decision_function(NEW), atol=1e-7)
    assert model.status == status and ("did not converge" in model.note) == (status == "stopped")


def test_the_kernel_perceptron_is_the_perceptron_on_the_kernels_features():
    X, y = clouds(3)
    model, mapped = trained("perceptron", X, y, kernel="rbf(gamma=3)"), features("rbf(gamma=3)", X)
    expected = Perceptron(shuffle=False, tol=None).fit(mapped, y).decision_function(mapped)
    np.testing.assert_allclose([model.decision, model.function(X)], [expected, expected], atol=1e-7)
    assert model.status == "optimal" and model.error == 0


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("k", [1, 2, 5, 8, 49, 50])
def test_nearest_neighbours_vote_as_scikit_learns_do_ties_included(classes, k):
    X, y = clouds(k, classes=classes)
    model, reference = trained("neighbours", X, y, neighbours=k), KNeighborsClassifier(k).fit(X, y)
    assert (predicted_labels(model.function(NEW)) == reference.predict(NEW)).all()
    assert model.error == pytest.approx(1 - reference.score(X, y))


def test_nearest_neighbours_need_k_points():
    with pytest.raises(InputError, match="51 nearest neighbours need 51 training points, and there are 50"):
        trained("neighbours", *clouds(0), neighbours=51)


@pytest.mark.parametrize(("classes", "columns"), [(2, 1), (2, 2), (3, 2), (3, 12)])
def test_nearest_neighbours_of_many_points_are_scikit_learns(classes, columns):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(1500, columns)), np.arange(1500) % classes
    model = trained("neighbours", X, y, neighbours=5)
    np.testing.assert_array_equal(model.predicted, KNeighborsClassifier(5).fit(X, y).predict(X))
