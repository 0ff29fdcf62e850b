from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.folds import assign_folds, require_two_of_each_class
from svmviz.engine.selection.metrics import confusion
from svmviz.engine.selection.plan import Plan
from svmviz.engine.selection.sweep import sweep
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from svmviz.errors import InputError

y = np.arange(60) % 3
X = np.array([[0, 0], [2, 0], [1, 2]])[y] + np.random.default_rng(0).normal(size=(60, 2))
EXAMPLES = TrainingSet(X, y.astype(float), np.ones(60), class_count=3, class_names=("a", "b", "c"))
SETTINGS = Settings(gamma=0.5)
CS = [0.3, 3.0]
PATH = Plan({"C": CS}, finds_plateau=True)


def libsvm_cv_error(C, gamma):
    split = PredefinedSplit(assign_folds(EXAMPLES, model_type_of(SETTINGS)))
    return 1 - cross_val_score(SVC(C=C, gamma=gamma, tol=1e-8), X, y, cv=split).mean()


def test_the_path_and_the_grid_of_three_classes_agree_with_libsvm():
    *_, path = sweep(EXAMPLES, SETTINGS, PATH)
    *_, grid = sweep(EXAMPLES, SETTINGS, Plan({"C": CS, "gamma": [2.0]}))
    models = [SVC(C=C, gamma=0.5, tol=1e-8).fit(X, y) for C in CS]
    assert path.mean("training_score") == pytest.approx([1 - model.score(X, y) for model in models])
    assert path.mean("support_vectors").tolist() == [len(model.support_) for model in models]
    assert path.scores == pytest.approx([libsvm_cv_error(C, 0.5) for C in CS])
    assert grid.scores[:, 0] == pytest.approx([libsvm_cv_error(C, 2.0) for C in CS])
    assert np.isnan(path.mean("margin")).all()


def test_the_plateau_is_that_of_the_last_machine_to_reach_its_hard_margin():
    examples = TrainingSet(np.array([[0.0], [1], [5]]), np.arange(3.0), np.ones(3), class_count=3)
    *_, path = sweep(examples, Settings(kernel="linear"), replace(PATH, validation=None))
    assert (path.plateau.C, path.plateau.hard) == (pytest.approx(2), True)


def test_the_confusion_matrix_has_a_row_for_each_class():
    model = finish(train(EXAMPLES, SETTINGS))
    assert (confusion(EXAMPLES, model.decision) == confusion_matrix(y, model.predicted)).all()


def test_a_class_of_one_point_is_named():
    examples = replace(EXAMPLES, weights=1.0 * ((y != 1) | (np.arange(60) == 1)))
    *_, path = sweep(examples, SETTINGS, PATH)
    assert "class b has only one point" in path.note
    with pytest.raises(InputError, match="class b has only one point, and cross-validation needs"):
        require_two_of_each_class(examples, model_type_of(SETTINGS), "cross-validation")
