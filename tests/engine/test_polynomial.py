import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmviz.engine.kernels.polynomial import PolynomialMap


@given(st.integers(1, 4), st.integers(1, 6), st.floats(0.1, 3), st.sampled_from([0, 0.3, 1, 2]))
def test_the_map_gives_the_kernel(columns, degree, gamma, coef0):
    x = np.random.default_rng(0).normal(size=(7, columns))
    phi = PolynomialMap(columns, degree, gamma, coef0)
    kernel = (gamma * x @ x.T + coef0) ** degree
    np.testing.assert_allclose(phi(x) @ phi(x).T, kernel, atol=1e-12 * kernel.max())
    assert len(set(phi.names())) == len(phi) == phi(x).shape[1]


def test_tiny_points_with_a_huge_gamma_do_not_overflow():
    x = np.array([[1.0, 2.0]])
    np.testing.assert_allclose(PolynomialMap(2, 30, 1e60)(x * 1e-30), PolynomialMap(2, 30)(x))


def test_names():
    assert PolynomialMap(2, 2).names() == ["x₁²", "x₂²", "√2·x₁x₂", "√2·x₁", "√2·x₂", "1"]
    assert PolynomialMap(2, 2, coef0=0).names(["age", "pay"]) == ["age²", "pay²", "√2·age·pay"]
    assert PolynomialMap(1, 2, 0.3, 2).names() == ["0.3·x²", "1.1·x", "2"]


def test_the_grid_is_the_map_at_every_node():
    phi, xs, ys = PolynomialMap(2, 3, 0.5, 2), np.linspace(-1, 2, 4), np.linspace(0, 1, 3)
    weights = np.random.default_rng(0).normal(size=len(phi))
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    np.testing.assert_allclose(phi.grid(weights, xs, ys).ravel(), phi(nodes) @ weights)


def test_refusals():
    with pytest.raises(ValueError, match="limit is 5,000"):
        PolynomialMap(1000, 30)
    with pytest.raises(ValueError, match="coef0 is negative"):
        PolynomialMap(2, 2, coef0=-1)
