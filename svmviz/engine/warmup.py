"""Compile the solvers ahead of need: `python -m svmviz.engine.warmup`.

`compilation` runs this in another process when the cache is empty. The window then calls `load`.
"""

from contextlib import suppress

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.sparse import to_csr
from svmviz.engine.kernels.standard import Rbf, Sigmoid
from svmviz.engine.runtime import code_cache, compilation
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start


def _load_kernels() -> None:
    """Each way of finding kernel values. Rows this far apart have theirs found a second time."""
    table = 10 * np.eye(8)
    rows, axis = to_csr(table), np.linspace(0, 1, 50)
    for items in (table, rows):
        Rbf(1.0).against(items)(items)
    np.ones(8) @ rows @ (rows @ table) @ (rows @ np.ones(8))
    Rbf(1.0).against(rows)(rows[:1])
    Sigmoid(0.01, 0.0).grid(table[:1, :2], np.ones(1), axis, axis)


def _load_for_tables() -> None:
    random = np.random.default_rng(0)
    signs, weights = np.resize([1.0, -1.0], 1000), np.ones(1000)
    sparse = (random.random((1000, 100)) < 0.02).astype(float)
    for kernel in ("linear", "rbf"):
        solve(TrainingSet(sparse, signs, weights), Settings(kernel=kernel, tol=1e-2))
    solve(TrainingSet(random.normal(size=(400, 8)), signs[:400], weights[:400]), Settings(tol=1e-2))
    solve(TrainingSet(random.normal(size=(100, 101)), signs[:100], weights[:100]), Settings(tol=1e-2))
    signs[:400] = 1.0  # so that w = 0
    solve(TrainingSet(random.normal(size=(1000, 1)), signs, weights), Settings(kernel="linear"))
    solve(TrainingSet(random.normal(size=(100, 3)), signs[-100:], weights[:100]), Settings(nu=0.5))


def load() -> None:
    """Bring the compiled code into this process, by solving small problems that use all of it."""
    compilation.use_compiled_code()
    items = np.random.default_rng(0).normal(size=(400, 2))  # more than one working set
    examples = TrainingSet(items, np.resize([1.0, -1.0], len(items)), np.ones(len(items)))
    solve(examples, Settings(C=100.0))
    solve(examples, Settings(nu=0.9))
    _load_for_tables()
    _load_kernels()
    start(examples, Settings(solver="platt"), stepwise=True)
    start(examples, Settings(kernel="linear", solver="interior-point"), stepwise=True).advance(1)
    ranked = TrainingSet(items, np.ones(1), np.ones(1), np.array([[0, 1]]))
    start(ranked, Settings(task="rank", C=np.inf), stepwise=True)
    solve(examples, Settings(kernel="linear", solver="sgd", loss="logistic", epochs=1))
    code_cache.mark_complete()


if __name__ == "__main__":
    with suppress(TimeoutError), code_cache.lock(timeout=1):  # of several started at once, one compiles
        load()
        code_cache.prune()
