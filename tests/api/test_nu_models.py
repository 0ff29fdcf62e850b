"""The ν-SVMs, the one-class SVM and the squared hinge in the library, the command line and the files."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import NuSVC, NuSVR, OneClassSVM

import svmviz
from svmviz.cli import main
from svmviz.engine.training.solve import solve
from svmviz.files import scene_format
from svmviz.files.exports.script import sklearn_script
from svmviz.files.exports.table import points_csv
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.training import training_split

random = np.random.default_rng(0)
LABELS = np.arange(61) % 3
X = random.normal(size=(61, 2)) + 2 * np.eye(3)[LABELS, :2]
WEIGHTS = random.uniform(0.5, 2, 61)
NEW = 2 * random.normal(size=(50, 2))
SCENES = {
    "nu": lambda: edits.configure(opening(), nu=0.45),
    "nu-regress": lambda: edits.configure(opening("regress"), nu=0.3),
    "one-class": lambda: opening("one_class"),
    "squared-hinge": lambda: edits.configure(opening(), loss="squared_hinge"),
}


@pytest.mark.parametrize("y", [LABELS, LABELS > 0])
def test_nu_svc_is_that_of_scikit_learn(y):
    ours = svmviz.fit(X, y, nu=0.5, sample_weight=WEIGHTS)
    peer = NuSVC(nu=0.5, tol=1e-7).fit(X, y, WEIGHTS)
    np.testing.assert_allclose(ours.decision_function(NEW), peer.decision_function(NEW), atol=1e-3)
    assert ours.support.tolist() == sorted(peer.support_)


def test_with_no_free_support_vector_the_margins_are_in_the_middle_of_their_intervals():
    """At ν = 0.5 LIBSVM's sum for νn/2 is exact, so no α is left free by rounding."""
    points, labels = [[0], [1], [2], [3], [5], [8], [9], [13]], [0, 0, 0, 0, 1, 1, 1, 1]
    ours = svmviz.fit(points, labels, nu=0.5, kernel="linear")
    assert ours.decision_function([[1.5], [8.5]]) == pytest.approx([-1, 1])
    theirs = NuSVC(nu=0.5, kernel="linear").fit(points, labels)
    assert ours.decision_function(points) == pytest.approx(theirs.decision_function(points))


def test_nu_svr_is_that_of_scikit_learn():
    ours = svmviz.regress(X, X.prod(axis=1), nu=0.3, C=5, sample_weight=WEIGHTS)
    peer = NuSVR(nu=0.3, C=5, tol=1e-7).fit(X, X.prod(axis=1), WEIGHTS)
    np.testing.assert_allclose(ours.predict(NEW), peer.predict(NEW), atol=1e-3)


def test_one_class_is_that_of_scikit_learn():
    ours = svmviz.one_class(X, nu=0.2, sample_weight=WEIGHTS)
    peer = OneClassSVM(nu=0.2, tol=1e-7).fit(X, sample_weight=WEIGHTS)
    np.testing.assert_allclose(ours.decision_function(NEW), peer.decision_function(NEW), atol=1e-4)
    assert ours.predict(NEW).tolist() == peer.predict(NEW).tolist()
    assert (ours.predict(X[ours.on_margin]) == 1).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: svmviz.fit(X, LABELS > 0, nu=0), "greater than 0"),
        (lambda: svmviz.one_class(X, nu=1.5), "1 or less"),
        (lambda: svmviz.one_class(X, C=2), "no setting named 'C'"),
        (lambda: svmviz.rank(X, [(0, 1)], nu=0.5), "no setting named 'nu'"),
        (lambda: svmviz.fit(X, LABELS > 0, nu=0.5, loss="squared_hinge"), "needs the hinge loss"),
        (lambda: svmviz.fit(X, LABELS > 0, nu=0.5, solver="platt"), "Use the smo solver"),
        (lambda: svmviz.regress(X, LABELS, nu=0.5, C=np.inf), "no hard margin"),
        (lambda: svmviz.c_path(X, LABELS > 0, [1, 2], nu=0.5), "no C to vary"),
        (lambda: svmviz.fit(X, LABELS > 0, nu=0.01, kernel="linear").predict(X), "too small"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(svmviz.InputError, match=cause):
        call()


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_is_saved_and_exported(name):
    scene = SCENES[name]()
    saved = scene_format.dumps(scene)
    assert json.loads(saved)["svmviz"] == 3 and scene_format.loads(saved) == scene
    fit = solve(training_split(scene).examples, scene.settings)
    names = {"__name__": "script"}
    exec(sklearn_script(scene, fit), names)
    np.testing.assert_allclose(names["decision_function"](fit.examples.items), fit.decision, atol=1e-3)
    assert ",alpha,slack,f" in points_csv(scene, fit).splitlines()[0]


def test_the_report_gives_the_equivalent_c(tmp_path, capsys):
    scene_format.save(SCENES["nu"](), path := tmp_path / "nu.svmviz")
    assert main(["fit", str(path), "--json"]) == 0
    with_nu = json.loads(capsys.readouterr().out)
    assert main(["fit", str(path), "--json", "--nu", "none", "-C", str(with_nu["equivalent_C"])]) == 0
    assert json.loads(capsys.readouterr().out)["w"] == pytest.approx(with_nu["w"])
    assert main(["fit", str(path)]) == 0
    assert f"The same model as C = {with_nu['equivalent_C']:.6g}" in capsys.readouterr().out


@pytest.mark.parametrize(("header", "columns"), [("a", 1), ("a,b", 2), ("", 2), ("x,y", 2), ("a,b,label", 2)])
def test_a_file_needs_no_label_for_one_class(tmp_path, capsys, header, columns):
    table = np.column_stack([X[:, :columns], *[LABELS] * ("label" in header)])
    np.savetxt(path := Path(tmp_path, "points.csv"), table, delimiter=",", header=header, comments="")
    assert main(["fit", str(path), "--task", "one_class", "--nu", "0.2", "--json"]) == 0
    expected = svmviz.one_class(X[:, :columns], nu=0.2)
    assert json.loads(capsys.readouterr().out)["alpha"] == pytest.approx(expected.alpha)


@pytest.mark.parametrize(
    ("name", "model"),
    [("nu", "NuClassification"), ("one-class", "OneClass"), ("squared-hinge", "SquaredHinge")],
)
def test_the_saved_samples_open(name, model):
    scene = scene_format.load(Path(__file__).parents[1] / "files" / "scenes" / f"{name}.svmviz")
    assert type(scene.model_type).__name__ == model
    assert solve(training_split(scene).examples, scene.settings).status == "optimal"
