"""Compile the solvers ahead of need: `python -m svmviz.engine.warmup`.

`compilation` runs this in another process when the cache is empty. The window then calls `load`.
"""

import gc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.sparse import to_csr
from svmviz.engine.kernels.standard import Rbf, Sigmoid
from svmviz.engine.results.subsets import Subsets
from svmviz.engine.runtime import code_cache, compilation
from svmviz.engine.runtime.parallel import cores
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


def _examples(count: int, columns: int, density: float | None = None) -> TrainingSet:
    random = np.random.default_rng(0)
    items = random.normal(size=(count, columns))
    if density:
        items = (random.random(items.shape) < density).astype(float)
    return TrainingSet(items, np.resize([1.0, 1.0, -1.0], count), np.ones(count))


def _load_gram_rounds() -> None:
    """They and the loops that they call take half of the time to compile."""
    small = _examples(40, 2)
    solve(small, Settings())
    held_out = replace(Subsets.whole(small), weights=np.arange(40.0))
    trainer = SubsetTrainer(small, Settings())
    finish(trainer.solve(held_out, 2.0, finish(trainer.solve(held_out))))


def _load_the_rest() -> None:
    """What shares loops with Gram rounds comes last, when another process may have cached those."""
    small = _examples(40, 2)
    solve(small, Settings(kernel="linear", solver="sgd", loss="logistic", epochs=1))
    fit_sigmoid(np.zeros(2), np.array([True, False]))
    _load_kernels()
    finish(train(small, Settings(loss="perceptron", epochs=1)))
    three = replace(small, targets=np.arange(40.0) % 3, class_count=3)
    finish(train(three, Settings(kernel="sigmoid", multiclass="weston_watkins")))
    start(small, Settings(solver="platt"), stepwise=True).advance(1)
    solve(_examples(2000, 1), Settings(kernel="linear"))  # w = 0
    solve(_examples(1000, 100, density=0.02), Settings(kernel="linear", tol=1e-2))
    solve(_examples(2000, 2), Settings(tol=1e-2))  # working sets
    solve(small, Settings(gamma=10.0, C=np.inf))  # pair steps outside Gram rounds


def load() -> None:
    """Bring the compiled code into this process, by solving small problems that use all of it."""
    compilation.use_compiled_code()
    _load_gram_rounds()
    _load_the_rest()
    code_cache.mark_complete()


def _compile(load_part: Callable[[], None]) -> None:
    gc.disable()  # collecting takes a tenth of the compiler's time, and this process ends soon
    compilation.use_compiled_code()
    load_part()


def main() -> None:
    """Fill the cache, with a second process for half of the work where there is a second core."""
    from multiprocessing import get_context

    with suppress(TimeoutError), code_cache.lock(timeout=1):  # of several started at once, one compiles
        if cores() > 1 and not code_cache.is_complete():
            helper = get_context("spawn").Process(target=_compile, args=[_load_the_rest], daemon=True)
            helper.start()
            _compile(_load_gram_rounds)
            helper.join()
        _compile(load)
        code_cache.prune()


if __name__ == "__main__":
    main()
