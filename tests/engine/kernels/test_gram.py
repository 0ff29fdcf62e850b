"""Every way of asking for kernel values gives those of the definition, compiled or not."""

import pickle

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.precomputed import GramMatrix, SparseTable
from svmviz.engine.kernels.sparse import to_csr
from svmviz.engine.results.function_stack import FunctionStack
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings

GAMMA = 0.05


def rbf(A, B):
    return np.exp(-GAMMA * cdist(A, B, "sqeuclidean"))


DEFINITIONS = {
    "rbf": rbf,
    "laplacian": lambda A, B: np.exp(-GAMMA * cdist(A, B, "cityblock")),
    "2*rbf": lambda A, B: 2 * rbf(A, B),
    "linear": lambda A, B: A @ B.T,
    "poly": lambda A, B: (GAMMA * A @ B.T + 1) ** 3,
    "sigmoid": lambda A, B: np.tanh(GAMMA * A @ B.T + 1),
    "rbf + linear": lambda A, B: rbf(A, B) + A @ B.T,
    "normalize(1 + linear)*rbf": lambda A, B: (
        rbf(A, B) * (1 + A @ B.T) / np.sqrt(np.outer(1 + (A * A).sum(1), 1 + (B * B).sum(1)))
    ),
}


@pytest.fixture(autouse=True, params=["compiled", "plain"])
def mode(request, monkeypatch):
    monkeypatch.setattr(compilation, "is_plain", lambda: request.param == "plain")


def table(count, columns, density=1.0):
    random = np.random.default_rng(0)
    return random.normal(size=(count, columns)) * (random.random((count, columns)) < density)


def kernel_of(text, items):
    return make_kernel(Settings(kernel=text, gamma=GAMMA, coef0=1.0), items)


def assert_gives(kernel, items, expected):
    gram, rows, weights = kernel.gram(items), np.array([7, 0, 3]), np.linspace(-1, 1, len(items))
    whole = finish(gram.iter_matrix())
    assert whole.flags.carray
    for found, wanted in [
        (whole, expected),
        (gram.block(rows), expected[rows]),
        (gram.block(rows, rows[1:]), expected[np.ix_(rows, rows[1:])]),
        (gram.diagonal(), expected.diagonal()),
        (finish(gram.times(weights)) / len(items), expected @ weights / len(items)),
        (pickle.loads(pickle.dumps(kernel.against(items)))(items[:1]), expected[:1]),
    ]:
        assert np.abs(found - wanted).max() <= 1e-13 * np.abs(expected).max()


@pytest.mark.parametrize("text", DEFINITIONS)
@pytest.mark.parametrize("shape", [(30, 2), (420, 13), (420, 240, 0.03)])
def test_dense_tables(text, shape):
    items = table(*shape)
    assert_gives(kernel_of(text, items), items, DEFINITIONS[text](items, items))


@pytest.mark.parametrize("text", ["rbf", "laplacian", "2*rbf"])
@pytest.mark.parametrize("offset", [1e4, 1e9])
def test_a_column_far_from_the_origin_costs_no_digits(text, offset):
    items = table(200, 20)
    items[:, 3] += offset
    assert_gives(kernel_of(text, items), items, DEFINITIONS[text](items, items))


@pytest.mark.parametrize("text", sorted(DEFINITIONS.keys() - {"laplacian"}))
@pytest.mark.parametrize("offset", [0, 1e7])
def test_a_sparse_matrix(text, offset):
    dense = table(40, 50, 0.1)
    dense[:, 3] += offset
    dense[5] = 0
    kernel = SparseTable(kernel_of(text, dense), csr_array(dense))
    assert_gives(kernel, kernel.items, DEFINITIONS[text](dense, dense))


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, -2)])
def test_a_stored_matrix(rows):
    values = rbf(table(30, 3), table(30, 3))
    kernel = GramMatrix(values, np.asarray)
    assert_gives(kernel, kernel.items[rows], values[rows, rows])


def test_sparse_arithmetic():
    dense = table(30, 20, 0.2)
    rows, other = to_csr(dense), table(20, 3)
    np.testing.assert_array_equal(rows.transposed().toarray(), dense.T)
    np.testing.assert_array_equal(rows[np.array([4, 4, 0])].toarray(), dense[[4, 4, 0]])
    np.testing.assert_allclose(rows[3:9] @ other, dense[3:9] @ other, atol=1e-14)
    np.testing.assert_allclose(rows @ other[:, 0], dense @ other[:, 0], atol=1e-14)
    np.testing.assert_allclose(dense[:, 0] @ rows, dense[:, 0] @ dense, atol=1e-14)


@pytest.mark.parametrize("text", ["linear", "rbf"])
@pytest.mark.parametrize("density", [0.03, 0.5])
def test_machines_that_share_their_centres(text, density):
    centres, weights, intercepts = table(60, 2), table(9, 60, density), np.arange(9.0)
    entries, axis = csr_array(weights), np.linspace(-1, 1, 3)
    stack = FunctionStack.shared(
        kernel_of(text, centres), centres, entries.indptr, entries.indices, entries.data, intercepts
    )
    nodes = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    expected = weights @ DEFINITIONS[text](centres, nodes) + intercepts[:, None]
    np.testing.assert_allclose(stack(nodes), expected, atol=1e-13)
    np.testing.assert_allclose(stack(nodes[:1]), expected[:, :1], atol=1e-13)
    np.testing.assert_allclose(stack.grid(axis, axis).reshape(9, -1), expected, atol=1e-13)
