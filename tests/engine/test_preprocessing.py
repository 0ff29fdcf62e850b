"""Preprocessing, judged against scikit-learn's pipelines."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import svmviz
from svmviz.engine.data.training_set import TrainingSet, class_targets
from svmviz.engine.preprocessing.preprocessor import learn
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.folds import assign_folds
from svmviz.engine.selection.plan import Plan
from svmviz.engine.selection.sweep import sweep
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start, train

SCALERS = {"standard": StandardScaler, "range": lambda: MinMaxScaler((-1, 1))}


def table(count=90, columns=4, classes=2, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    X = (rng.normal(size=(count, columns)) + labels[:, None]) * 10.0 ** np.arange(columns) + 50
    return X, labels


def examples_of(X, labels, **fields):
    count = int(labels.max()) + 1
    return TrainingSet(X, class_targets(labels, count), np.ones(len(X)), class_count=count, **fields)


@pytest.mark.parametrize("project", [False, True])
@pytest.mark.parametrize("scale", SCALERS)
def test_scaling_and_projection_are_those_of_a_pipeline(scale, project):
    (X, labels), new = table(), table(seed=1)[0]
    X[:, 1] = 7  # constant in training only
    fit = solve(examples_of(X, labels), Settings(scale=scale, project=project))
    judge = make_pipeline(SCALERS[scale](), *[PCA(2)] * project, SVC(tol=1e-8)).fit(X, labels)
    new[:, 1] = 7.5
    assert fit.function(new) == pytest.approx(judge.decision_function(new), abs=1e-4)
    assert fit.function(X) == pytest.approx(fit.decision, abs=1e-9)
    assert fit.original.items is X


def test_gaps_and_words_are_those_of_a_pipeline():
    (X, labels), new = table(), table(seed=1)[0]
    X[:, 3], new[:, 3] = np.arange(90) % 4 % 3, np.arange(90) % 5  # new rows have unseen words
    X[::7, 0] = X[::11, 3] = new[::5, 2] = new[::9, 3] = np.nan
    settings = Settings(scale="standard", missing="median", categories="one-hot")
    fit = solve(examples_of(X, labels, categorical=(3,)), settings)
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore"))
    columns = make_column_transformer((SimpleImputer(strategy="median"), [0, 1, 2]), (words, [3]))
    judge = make_pipeline(columns, StandardScaler(), SVC(tol=1e-8)).fit(X, labels)
    assert fit.function(new) == pytest.approx(judge.decision_function(new), abs=1e-4)


def test_many_classes_share_one_scaling():
    (X, labels), new = table(classes=3), table(seed=1)[0]
    model = finish(train(examples_of(X, labels), Settings(scale="standard")))
    judge = make_pipeline(StandardScaler(), SVC(tol=1e-8)).fit(X, labels)
    assert model.function.with_confidence(new) == pytest.approx(judge.decision_function(new), abs=1e-4)
    for machine in model.machines:
        assert machine.model.function(X[machine.rows]) == pytest.approx(machine.model.decision, abs=1e-9)


@pytest.mark.parametrize("project", [False, True])
def test_a_grid_is_in_the_original_units(project):
    X, labels = table(columns=2)
    function = solve(examples_of(X, labels), Settings(scale="range", project=project)).function
    xs, ys = np.linspace(48, 53, 5), np.linspace(30, 80, 3)
    expected = [[function(np.array([[x, y]]))[0] for x in xs] for y in ys]
    assert function.grid(xs, ys) == pytest.approx(np.array(expected), abs=1e-9)


def test_a_row_of_weight_zero_does_not_shape_the_scaling():
    X, labels = table()
    X[0] *= 100
    examples = replace(examples_of(X, labels), weights=np.r_[0.0, np.ones(89)])
    scaler = solve(examples, Settings(scale="standard")).preprocessor.scaler
    assert scaler.spread == pytest.approx(X[1:].std(axis=0))


def test_a_stepwise_run_takes_the_steps_of_the_scaled_problem():
    X, labels = table(count=20)
    run = start(examples_of(X, labels), Settings(scale="standard"), stepwise=True)
    plain = start(examples_of(StandardScaler().fit_transform(X), labels), Settings(), stepwise=True)
    run = run.copy()
    run.advance(3)
    plain.advance(3)
    assert run.last_step.examples == plain.last_step.examples
    assert run.fit().function(X) == pytest.approx(plain.fit().decision)


@pytest.mark.parametrize("shape", [(40, 5), (20, 600), (520, 510)])
def test_the_components_of_long_and_wide_tables(shape):
    X = np.random.default_rng(0).normal(3, 2, shape) * np.arange(shape[1])
    theirs = make_pipeline(StandardScaler(), PCA(2, svd_solver="full")).fit(X[5:]).transform(X)
    assert learn(X[5:], Settings(scale="standard", project=True))(X) == pytest.approx(theirs, abs=1e-8)


def test_each_fold_learns_its_own_scaling():
    X, labels = table(columns=2)
    X[0] *= 30
    examples, settings = examples_of(X, labels), Settings(scale="range", gamma=2.0)
    assigned = assign_folds(examples, model_type_of(settings))
    judge = make_pipeline(MinMaxScaler((-1, 1)), SVC(gamma=2.0))
    scores = cross_val_score(judge, X, labels, cv=PredefinedSplit(assigned))
    *_, found = sweep(examples, settings, Plan({"C": [1]}))
    assert found.scores[0] == pytest.approx(1 - scores.mean())


def test_a_moved_point_is_solved_from_the_last_model():
    X, labels = table(count=600, columns=2)
    settings, moved = Settings(scale="standard", C=10.0), X.copy()
    moved[0] += [0.2, 2]
    before = solve(examples_of(X, labels), settings)
    warm, cold = (solve(examples_of(moved, labels), settings, earlier) for earlier in (before, None))
    assert warm.decision == pytest.approx(cold.decision, abs=1e-4)
    assert warm.iterations < cold.iterations / 3


def test_the_first_example_of_the_libsvm_guide(data):
    train_set, test_set = (svmviz.load(data / name) for name in ("svmguide1", "svmguide1.t"))
    solution = svmviz.fit(train_set.X, train_set.y, scale="range", C=2, gamma=2)
    assert np.mean(solution.predict(test_set.X) == test_set.y) == 0.96875
