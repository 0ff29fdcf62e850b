"""Compile the solvers ahead of need: `python -m svmviz.engine.warmup`.

`compilation` runs this in another process when the cache is empty. The window then calls `load`.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.sparse import to_csr
from svmviz.engine.kernels.standard import Rbf, Sigmoid
from svmviz.engine.results.subsets import Subsets
from svmviz.engine.runtime import code_cache, compilation
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.sigmoid import fit_sigmoid
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start, train
from svmviz.engine.training.subsets import SubsetTrainer


def _load_kernels() -> None:
    """Each way of finding kernel values. Rows this far apart have theirs found a second time."""
    table = 10 * np.eye(8)
    rows, axis = to_csr(table), np.linspace(0, 1, 50)
    for items in (table, rows):
        Rbf(1.0).against(items)(items)
    np.ones(8) @ rows @ (rows @ table) @ (rows @ np.ones(8))
    Rbf(1.0).against(rows)(rows[:1])
    Sigmoid(0.01, 0.0).grid(table[:1, :2], np.ones(1), axis, axis)


def _load_solvers() -> None:
    random = np.random.default_rng(0)
    signs, weights = np.resize([1.0, 1.0, -1.0], 2000), np.ones(2000)
    small = TrainingSet(random.normal(size=(40, 2)), signs[:40], weights[:40])
    solve(small, Settings())
    solve(TrainingSet(random.normal(size=(2000, 2)), signs, weights), Settings(tol=1e-2))  # working sets
    solve(TrainingSet(random.normal(size=(2000, 1)), signs, weights), Settings(kernel="linear"))  # w = 0
    sparse = (random.random((1000, 100)) < 0.02).astype(float)
    solve(TrainingSet(sparse, signs[:1000], weights[:1000]), Settings(kernel="linear", tol=1e-2))
    held_out = replace(Subsets.whole(small), weights=np.arange(40.0))
    trainer = SubsetTrainer(small, Settings())
    finish(trainer.solve(held_out, 2.0, finish(trainer.solve(held_out))))
    start(small, Settings(solver="platt"), stepwise=True).advance(1)
    solve(small, Settings(kernel="linear", solver="sgd", loss="logistic", epochs=1))
    finish(train(small, Settings(loss="perceptron", epochs=1)))
    three = replace(small, targets=np.arange(40.0) % 3, class_count=3)
    finish(train(three, Settings(kernel="sigmoid", multiclass="weston_watkins")))


def load() -> None:
    """Bring the compiled code into this process, by solving small problems that use all of it."""
    compilation.use_compiled_code()
    _load_solvers()
    _load_kernels()
    fit_sigmoid(np.zeros(2), np.array([True, False]))
    code_cache.mark_complete()


if __name__ == "__main__":
    with suppress(TimeoutError), code_cache.lock(timeout=1):  # of several started at once, one compiles
        load()
        code_cache.prune()
