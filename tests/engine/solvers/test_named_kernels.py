"""The fast ways of evaluating the named kernels give what the definitions give."""

import os
import subprocess
import sys

import numpy as np
import pytest

from svmviz.engine import warmup
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.standard import Rbf
from svmviz.engine.runtime import code_cache
from svmviz.engine.runtime.jit import JitFunction
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests import reference
from tests.engine.solvers.problems import COMBINATIONS, problem, settings_for

NAMES = ("linear", "poly", "rbf", "laplacian", "sigmoid")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("columns", [1, 2, 30])
def test_matrix_diagonal_and_sum(name, columns):
    random, chosen = (
        np.random.default_rng(0),
        Settings(kernel=name, gamma=0.7 / columns, degree=5, coef0=-0.4),
    )
    centres, items = random.normal(size=(600, columns)), random.normal(size=(2600, columns))[::2]
    items.flags.writeable = False
    kernel, coefficients = make_kernel(chosen, items), random.normal(size=600)
    matrix = reference.gram(chosen, centres, items)
    np.testing.assert_allclose(kernel.matrix(centres, items), matrix, rtol=1e-11, atol=1e-13)
    np.testing.assert_allclose(
        kernel.diagonal(centres), reference.gram(chosen, centres).diagonal(), atol=1e-13
    )
    for total in (
        kernel.matvec(centres, coefficients, items),
        finish(kernel.iter_matvec(centres, coefficients, items)),
    ):
        np.testing.assert_allclose(total, coefficients @ matrix, atol=1e-11 * np.abs(matrix).max())


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("gamma", "coef0"), [(0.2, 1.0), (0.5, -1.0), (40.0, 0.0)])
def test_grid(name, gamma, coef0):
    random, chosen = np.random.default_rng(0), Settings(kernel=name, gamma=gamma, coef0=coef0)
    centres, coefficients = random.uniform(-2, 2, (30, 2)), random.normal(size=30)
    xs, ys = np.linspace(-3, 2, 120), np.linspace(2, -1, 70)
    matrix = reference.gram(chosen, centres, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    field = make_kernel(chosen, centres).grid(centres, coefficients, xs, ys)
    np.testing.assert_allclose(field.ravel(), coefficients @ matrix, atol=1e-11 * np.abs(matrix).max())


def test_the_compiled_exponential_is_exact_to_rounding():
    roots = np.geomspace(1e-12, 26, 5000)[:, None]
    origin, exponents = np.zeros((1, 1)), -(roots[:, 0] ** 2)
    np.testing.assert_allclose(Rbf(1.0).matrix(origin, roots)[0], np.exp(exponents), rtol=7e-16)
    np.testing.assert_allclose(Rbf(1.0).shifted().matrix(origin, roots)[0], np.expm1(exponents), rtol=7e-16)
    assert Rbf(1.0).matrix(origin, np.array([[1e200]])) == 0


@pytest.mark.parametrize("gamma", [1e-12, 0.01, 1.0, 4.0])
@pytest.mark.parametrize("offset", [0.0, 1e7])
def test_an_interpolated_sum_is_as_exact_as_a_direct_one(gamma, offset):
    random, kernel = np.random.default_rng(0), Rbf(gamma).shifted()
    items, coefficients = random.uniform(-2, 2, (2000, 2)) + offset, random.normal(size=2000)
    assert kernel._interpolation_grid(items, items) is not None
    matrix = np.expm1(-gamma * ((items[:, None] - items[:300]) ** 2).sum(axis=2))
    error = kernel.matvec(items, coefficients, items)[:300] - coefficients @ matrix
    assert np.abs(error).max() < 1e-15 * np.abs(coefficients).sum() * np.abs(matrix).max()


def test_warming_up_compiles_all_that_the_solvers_use():
    warmup.load()
    assert code_cache.is_complete()
    modules = [module for name, module in sys.modules.items() if name.startswith("svmviz.engine.")]
    entries = {each for module in modules for each in vars(module).values() if isinstance(each, JitFunction)}
    compiled = {entry: len(entry.signatures) for entry in entries}
    for solver, task in COMBINATIONS:
        examples = problem(0, 20, task)
        for array in (examples.items, examples.targets, examples.weights):
            array.flags.writeable = False
        chosen = settings_for(task, solver=solver, C=2, gamma=1, tol=1, epsilon=0)
        solve(examples, chosen, solve(examples, chosen))
        for count in (20, 1600):
            solve(problem(0, count, task), settings_for(task, kernel="linear"))
    for chosen in (Settings(nu=0.5), Settings(loss="squared_hinge"), Settings(task="one_class")):
        solve(problem(0, 700), chosen)
    assert [entry.__name__ for entry in entries if len(entry.signatures) > compiled[entry]] == []


def test_asking_whether_it_is_compiled_imports_no_numba():
    imports = "import sys, svmviz.engine.solvers.steps; from svmviz.engine import warmup"
    imports += "; from svmviz.engine.runtime import code_cache"
    code = f"{imports}; code_cache.is_complete(); print(*sys.modules)"
    assert "numba" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_only_old_code_is_pruned(tmp_path, monkeypatch):
    ours, old, recent, foreign = (tmp_path / name for name in ("a" * 16, "b" * 16, "c" * 16, "notes"))
    for place in (ours, old, recent, foreign):
        place.mkdir()
        if place != recent:
            os.utime(place, (0, 0))
    monkeypatch.setattr(code_cache, "_version_folder", lambda: ours)
    code_cache.prune()
    assert set(tmp_path.iterdir()) == {ours, recent, foreign}
