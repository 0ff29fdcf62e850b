"""Three or more classes, against LIBSVM through scikit-learn."""

import math
import pickle
from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, NuSVC

import svmviz

KERNELS = [{"kernel": "rbf"}, {"kernel": "linear"}, {"kernel": "poly", "degree": 2, "coef0": 1.0}]


def problem(seed):
    """Overlapping classes with repeated points, some of them under another label, and places to test at."""
    rng = np.random.default_rng(seed)
    classes, columns = 3 + seed % 4, (2, 5, 14)[seed // 3 % 3]
    y = rng.permutation(np.arange(15 * classes) % classes)
    X = rng.normal(size=(classes, columns))[y] + rng.normal(size=(len(y), columns))
    repeated = rng.integers(len(y), size=8)
    X, y = np.vstack([X, X[repeated]]), np.r_[y, y[repeated[:5]], rng.integers(classes, size=3)]
    settings = {**KERNELS[seed % 3], "C": 10 ** rng.uniform(-1, 1), "tol": 1e-8}
    return X, 3 * y - 2, rng.uniform(0.2, 3, len(y)), 1.5 * rng.normal(size=(400, columns)), settings


@pytest.mark.parametrize("seed", range(18))
def test_one_against_one_agrees_with_libsvm(seed):
    X, y, weights, places, settings = problem(seed)
    weights = weights if seed % 2 else None
    ours = svmviz.fit(X, y, sample_weight=weights, **settings)
    theirs = SVC(decision_function_shape="ovo", **settings).fit(X, y, sample_weight=weights)
    pairwise = -theirs.decision_function(places)
    found = np.column_stack([machine.decision_function(places) for machine in ours.machines])
    tolerance = 1e-3 * np.abs(pairwise).max()  # LIBSVM keeps its kernel values in float32
    assert ours.status == "optimal"
    assert found == pytest.approx(pairwise, abs=tolerance)
    clear = places[(np.abs(pairwise) > tolerance).all(axis=1)]
    assert len(clear) > 100
    assert (ours.predict(clear) == theirs.predict(clear)).all()
    theirs.decision_function_shape = "ovr"
    assert ours.decision_function(clear) == pytest.approx(theirs.decision_function(clear), abs=tolerance)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(9))
def test_one_against_the_rest_agrees_with_libsvm(seed):
    X, y, _, places, settings = problem(seed)
    ours = svmviz.fit(X, y, multiclass="ovr", **settings)
    theirs = SVC(max_iter=1_000_000, **settings)  # uncapped, it circles the optimum for a minute
    expected = OneVsRestClassifier(theirs).fit(X, y).decision_function(places)
    found = ours.decision_function(places)
    assert found == pytest.approx(expected, abs=1e-3 * np.abs(expected).max())
    assert (ours.predict(places) == ours.classes[found.argmax(axis=1)]).all()


@pytest.mark.parametrize("seed", [0, 3, 6])
def test_nu_with_many_classes_agrees_with_libsvm(seed):
    X, y, _, places, _ = problem(seed)
    pairwise = -NuSVC(nu=0.7, tol=1e-8, decision_function_shape="ovo").fit(X, y).decision_function(places)
    found = [machine.decision_function(places) for machine in svmviz.fit(X, y, nu=0.7, tol=1e-8).machines]
    assert np.transpose(found) == pytest.approx(pairwise, abs=1e-3 * np.abs(pairwise).max())


def test_an_infeasible_nu_names_the_largest_that_suits_every_pair():
    y = np.repeat(["a", "b", "c"], [8, 4, 2])
    with pytest.raises(svmviz.InputError, match=r"a against c.*largest feasible ν is 0\.4\b"):
        svmviz.fit(np.arange(14.0)[:, None], y, nu=0.9)


def test_a_tied_vote_goes_to_the_first_class_as_in_libsvm():
    X, y, _, places, settings = problem(7)
    ours, theirs = svmviz.fit(X, y, **settings), SVC(**settings).fit(X, y)
    values = ours.decision_function(places)
    decided_by_order = places[ours.classes[values.argmax(axis=1)] != ours.predict(places)]
    assert len(decided_by_order) >= 5
    assert (ours.predict(decided_by_order) == theirs.predict(decided_by_order)).all()


def test_each_machine_is_the_solution_of_its_pair_with_the_gamma_of_the_whole_set():
    X, y, *_ = problem(1)
    solution, support = svmviz.fit(X, y), set()
    assert [tuple(machine.classes) for machine in solution.machines] == list(combinations(np.unique(y), 2))
    for machine in solution.machines:
        rows = np.flatnonzero(np.isin(y, machine.classes))
        alone = svmviz.fit(X[rows], y[rows], gamma=1 / (2 * X.var()))
        assert machine.decision_function(X) == pytest.approx(alone.decision_function(X), abs=1e-5)
        support.update(rows[machine.support])
    assert solution.support.tolist() == sorted(support)
    assert [solution.alpha, solution.slack, solution.w, solution.b, solution.margin] == [None] * 5
    assert solution.primal == pytest.approx(sum(machine.primal for machine in solution.machines))
    assert "4 classes" in repr(solution)
    assert solution.decision_function(np.empty((0, 2))).shape == (0, 4)
    assert (pickle.loads(pickle.dumps(solution)).predict(X) == solution.predict(X)).all()


def test_the_status_is_that_of_the_worst_machine():
    X, y = [[0], [1], [2], [3], [9]], ["a", "b", "a", "b", "c"]
    solution = svmviz.fit(X, y, kernel="linear", C=math.inf)
    assert [machine.status for machine in solution.machines] == ["not_separable", "optimal", "optimal"]
    assert (solution.status, solution.primal, len(solution.support)) == ("not_separable", None, 0)
    assert "a against b" in solution.note
    with pytest.raises(svmviz.InputError, match="not separable"):
        solution.predict(X)


def test_the_path_and_a_warm_start_give_the_cold_solutions():
    X, y, _, places, _ = problem(2)
    path = svmviz.c_path(X, y, [5, 0.5, 1], tol=1e-9)
    for C, solution in zip([5, 0.5, 1], path, strict=True):
        expected = svmviz.fit(X, y, C=C, tol=1e-9).decision_function(places)
        assert solution.decision_function(places) == pytest.approx(expected, abs=1e-5)
    for labels, multiclass in ((y, "ovr"), (y > 2, "ovo"), (y % 4, "ovo")):
        settings = {"multiclass": multiclass, "tol": 1e-9}
        expected = svmviz.fit(X[3:], labels[3:], **settings).decision_function(places)
        warm = svmviz.fit(X[3:], labels[3:], warm_start=path[0], **settings)
        assert warm.decision_function(places) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("solver", ["interior-point", "platt", "sgd"])
def test_every_solver_trains_many_classes(solver):
    X, y, *_ = problem(0)
    found, expected = (svmviz.fit(X, y, solver=name).primal for name in (solver, "smo"))
    assert found == pytest.approx(expected, rel=0.05 if solver == "sgd" else 1e-5)


def test_strings_of_three_classes():
    words, y = ["aaab", "aaba", "bbbc", "bbcb", "ccca", "ccac"], list("aabbcc")
    solution = svmviz.fit(words, y, kernel="spectrum(k=2)", C=10)
    gram = svmviz.gram("spectrum", words, k=2)
    expected = SVC(kernel="precomputed", C=10, tol=1e-8).fit(gram, y).decision_function(gram)
    assert solution.predict(["aaaa", "cccc"]).tolist() == ["a", "c"]
    own = np.arange(6), np.arange(6) // 2
    assert solution.decision_function(words)[own] == pytest.approx(expected[own], abs=1e-5)


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (np.arange(300) % 3 / 2, "measurements"),
        (np.arange(300) // 3 * 2 + (np.arange(300) % 3 > 0), "measurements"),
        ([f"c{row % 101}" for row in range(300)], "101 classes.*limit is 100"),
    ],
)
def test_labels_that_are_no_classes_are_refused(y, cause):
    with pytest.raises(svmviz.InputError, match=cause):
        svmviz.fit(np.arange(300.0)[:, None], y)


def test_digits_give_libsvms_871_of_899():
    X, y = load_digits(return_X_y=True)
    assert (svmviz.fit(X[:898], y[:898], gamma=0.001).predict(X[898:]) == y[898:]).sum() == 871


def test_khan_gives_the_two_test_errors_of_the_islp_lab(data):
    X, y, X_test, y_test = (
        np.loadtxt(data / f"Khan_{part}.csv", delimiter=",", skiprows=1)
        for part in ("xtrain", "ytrain", "xtest", "ytest")
    )
    solution = svmviz.fit(X, y, kernel="linear", C=10)
    assert ((solution.predict(X) != y).sum(), (solution.predict(X_test) != y_test).sum()) == (0, 2)
