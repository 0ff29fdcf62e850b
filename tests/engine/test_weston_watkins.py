"""The joint multiclass SVM, judged by Clarabel and by its own definition."""

import math
import time

import clarabel
import numpy as np
import pytest
from scipy import sparse

import svmviz
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.solvers.weston_watkins import run
from svmviz.engine.training.solve import start

NEW = np.random.default_rng(9).normal(0, 2, (50, 2))


def clouds(seed, count=45, classes=3, noise=1.1):
    y = np.arange(count) % classes
    angles = 2 * np.pi * y / classes
    return np.random.default_rng(seed).normal(0, noise, (count, 2)) + 2 * np.c_[
        np.cos(angles), np.sin(angles)
    ], y


def fit(X, y, **settings):
    return svmviz.fit(X, y, multiclass="weston_watkins", **settings)


def features(kernel, X):
    values, vectors = np.linalg.eigh(svmviz.gram(kernel, X))
    return (vectors * np.sqrt(values.clip(0)))[:, values > 1e-13 * values.max()]


def optimum(Z, y, costs=None):
    """Clarabel's minimum of the primal, over each class's (w, b) and the slack. No costs: a hard margin."""
    count, (points, others) = y.max() + 1, np.nonzero(y[:, None] != np.arange(y.max() + 1))
    signs, rows = np.eye(count)[y[points]] - np.eye(count)[others], np.c_[Z, np.ones(len(Z))][points]
    A = -(signs[:, :, None] * rows[:, None]).reshape(len(points), -1)
    penalty, linear, bounds = (
        np.tile([*[1.0] * Z.shape[1], 0.0], count),
        np.zeros(A.shape[1]),
        -np.ones(len(A)),
    )
    if costs is not None:
        A = np.block([[A, -np.eye(len(A))], [0 * A, -np.eye(len(A))]])
        penalty, linear, bounds = (
            np.r_[penalty, 0 * bounds],
            np.r_[linear, costs[points]],
            np.r_[bounds, 0 * bounds],
        )
    options = clarabel.DefaultSettings()
    options.verbose, options.tol_gap_abs, options.tol_gap_rel = False, 1e-14, 1e-10
    cones, P = [clarabel.NonnegativeConeT(len(A))], sparse.diags(penalty, format="csc")
    found = clarabel.DefaultSolver(P, linear, sparse.csc_matrix(A), bounds, cones, options).solve()
    return math.inf if "Infeasible" in str(found.status) else found.obj_val


def hinge(scores, y):
    losses = np.maximum(0, 1 - scores[np.arange(len(y)), y, None] + scores)
    return losses.sum(axis=1, where=y[:, None] != np.arange(scores.shape[1]))


@pytest.mark.parametrize(
    "kernel", ["linear", "poly(degree=2, gamma=1, coef0=1)", "rbf(gamma=1)", "laplacian(gamma=1)"]
)
@pytest.mark.parametrize(("classes", "C"), [(3, 1e-4), (4, 1.0), (3, 1e4)])
def test_the_objective_is_clarabels(kernel, classes, C):
    (X, y), weights = clouds(classes, 36, classes), np.random.default_rng(0).uniform(0.2, 3, 36)
    found = fit(X, y, kernel=kernel, C=C, sample_weight=weights)
    assert found.status == "optimal"
    assert [found.primal, found.dual] == pytest.approx(
        [optimum(features(kernel, X), y, C * weights)] * 2, rel=1e-6
    )
    beta = np.eye(classes)[y] * found.alpha.sum(axis=1, keepdims=True) - found.alpha
    penalty = np.trace(beta.T @ svmviz.gram(kernel, X) @ beta) / 2
    assert found.dual == pytest.approx(found.alpha.sum() - penalty, rel=1e-6)
    assert found.primal == pytest.approx(
        penalty + C * weights @ hinge(found.decision_function(X), y), rel=1e-5
    )
    assert (found.alpha <= C * weights[:, None]).all() and abs(
        beta.sum(axis=0)
    ).max() < 1e-6 * found.alpha.sum()


@pytest.mark.parametrize(
    ("scale", "C"), [(1, 1e-10), (1, 1e12), (1e-6, 1e12), (1e6, 1e-12), (1e6, 1), (1e-6, 1)]
)
@pytest.mark.parametrize("noise", [0.4, 1.2])
def test_extreme_costs_and_scales_far_from_the_origin(scale, C, noise):
    X, y = clouds(1, noise=noise)
    far, cost = (X + 1000) * scale, C * scale**2  # the same problem as X at this cost, over scale²
    found = fit(far, y, kernel="linear", C=C)
    assert found.status == "optimal"
    if cost > 1e6:  # Clarabel cannot solve it, but it can solve the limit
        least_slack = optimum(X * 1e3, y, np.full(len(y), 1e2)) / 1e2
        expected = optimum(X, y) if noise < 1 else cost * least_slack
    else:
        expected = optimum(X, y, np.full(len(y), cost)) if cost > 1e-6 else cost * 2 * len(y)
    assert found.primal * scale**2 == pytest.approx(expected, rel=1e-6, abs=0)
    loss = C * hinge(found.decision_function(far), y).sum()
    assert found.primal == pytest.approx(np.square(found.w).sum() / 2 + loss, rel=1e-9, abs=0)
    np.testing.assert_allclose(far @ found.w.T + found.b, found.decision_function(far), atol=1e-8)


def test_a_hard_margin_is_found_or_disproved():
    X, y = clouds(1, noise=0.4)
    found = fit(X, y, kernel="linear", C=math.inf)
    assert found.primal == pytest.approx(optimum(X, y), rel=1e-7) and not found.slack.any()
    assert found.on_margin.tolist() == found.support.tolist()
    X, y = clouds(1, noise=1.5)
    assert optimum(X, y) == math.inf and fit(X, y, kernel="linear", C=math.inf).status == "not_separable"


def test_coordinate_descent_takes_over_at_a_high_rank(monkeypatch):
    X, y = clouds(2, 60, 4)
    monkeypatch.setattr(run, "MAX_UNKNOWNS", 30)
    found = fit(X, y, kernel="rbf(gamma=2)", C=5)
    assert found.status == "optimal"
    assert found.primal == pytest.approx(optimum(features("rbf(gamma=2)", X), y, np.full(60, 5.0)), rel=1e-6)
    monkeypatch.setattr(run, "MAX_GRAM_POINTS", 50)
    with pytest.raises(svmviz.InputError, match=r"so high a rank.*at most 50 points, and there are 60"):
        fit(X, y, kernel="rbf(gamma=2)")


def test_a_kernel_that_is_not_valid_gives_a_stationary_point():
    X, y = clouds(3)
    found = fit(X, y, kernel="sigmoid", gamma=0.5)
    margins = (scores := found.decision_function(X))[np.arange(45), y, None] - scores
    assert found.status == "stationary"
    assert (margins[found.alpha > 0] < 1 + 1e-5).all()
    assert (margins[(found.alpha < 1) & (y[:, None] != np.arange(3))] > 1 - 1e-5).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf(gamma=1)"])
def test_a_warm_start_changes_only_the_speed(kernel):
    X, y = clouds(4, 90)
    warm = fit(X, y, kernel=kernel)
    X[warm.support[0]] += 0.2
    again, cold = fit(X, y, kernel=kernel, C=1.1, warm_start=warm), fit(X, y, kernel=kernel, C=1.1)
    assert again.iterations == 1 < cold.iterations
    np.testing.assert_allclose(again.decision_function(NEW), cold.decision_function(NEW), atol=1e-5)


def test_weight_zero_removes_points_and_whole_classes_and_scaling_is_learnt():
    X, y = clouds(5, 60, 4)
    kept = (y != 1) & (np.arange(60) > 5)
    found, without = (
        fit(*data, kernel="rbf(gamma=1)", **more)
        for data, more in (((X, y), {"sample_weight": kept}), ((X[kept], y[kept]), {}))
    )
    assert (
        found.primal == pytest.approx(without.primal) and (found.predict(NEW) == without.predict(NEW)).all()
    )
    mean, spread = X.mean(axis=0), X.std(axis=0)
    by_hand = fit((X - mean) / spread, y).decision_function((NEW - mean) / spread)
    np.testing.assert_allclose(fit(X, y, scale="standard").decision_function(NEW), by_hand, atol=1e-6)


def test_a_path_is_the_fits_one_by_one():
    X, y = clouds(6)
    path = svmviz.c_path(X, y, [0.1, 1, 10], multiclass="weston_watkins")
    assert [each.primal for each in path] == pytest.approx([fit(X, y, C=C).primal for C in (0.1, 1, 10)])


def test_it_works_in_slices_and_shows_states_on_the_way():
    X, y = clouds(7, 600, 5)
    examples = TrainingSet(X, y.astype(float), np.ones(600), class_count=5)
    training, states, seconds = start(examples, Settings(multiclass="weston_watkins")), [], []
    while not training.done:
        began = time.thread_time()
        training.work()
        seconds.append(time.thread_time() - began)
        states += [training.fit()] * (len(seconds) % 10 == 1 and not training.done)
    assert max(seconds) < sum(seconds) / 5
    assert {state.status for state in states} == {"running"}
    assert all(state.dual <= training.fit().primal <= state.primal * (1 + 1e-6) for state in states)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"probability": True}, "no two-class machines. Probabilities need them"),
        *(
            (each, "Weston-Watkins is a C-SVM")
            for each in ({"nu": 0.3}, {"solver": "sgd"}, {"loss": "perceptron"})
        ),
    ],
)
def test_what_cannot_apply_says_so(settings, message):
    with pytest.raises(svmviz.InputError, match=message):
        fit(*clouds(0), **settings)


def test_too_many_points_are_refused():
    with pytest.raises(svmviz.InputError, match="at most 500,000 points × classes"):
        fit(*clouds(0, 6000, 100), kernel="linear")
