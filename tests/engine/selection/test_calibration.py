import json
from dataclasses import astuple
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.model_selection import PredefinedSplit
from sklearn.svm import SVC, _libsvm

import svmviz
from svmviz import cli
from svmviz.engine.selection.folds import assign_folds
from svmviz.engine.selection.sigmoid import couple, fit_sigmoid

IRIS = load_iris(return_X_y=True)


def clouds(seed, count=60, classes=2):
    y = np.arange(count) % classes
    return np.random.default_rng(seed).normal(size=(count, 2)) + 1.2 * np.c_[np.cos(2 * y), np.sin(2 * y)], y


@pytest.mark.parametrize("seed", range(12))
def test_the_sigmoid_is_the_optimum_that_bfgs_finds_at_any_scale_of_f(seed):
    rng = np.random.default_rng(seed)
    positive = np.arange(rng.integers(4, 200)) % rng.integers(2, 9) == 0
    f, scale = (
        rng.normal(size=len(positive)) + rng.choice([-1, 0, 2, 30]) * positive,
        10.0 ** rng.integers(-8, 9),
    )
    t = np.where(positive, (positive.sum() + 1) / (positive.sum() + 2), 1 / ((~positive).sum() + 2))

    def loss(p):
        return t @ np.logaddexp(0, p[0] * f + p[1]) + (1 - t) @ np.logaddexp(0, -p[0] * f - p[1])

    sigmoid = fit_sigmoid(scale * f, positive)
    expected = minimize(loss, [0, 0], jac="3-point", tol=1e-9).x
    np.testing.assert_allclose([sigmoid.A * scale, sigmoid.B], expected, atol=1e-5)


def test_a_constant_f_gives_the_mean_of_the_targets():
    sigmoid = fit_sigmoid(np.full(8, -1.0), np.arange(8) < 2)
    assert sigmoid.A == 0 and sigmoid(np.zeros(1)) == pytest.approx((2 * 3 / 4 + 6 / 8) / 8)


@pytest.mark.parametrize("classes", [3, 4, 10])
def test_coupling_minimises_its_objective_and_recovers_consistent_pairs(classes):
    rng, (i, j) = np.random.default_rng(classes), np.triu_indices(classes, 1)
    true, r = rng.dirichlet(np.ones(classes)), rng.uniform(size=len(i))
    found = couple(np.array([true[j] / (true[i] + true[j]), r]), classes)
    expected = minimize(
        lambda p: ((r * p[i] - (1 - r) * p[j]) ** 2).sum(),
        np.full(classes, 1 / classes),
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-15,
    ).x
    np.testing.assert_allclose(found, [true, expected], atol=1e-6)


@pytest.mark.parametrize(("seed", "kernel", "C"), [(0, "rbf", 1), (1, "linear", 0.3), (2, "rbf", 50)])
def test_on_the_same_folds_it_agrees_with_scikit_learn(seed, kernel, C):
    X, y = clouds(seed)
    solution = svmviz.fit(X, y, kernel, C, gamma=0.7, probability=True, random_state=seed)
    folds = PredefinedSplit(assign_folds(solution._fit.examples, solution._fit.model_type, seed=seed))
    reference = CalibratedClassifierCV(SVC(kernel=kernel, C=C, gamma=0.7, tol=1e-9), cv=folds, ensemble=False)
    np.testing.assert_allclose(solution.predict_proba(X), reference.fit(X, y).predict_proba(X), atol=1e-4)


def test_given_our_sigmoids_libsvm_couples_to_the_same_probabilities():
    X, y = clouds(3, 120, 4)
    solution = svmviz.fit(X, y, gamma=0.5, probability=True)
    machines = solution._calibration.machines
    assert [tuple(machine.classes) for machine in machines] == list(combinations(range(4), 2))
    A, B = np.array([(machine.sigmoid.A, -machine.sigmoid.B) for machine in machines]).T.copy()
    svc = SVC(gamma=0.5, tol=1e-9).fit(X, y)
    model = svc.support_, svc.support_vectors_, svc._n_support, svc._dual_coef_, svc._intercept_
    expected = _libsvm.predict_proba(X, *model, A, B, svm_type=0, kernel="rbf", gamma=0.5)
    np.testing.assert_allclose(solution.predict_proba(X), expected, atol=0.005)  # LIBSVM's stopping rule


def test_one_against_the_rest_normalises_the_machines_own_probabilities():
    X, y = IRIS
    solution = svmviz.fit(X, y, multiclass="ovr", scale="standard", probability=True)
    each = [svmviz.fit(X, y == label, scale="standard", probability=True) for label in range(3)]
    expected = np.column_stack([machine.predict_proba(X)[:, 1] for machine in each])
    np.testing.assert_allclose(solution.predict_proba(X), expected / expected.sum(1)[:, None], atol=1e-5)
    assert solution.predict_proba(X[:0]).shape == (0, 3)


def test_points_of_weight_zero_change_nothing():
    (X, y), kept = clouds(4), np.arange(60) >= 9
    weighted = svmviz.fit(X, y, gamma=1, sample_weight=kept, probability=True)
    dropped = svmviz.fit(X[kept], y[kept], gamma=1, probability=True)
    np.testing.assert_allclose(weighted.predict_proba(X), dropped.predict_proba(X), atol=1e-5)


def test_what_cannot_be_calibrated_gets_a_sentence():
    X = [[0], [1], [2], [3]]
    with pytest.raises(ValueError, match=r"dog.*cross-validation for probabilities needs at least two"):
        svmviz.fit(X, ["cat", "cat", "cat", "dog"], probability=True)
    with pytest.raises(ValueError, match="fitted with probability=True"):
        svmviz.fit(X, [0, 0, 1, 1]).predict_proba(X)
    with pytest.raises(ValueError, match="Probabilities need classes"):
        svmviz.regress(X, [0, 1, 2, 3], probability=True)
    assert svmviz.fit(X, [0, 0, 1, 1], C=np.inf, probability=True).predict_proba(X).shape == (4, 2)


def test_the_flag_adds_the_sigmoid_and_the_probabilities(tmp_path, capsys):
    X, y = clouds(5)
    np.savetxt(tmp_path / "clouds.csv", np.c_[X, y], delimiter=",", header="a,b,label", comments="")
    assert cli.main(["fit", str(tmp_path / "clouds.csv"), "--probability", "--json"]) == 0
    report, solution = json.loads(capsys.readouterr().out), svmviz.fit(X, y, probability=True)
    np.testing.assert_allclose(report["probabilities"], solution.predict_proba(X))
    assert cli.main(["fit", str(tmp_path / "clouds.csv"), "--probability"]) == 0
    assert f"A = {report['sigmoids'][0]['A']:.6g}" in capsys.readouterr().out


@pytest.mark.parametrize("classes", [2, 3])
def test_the_logistic_loss_gives_its_own_probabilities(classes):
    X, y = clouds(6, classes=classes)
    solution = svmviz.fit(X, y, "linear", solver="sgd", loss="logistic", multiclass="ovr", probability=True)
    own = expit(solution.decision_function(X))
    expected = np.c_[1 - own, own] if classes == 2 else own / own.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(solution.predict_proba(X), expected)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("distance", [0, 4])
def test_the_probability_never_falls_as_f_rises(seed, distance):
    """At a small C the folds' intercepts point to the wrong class, and on noise f may do so by chance."""
    y = np.arange(24) % 2
    X = np.random.default_rng(seed).normal(size=(24, 2)) + distance * y[:, None]
    solution = svmviz.fit(X, y, C=0.01, probability=True)
    rising = solution.predict_proba(X)[solution.decision_function(X).argsort(), 1]
    assert (np.diff(rising) >= 0).all()
    assert not distance or solution.predict_proba(X).argmax(axis=1).tolist() == y.tolist()


def test_each_pair_is_calibrated_as_if_it_were_alone():
    X, y = clouds(7, 71, 3)
    for settings in ({"C": 3}, {"nu": 0.6}):
        settings |= {"gamma": 0.5, "probability": True}
        for machine in svmviz.fit(X, y, **settings)._calibration.machines:
            rows = np.isin(y, machine.classes)
            alone = svmviz.fit(X[rows], y[rows], **settings)._calibration.machines[0]
            assert astuple(machine.sigmoid) == pytest.approx(astuple(alone.sigmoid), abs=1e-4)


@pytest.mark.parametrize("settings", [{"class_weight": "balanced"}, {"nu": 0.6}])
def test_folds_too_large_to_share_a_gram_matrix_give_the_same_probabilities(monkeypatch, settings):
    X, y = clouds(8, 61)
    shared = svmviz.fit(X, y, probability=True, **settings).predict_proba(X)
    monkeypatch.setattr("svmviz.engine.selection.cross_validation._MAX_SHARED_VALUES", 0)
    apart = svmviz.fit(X, y, probability=True, **settings).predict_proba(X)
    np.testing.assert_allclose(apart, shared, atol=1e-5)
