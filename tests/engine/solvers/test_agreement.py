"""Where rounding could decide the answer, every solver and every start gives the same one."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start
from tests.engine.solvers.problems import SOLVERS, finished, problem, settings_for

pytestmark = pytest.mark.parametrize("solver", [*SOLVERS, "platt"])


def from_every_start(examples, settings, earlier):
    yield solve(examples, settings)
    yield solve(examples, settings, solve(examples, earlier))
    yield finished(start(examples, settings, stepwise=True))


def test_an_alpha_left_by_rounding_does_not_decide_b(solver):
    items, signs = np.array([[-0.5, 0], [-0.5, 0.5], [-4.5, -1]]), np.array([1.0, -1.0, 1.0])
    examples, chosen = TrainingSet(items, signs, np.ones(3)), Settings(C=10.0, gamma=0.09, solver=solver)
    b = SVC(C=10, gamma=0.09, tol=1e-12).fit(items, signs).intercept_[0]
    for fit in from_every_start(examples, chosen, replace(chosen, gamma=0.1)):
        assert (fit.status, fit.alpha.tolist()) == ("optimal", [10, 10, 0])
        assert fit.b == pytest.approx(b, abs=1e-6)


@pytest.mark.parametrize("task", ["classify", "regress"])
def test_b_is_the_same_from_every_start(solver, task):
    for seed in range(60):
        examples = problem(seed, 4 + seed % 9, task, noise=2)
        examples = replace(examples, items=np.round(2 * examples.items) / 2)
        chosen = settings_for(task, C=(0.1, 1.0, 10.0)[seed % 3], gamma=0.09, epsilon=0.1 * (seed % 2))
        b = solve(examples, chosen).b
        chosen = replace(chosen, solver=solver)
        for fit in from_every_start(examples, chosen, replace(chosen, gamma=0.1)):
            assert fit.b == pytest.approx(b, abs=1e-4), seed


@pytest.mark.parametrize("stepwise", [False, True])
@pytest.mark.parametrize("power", range(7))
def test_a_tube_of_no_width_holds_collinear_points_far_from_the_origin(solver, stepwise, power):
    chosen = settings_for("regress", kernel="linear", C=math.inf, epsilon=0.0, solver=solver)
    for seed in range(6):
        along = np.random.default_rng(seed).normal(size=4 + seed)
        examples = TrainingSet(np.outer(along, [1, 2]) + 10.0**power, 2 * along + 1, np.ones(len(along)))
        fit = finished(start(examples, chosen, stepwise=stepwise))
        assert fit.status == "optimal"
        np.testing.assert_allclose(fit.w, [0.4, 0.8], atol=1e-5)
        examples.targets[0] += 1e-3
        assert finished(start(examples, chosen, stepwise=stepwise)).status == "not_separable"


def test_a_stepwise_run_can_be_dropped_within_a_step_and_slices_change_nothing(solver):
    examples, chosen = problem(0, 40, noise=0), Settings(C=math.inf, solver=solver)
    run = start(examples, chosen, stepwise=True)
    whole, handling = run.copy(), np.geterr()
    pauses = [np.geterr() for _ in run.advancing(1)]
    assert pauses == [handling] * len(pauses) != []
    finish(run.advancing(10**6))
    whole.advance(1 + 10**6)
    assert run.fit().status == "optimal"
    assert run.fit().alpha.tolist() == whole.fit().alpha.tolist()
