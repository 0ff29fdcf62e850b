"""Streaming and stepping."""

import tracemalloc
import weakref

import numpy as np
import pytest

from svmviz.engine.settings import Settings
from svmviz.engine.solvers import platt, stepwise
from svmviz.engine.solvers.steps import ActiveSetStep, NewtonStep, PairStep, SingleStep
from svmviz.engine.training.solve import solve, start
from svmviz.views.solver.captions import step_sentence
from tests.engine.solvers.problems import COMBINATIONS, assert_certified, finished, problem, settings_for


@pytest.mark.parametrize(("solver", "task"), COMBINATIONS)
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_streamed_fit_is_always_a_true_picture(solver, task, kernel):
    examples = problem(0, 60 if solver == "platt" else 700, task)
    chosen = settings_for(task, kernel=kernel, solver=solver)
    run, slices = start(examples, chosen), 1
    while not run.done:
        fit = run.fit()
        assert fit.status == "running"
        assert np.isfinite([fit.primal, fit.dual, fit.b, *fit.alpha]).all()
        assert (fit.w is None) == (kernel != "linear")
        np.testing.assert_allclose(fit.function(examples.items), fit.decision, atol=1e-6)
        run.advance(slices)
        slices += 1
    assert run.fit().alpha.tolist() == solve(examples, chosen).alpha.tolist()


@pytest.mark.parametrize(("solver", "task"), COMBINATIONS)
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_steps_replay_bit_for_bit(solver, task, kernel, monkeypatch):
    monkeypatch.setattr(stepwise, "_CACHED_VALUES", 400)  # so that rows are dropped and fetched again
    chosen = settings_for(task, kernel=kernel, C=1.0 if solver == "platt" else 1e3, solver=solver)
    run = start(problem(1, 20, task), chosen, stepwise=True)
    assert run.last_step is None
    first, history = run.copy(), []
    while not run.done:
        run.advance(1)
        assert run.iterations == len(history) + 1
        history.append((run.copy(), run.last_step))
    assert_certified(run.fit())
    for steps in (1, len(history) // 2, len(history)):
        replay, (then, step) = first.copy(), history[steps - 1]
        replay.advance(steps)
        assert (replay.done, replay.last_step) == (then.done, step)
        assert replay.fit().alpha.tobytes() == then.fit().alpha.tobytes()
        assert replay.fit().decision.tobytes() == then.fit().decision.tobytes()
        assert finished(then).alpha.tobytes() == run.fit().alpha.tobytes()


@pytest.mark.parametrize("solver", ["smo", "platt"])
def test_a_pair_step_is_what_it_says(solver):
    run = start(problem(2), Settings(C=3.0, solver=solver), stepwise=True)
    before = run.fit()
    assert not before.alpha.any()
    for _ in range(40):
        run.advance(1)
        step, after = run.last_step, run.fit()
        assert isinstance(step, PairStep)
        pair = list(step.examples)
        assert set(np.flatnonzero(after.alpha != before.alpha)) == set(pair)
        assert (step.before, step.after) == (tuple(before.alpha[pair]), tuple(after.alpha[pair]))
        assert (step.signs, step.uppers) == (tuple(after.examples.targets[pair]), (3, 3))
        assert np.dot(step.signs, step.unclipped) == pytest.approx(np.dot(step.signs, step.before))
        inside = all(0 <= alpha <= 3 for alpha in step.unclipped)
        assert ("inside the box" in step_sentence(after, step)) == inside
        assert step.after == pytest.approx(step.unclipped) if inside else {0, 3} & set(step.after)
        assert after.dual > before.dual
        assert solver == "platt" or before.violators[pair].any()
        before = after


def test_a_ranking_step_moves_one_alpha():
    run = start(problem(0, task="rank"), Settings(task="rank"), stepwise=True)
    run.advance(1)
    step, alpha = run.last_step, run.fit().alpha
    assert isinstance(step, SingleStep)
    assert tuple(np.flatnonzero(alpha)) == step.examples
    assert alpha.max() == step.after == min(step.unclipped, step.upper)


def test_stepwise_smo_ends_at_a_large_c_by_second_order_steps():
    run = start(problem(0, 200, noise=2), Settings(kernel="linear", C=1e6), stepwise=True)
    run.advance(3000)
    assert run.fit().status == "optimal"
    assert isinstance(run.last_step, ActiveSetStep)
    assert "second-order" in step_sentence(run.fit(), run.last_step)


@pytest.mark.parametrize("C", [0.01, 1.0, 1e6])
def test_newton_steps_are_few_at_any_c_and_stay_inside(C):
    run = start(problem(0, 300), Settings(C=C, solver="interior-point"), stepwise=True)
    run.advance(3)
    assert isinstance(run.last_step, NewtonStep)
    assert run.fit().free.all()
    run.advance(40)
    assert run.fit().status == "optimal"
    assert run.fit().free.sum() < 100


def test_platt_stops_and_says_so(monkeypatch):
    monkeypatch.setattr(platt, "_WORK", 1e7)
    fit = solve(problem(0, 200, noise=2), Settings(kernel="linear", C=1e6, solver="platt"))
    assert fit.status == "stopped"
    assert f"stopped after {fit.iterations:,} steps" in fit.note


@pytest.mark.parametrize("task", ["classify", "rank"])
def test_memory_is_far_from_quadratic(task):
    examples = problem(0, 10_000, task)
    tracemalloc.start()
    fit = solve(examples, settings_for(task, kernel="rbf", gamma=0.1, tol=1e-3))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.status == "optimal"
    assert peak < 30e6


@pytest.mark.parametrize("solver", ["smo", "interior-point", "platt"])
def test_a_tube_that_holds_every_point_takes_no_steps(solver):
    run = start(
        problem(0, task="regress"), settings_for("regress", epsilon=50.0, solver=solver), stepwise=True
    )
    assert (run.done, run.iterations, run.fit().status, run.fit().primal) == (True, 0, "optimal", 0)


def test_a_dropped_run_is_freed_at_once():
    run = start(problem(0, 700), Settings())
    run.advance(3)
    solver = weakref.ref(run._progress)
    del run
    assert solver() is None


def test_platt_is_not_held_up_by_an_alpha_left_over_from_rounding():
    for seed in range(150):
        examples = problem(seed, 10, noise=2, columns=1)
        assert solve(examples, Settings(kernel="linear", C=0.1, solver="platt")).status == "optimal"
