"""The source of the compiled loops, run as plain Python, gives the same certified answers."""

import math
from dataclasses import replace

import numpy as np
import pytest

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.registry import kernel_named
from svmviz.engine.problems.model_type import BASELINES, MODEL_TYPES, model_type_of
from svmviz.engine.runtime import compilation
from svmviz.engine.runtime.jit import jit
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, train
from tests.engine.solvers.problems import COMBINATIONS, KERNELS, assert_certified, problem, settings_for

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def both(monkeypatch):
    """Calls a function on compiled code, and then as plain Python."""

    def call(function):
        compiled = function()
        with monkeypatch.context() as patch:
            patch.setattr(compilation, "is_plain", lambda: True)
            patch.setattr("numba.core.dispatcher.Dispatcher.__call__", lambda *_: pytest.fail("compiled"))
            return compiled, function()

    return call


def assert_same(both, examples, settings):
    def fit():
        found = finish(train(examples, settings))
        return found, None if found.status == "not_separable" else found.function(examples.items)

    (compiled, expected), (plain, decision) = both(fit)
    assert plain.status == compiled.status
    if expected is not None:
        np.testing.assert_allclose(decision, expected, atol=1e-4 * np.abs(expected).max())
    return plain


@pytest.mark.parametrize(("solver", "task"), COMBINATIONS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_each_solver_and_kernel(both, solver, task, kernel):
    settings = settings_for(task, solver=solver, kernel=kernel, gamma=0.5, tol=1e-8)
    assert_certified(assert_same(both, problem(1, 12, task), settings))


@pytest.mark.parametrize("task", [*MODEL_TYPES, *sorted(BASELINES.keys() - {"bayes"})])
def test_each_model_type(both, task):
    assert_same(
        both,
        problem(2, 20, task),
        Settings(task=task, loss=model_type_of(Settings(task)).losses[0], tol=1e-8),
    )


@pytest.mark.parametrize(
    "settings",
    [
        Settings(nu=0.4, tol=1e-8),
        settings_for("regress", nu=0.4, tol=1e-8),
        Settings(loss="squared_hinge", tol=1e-8),
        Settings(C=math.inf, gamma=3.0, tol=1e-8),
        Settings(C=math.inf, kernel="linear"),
        Settings(kernel="sigmoid", gamma=0.05, tol=1e-8),
        Settings(kernel="rbf + linear", tol=1e-8),
        Settings(task="regress", loss="square", kernel="linear", penalty="l1"),
        Settings(solver="sgd", epochs=5),
        Settings(solver="sgd", epochs=5, kernel="linear", loss="logistic", penalty="l1", step_size=1e4),
    ],
)
def test_other_settings(both, settings):
    assert_same(both, problem(3, 24, settings.task, noise=2), settings)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("count", "columns", "filled"), [(40, 12, 1), (60, 300, 0.02), (320, 3, 1)])
def test_tables(both, kernel, count, columns, filled):
    examples = problem(4, count, columns=columns, noise=0)
    items = examples.items * (np.random.default_rng(0).random((count, columns)) < filled)
    settings = Settings(kernel=kernel, gamma=0.05, tol=1e-8)
    assert_certified(assert_same(both, replace(examples, items=items), settings))


def test_many_classes(both):
    examples = replace(problem(5, 18), targets=np.arange(18) % 3.0, class_count=3)
    assert assert_same(both, examples, Settings(tol=1e-8)).status == "optimal"


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("C", [1.0, math.inf])
def test_points_that_all_coincide(both, kernel, C):
    examples = TrainingSet(np.zeros((4, 2)), np.array([1.0, -1, 1, -1]), np.ones(4))
    compiled, plain = both(lambda: solve(examples, Settings(kernel=kernel, C=C)))
    assert plain.status == compiled.status == ("optimal" if C == 1 else "not_separable")


@pytest.mark.parametrize("name", ["rbf", "laplacian", "sigmoid"])
def test_the_shading(both, name):
    kernel = kernel_named(name)(*[0.3] * len(kernel_named(name).parameters))
    centres, axis = problem(6, 200).items, np.linspace(-3, 3, 90)
    np.testing.assert_allclose(*both(lambda: kernel.grid(centres, centres[:, 0], axis, axis)), atol=1e-11)


def test_arithmetic_is_that_of_compiled_code(both):
    @jit()
    def extremes(zero):
        return 1.0 / zero, math.exp(1e3 + zero), math.isnan(math.sqrt(zero - 1)), np.int64(3)

    for found in both(lambda: extremes(0.0)):
        assert found == (math.inf, math.inf, True, 3) and list(map(type, found)) == [float, float, bool, int]
