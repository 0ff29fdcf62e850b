"""Compile the solvers ahead of need: `python -m svmviz.engine.warmup`.

Compiling holds the GIL for long spells, so the window runs this in another process and then calls `load`.
"""

import numpy as np

from svmviz.engine import code_cache
from svmviz.engine.kernels.standard import Rbf, Sigmoid
from svmviz.engine.settings import Settings
from svmviz.engine.solve import solve, start
from svmviz.engine.training_set import TrainingSet


def load() -> None:
    """Bring the compiled code into this process, by solving small problems that use all of it."""
    items = np.random.default_rng(0).normal(size=(400, 2))  # more than one working set
    examples = TrainingSet(items, np.resize([1.0, -1.0], len(items)), np.ones(len(items)))
    solve(examples, Settings(C=100.0))
    solve(examples, Settings(nu=0.9))
    Rbf(0.01).shifted().matrix(items.reshape(40, 20), items.reshape(40, 20))
    Sigmoid(0.01, 0.0).grid(items[:1], np.ones(1), items[:, 0], items[:, 1])
    start(examples, Settings(solver="platt"), stepwise=True)
    start(examples, Settings(kernel="linear", solver="interior-point"), stepwise=True).advance(1)
    ranked = TrainingSet(items, np.ones(1), np.ones(1), np.array([[0, 1]]))
    start(ranked, Settings(task="rank", C=np.inf), stepwise=True)
    solve(examples, Settings(kernel="linear", solver="sgd", loss="logistic", epochs=1))
    code_cache.mark_complete()


if __name__ == "__main__":
    load()
    code_cache.prune()
