"""The estimators, against scikit-learn's checks and its own classes."""

import doctest
import importlib
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from svmviz import InputError, estimators

random = np.random.default_rng(3)
LABELS = random.integers(0, 4, 90)
X, NEW = random.normal(size=(90, 3)) + 2 * np.eye(4, 3)[LABELS], random.normal(size=(300, 3)) + 0.5
WORDS, TARGET = np.array(["d", "a", "c", "b"])[LABELS], X[:, 0] + random.normal(size=90)
WEIGHTS = random.uniform(0.5, 2, 90)
CASES = [
    *((name, y) for name in ("SVC", "NuSVC") for y in (WORDS, LABELS > 1)),
    *((name, TARGET) for name in ("SVR", "NuSVR")),
    ("OneClassSVM", None),
]


def dense(values):
    return values.toarray() if sparse.issparse(values) else values


@pytest.mark.parametrize("name", estimators.__all__)
@pytest.mark.filterwarnings("ignore")
def test_check_estimator(name):
    results = estimator_checks.check_estimator(getattr(estimators, name)(), on_fail=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    if name == "NuSVC":
        del failed["check_class_weight_classifiers"]
        for kind in ("dense", "sparse"):
            check = f"check_sample_weight_equivalence_on_{kind}_data"
            assert "ν = 0.5 is infeasible" in str(failed.pop(check))
            getattr(estimator_checks, check)(name, estimators.NuSVC(nu=0.3))
    assert not failed


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_gamma_scale_counts_a_weight_as_repeats(container):
    repeats, far = LABELS + (TARGET > 1), X + 100
    ours = estimators.SVC().fit(container(far), TARGET > 0, repeats)
    theirs = svm.SVC(tol=1e-9).fit(far.repeat(repeats, axis=0), (TARGET > 0).repeat(repeats))
    np.testing.assert_allclose(ours.decision_function(far), theirs.decision_function(far), atol=1e-4)


def test_a_string_kernel_takes_strings():
    model = estimators.SVC(kernel="spectrum(k=2)").fit(["abab", "aba", "cdcd", "dcd"], [0, 0, 1, 1])
    assert model.predict(["bab", "cdc"]).tolist() == [0, 1]


def test_the_solution_knows_the_columns_of_a_data_frame():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b", "c"])
    model = estimators.SVR().fit(frame, TARGET)
    np.testing.assert_array_equal(model.solution_.predict(frame[["c", "a", "b"]]), model.predict(frame))


def test_a_failed_fit_leaves_it_unfitted():
    model = estimators.SVC(C=-1)
    with pytest.raises(InputError, match="C must be"):
        model.fit(X, WORDS)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_probabilities_at_the_largest_feasible_nu():
    labels = np.argsort(np.argsort(X[:, 0] + TARGET)) < 22
    ours = estimators.NuSVC(nu=0.485, probability=True).fit(X, labels)
    theirs = CalibratedClassifierCV(svm.NuSVC(nu=0.47), ensemble=False).fit(X, labels)
    assert np.abs(ours.predict_proba(NEW) - theirs.predict_proba(NEW)).mean() < 0.05


@pytest.mark.parametrize("name", estimators.__all__)
def test_the_arguments_and_the_example(name):
    ours = getattr(estimators, name)
    unset = {"probability": False}
    assert ours().get_params() | unset == getattr(svm, name)().get_params() | unset
    example = doctest.DocTestParser().get_doctest(ours.__doc__, {name: ours}, name, None, 0)
    assert doctest.DocTestRunner().run(example) == (0, len(example.examples))


@pytest.mark.parametrize(("name", "y"), CASES)
@pytest.mark.parametrize(("kernel", "container"), [("rbf", np.array), ("linear", sparse.csr_array)])
def test_the_fitted_attributes_are_scikit_learns(name, y, kernel, container):
    arguments = {"kernel": kernel, "gamma": 0.2, "tol": 1e-9} | ({"nu": 0.6} if name == "NuSVC" else {})
    shifted = container(X + (3 if y is None else 0))  # one class has w = 0 round the origin
    ours, theirs = (
        getattr(module, name)(**arguments).fit(shifted, y, WEIGHTS) for module in (estimators, svm)
    )
    ours = pickle.loads(pickle.dumps(ours))
    names = ["support_", "support_vectors_", "n_support_", "dual_coef_", "intercept_", "shape_fit_"]
    for attribute in [*names, "fit_status_", "coef_", "offset_", "class_weight_"]:
        assert hasattr(ours, attribute) == hasattr(theirs, attribute), attribute
        one, other = (getattr(model, attribute, 0) for model in (ours, theirs))
        assert sparse.issparse(one) == sparse.issparse(other), attribute
        np.testing.assert_allclose(dense(one), dense(other), rtol=1e-3, atol=1e-3, err_msg=attribute)
    assert np.shape(ours.n_iter_) == np.shape(theirs.n_iter_)
    assert ours.predict(NEW).tolist() == pytest.approx(theirs.predict(NEW).tolist(), abs=1e-4)


@pytest.mark.parametrize("arguments", [{}, {"decision_function_shape": "ovo"}, {"break_ties": True}])
def test_shapes_and_tied_votes(arguments):
    arguments = {"tol": 1e-9, "kernel": "linear", "class_weight": {"a": 2}, **arguments}
    ours, theirs = (module.SVC(**arguments).fit(X, WORDS) for module in (estimators, svm))
    np.testing.assert_allclose(ours.decision_function(NEW), theirs.decision_function(NEW), atol=1e-4)
    assert ours.predict(NEW).tolist() == theirs.predict(NEW).tolist()
    assert (ours.solution_.predict(NEW) != ours.predict(NEW)).any() == ("break_ties" in arguments)


def test_the_sigmoid_has_libsvms_signs():
    model = estimators.SVC(probability=True, class_weight="balanced").fit(X, LABELS > 0)
    earlier = 1 / (1 + np.exp(model.probA_ * -model.decision_function(NEW) + model.probB_))
    np.testing.assert_allclose(model.predict_proba(NEW)[:, 0], earlier)
    assert not hasattr(estimators.SVC(), "predict_proba")


@pytest.mark.parametrize(("name", "y"), CASES)
def test_max_iter_stops_each_machine(name, y):
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        model = getattr(estimators, name)(max_iter=2).fit(X, y)
    assert np.all(model.n_iter_ == 2) and model.fit_status_ == 1 and len(model.predict(NEW)) == len(NEW)


def test_a_grid_search_chooses_as_with_scikit_learn():
    grid = {"svc__C": [0.1, 10], "svc__gamma": [0, "auto"]}
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), module.SVC(tol=1e-8)), grid, cv=2).fit(X, LABELS > 0)
        for module in (estimators, svm)
    )
    np.testing.assert_allclose(ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"])


def test_a_fit_with_no_model_says_why():
    with pytest.raises(InputError, match="too small to give a margin"):
        estimators.NuSVC(nu=0.05, kernel="linear").fit(X, LABELS > 1)


def test_a_negative_weight_counts_as_none():
    one, other = (estimators.SVC().fit(X, WORDS, np.where(TARGET > 2, low, 1)) for low in (-1, 0))
    np.testing.assert_array_equal(one.decision_function(NEW), other.decision_function(NEW))


def test_a_huge_c_at_the_default_tol_ends_with_the_hard_margin():
    points, labels = make_classification(random_state=42)
    huge, hard = (estimators.SVC(C=C).fit(points, labels) for C in (1e10, np.inf))
    np.testing.assert_allclose(huge.decision_function(points), hard.decision_function(points), atol=1e-2)


def test_without_scikit_learn_the_extra_is_named(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("svmviz.estimators")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    with pytest.raises(ImportError, match=r"svmviz\[notebook\]"):
        importlib.import_module("svmviz.estimators")


def test_scikit_learns_solvers_are_not_imported():
    for path in Path(estimators.__file__).parent.glob("*.py"):
        used = re.findall(r"(?:from|import) sklearn(\.\w+)?", path.read_text("utf-8"))
        assert set(used) <= {".base", ".exceptions", ".utils"}


@pytest.mark.parametrize("probability", [False, True])
def test_bagging_with_a_rare_class(probability):
    labels = np.where(np.arange(90) < 2, 1, 2 * (LABELS > 1))
    model = estimators.SVC(gamma=0.3, tol=1e-9, probability=probability)
    bagging = BaggingClassifier(model, n_estimators=12, random_state=0).fit(X, labels)
    rare_counts = set()
    for member, drawn in zip(bagging.estimators_, bagging.estimators_samples_, strict=True):
        rare_counts.add(len(set(drawn) & {0, 1}))
        theirs = svm.SVC(gamma=0.3, tol=1e-9).fit(X[drawn], labels[drawn])
        assert member.predict(NEW).tolist() == theirs.predict(NEW).tolist()
        assert member.n_support_.tolist() == np.bincount(labels[member.support_], minlength=3).tolist()
    assert rare_counts == {0, 1, 2}
    np.testing.assert_allclose(bagging.predict_proba(NEW).sum(axis=1), 1)


def test_a_kernel_function_gets_what_it_can_work_on():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b", "c"])
    gram, rows = (X @ X.T + 1) ** 2, np.arange(90)[:, None]
    for function, given in (
        (lambda left, right: gram[left[:, 0]][:, right[:, 0]], rows),
        (lambda left, right: np.outer(left["a"], right["a"]) + np.outer(left.c, right.c), frame),
    ):
        ours, theirs = (module.SVC(kernel=function, tol=1e-9) for module in (estimators, svm))
        found, expected = (model.fit(given[:60], WORDS[:60]).predict(given[60:]) for model in (ours, theirs))
        assert found.tolist() == expected.tolist()


def test_the_score_is_the_accuracy():
    model = estimators.SVC().fit(X, WORDS)
    assert model.score(X, WORDS) == model.score(X, list(WORDS)) == np.mean(model.predict(X) == WORDS) < 1
