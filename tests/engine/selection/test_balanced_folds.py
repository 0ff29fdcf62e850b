"""A fold learns nothing from its held-out labels, so it works out its own balanced class weights."""

import json

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

import svmviz
from svmviz.api.scenes import opening_scene
from svmviz.cli import main
from svmviz.engine.selection.folds import assign_folds
from svmviz.scene.points import Points
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

X = np.random.default_rng(0).normal(size=(33, 2))
THEIRS = SVC(C=3, gamma=0.5, class_weight="balanced", tol=1e-9)


def our_folds(y):
    model = svmviz.fit(X, y)._fit
    return PredefinedSplit(assign_folds(model.examples, model.model_type))


@pytest.mark.parametrize("y", [np.arange(33) % 3 // 2, np.arange(33) % 4 % 3], ids=["two", "three"])
@pytest.mark.parametrize("folds", ["5", "loo"])
@pytest.mark.parametrize(("command", "key"), [("fit -C", "cv_error"), ("search --Cs", "error")])
def test_the_error_is_scikit_learns(y, folds, command, key, tmp_path, capsys):
    np.savetxt(tmp_path / "x.csv", np.c_[X, y], "%.17g", ",", header="a,b,label", comments="")
    name, flag = command.split()
    flags = f"{flag} 3 --gamma 0.5 --scale none --class-weight balanced --folds {folds} --json"
    assert main([name, str(tmp_path / "x.csv"), *flags.split()]) == 0
    predicted = cross_val_predict(THEIRS, X, y, cv=LeaveOneOut() if folds == "loo" else our_folds(y))
    assert json.loads(capsys.readouterr().out)[key] == pytest.approx(np.mean(predicted != y))


def test_the_probabilities_are_scikit_learns():
    y = (X[:, 0] + np.sin(np.arange(33)) > 0.6).astype(int)
    ours = svmviz.fit(X, y, C=3, gamma=0.5, class_weight="balanced", probability=True)
    svc = SVC(C=3, gamma=0.5, class_weight="balanced", tol=1e-9)
    theirs = CalibratedClassifierCV(svc, cv=our_folds(y), ensemble=False).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-4)


def test_a_sample_of_a_large_scene_stays_balanced():
    points = Points.of(np.random.default_rng(0).normal(size=(9000, 2)), np.arange(9000) < 9)
    examples = training_split(sampled(Scene(points, class_weights="balanced"))[0]).examples
    assert examples.is_balanced and len(examples) < 3010
    assert np.bincount(examples.labels, examples.weights) == pytest.approx([4500, 4500])


def test_a_solution_brings_its_balanced_weights_to_a_window():
    solution = svmviz.fit(X, np.arange(33) < 9, class_weight="balanced", sample_weight=np.arange(33) % 4)
    examples = training_split(opening_scene("show", solution, None, {})).examples
    assert examples.is_balanced and examples.weights == pytest.approx(solution._fit.examples.weights)
