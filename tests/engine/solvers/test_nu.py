"""ν-SVC, ν-SVR, the one-class SVM and the squared hinge, against LIBSVM and Clarabel."""

from dataclasses import replace

import clarabel
import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import LinearSVC, NuSVC, NuSVR, OneClassSVM

from svmviz.engine.training.solve import solve, start
from svmviz.errors import InputError
from svmviz.views.solver.captions import step_sentence
from tests import reference
from tests.engine.solvers.problems import KERNELS, finished, problem, settings_for

MODELS = {
    "nu-svc": settings_for(nu=0.5, gamma=0.7, coef0=1.0),
    "nu-svr": settings_for("regress", nu=0.4, C=3.0, gamma=0.7, coef0=1.0),
    "one-class": settings_for("one_class", nu=0.2, gamma=0.7, coef0=1.0),
    "squared": replace(settings_for(C=2.0, gamma=0.7, coef0=1.0), loss="squared_hinge"),
}


def examples_for(settings, seed, count=40, awkward=False):
    """Awkward examples have duplicates, uneven weights and weights of 0."""
    examples = problem(seed, count, settings.task, noise=0.3)
    if settings.task == "one_class":
        examples = replace(examples, items=examples.items + 2, targets=np.ones(count))
    if awkward:
        random = np.random.default_rng(seed)
        rows = random.integers(0, count, count)
        weights = random.choice([0, 0.5, 1, 1, 3], count)
        examples = replace(
            examples, items=examples.items[rows], targets=examples.targets[rows], weights=weights
        )
    return examples


def primal_optimum(examples, settings):
    """Clarabel's least primal value and w·φ at each item, in the variables (w, b, ρ or ε, ξ)."""
    present = examples.weights > 0
    features = reference.features_of(reference.gram(settings, examples.items))
    phi, y, weights = features[present], examples.targets[present], examples.weights[present]
    (count, rank), total = phi.shape, (settings.nu or 0) * weights.sum()
    one, zero, slack = np.ones((count, 1)), np.zeros((count, 1)), np.eye(count)
    curvature = np.r_[np.ones(rank), np.zeros(2 + count)]
    if settings.task == "regress":
        rows = np.block([[phi, one, -one, -slack], [-phi, -one, -one, -slack]])
        limits, costs = np.r_[y, -y], settings.C * np.r_[0, total, weights]
    elif settings.task == "one_class":
        rows, limits, costs = np.hstack([-phi, zero, one, -slack]), np.zeros(count), np.r_[0, -total, weights]
    elif settings.nu:
        rows = np.hstack([-y[:, None] * phi, -y[:, None], one, -slack])
        limits, costs = np.zeros(count), np.r_[0, -total, weights]
    else:
        rows = np.hstack([-y[:, None] * phi, -y[:, None], zero, -slack])
        limits, costs = -np.ones(count), np.zeros(2 + count)
        curvature[-count:] = 2 * settings.C * weights
    rows = np.vstack([rows, np.hstack([np.zeros((count, rank + 2)), -slack])])
    options = clarabel.DefaultSettings()
    options.verbose, options.tol_gap_abs, options.tol_gap_rel, options.tol_feas = False, 1e-12, 1e-11, 1e-11
    answer = clarabel.DefaultSolver(
        sparse.diags(curvature, format="csc"),
        np.r_[np.zeros(rank), costs],
        sparse.csc_matrix(rows),
        np.r_[limits, np.zeros(count)],
        [clarabel.NonnegativeConeT(len(rows))],
        options,
    ).solve()
    assert "Solved" in str(answer.status)
    return answer.obj_val, features @ np.array(answer.x[:rank])


def assert_optimal(fit):
    value, scores = primal_optimum(fit.examples, fit.settings)
    if fit.status == "not_separable":
        assert value == pytest.approx(0, abs=1e-8)
        return
    assert fit.status == "optimal", fit.note
    assert abs(fit.gap) <= fit.settings.tol
    assert ((fit.alpha >= 0) & (fit.alpha <= fit.upper)).all()
    primal, rho = fit.primal, 1.0
    if fit.model_type.has_classes and fit.settings.nu:
        rho = fit.multiplier
        primal = rho**2 * primal - rho * fit.settings.nu * fit.examples.weights.sum()
    assert primal == pytest.approx(value, rel=2e-6, abs=1e-8)
    np.testing.assert_allclose(rho * (fit.decision - fit.b), scores, atol=2e-4 * (1 + np.abs(scores).max()))
    np.testing.assert_allclose(fit.function(fit.examples.items), fit.decision, atol=1e-6, rtol=1e-7)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("model", MODELS)
def test_agrees_with_clarabel(model, kernel):
    for seed in range(6):
        settings = replace(MODELS[model], kernel=kernel)
        examples = examples_for(settings, seed, awkward=seed % 2)
        largest = 1.0
        if settings.task == "classify":
            largest = 1 - abs(examples.weights @ examples.targets) / examples.weights.sum()
        if settings.nu:
            settings = replace(settings, nu=largest * (0.5, 0.3, 1.0, 1.0, 0.02, 1e-3)[seed])
        fit = solve(examples, settings)
        assert_optimal(fit)
        if settings.nu and fit.status == "optimal" and fit.equivalent.epsilon > 0:
            shares = examples.weights / examples.weights.sum()
            assert shares @ (fit.slack > 1e-6) - 1e-9 <= settings.nu <= shares @ (fit.alpha > 0) + 1e-9


def test_a_tube_of_no_width_has_an_epsilon_of_exactly_0():
    settings = replace(MODELS["nu-svr"], kernel="poly", nu=1.0)
    for seed in range(12):
        fit = solve(examples_for(settings, seed, awkward=True), settings)
        assert fit.equivalent.epsilon == 0


@pytest.mark.parametrize("count", [61, 903])
@pytest.mark.parametrize(
    ("model", "peer"),
    [("nu-svc", NuSVC(nu=0.5)), ("nu-svr", NuSVR(nu=0.4, C=3.0)), ("one-class", OneClassSVM(nu=0.2))],
)
def test_f_has_the_scale_of_libsvm(model, peer, count):
    examples = examples_for(MODELS[model], 1, count)
    fit = solve(examples, MODELS[model])
    peer.set_params(gamma=0.7, tol=1e-6).fit(examples.items, examples.targets)
    expected = getattr(peer, "decision_function", peer.predict)(examples.items)
    assert fit.status == "optimal"
    np.testing.assert_allclose(fit.decision, expected, atol=1e-3)


def test_the_squared_hinge_agrees_with_liblinear():
    examples = examples_for(MODELS["squared"], 2, 700)
    fit = solve(examples, replace(MODELS["squared"], kernel="linear"))
    peer = LinearSVC(C=2.0, dual=False, intercept_scaling=1000, tol=1e-12).fit(
        examples.items, examples.targets
    )
    np.testing.assert_allclose(fit.decision, peer.decision_function(examples.items), atol=1e-4)
    np.testing.assert_allclose(fit.alpha, 2 * 2.0 * fit.slack, atol=1e-4)
    assert fit.uniqueness.alpha_is_unique


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("C", [10.0, 1e4])
def test_many_points_with_squared_slack_take_few_newton_steps(kernel, C):
    settings = replace(MODELS["squared"], kernel=kernel, C=C, gamma=0.2)
    fit = solve(examples_for(settings, 6, 560, awkward=True), settings)
    assert fit.iterations < 100
    assert_optimal(fit)


def test_a_nu_that_would_underflow_is_refused():
    with pytest.raises(InputError, match="too small to compute with"):
        solve(problem(0), settings_for(nu=1e-300))


@pytest.mark.parametrize("model", ["nu-svc", "nu-svr"])
def test_the_equivalent_c_or_epsilon_gives_the_same_model(model):
    examples = examples_for(MODELS[model], 3, 61)
    fit = solve(examples, MODELS[model])
    same = solve(examples, fit.equivalent)
    assert same.settings.nu is None
    np.testing.assert_allclose(fit.decision, same.decision, atol=1e-5)
    assert fit.uniqueness.on_margin.tolist() == same.uniqueness.on_margin.tolist()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("model", MODELS)
def test_a_warm_start_follows_a_drag_and_a_change_of_nu(model, kernel):
    settings = replace(MODELS[model], kernel=kernel)
    examples = examples_for(settings, 4, 301)
    fit, random = solve(examples, settings), np.random.default_rng(0)
    for nu in (settings.nu, settings.nu and 0.55):
        items = examples.items.copy()
        items[fit.alpha.argmax()] += random.normal(size=2)
        examples, settings = replace(examples, items=items), replace(settings, nu=nu)
        run = start(examples, settings, fit)
        assert np.isfinite(run.fit().decision).all()
        fit, cold = finished(run), solve(examples, settings)
        assert fit.status == "optimal" and run._progress.solver.warm_started
        np.testing.assert_allclose(fit.decision, cold.decision, atol=1e-4)


@pytest.mark.parametrize(
    ("model", "solver"),
    [
        *((model, "smo") for model in MODELS),
        ("one-class", "platt"),
        ("squared", "platt"),
        ("squared", "interior-point"),
    ],
)
def test_the_steps_reach_the_optimum_and_bound_it_on_the_way(model, solver):
    settings = replace(MODELS[model], solver=solver)
    run = start(examples_for(settings, 5), settings, stepwise=True)
    for _ in range(5):
        run.advance(1)
        assert step_sentence(run.fit(), run.last_step)
        assert solver == "interior-point" or run.fit().dual <= run.fit().primal
    assert_optimal(finished(run))


def test_an_infeasible_nu_names_the_largest():
    examples = replace(problem(0, 30), targets=np.repeat([1.0, -1.0], [10, 20]))
    with pytest.raises(InputError, match=r"largest feasible ν is 0\.6666,"):
        solve(examples, settings_for(nu=0.7))


@pytest.mark.parametrize(("kernel", "count"), [("linear", 60), ("linear", 2000), ("poly", 200), ("rbf", 700)])
def test_a_nu_too_small_for_a_margin_says_so(kernel, count):
    fit = solve(problem(0, count, noise=2.0), settings_for(kernel=kernel, nu=0.05, gamma=0.2))
    assert fit.status == "not_separable"
    assert "too small to give a margin" in fit.note


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_linear_nu_svc_does_not_depend_on_the_units(scale):
    examples, settings = problem(1, 81), settings_for(kernel="linear", nu=0.6)
    scaled = solve(replace(examples, items=scale * (examples.items + 100)), settings)
    assert scaled.status == "optimal"
    np.testing.assert_allclose(scaled.decision, solve(examples, settings).decision, atol=1e-5)


def test_points_round_the_origin_have_no_linear_outline():
    fit = solve(replace(problem(0, 50), targets=np.ones(50)), settings_for("one_class", kernel="linear"))
    assert (fit.status, fit.norm_squared, fit.error) == ("optimal", 0, 0)
