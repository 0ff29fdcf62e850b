"""The grid search, judged by scikit-learn on the same folds."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC, SVR, NuSVC

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.runtime import parallel
from svmviz.engine.selection import cross_validation
from svmviz.engine.selection.folds import assign_folds
from svmviz.engine.selection.plan import Plan
from svmviz.engine.selection.sweep import sweep
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

RANDOM = np.random.default_rng(3)
X = RANDOM.standard_t(3, size=(42, 3))
F = X[:, 0] - X[:, 1] ** 2 + RANDOM.normal(size=42)
TWO = TrainingSet(X, np.where(np.median(F) < F, 1.0, -1.0), np.ones(42))
THREE = TrainingSet(X, (F.argsort().argsort() // 14).astype(float), np.ones(42), class_count=3)
NUMBERS = TrainingSet(X, F, np.ones(42))
CS, GAMMAS = (30, 0.7, 4), (2, 0.1)


def searched(examples, settings, Cs, gammas=(), folds=5):
    varied = {name: values for name, values in {"C": Cs, "gamma": gammas}.items() if values}
    *_, grid = sweep(examples, settings, Plan(varied, validation=folds))
    return grid


@pytest.mark.parametrize(
    ("examples", "settings", "folds", "model"),
    [
        (TWO, Settings(), "loo", SVC),
        (TWO, Settings(scale="range"), "loo", SVC),
        (THREE, Settings(), "loo", SVC),
        (NUMBERS, Settings(task="regress", loss="epsilon"), "loo", SVR),
        (THREE, Settings(scale="range"), 4, SVC),
        (NUMBERS, Settings(task="regress", loss="epsilon", scale="range"), 4, SVR),
        (TWO, Settings(nu=0.5), 4, NuSVC),
    ],
)
def test_each_cell_is_the_error_of_all_folds_together(examples, settings, folds, model):
    Cs = () if settings.nu else CS[: 1 if folds == "loo" else 3]
    grid, y = searched(examples, settings, Cs, GAMMAS, folds), examples.targets
    assert (grid.plan.varied.get("C", ()), grid.plan.varied["gamma"]) == (Cs, GAMMAS)
    split = (
        LeaveOneOut()
        if folds == "loo"
        else PredefinedSplit(assign_folds(examples, model_type_of(settings), 4))
    )
    for cell, error in np.ndenumerate(grid.scores):
        steps = [MinMaxScaler((-1, 1))] * bool(settings.scale) + [
            model(tol=1e-9, **grid.plan.settings_at(cell))
        ]
        predicted = cross_val_predict(make_pipeline(*steps), X, y, cv=split)
        theirs = math.sqrt(np.mean((predicted - y) ** 2)) if model is SVR else np.mean(predicted != y)
        assert error == pytest.approx(theirs, rel=1e-4)


@pytest.mark.parametrize("examples", [TWO, THREE])
def test_threads_give_the_same_errors(monkeypatch, examples):
    alone = searched(examples, Settings(), CS, GAMMAS)
    monkeypatch.setattr(parallel, "thread_count", lambda examples: 3)
    np.testing.assert_array_equal(searched(examples, Settings(), CS, GAMMAS).scores, alone.scores)


def test_a_cell_without_a_model_is_named_and_never_best():
    linear = Settings(kernel="linear")
    grid = searched(TWO, linear, (math.inf, 1))
    assert np.isnan(grid.scores[0]) and grid.best == (1,) and "no model in 1 of the cells" in grid.note
    with pytest.raises(InputError, match=r"No cell .* hulls meet"):
        searched(TWO, linear, (math.inf,))


@pytest.mark.parametrize(
    ("examples", "settings", "cause"),
    [
        (TWO, Settings(nu=0.5), "no C to vary"),
        (TWO, Settings(task="one_class"), "no labels"),
        (replace(TWO, items=X[:2], targets=np.array([-1.0, 1]), weights=np.ones(2)), Settings(), "too few"),
    ],
)
def test_a_search_that_does_not_apply_says_why(examples, settings, cause):
    with pytest.raises(InputError, match=cause):
        searched(examples, settings, CS)


@pytest.mark.parametrize("examples", [TWO, THREE])
@pytest.mark.parametrize("folds", [5, "loo"])
def test_folds_too_large_to_share_a_gram_matrix_give_the_same_errors(monkeypatch, examples, folds):
    shared = searched(examples, Settings(), CS, GAMMAS, folds)
    monkeypatch.setattr(cross_validation, "_MAX_SHARED_VALUES", 0)
    *_, apart = sweep(examples, Settings(), replace(shared.plan, measures_training=False))
    np.testing.assert_array_equal(apart.scores, shared.scores)
