"""A long or deep expression takes no more than its share of time."""

import numpy as np
import pytest

from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.standard import Linear
from svmviz.engine.settings import Settings

ITEMS = np.random.default_rng(0).normal(size=(40, 2))


@pytest.mark.parametrize("opening", ["normalize(", "normalize(2*"])
def test_nested_normalize_asks_the_innermost_kernel_twice_for_each_level(opening, monkeypatch):
    calls, diagonal = [], Linear.diagonal
    monkeypatch.setattr(Linear, "diagonal", lambda *given: calls.append(1) or diagonal(*given))
    kernel = make_kernel(Settings(kernel=opening * 18 + "linear" + ")" * 18), ITEMS)
    units = ITEMS / np.linalg.norm(ITEMS, axis=1, keepdims=True)
    np.testing.assert_allclose(kernel.matrix(ITEMS, ITEMS), units @ units.T, atol=1e-12)
    assert len(calls) == 2 * 18
    np.testing.assert_allclose(kernel.diagonal(ITEMS), 1)
    assert len(calls) == 2 * 18 + 1


@pytest.mark.parametrize("form", ["exp({})", "series({}, 3)", "({})^2", "({})*rbf", "normalize({})"])
def test_a_longer_expression_is_summed_in_more_slices(form):
    items = np.tile(ITEMS, (10, 1))
    inner = "0.01*(" + "+".join(["laplacian"] * 60) + ")"
    short, long = (make_kernel(Settings(kernel=form.format(text)), items) for text in ("laplacian", inner))
    slices = [len(list(kernel.iter_matvec(items, np.ones(400), items))) for kernel in (short, long)]
    assert slices[1] >= slices[0] + 3
