"""Numbers too large for floating point give a refusal or a status, never an error from LAPACK."""

from dataclasses import replace

import numpy as np
import pytest

from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.errors import InputError
from tests.engine.solvers.problems import problem

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize(("kernel", "count"), [("linear", 30), ("rbf + linear", 420)])
def test_ridge_names_an_overflow(kernel, count):
    examples = problem(0, count, "regress")
    examples = replace(examples, targets=examples.targets * 1e200)
    with pytest.raises(InputError, match="square loss overflows"):
        solve(examples, Settings(task="regress", loss="square", kernel=kernel, C=1e200))


def test_the_l1_bound_survives_an_overflow():
    examples = problem(0, 30, "regress")
    examples = replace(examples, items=examples.items + 1e6, targets=examples.targets * 1e100)
    chosen = Settings(task="regress", loss="square", penalty="l1", solver="sgd", kernel="poly", C=1e305)
    fit = solve(examples, replace(chosen, gamma=1.0, epochs=2))
    assert fit.status == "stopped"
    assert np.isfinite(fit.decision).all()
