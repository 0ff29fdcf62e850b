import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.svm import SVC, SVR, LinearSVC

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.selection.folds import Folds, assign_folds
from svmviz.engine.selection.path import c_path as path
from svmviz.engine.selection.plan import Plan
from svmviz.engine.selection.sweep import sweep
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import SOLVERS
from svmviz.engine.training.solve import solve
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split
from tests.engine.samples import sample

CS = [0.1, 1, 10]
LINEAR = Settings(kernel="linear")


def c_path(examples, settings, Cs, test=None, folds=5):
    return sweep(examples, settings, Plan({"C": Cs}, validation=folds, finds_plateau=True), test)


def last(results):
    *earlier, final = results
    progress = [known.progress for known in earlier]
    assert progress == sorted(progress) and progress[-1] < 1 == final.progress
    return final


@pytest.mark.parametrize("solver", [name for name in SOLVERS if name != "sgd"])
def test_the_path_agrees_with_svc_on_the_same_folds(solver):
    examples, test = sample("classify", 0, 80, weighted=False), sample("classify", 1, weighted=False)
    x, y, split = (
        examples.items,
        examples.targets,
        PredefinedSplit(assign_folds(examples, MODEL_TYPES["classify"])),
    )
    found = last(c_path(examples, Settings(solver=solver), CS, test))
    for k, C in enumerate(CS):
        svc = SVC(C=C, gamma=1 / (2 * x.var()), tol=1e-9).fit(x, y)
        errors, f = 1 - cross_val_score(svc, x, y, cv=split), svc.decision_function(x)
        size = svc.dual_coef_[0] @ (f[svc.support_] - svc.intercept_)
        theirs = {
            "score": errors.mean(),
            "fold_sd": errors.std(),
            "training_score": 1 - svc.score(x, y),
            "test_score": 1 - svc.score(test.items, test.targets),
            "support_vectors": len(svc.support_),
            "margin": size**-0.5,
            "penalty_term": size / 2,
            "loss_term": C * np.maximum(0, 1 - y * f).sum(),
        }
        assert {name: found.mean(name)[k] for name in theirs} == pytest.approx(theirs, rel=1e-4)
    ties = np.flatnonzero(found.scores.round(9) == found.scores.round(9).min())
    assert found.ties == [(index,) for index in ties]


@pytest.mark.parametrize(
    ("loss", "model"),
    [("square", lambda C: Ridge(1 / C)), ("epsilon", lambda C: SVR(kernel="linear", C=C, tol=1e-9))],
)
def test_regression_is_scored_by_rmse(loss, model):
    examples = sample("regress", 0, weighted=False)
    found = last(c_path(examples, replace(LINEAR, task="regress", loss=loss), CS))
    x, y = examples.items, examples.targets
    split = PredefinedSplit(assign_folds(examples, MODEL_TYPES["regress"]))
    theirs = [root_mean_squared_error(y, cross_val_predict(model(C), x, y, cv=split)) for C in CS]
    np.testing.assert_allclose(found.scores, theirs, rtol=1e-4)
    assert (
        np.isnan(found.mean("margin")).all()
        == np.isnan(found.mean("support_vectors")).all()
        == (loss == "square")
    )


def test_ranking_agrees_with_an_svm_on_the_differences():
    examples, errors = sample("rank", 0, weighted=False), []
    folds = Folds(examples, MODEL_TYPES["rank"])
    for index in range(len(folds)):
        train, test = (part.scores(part.items) for part in (folds.train(index), folds.test(index)))
        svm = LinearSVC(C=0.5, loss="hinge", fit_intercept=False, tol=1e-8, max_iter=10**6)
        svm.fit(np.vstack([train, -train]), np.repeat([1, -1], len(train)))
        errors.append(svm.decision_function(test) <= 0)
    assert last(c_path(examples, replace(LINEAR, task="rank"), [1])).scores == pytest.approx(
        np.concatenate(errors).mean()
    )


def test_sgd_has_a_path_without_support_vectors():
    found = last(c_path(sample("classify", 0), replace(LINEAR, solver="sgd", loss="logistic", epochs=50), CS))
    assert (found.scores < 0.4).all() and np.isnan(
        [found.mean("support_vectors"), found.mean("margin")]
    ).all()
    assert found.plateau is None


def test_two_points_have_no_folds_and_reach_the_hard_margin():
    examples = TrainingSet(np.array([[0.0], [1.0]]), np.array([-1.0, 1.0]), np.array([1, 0.5]))
    found = last(c_path(examples, LINEAR, CS, folds=None))
    assert not len(Folds(examples, MODEL_TYPES["classify"])) and found.best is None
    assert found.plateau.hard and math.isclose(found.plateau.C, 4)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("task", "kernel"),
    [("classify", "rbf"), ("classify", "linear"), ("regress", "linear"), ("rank", "linear")],
)
def test_the_model_changes_up_to_the_plateau_and_not_after(task, kernel, seed):
    examples, settings = sample(task, seed, 30), Settings(task=task, kernel=kernel, gamma=2, tol=1e-9)
    settings = replace(settings, loss=MODEL_TYPES[task].losses[0])
    onset = last(c_path(examples, settings, [1, 1e4])).plateau.C
    before, at, after = (
        fit.decision - fit.b for fit in path(examples, settings, [0.9 * onset, onset, 50 * onset])
    )
    assert abs(after - at).max() < 1e-5 < abs(before - at).max()


def test_no_plateau_is_claimed_while_the_model_still_changes():
    assert (
        last(c_path(sample("classify", 0, 200), replace(LINEAR, kernel="poly", coef0=1), [0.1])).plateau
        is None
    )


def test_the_grid_agrees_with_a_grid_search():
    examples, gammas = sample("classify", 2, weighted=False), [0.1, 1, 5, 20]
    found = last(sweep(examples, Settings(), Plan({"C": CS, "gamma": gammas})))
    search = GridSearchCV(
        SVC(tol=1e-9),
        {"C": CS, "gamma": gammas},
        cv=PredefinedSplit(assign_folds(examples, MODEL_TYPES["classify"])),
    )
    search.fit(examples.items, examples.targets)
    np.testing.assert_allclose(found.scores.ravel(), 1 - search.cv_results_["mean_test_score"])
    best = search.cv_results_["params"][search.cv_results_["mean_test_score"].round(9).argmax()]
    assert found.plan.settings_at(found.best) == best
    with pytest.raises(ValueError, match="takes no γ"):
        next(sweep(examples, LINEAR, Plan({"C": CS, "gamma": gammas})))


def test_a_plain_path_keeps_the_order_given():
    examples, Cs = sample("classify", 0), [10, 0.1, math.inf, 1, 10]
    fits = path(examples, LINEAR, Cs)
    assert [fit.settings.C for fit in fits] == Cs and fits[2].status == "not_separable"
    assert fits[3].primal == pytest.approx(solve(examples, LINEAR).primal)
    with pytest.raises(ValueError, match="C must be greater than 0"):
        path(examples, LINEAR, [1, -1])


@pytest.mark.parametrize("C", [0.05, 3])
def test_ranking_is_validated_on_the_pairs_among_held_out_items(C):
    """Only the deal of the items is shared: the pairs, their kernel and the solver are the test's own."""
    random = np.random.default_rng(5)
    x, queries = random.normal(size=(40, 2)), np.arange(40) % 2
    grades = np.round(x[:, 0] - x[:, 1] ** 2 + random.normal(size=40))
    settings = Settings(task="rank", kernel="poly", degree=2, gamma=1, coef0=0)
    examples = training_split(Scene(Points.of(x, grades=grades, queries=queries), settings)).examples
    features = np.column_stack([x**2, math.sqrt(2) * x.prod(axis=1)])
    beats = (grades[:, None] > grades) & (queries[:, None] == queries)
    dealt, errors = assign_folds(examples, MODEL_TYPES["rank"]), []
    for fold in range(5):
        train, test = (
            np.subtract(*features[np.array(np.nonzero(beats & np.outer(among, among)))])
            for among in (dealt != fold, dealt == fold)
        )
        svm = LinearSVC(C=C / 2, loss="hinge", fit_intercept=False, tol=1e-7, max_iter=10**7, random_state=0)
        svm.fit(np.vstack([train, -train]), np.repeat([1, -1], len(train)))
        errors.append(svm.decision_function(test) <= 0)
    found = last(c_path(examples, settings, [C]))
    pooled, spread = np.concatenate(errors).mean(), np.std([each.mean() for each in errors])
    assert 0 < pooled < 0.5
    assert (found.scores[0], found.sd[0]) == pytest.approx((pooled, spread))
