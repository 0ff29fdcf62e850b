import json

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svmviz
from svmviz.cli import main
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.folds import assign_folds
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from svmviz.files.exports.script import sklearn_script
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

random = np.random.default_rng(1)
Y = np.arange(60) % 5
X, NEW = random.normal(size=(60, 4)), random.normal(size=(400, 4))


def theirs(break_ties):
    return SVC(kernel="linear", break_ties=break_ties, tol=1e-9)


@pytest.mark.parametrize("scale", [None, "standard"])
def test_a_tied_vote_goes_as_in_scikit_learn(scale):
    found = []
    for break_ties in (False, True):
        found.append(svmviz.fit(X, Y, "linear", break_ties=break_ties, scale=scale).predict(NEW).tolist())
        judge = make_pipeline(StandardScaler() if scale else None, theirs(break_ties))
        assert found[-1] == judge.fit(X, Y).predict(NEW).tolist()
    assert found[0] != found[1]


@pytest.mark.parametrize("folds", ["5", "loo"])
def test_the_flag_breaks_ties_in_the_folds_too(folds, tmp_path, capsys):
    np.savetxt(tmp_path / "x.csv", np.c_[X, Y], "%.17g", ",", header="a,b,c,d,label", comments="")
    flags = f"--kernel linear --scale none --break-ties --folds {folds} --json"
    assert main(["fit", str(tmp_path / "x.csv"), *flags.split()]) == 0
    model = svmviz.fit(X, Y)._fit
    cv = LeaveOneOut() if folds == "loo" else PredefinedSplit(assign_folds(model.examples, model.model_type))
    broken, unbroken = (cross_val_predict(theirs(each), X, Y, cv=cv) for each in (True, False))
    assert (broken != unbroken).any()
    assert json.loads(capsys.readouterr().out)["cv_error"] == pytest.approx(np.mean(broken != Y))


def test_the_exported_script_breaks_ties_too():
    scene = Scene(Points.of(X, Y), Settings(kernel="linear", break_ties=True), class_names=tuple("abcde"))
    names = {}
    exec(sklearn_script(scene, finish(train(training_split(scene).examples, scene.settings))), names)
    assert names["model"].predict(NEW).tolist() == theirs(True).fit(X, Y).predict(NEW).tolist()
