import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR

import svmviz

random = np.random.default_rng(1)
X = random.normal(size=(40, 3))
TARGET = X[:, 0] + random.normal(size=40)
Y = np.where(TARGET > 0, "yes", "no")
LINE, SIDES = [[0], [1], [3], [4]], [0, 0, 1, 1]


def test_only_show_needs_qt_and_importing_needs_nothing():
    code = """
import sys, svmviz
assert "numpy" not in sys.modules
for name in svmviz.__all__:
    assert callable(getattr(svmviz, name))
assert not {"PySide6", "numba", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)


def test_the_example_in_the_manual_prints_what_it_says(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
    code = re.search(r"```python(.*?)```", manual, re.DOTALL)[1]
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# (.*)", code)


def test_the_defaults_are_scikit_learns():
    weights = random.uniform(0.5, 2, 40)
    ours, theirs = svmviz.fit(X, Y, sample_weight=weights), SVC(tol=1e-8).fit(X, Y, sample_weight=weights)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    assert ours.support.tolist() == sorted(theirs.support_)
    assert (ours.status, ours.w, ours.classes.tolist()) == ("optimal", None, ["no", "yes"])


def test_a_solution_has_the_promised_names_and_no_others():
    solution = svmviz.fit(LINE, SIDES, kernel="linear", C=math.inf)
    assert isinstance(solution, svmviz.Solution)
    assert {name for name in dir(solution) if name[0] != "_"} == {
        "feature_names",
        *("on_margin", "unique", "class_names", "machines"),
        *("status", "note", "alpha", "slack", "support", "w", "b", "margin", "primal", "dual"),
        *("iterations", "classes", "decision_function", "predict", "predict_proba"),
    }
    assert [*solution.w, solution.b, solution.margin, solution.primal] == pytest.approx([1, -2, 1, 0.5])
    assert "optimal, linear, C=inf, 2 of 4" in repr(solution)
    assert solution.predict([]).shape == (0,)
    with pytest.raises(ValueError, match="X has 2 columns of numbers, but the training data has 1 column"):
        solution.predict([[1, 2]])


@pytest.mark.parametrize("labels", [(False, True), (2, 10), (-0.5, 1.5), ("cat", "dog")])
def test_labels_keep_their_type(labels):
    y = [labels[1 - side] for side in SIDES]
    predicted = svmviz.fit(LINE, y, kernel="linear").predict(LINE).tolist()
    assert [(label, type(label)) for label in predicted] == [(label, type(label)) for label in y]


def test_no_array_is_shared_with_the_caller():
    mine = X.copy()
    solution = svmviz.fit(mine, Y, kernel="rbf")
    before = solution.decision_function(X)
    mine[:] = 0
    solution.alpha[:] = 0
    assert solution.decision_function(X).tolist() == before.tolist()


def test_without_a_model_there_are_no_numbers():
    solution = svmviz.fit(LINE, [0, 1, 0, 1], kernel="linear", C=math.inf)
    assert solution.status == "not_separable"
    assert [solution.w, solution.b, solution.margin, solution.primal, solution.dual] == [None] * 5
    assert np.isnan([solution.alpha, solution.slack]).all()
    assert not solution.support.size
    with pytest.raises(ValueError, match="not separable"):
        solution.predict(LINE)


def test_other_containers_give_the_same_model():
    expected = svmviz.fit(X, Y).primal
    for items in (scipy.sparse.csr_matrix(X), X.astype(object), np.asfortranarray(X), X.tolist()):
        assert svmviz.fit(items, Y.reshape(-1, 1), C=np.int64(1)).primal == pytest.approx(expected)


def test_any_warm_start_gives_the_cold_answer():
    cold = svmviz.fit(X, Y, C=5)
    earlier = [
        svmviz.fit(X[3:], Y[3:], kernel="linear", C=100),
        svmviz.fit(np.r_[X, X + 1], np.r_[Y, Y]),
        svmviz.fit(X, Y, kernel="linear", C=math.inf),
        svmviz.fit(X, Y, solver="sgd", loss="logistic", epochs=2, step_size=0.1, schedule="sqrt"),
        svmviz.fit(LINE, SIDES),
        svmviz.regress(X, TARGET),
    ]
    for warm in earlier:
        assert svmviz.fit(X, Y, C=5, warm_start=warm).primal == pytest.approx(cold.primal, rel=2e-6)


def test_the_c_path_keeps_the_order_given():
    costs = [10, 0.1, math.inf, 1, 10]
    expected = [svmviz.fit(X, Y, C=C).primal for C in costs]
    assert [found.primal for found in svmviz.c_path(X, Y, costs)] == pytest.approx(expected, rel=2e-6)
    assert svmviz.c_path(X, Y, []) == []


@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ({"epsilon": 0.3}, SVR(epsilon=0.3, tol=1e-8)),
        ({"loss": "square", "kernel": "linear", "C": 0.5}, Ridge(alpha=2)),
        ({"loss": "square", "kernel": "linear", "penalty": "l1", "C": 0.1}, Lasso(alpha=1 / 8, tol=1e-10)),
    ],
)
def test_regression_agrees_with_scikit_learn(settings, peer):
    solution = svmviz.regress(X, TARGET, **settings)
    np.testing.assert_allclose(solution.predict(X), peer.fit(X, TARGET).predict(X), atol=1e-4)
    assert solution.classes is None


def test_ranking_has_an_alpha_for_each_pair():
    solution = svmviz.rank(LINE, zip([1, 2, 3], [0, 1, 1], strict=True), kernel="linear", C=10)
    assert solution.alpha == pytest.approx([1, 0, 0])
    assert np.diff(solution.decision_function(LINE)) == pytest.approx([1, 2, 1])


def test_gram_matrices():
    np.testing.assert_allclose(svmviz.gram("rbf", X, X[:2], gamma=np.float32(0.5)), rbf_kernel(X, X[:2], 0.5))
    assert svmviz.gram("substring", ["aa", "aza"], ["aab", "zaz"]).diagonal().tolist() == [2, 4]
    assert svmviz.gram("spectrum", ["aa"], ["aab"], k=1).tolist() == [[4]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"X": [[0], [1], [math.nan], [3]]}, "X has NaN in row 2"),
        ({"X": [[0], [-math.inf], [2], [3]]}, "X has infinity in row 1"),
        ({"X": [[0], [1, 1], [2], [3]]}, "ragged"),
        ({"X": [[0], [1j], [2], [3]]}, "complex"),
        ({"X": [[0], [1], ["two"], [3]]}, "the text 'two' in row 2"),
        ({"X": [[0], [1], [2], [None]]}, "None in row 3"),
        ({"X": np.ma.masked_equal(LINE, 3)}, "masked value in row 2"),
        ({"X": [0, 1, 2, 3]}, "is 1-D"),
        ({"X": np.zeros((4, 0))}, "no columns"),
        ({"X": []}, "X is empty"),
        ({"X": None}, "X must be a list or an array"),
        ({"X": ["a", "b", "c", "d"]}, "these items are strings"),
        ({"y": [1, 1, 1, 1]}, "only one class"),
        ({"y": [1, 2.5, 3, 3]}, "measurements"),
        ({"y": [0, 1]}, "2 values for 4 points"),
        ({"y": [0, 1, math.nan, 1]}, "y has NaN in row 2"),
        ({"y": ["a", "b", None, "a"]}, "missing label.* row 2"),
        ({"y": ["1", 1, "1", 1]}, "int and str"),
        ({"sample_weight": [1, -1, 1, 1]}, "negative value in row 1"),
        ({"sample_weight": [1, 1, 0, 0]}, "Class 1 has zero weight"),
        ({"C": 0}, "C must be greater than 0"),
        ({"gamma": -1}, "gamma must be greater than 0"),
        ({"kernal": "rbf"}, "no setting named 'kernal'"),
        ({"task": "rank"}, "no setting named 'task'"),
        ({"warm_start": True}, "earlier Solution"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        svmviz.fit(**{"X": LINE, "y": SIDES} | arguments)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: svmviz.rank(LINE, [(0, 1), (2, 2)]), "Item 2 is paired with itself"),
        (lambda: svmviz.rank(LINE, [(0, -1)]), "index -1"),
        (lambda: svmviz.rank(LINE, [(0, 0.5)]), "index 0.5"),
        (lambda: svmviz.rank(LINE, []), "pairs is empty"),
        (lambda: svmviz.regress(LINE, ["a"] * 4), "y must hold numbers"),
        (lambda: svmviz.c_path(LINE, SIDES, [1, -1]), "C must be greater than 0"),
        (lambda: svmviz.c_path(LINE, SIDES, [1], C=2), "no setting named 'C'"),
        (lambda: svmviz.gram("rbf", LINE, X), "others has 3 columns"),
        (lambda: svmviz.gram("rbf", LINE, k=2), "no setting named 'k'"),
        (lambda: svmviz.show(LINE), "needs y"),
        (lambda: svmviz.show(LINE, SIDES, kernel="rfb"), "no kernel named"),
    ],
)
def test_the_other_functions_refuse_by_name_too(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_whole_floats_iterators_and_no_seed_are_taken_as_meant():
    rows, labels = [[0, 0], [0, 1], [2, 0], [2, 1]], [0, 0, 1, 1]
    loose = svmviz.fit(iter(rows), map(int, "0011"), kernel="poly", degree=2.0, random_state=None)
    assert loose.primal == svmviz.fit(rows, labels, kernel="poly", degree=2).primal
