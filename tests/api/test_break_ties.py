import json

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svmviz
from svmviz.cli import main
from svmviz.engine.selection.folds import assign_folds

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
