"""Generated problems for each kind of fault in the cases."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.selection.cross_validation import fold_settings
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.errors import InputError
from tests import reference
from tests.engine.solvers.problems import SOLVERS, TASKS, assert_certified, problem, settings_for

pytestmark = pytest.mark.parametrize("solver", SOLVERS)
seeds = st.integers(0, 10_000)
few = settings(max_examples=12)


def assert_same(fit, decision):
    assert fit.status == "optimal", fit.note
    np.testing.assert_allclose(fit.decision, decision, atol=1e-5, rtol=1e-5)
    np.testing.assert_allclose(fit.function(fit.examples.items), decision, atol=1e-5, rtol=1e-5)


@few
@given(seed=seeds, power=st.integers(7, 16))
def test_past_some_c_the_plane_stops_moving(solver, seed, power):
    examples, chosen = problem(seed, 60, noise=3), Settings(kernel="linear", solver=solver)
    assert_same(
        solve(examples, replace(chosen, C=10.0**power)), solve(examples, replace(chosen, C=1e6)).decision
    )


@few
@given(seed=seeds, power=st.integers(5, 12))
@example(seed=4068, power=6)  # separable along the wide axis, whose weight is then the whole objective
def test_an_axis_far_wider_than_the_other(solver, seed, power):
    """Its weight is then all but free of charge, so the width changes nothing but that weight's cost."""
    examples, chosen = problem(seed), Settings(kernel="linear", solver=solver)
    wide, wider = (replace(examples, items=examples.items * [1, scale]) for scale in (1e5, 10.0**power))
    fit = solve(wider, chosen)
    assert fit.status == "optimal"
    best, decision = reference.optimum(wide, chosen)
    weight = np.linalg.lstsq(wide.items - wide.items[0], decision - decision[0])[0][1]
    saved = weight**2 / 2 * (1 - (1e5 / 10.0**power) ** 2)
    assert fit.primal == pytest.approx(best - saved, rel=1e-5, abs=1e-10)


@few
@given(seed=seeds, power=st.integers(10, 40), kernel=st.sampled_from(["linear", "rbf", "laplacian"]))
def test_a_far_origin_changes_nothing(solver, seed, power, kernel):
    examples, chosen = problem(seed), Settings(kernel=kernel, gamma=0.5, C=10.0, solver=solver)
    examples = replace(examples, items=np.round(examples.items * 1024) / 1024)  # so that the shift is exact
    assert_same(
        solve(replace(examples, items=examples.items + 2.0**power), chosen), solve(examples, chosen).decision
    )


@few
@given(seed=seeds, power=st.integers(-12, 12), kernel=st.sampled_from(["linear", "poly"]), hard=st.booleans())
def test_the_scale_of_the_points_is_only_a_scale_of_c(solver, seed, power, kernel, hard):
    examples = problem(seed, 12, noise=0 if hard else 1)
    chosen = Settings(kernel=kernel, gamma=1.0, degree=3, C=math.inf if hard else 1.0, solver=solver)
    plain, scale = solve(examples, chosen), 10.0**power
    C = chosen.C / scale ** (2 if kernel == "linear" else 6)
    scaled = solve(replace(examples, items=examples.items * scale), replace(chosen, C=C))
    assert scaled.status == plain.status
    if plain.status != "not_separable":
        assert_same(scaled, plain.decision)


@few
@given(seed=seeds, power=st.integers(-9, 9))
def test_the_scale_of_the_targets_is_only_a_scale_of_c_and_epsilon(solver, seed, power):
    examples, scale = problem(seed, task="regress"), 10.0**power
    plain = solve(examples, settings_for("regress", solver=solver))
    chosen = settings_for("regress", C=scale, epsilon=0.1 * scale, solver=solver)
    scaled = solve(replace(examples, targets=(examples.targets + 1000) * scale), chosen)
    assert scaled.status == "optimal"
    np.testing.assert_allclose(scaled.decision / scale - 1000, plain.decision, atol=1e-5)


@few
@given(seed=seeds, task=st.sampled_from(TASKS), kernel=st.sampled_from(["linear", "rbf"]))
def test_duplicates_ties_and_collinear_points(solver, seed, task, kernel):
    examples = problem(seed, task=task)
    for items in (np.round(examples.items), examples.items[:, :1] * [1.0, 2.0]):
        awkward, chosen = (
            replace(examples, items=items),
            settings_for(task, kernel=kernel, C=50.0, solver=solver),
        )
        fit = solve(awkward, chosen)
        assert_certified(fit)
        assert fit.primal == pytest.approx(reference.optimum(awkward, chosen)[0], rel=1e-5)


@few
@given(seed=seeds, kernel=st.sampled_from(["linear", "poly", "rbf"]), power=st.integers(-3, 6))
def test_twins_of_both_labels_give_exactly_no_boundary(solver, seed, kernel, power):
    random = np.random.default_rng(seed)
    order = random.permutation(16)
    items, signs = np.tile(random.normal(size=(8, 2)), (2, 1))[order], np.repeat([1.0, -1.0], 8)[order]
    fit = solve(TrainingSet(items, signs, np.ones(16)), Settings(kernel=kernel, C=10.0**power, solver=solver))
    assert (fit.status, fit.margin) == ("optimal", math.inf)
    assert not fit.function.grid(np.linspace(-3, 3, 5), np.linspace(-3, 3, 5)).any()


@few
@given(seed=seeds, power=st.integers(-2, 6))
def test_a_class_surrounded_by_the_other_gives_w_of_exactly_0(solver, seed, power):
    inner = np.random.default_rng(seed).uniform(-0.3, 0.3, (2, 2))
    ring = np.exp(2j * np.pi * np.arange(9) / 9)
    items = np.vstack([inner, np.column_stack([ring.real, ring.imag])])
    examples = TrainingSet(items, np.repeat([1.0, -1.0], [2, 9]), np.ones(11))
    fit = solve(examples, Settings(kernel="linear", C=10.0**power, solver=solver))
    assert (fit.status, fit.w.tolist(), fit.b) == ("optimal", [0, 0], -1)


@few
@given(seed=seeds, power=st.integers(-12, -3))
def test_with_no_free_support_vector_b_is_the_middle(solver, seed, power):
    examples, C = problem(seed), 10.0**power
    fit = solve(examples, Settings(kernel="linear", C=C, solver=solver))
    assert (fit.alpha == C).all()
    implied = examples.targets - examples.items @ (C * examples.targets @ examples.items)
    middle = (implied[examples.targets > 0].min() + implied[examples.targets < 0].max()) / 2
    assert fit.b == pytest.approx(middle, abs=1e-12)


@few
@given(seed=seeds, C=st.sampled_from([1.0, math.inf]), kernel=st.sampled_from(["linear", "rbf"]))
def test_weight_0_means_absent(solver, seed, C, kernel):
    examples, chosen = problem(seed, noise=0), Settings(kernel=kernel, gamma=0.5, C=C, solver=solver)
    present = np.arange(30) % 4 > 0
    fit = solve(
        TrainingSet(examples.items, np.where(present, 1, -1) * examples.targets, present * 1.0), chosen
    )
    alone = solve(TrainingSet(examples.items[present], examples.targets[present], np.ones(22)), chosen)
    assert_same(fit, alone.function(examples.items))
    assert np.flatnonzero(fit.alpha).tolist() == np.flatnonzero(present)[alone.alpha > 0].tolist()


@few
@given(seed=seeds, power=st.integers(9, 18))
def test_a_tiny_gamma_is_the_linear_kernel(solver, seed, power):
    examples, gamma = problem(seed), 10.0**-power
    fit = solve(examples, Settings(gamma=gamma, C=1 / gamma, solver=solver))
    linear = solve(examples, Settings(kernel="linear", C=2.0))
    assert_same(fit, linear.decision)
    line = np.linspace(-2, 2, 7)
    np.testing.assert_allclose(fit.function.grid(line, line), linear.function.grid(line, line), atol=1e-5)


@few
@given(seed=seeds, power=st.integers(8, 300))
def test_a_huge_gamma_is_the_identity(solver, seed, power):
    examples = problem(seed)
    fit = solve(examples, Settings(gamma=10.0**power, C=10.0, solver=solver))
    assert_same(fit, examples.targets)
    np.testing.assert_allclose(fit.alpha, 1, atol=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "poly", "sigmoid", "exp(linear)"])
def test_an_overflow_is_named(solver, kernel):
    examples = problem(0)
    with pytest.raises(InputError, match="overflows"):
        solve(
            replace(examples, items=examples.items * 1e200), Settings(kernel=kernel, gamma=1.0, solver=solver)
        )


def test_too_few_digits_is_said_and_not_hidden(solver):
    fit = solve(problem(0, 150, noise=3), Settings(gamma=0.05, C=1e18, solver=solver))
    assert fit.status == "stopped"
    assert f"{abs(fit.gap):.1e}" in fit.note
    assert "Lower C" in fit.note
    assert np.isfinite([fit.primal, fit.dual, *fit.decision]).all()


def test_one_class_is_refused(solver):
    with pytest.raises(InputError, match="both classes"):
        solve(replace(problem(0), targets=np.ones(30)), Settings(solver=solver))


@pytest.mark.parametrize("kernel", ["rbf", "poly", "rbf * poly"])
def test_gamma_scale_gives_the_same_f_at_any_scale_or_refuses(solver, kernel):
    examples, chosen = problem(0), Settings(kernel=kernel, coef0=0.5, solver=solver)
    decision = solve(examples, chosen).decision
    for scale in (1e-144, 1e-60, 1e60, 1e144):
        assert_same(solve(replace(examples, items=examples.items * scale), chosen), decision)
    for scale in (1e-320, 1e-170, 1e-155, 1e154, 1e307):
        with pytest.raises(InputError, match="Rescale the points"):
            solve(replace(examples, items=examples.items * scale), chosen)
        with pytest.raises(InputError, match="Rescale the points"):
            fold_settings(chosen, replace(examples, items=examples.items * scale))


def test_a_sum_of_kernels_far_from_the_origin_ends_with_a_status(solver):
    for seed in range(20):
        examples, chosen = problem(seed), Settings(kernel="rbf + linear", gamma=0.5, solver=solver)
        far = replace(examples, items=examples.items + 1e6)
        np.testing.assert_allclose(solve(far, chosen).decision, solve(examples, chosen).decision, atol=1e-6)
        fit = solve(far, replace(chosen, kernel="rbf + poly(degree=1, gamma=1)"))  # it cannot be centred
        assert fit.status == "stopped"
        assert "standardise the points" in fit.note
        assert np.isfinite(fit.decision).all()
