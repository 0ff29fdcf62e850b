"""Compile the primal solvers, or load them from the cache."""

import numpy as np

from svmviz.engine.settings import Settings
from svmviz.engine.solve import solve
from svmviz.engine.training_set import TrainingSet


def load() -> None:
    """Each compiled function has one signature, so one small solve reaches all the code."""
    examples = TrainingSet(np.array([[-1.0], [1.0]]), np.array([-1.0, 1.0]), np.ones(2))
    solve(examples, Settings(kernel="linear", solver="sgd", loss="logistic", epochs=1))
