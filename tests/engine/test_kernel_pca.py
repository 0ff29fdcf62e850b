"""Kernel PCA, judged against scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

from svmviz.engine.data.items import objects
from svmviz.engine.geometry.kernel_pca import kernel_pca
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.settings import Settings
from svmviz.errors import InputError


def points(count, columns=2):
    return np.random.default_rng(count).normal(size=(count, columns)) * np.linspace(1, 2, columns)


def components(text, items, count, **options):
    return kernel_pca(
        make_kernel(Settings(kernel=text, gamma=0.2, coef0=1.0), items), items, count, **options
    )


@pytest.mark.parametrize("text", ["rbf", "poly", "linear"])
@pytest.mark.parametrize("shape", [(30, 5), (400, 5), (400, 20)])
def test_it_agrees_with_scikit_learn(text, shape):
    items, new = points(*shape), points(7, shape[1])
    ours, theirs = components(text, items, 4), KernelPCA(4, kernel=text, gamma=0.2, eigen_solver="dense")
    expected = theirs.fit_transform(items)
    np.testing.assert_allclose(ours.eigenvalues, theirs.eigenvalues_, rtol=1e-9)
    for found, wanted in [(ours(items), expected), (ours(new), theirs.transform(new))]:
        np.testing.assert_allclose(found, wanted, atol=1e-5 * np.abs(expected).max())


def test_the_contours_are_the_components_on_a_grid():
    found, axis = components("rbf + linear", points(50), 3), np.linspace(-2, 2, 5)
    nodes = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    np.testing.assert_allclose(found.functions.grid(axis, axis).reshape(3, -1).T, found(nodes), atol=1e-12)


@pytest.mark.parametrize("count", [20, 200])
def test_components_that_do_not_exist_are_zero_and_a_far_origin_costs_nothing(count):
    items = points(count)
    near, far = components("linear", items, 4), components("linear", items + 1e8, 4)
    assert near.shares[:2].sum() == pytest.approx(1) and not near.eigenvalues[2:].any()
    assert not near(items)[:, 2:].any()
    np.testing.assert_allclose(far(items + 1e8), near(items), atol=1e-6)


def test_equal_points_strings_a_sample_and_no_points():
    assert not components("rbf", np.ones((200, 2)), 2)(points(3)).any()
    words = objects(["abab", "abba", "zzzz", "zzza"])
    first = components("spectrum(k=1)", words, 1)(words)[:, 0]
    assert first[0] == pytest.approx(first[1]) and first[0] * first[2] < 0
    assert components("rbf", points(90), 2, limit=40).sampled
    with pytest.raises(InputError, match="at least one point"):
        components("rbf", np.empty((0, 2)), 2)
