from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA

from svmviz.engine.data.items import objects
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.geometry.feature_space import LANDMARKS, embed
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.standard import Linear, Rbf
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.scene.structured import example


def cloud(count, columns=2):
    items = np.random.default_rng(count).normal(size=(count, columns))
    return items, np.where(items[:, 0] + items[:, 1] ** 2 > 0.7, 1.0, -1.0)


def fitted(items, signs, **settings):
    return solve(TrainingSet(items, signs, np.ones(len(items))), Settings(**settings))


@pytest.mark.parametrize("kind", ["numbers", "strings", "graphs", "images"])
def test_the_axis_is_f_over_the_norm_and_the_rest_is_residual_kernel_pca(kind):
    if kind == "numbers":
        (items, signs), kernel = cloud(40, 5), "rbf + linear"
    else:
        scene = example(kind)
        items, signs, kernel = scene.points.items, scene.points.signs, scene.settings.kernel
    fit = fitted(items[:30], signs[:30], kernel=kernel, C=10.0)
    picture = embed(fit.kernel, items, fit, None)
    gram, c = fit.kernel.matrix(items, items), np.r_[fit.coefficients, np.zeros(len(items) - 30)]
    norm = np.sqrt(c @ gram @ c)
    assert picture.norm == pytest.approx(norm)
    np.testing.assert_allclose(picture.places[:, 0], (gram @ c + fit.b) / norm, atol=1e-9)
    residual = gram - np.outer(gram @ c, gram @ c) / norm**2
    expected = KernelPCA(2, kernel="precomputed", eigen_solver="dense").fit_transform(residual)
    np.testing.assert_allclose(np.abs(picture.places[:, 1:]), np.abs(expected), atol=1e-7)
    np.testing.assert_allclose(picture.place(items[-3:]), picture.places[-3:], atol=1e-9)


@pytest.mark.parametrize(("count", "columns", "offset"), [(30, 2, 0), (30, 3, 1e7), (LANDMARKS + 200, 3, 0)])
def test_a_linear_machine_in_three_dimensions_is_only_turned(count, columns, offset):
    items, signs = cloud(count, columns)
    fit = fitted(items + offset, signs, kernel="linear")
    before = embed(Rbf(1.0), items + offset)
    for previous in (None, before):
        picture = embed(fit.kernel, items + offset, fit, previous)
        np.testing.assert_allclose(pdist(picture.places), pdist(items), atol=1e-6)
        assert picture.sampled == (count > LANDMARKS)


def test_without_a_direction_it_is_kernel_pca():
    items, signs = cloud(30)
    expected = np.abs(KernelPCA(3, kernel="rbf", gamma=1.0).fit_transform(items))
    fit = fitted(items, signs, gamma=1.0)
    flat = replace(fit, norm_squared=1e-33, decision=np.ones(30))
    for model in (None, flat, replace(fit, norm_squared=0.0), replace(fit, norm_squared=-2.0)):
        picture = embed(Rbf(1.0), items, model, None)
        assert picture.norm == 0
        np.testing.assert_allclose(np.abs(picture.places), expected, atol=1e-9)


def test_an_l1_fit_has_no_coefficients_and_is_still_only_turned():
    """Degree 2 on a line has two features that vary, so the picture holds all of feature space."""
    items = cloud(30, 2)[0][:, :1].copy()
    signs = np.where(np.abs(items[:, 0] - 0.3) > 0.8, 1.0, -1.0)
    fit = fitted(items, signs, kernel="poly", degree=2, gamma=0.7, coef0=1.0, solver="sgd", penalty="l1")
    picture = embed(fit.kernel, items, fit, None)
    assert fit.coefficients is None
    np.testing.assert_allclose(picture.norm * picture.places[:, 0], fit.decision, atol=1e-9)
    features = np.column_stack([1.4**0.5 * items, 0.7 * items**2])
    np.testing.assert_allclose(pdist(picture.places), pdist(features), atol=1e-6)


def test_a_linear_machine_on_xor_has_no_direction():
    corners = np.array([[0.1, 0.1], [0.7, 0.7], [0.1, 0.7], [0.7, 0.1]])
    fit = fitted(corners, np.array([1.0, 1, -1, -1]), kernel="linear")
    picture = embed(fit.kernel, corners, fit, None)
    assert picture.norm == 0
    np.testing.assert_allclose(pdist(picture.places), pdist(corners))


@pytest.mark.parametrize("text", ["linear", "rbf(1e6)", "sigmoid", "-rbf", "0"])
def test_degenerate_sets_and_invalid_kernels_have_finite_places(text):
    picture = embed(make_kernel(Settings(kernel="substring"), objects("a")), objects("a"))
    for items in (
        np.zeros((0, 2)),
        np.ones((1, 2)),
        np.ones((5, 2)),
        np.eye(2),
        cloud(50)[0],
        cloud(9, 3)[0],
    ):
        picture = embed(make_kernel(Settings(kernel=text), items), items, None, picture)
        assert picture.places.shape == (len(items), 3)
        assert np.isfinite(picture.places).all()
        np.testing.assert_allclose(picture.place(items), picture.places, atol=1e-9)


def largest_step(frames):
    return np.abs(np.diff(frames, axis=0)).max()


def test_crossing_eigenvalues_cause_no_jump():
    """The last column grows from the least variance to the most."""
    base = np.linalg.qr(cloud(40, 5)[0] - cloud(40, 5)[0].mean(axis=0))[0] * 6
    picture, aligned, fresh = None, [], []
    for size in np.linspace(0.5, 2, 150):
        items = base * [1.3, 1.1, 0.9, 0.7, size]
        picture = embed(Linear(), items, None, picture)
        aligned.append(picture.places)
        fresh.append(embed(Linear(), items).places)
    assert largest_step(fresh) > 2
    assert largest_step(aligned) < 0.2


def test_a_drag_moves_the_picture_smoothly_and_rest_leaves_it_still():
    items, signs = cloud(60)
    picture, frames = None, []
    for x in np.linspace(-2, 2, 120):
        items = np.r_[[[x, 0.3]], items[1:]]
        fit = fitted(items, signs, gamma=1.0)
        picture = embed(fit.kernel, items, fit, picture)
        frames.append(picture.places[1:])
    assert largest_step(frames) < 0.1
    np.testing.assert_allclose(embed(fit.kernel, items, fit, picture).places, picture.places, atol=1e-6)
    for changed in (items[1:], np.r_[items, [[0.1, 0.1]]]):
        assert np.abs(embed(fit.kernel, changed, fit, picture).place(items) - picture.places).max() < 0.15
