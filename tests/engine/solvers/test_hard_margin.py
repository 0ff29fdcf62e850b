"""C = ∞, and kernels that are not valid."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start
from tests import reference
from tests.engine.solvers.problems import COMBINATIONS, SOLVERS, finished, problem, settings_for

seeds = st.integers(0, 10_000)
every_solver = pytest.mark.parametrize("solver", [*SOLVERS, "platt"])


@pytest.mark.parametrize(("solver", "task"), COMBINATIONS)
@settings(max_examples=12)
@given(seed=seeds, count=st.integers(4, 20), kernel=st.sampled_from(["linear", "poly", "linear + poly"]))
@example(seed=6612, count=16, kernel="linear")  # a ranking on which smo's α grows until it would overflow
def test_the_verdict_is_clarabels_and_comes_with_its_proof(solver, task, seed, count, kernel):
    examples = problem(seed, count, task, noise=1)
    chosen = settings_for(task, kernel=kernel, degree=2, C=math.inf, epsilon=1.0, solver=solver)
    fit = solve(examples, chosen)
    matrix = fit.kernel.matrix(examples.items, examples.items)
    best, _ = reference.optimum(examples, chosen, matrix)
    if best is not None:
        assert fit.status == "optimal" or (solver == "platt" and "Platt" in fit.note)
        assert fit.status == "stopped" or fit.primal == pytest.approx(best, rel=1e-5, abs=1e-10)
        return
    assert fit.status == "not_separable"
    assert fit.infeasibility_certificate.min() >= 0
    assert fit.infeasibility_certificate.sum() == pytest.approx(1 if task == "rank" else 2)
    if task == "regress":  # the proof holds on the points that it names alone
        named = replace(examples, weights=(fit.infeasibility_certificate > 0) * 1.0)
        assert reference.optimum(named, chosen, matrix)[0] is None
    else:
        features = examples.scores(reference.features_of(matrix))
        np.testing.assert_allclose(
            (fit.infeasibility_certificate * examples.targets) @ features, 0, atol=1e-7
        )
        assert task == "rank" or fit.infeasibility_certificate @ examples.targets == pytest.approx(
            0, abs=1e-12
        )


def strip(seed, gap):
    """A positive point `gap` above the edge between two negative ones, turned by a random angle."""
    random = np.random.default_rng(seed)
    others = random.uniform([-4, 0.5], [4, 3], (10, 2)) * np.repeat([[1, 1], [1, -1]], 5, axis=0)
    items = np.vstack([[[random.uniform(-2, 2), gap], [-4, 0], [5, 0]], others])
    angle = random.uniform(0, 7)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return TrainingSet(items @ turn, np.array([1.0, -1, -1] + [1] * 5 + [-1] * 5), np.ones(13))


@pytest.mark.parametrize("solver", SOLVERS)
@given(seed=seeds, power=st.integers(2, 8))
def test_a_thin_gap_is_found_and_a_thin_overlap_proved(solver, seed, power):
    chosen, gap = Settings(kernel="linear", C=math.inf, solver=solver), 10.0**-power
    fit = solve(strip(seed, gap), chosen)
    assert fit.status == "optimal"
    assert fit.margin == pytest.approx(gap / 2, rel=1e-5)
    assert solve(strip(seed, -gap), chosen).status == "not_separable"
    assert solve(strip(seed, 0), chosen).status == "not_separable"


@every_solver
@pytest.mark.parametrize("kernel", ["linear", "rbf", "sigmoid", "2*rbf + linear"])
def test_twins_with_opposite_labels_are_the_proof(solver, kernel):
    examples = problem(0, noise=0)
    twins = [examples.targets.argmin(), examples.targets.argmax()]
    examples.items[twins[0]] = examples.items[twins[1]]
    fit = solve(examples, Settings(kernel=kernel, C=math.inf, solver=solver))
    assert fit.status == "not_separable"
    assert fit.infeasibility_certificate[twins].tolist() == [1, 1]


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_cycle_is_the_proof(solver):
    pairs = np.array([[0, 1], [1, 2], [2, 3], [3, 1], [3, 4]])
    examples = TrainingSet(problem(0, 5).items, np.ones(5), np.ones(5), pairs)
    fit = solve(examples, Settings(task="rank", C=math.inf, solver=solver))
    assert fit.status == "not_separable"
    assert fit.infeasibility_certificate.tolist() == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3, 0])


@every_solver
@pytest.mark.parametrize("kernel", ["rbf", "2*rbf + linear"])
def test_rbf_on_distinct_points_is_never_called_inseparable(solver, kernel):
    fit = solve(problem(0, 400, noise=5), Settings(kernel=kernel, gamma=0.05, C=math.inf, solver=solver))
    assert fit.status == "stopped"
    assert "finite C" in fit.note
    assert fit.iterations < 20_000


@pytest.mark.parametrize(("solver", "task"), COMBINATIONS)
@pytest.mark.parametrize("kernel", ["sigmoid", "poly"])
def test_an_invalid_kernel_ends_at_a_stationary_point(solver, task, kernel):
    examples = problem(1, task=task)
    chosen = settings_for(task, kernel=kernel, coef0=-1.0, C=3.0, solver=solver)
    fit = solve(examples, chosen)
    assert fit.status == "stationary"
    decision = reference.gram(chosen, examples.items) @ fit.coefficients + fit.b
    assert not replace(fit, status="running", decision=decision).violators.any()
    assert (
        solve(examples, chosen, solve(examples, replace(chosen, C=9.0))).alpha.tolist() == fit.alpha.tolist()
    )
    for stepwise in (False, True):
        hard = finished(start(examples, replace(chosen, C=math.inf), stepwise=stepwise))
        assert hard.status in ("stopped", "stationary")
        assert np.isfinite([hard.primal, hard.dual, *hard.decision]).all()


@every_solver
def test_a_doubtful_kernel_that_is_valid_on_these_points_is_optimal(solver):
    examples = TrainingSet(np.eye(3), np.array([1.0, -1, 1]), np.ones(3))
    assert solve(examples, Settings(kernel="sigmoid", gamma=1.0, solver=solver)).status == "optimal"


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("task", ["classify", "rank"])
@given(
    seed=seeds, noise=st.sampled_from([0, 0.5]), powers=st.lists(st.integers(-3, 8), min_size=3, max_size=3)
)
def test_the_scale_of_each_axis_does_not_change_the_verdict(solver, task, seed, noise, powers):
    examples = problem(seed, 20, task, noise, columns=3)
    chosen = Settings(task=task, kernel="linear", C=math.inf, solver=solver)
    stretched = replace(examples, items=examples.items * 10.0 ** np.array(powers))
    assert solve(stretched, chosen).status == solve(examples, chosen).status


@pytest.mark.parametrize("solver", SOLVERS)
@settings(max_examples=12)
@given(seed=seeds, power=st.integers(2, 8), C=st.sampled_from([1e3, math.inf]))
def test_powers_lost_in_rounding_give_no_false_verdict(solver, seed, power, C):
    """Ten points in general position can be labelled in any way by a cubic, wherever they lie."""
    examples = problem(seed, 10, noise=5)
    far = replace(examples, items=examples.items + 10.0**power)
    fit = solve(far, Settings(kernel="poly", gamma=1.0, coef0=1.0, C=C, solver=solver))
    assert fit.status in ("optimal", "stopped")
    assert fit.status == "stopped" or fit.error == 0 or math.inf > C
    assert fit.iterations < 100_000
