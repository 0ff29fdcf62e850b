"""Figures 12.2 and 12.3 of Hastie, Tibshirani and Friedman, The Elements of Statistical Learning."""

import numpy as np
import pytest

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from tests import reference
from tests.engine.solvers.problems import SOLVERS


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("kernel", "C", "training", "test"),
    [("linear", 1e4, 0.27, 0.288), ("linear", 0.01, 0.26, 0.3), ("rbf", 1.0, 0.16, 0.218)],
)
def test_the_books_errors(data, solver, kernel, C, training, test):
    train = np.loadtxt(data / "mixture.example.train.csv", delimiter=",", skiprows=1)
    grid = np.loadtxt(data / "mixture.example.grid.csv", delimiter=",", skiprows=1)
    examples = TrainingSet(train[:, :2], 2 * train[:, 2] - 1, np.ones(len(train)))
    fit = solve(examples, Settings(kernel=kernel, gamma=1.0, C=C, solver=solver))
    assert fit.status == "optimal"
    assert fit.error == training
    chance, density = grid[:, 2:].T
    assert round(density @ np.where(fit.function(grid[:, :2]) > 0, 1 - chance, chance), 3) == test
    margins = examples.targets * reference.optimum(examples, fit.settings)[1]
    assert (fit.alpha > 0).tolist() == (margins < 1 + 1e-6).tolist()
