"""Class weights, Gram matrices, kernel functions and sparse tables."""

import json
import math

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import svmviz
from svmviz import InputError
from svmviz.api import inputs
from svmviz.api.scenes import opening_scene
from svmviz.cli import main

random = np.random.default_rng(5)
LABELS = random.choice(3, 60, p=[0.5, 0.3, 0.2])
X, NEW = random.normal(size=(60, 3)) + np.eye(3)[LABELS], random.normal(size=(20, 3))
K, TWO = rbf_kernel(X), LABELS > 0
MODELS = {
    "two": lambda X, **settings: svmviz.fit(X, TWO, **settings),
    "ovo": lambda X, **settings: svmviz.fit(X, LABELS, probability=True, **settings),
    "ovr": lambda X, **settings: svmviz.fit(X, LABELS, multiclass="ovr", **settings),
    "hard": lambda X, **settings: svmviz.fit(X, TWO, C=math.inf, **settings),
    "nu": lambda X, **settings: svmviz.fit(X, LABELS, nu=0.4, **settings),
    "squared": lambda X, **settings: svmviz.fit(X, TWO, loss="squared_hinge", **settings),
    "platt": lambda X, **settings: svmviz.fit(X, TWO, solver="platt", **settings),
    "interior": lambda X, **settings: svmviz.fit(X, TWO, solver="interior-point", **settings),
    "path": lambda X, **settings: svmviz.c_path(X, LABELS, [1, 3], **settings)[1],
    "regress": lambda X, **settings: svmviz.regress(X, LABELS, **settings),
    "nu-regress": lambda X, **settings: svmviz.regress(X, LABELS, nu=0.4, **settings),
    "ridge": lambda X, **settings: svmviz.regress(X, LABELS, loss="square", **settings),
    "rank": lambda X, **settings: svmviz.rank(X, [(i, i + 1) for i in range(40)], **settings),
    "one": svmviz.one_class,
}


def assert_same(one, first, other, second):
    assert one.status == other.status == "optimal"
    np.testing.assert_allclose(one.decision_function(first), other.decision_function(second), atol=1e-4)


@pytest.mark.parametrize("train", MODELS.values(), ids=MODELS)
def test_a_gram_matrix_and_a_function_give_the_named_kernels_model(train):
    named, given = train(X, gamma="auto"), train(K, kernel="precomputed")
    assert_same(given, rbf_kernel(NEW, X), named, NEW)
    assert_same(train(X, kernel=rbf_kernel), NEW, named, NEW)
    assert given.unique == named.unique and given.support.tolist() == named.support.tolist()


def test_a_function_may_compare_any_objects():
    def shared(left, right):
        return [[len(one & other) for other in right] for one in left]

    solution = svmviz.fit([{1, 2}, {1}, {3}, {3, 4}], list("aabb"), kernel=shared)
    assert solution.predict([{4, 3}, {2, 1, 9}]).tolist() == ["b", "a"]


def test_a_warm_start_on_another_matrix_changes_nothing():
    warm = svmviz.fit(K, LABELS, kernel="precomputed")
    ours = svmviz.fit(K**2, LABELS, kernel="precomputed", warm_start=warm)
    assert_same(ours, K**2, svmviz.fit(X, LABELS, gamma=2 / 3), X)


def test_a_matrix_that_is_no_kernel_is_not_called_optimal():
    assert svmviz.fit(np.tanh(X @ X.T), TWO, kernel="precomputed").status == "stationary"


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_a_wide_sparse_table_gives_the_dense_model(kernel, monkeypatch):
    monkeypatch.setattr(inputs, "_MIN_SPARSE_VALUES", 0)
    table = sparse.random_array((60, 200), density=0.1, format="csr", random_state=0)
    wide, dense = (svmviz.fit(rows, LABELS, kernel=kernel) for rows in (table, table.toarray()))
    assert_same(wide, table[:9], dense, table[:9])
    assert wide.machines[1].w == pytest.approx(dense.machines[1].w, abs=1e-5)


def test_a_million_sparse_columns():
    table = sparse.csr_array((np.ones(300), (np.arange(300), np.arange(300) % 2 * 999_999)))
    assert svmviz.fit(table, np.arange(300) % 2, kernel="linear").w[[0, -1]] == pytest.approx([-1, 1])


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: svmviz.fit(X, TWO, kernel="precomputed"), r"square matrix.*\(60, 3\)"),
        (lambda: svmviz.fit(np.triu(K), TWO, kernel="precomputed"), "must be symmetric"),
        (lambda: svmviz.fit(K, TWO, kernel="precomputed").predict(X), "each of the 60 training points"),
        (lambda: svmviz.fit(K, TWO, kernel="precomputed", scale="range"), "cannot be scaled"),
        (lambda: svmviz.fit(X, TWO, kernel=lambda left, right: left), r"must have shape \(60, 60\)"),
        (lambda: svmviz.fit(X, TWO, kernel=lambda left, right: K * np.nan), "result has NaN"),
        (lambda: svmviz.fit(X, TWO, kernel="2*precomputed"), "stands alone"),
        (lambda: opening_scene("show", svmviz.one_class(K, kernel="precomputed"), None, {}), "no points"),
        (lambda: svmviz.fit(X, LABELS, class_weight={7: 2}), "class 7, but the classes are 0, 1, 2"),
        (lambda: svmviz.fit(X, LABELS, class_weight={1: -2}), "weight of class 1"),
        (lambda: svmviz.fit(X, LABELS, class_weight=np.ones(3)), 'must be "balanced" or'),
        (lambda: svmviz.regress(X, LABELS, class_weight="balanced"), "no setting named"),
    ],
)
def test_bad_input_gets_a_sentence(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


@pytest.mark.parametrize(("weight", "flag"), [("balanced", "balanced"), ({0: 0.5, 2: 4}, "0=0.5, 2=4")])
def test_class_weights_in_the_library_a_scene_and_a_flag(weight, flag, tmp_path, capsys):
    ours, theirs = (
        svmviz.fit(X, LABELS, class_weight=weight),
        SVC(class_weight=weight, tol=1e-9).fit(X, LABELS),
    )
    np.testing.assert_allclose(ours.decision_function(NEW), theirs.decision_function(NEW), atol=1e-4)
    scene = opening_scene("show", X, LABELS, {"class_weight": weight})
    assert scene.class_weights == (weight if weight == "balanced" else (0.5, 1, 4))
    np.savetxt(tmp_path / "x.csv", np.c_[X, LABELS], "%.17g", ",", header="a,b,c,label", comments="")
    assert main(["fit", str(tmp_path / "x.csv"), "--class-weight", flag, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["primal"] == pytest.approx(ours.primal)


def test_a_kernel_function_gets_floats_where_it_can_work_on_them():
    """Products of bytes would overflow."""
    pixels = np.uint8(40 * (X - X.min()))
    ours = svmviz.fit(pixels, TWO, kernel=lambda left, right: left @ right.T / 1600)
    assert_same(ours, pixels, svmviz.fit(pixels / 40, TWO, kernel="linear"), pixels / 40)


def test_a_class_of_weight_zero_is_never_predicted():
    kept = LABELS != 1
    ours = svmviz.fit(X, LABELS, gamma=0.3, sample_weight=kept)
    theirs = SVC(gamma=0.3, tol=1e-9).fit(X[kept], LABELS[kept])
    assert ours.predict(NEW).tolist() == theirs.predict(NEW).tolist()
