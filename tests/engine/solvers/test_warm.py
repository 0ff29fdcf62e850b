"""A warm start changes the speed, never the answer."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.accelerated import choice
from svmviz.engine.training.solve import solve, start
from tests.engine.solvers.problems import SOLVERS, TASKS, assert_certified, problem, settings_for

EDITS = ("move", "remove", "add", "relabel", "shuffle", "weigh", "C", "gamma", "kernel", "hard", "forget ids")


def rows(examples, chosen):
    ids = None if examples.ids is None else examples.ids[chosen]
    if examples.pairs is not None:
        return TrainingSet(
            examples.items, examples.targets[chosen], examples.weights[chosen], examples.pairs[chosen], ids
        )
    return TrainingSet(examples.items[chosen], examples.targets[chosen], examples.weights[chosen], None, ids)


def edited(fit, edit, random):
    examples, chosen = fit.examples, fit.settings
    k, everything = int(random.choice(np.argsort(-fit.alpha)[:8])), np.arange(len(examples))
    if edit == "remove":
        examples = rows(examples, np.delete(everything, k))
    elif edit == "shuffle":
        examples = rows(examples, random.permutation(everything))
    elif edit == "add":
        examples = rows(examples, np.append(everything, k))
        if examples.ids is not None:
            examples.ids[-1] = examples.ids.max() + 1
    else:
        examples = rows(examples, everything) if edit in ("relabel", "weigh") else examples
    if edit == "move":
        items = examples.items.copy()
        items[k % len(items)] += random.normal(size=2)
        examples = replace(examples, items=items)
    elif edit == "relabel" and examples.pairs is not None:
        examples.pairs[k] = examples.pairs[k, ::-1]
    elif edit == "relabel":
        examples.targets[k] *= -1
    elif edit == "weigh":
        examples.weights[k] = random.choice([0, 5])
    elif edit == "forget ids":
        examples = replace(examples, ids=None)
    changes = {
        "C": {"C": min(chosen.C * random.uniform(0.2, 5), 500.0)},
        "gamma": {"gamma": random.uniform(0.4, 0.6)},
        "kernel": {"kernel": str(random.choice(["linear", "poly", "laplacian"]))},
        "hard": {"C": math.inf, "kernel": "laplacian"},
    }
    return examples, replace(chosen, **changes.get(edit, {}))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("task", TASKS)
@settings(max_examples=8)
@given(
    seed=st.integers(0, 10_000),
    kernel=st.sampled_from(["linear", "rbf"]),
    edits=st.lists(st.sampled_from(EDITS), min_size=4, max_size=6),
)
def test_any_chain_of_edits_gives_the_cold_answer(solver, task, seed, kernel, edits):
    random = np.random.default_rng(seed)
    fit = solve(problem(seed, 120, task), settings_for(task, kernel=kernel, gamma=0.5, C=10.0, solver=solver))
    for edit in edits:
        examples, chosen = edited(fit, edit, random)
        fit, cold = solve(examples, chosen, fit), solve(examples, replace(chosen, solver="smo"))
        assert fit.status == cold.status
        if cold.status != "not_separable":
            assert_certified(fit)
            np.testing.assert_allclose(fit.decision, cold.decision, atol=1e-4)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("edit", ["move", "remove", "add", "relabel", "shuffle"])
def test_a_small_edit_takes_few_steps_and_leaves_the_earlier_fit_alone(kernel, edit, monkeypatch):
    monkeypatch.setattr(choice, "_MAX_NEWTON_FEATURES", 0)  # its steps are of another size
    earlier = solve(problem(0, 1500), Settings(kernel=kernel, C=100.0))
    kept = pickle.dumps((earlier.warm_start.iterate, earlier.alpha, earlier.decision))
    examples, chosen = edited(earlier, edit, np.random.default_rng(0))
    assert solve(examples, chosen, earlier).iterations < earlier.iterations / 5
    assert pickle.dumps((earlier.warm_start.iterate, earlier.alpha, earlier.decision)) == kept


def test_a_long_drag_does_not_drift():
    fit, random = solve(problem(0, 200), Settings(gamma=0.5, C=1e4)), np.random.default_rng(0)
    for _ in range(150):
        fit = solve(*edited(fit, "move", random), fit)
    assert_certified(fit)


@pytest.mark.parametrize("solver", [*SOLVERS, "platt"])
def test_any_fit_will_do_as_a_start(solver):
    examples, chosen = problem(0, 200), Settings(solver=solver)
    others = [
        solve(problem(0, 200, "regress"), settings_for("regress")),
        solve(examples, settings_for("regress")),
        solve(problem(0, 50, "rank"), settings_for("rank")),
        solve(problem(1, 40, columns=3), Settings()),
        solve(examples, Settings(solver="sgd")),
        solve(examples, Settings(kernel="linear", C=math.inf)),
    ]
    for source in (*SOLVERS, "platt"):
        run = start(examples, Settings(solver=source, C=3.0))
        others.append(run.fit())
        run.advance(2)
        others.append(run.fit())
    for other in others:
        assert_certified(solve(examples, chosen, other))


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_warm_run_shows_about_the_earlier_boundary_all_along(solver):
    earlier = solve(problem(0, 1500), Settings(C=1e4, solver=solver))
    run = start(*edited(earlier, "move", np.random.default_rng(0)), earlier)
    while not run.done:
        fit = run.fit()
        assert fit.status == "running"
        assert np.mean((fit.decision > 0) == (earlier.decision > 0)) > 0.97
        np.testing.assert_allclose(fit.function(fit.examples.items), fit.decision, atol=1e-6)
        run.advance(1)


@pytest.mark.parametrize("count", [250, 3000])
def test_rounding_frees_no_support_vector_and_so_moves_no_intercept(count):
    examples = problem(0, count)
    examples = rows(examples, np.argsort(examples.targets))
    fit = None
    for C in np.geomspace(1e-7, 1e-5, 12):
        fit = solve(examples, Settings(kernel="linear", C=C), fit)
        assert fit.bound.all()


def test_what_rounding_left_of_an_alpha_does_not_pin_the_next_intercept():
    items = np.array([[-3.1241034780595145], [-10.676402876995562], [-0.9503914276950076]])
    examples = TrainingSet(
        items, np.array([-0.695899393859291, -2.0665917485688805, 4.970554642554337]), np.ones(3)
    )
    chosen = Settings(task="regress", kernel="linear", C=0.1, loss="epsilon", epsilon=0.0)
    earlier = solve(examples, replace(chosen, solver="interior-point"))
    warm, cold = (solve(examples, replace(chosen, epsilon=0.5), start) for start in (earlier, None))
    assert warm.b == pytest.approx(cold.b) and not warm.free.any()
