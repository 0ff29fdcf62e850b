"""`svmviz search --vary`, judged by scikit-learn."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_blobs, make_moons
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.svm import SVC, SVR, NuSVC

import svmviz
from svmviz.cli import main
from svmviz.engine.selection.folds import Folds, assign_folds
from svmviz.files import scene_format
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene

TWO = make_moons((70, 40), noise=0.35, random_state=0)
THREE = make_blobs((50, 35, 25), cluster_std=1.5, center_box=(-3, 3), random_state=1)
NUMBERS = TWO[0], np.sin(2 * TWO[0][:, 0]) + TWO[0][:, 1]
TRAIN, TEST = slice(60), slice(60, None)


@pytest.fixture
def search(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(flags, data=TWO, status=0, file="train.csv"):
        for name, rows in (("train.csv", TRAIN), ("test.csv", TEST)):
            np.savetxt(name, np.column_stack(data)[rows], "%.17g", ",", header="a,b,label", comments="")
        assert main(["search", file, "--scale", "none", *flags.split()]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in flags else printed

    return run


def judged(score, model, X, y):
    if score == "auc":
        f = model.decision_function(X)
        return metrics.roc_auc_score(y if f.ndim == 1 else np.eye(3)[y], f)
    return judged_labels(score, y, model.predict(X))


def judged_labels(score, y, predicted):
    if score == "f1":
        return metrics.f1_score(y, predicted, average="macro" if y.max() > 1 else "binary")
    return 1 - (metrics.balanced_accuracy_score if score == "balanced" else metrics.accuracy_score)(
        y, predicted
    )


def our_folds(X, y, seed=0):
    model = svmviz.fit(X, y)._fit
    return PredefinedSplit(assign_folds(model.examples, model.model_type, seed=seed))


@pytest.mark.parametrize("data", [TWO, THREE], ids=["two", "three"])
@pytest.mark.parametrize("score", ["error", "balanced", "f1", "auc"])
def test_each_score_on_test_points_and_on_folds(search, data, score):
    flags = f"--vary gamma=2,0.2 --vary C=10,0.7,3 --score {score} --json"
    tested, validated = search(f"{flags} --test test.csv --on test", data), search(flags, data)
    X, y = (each[TRAIN] for each in data)
    order = [(gamma, C) for gamma in (2, 0.2) for C in (10, 0.7, 3)]
    assert [(cell["gamma"], cell["C"]) for cell in tested["cells"]] == order
    for (gamma, C), on_test, on_folds in zip(order, tested["cells"], validated["cells"], strict=True):
        model = SVC(C=C, gamma=gamma, tol=1e-9).fit(X, y)
        assert on_test["score"] == pytest.approx(judged(score, model, *(each[TEST] for each in data)))
        for cell in (on_test, on_folds):
            assert cell["training_score"] == pytest.approx(judged(score, model, X, y))
            assert cell["support_vectors"] == len(model.support_)
        own = cross_val_score(model, X, y, cv=our_folds(X, y), scoring=lambda *fold: judged(score, *fold))
        predicted = cross_val_predict(model, X, y, cv=our_folds(X, y))
        expected = own.mean() if score == "auc" else judged_labels(score, y, predicted)
        assert (on_folds["score"], on_folds["sd"]) == pytest.approx((expected, own.std()))
    choose = max if score in ("f1", "auc") else min
    assert tested["best"] == choose(tested["cells"], key=lambda cell: round(cell["score"], 9))


@pytest.mark.parametrize(
    ("flags", "data", "model", "values"),
    [
        ("degree=1,2,...,4 --kernel poly --coef0 1", TWO, SVC(kernel="poly", coef0=1), [1, 2, 3, 4]),
        ("coef0=0,0.5 --kernel poly", TWO, SVC(kernel="poly"), [0, 0.5]),
        ("nu=0.4,0.45,...,0.55", TWO, NuSVC(), [0.4, 0.45, 0.5, 0.55]),
        ("epsilon=0,0.3 -C 2 --task regress", NUMBERS, SVR(C=2), [0, 0.3]),
    ],
)
def test_any_numeric_setting(search, flags, data, model, values):
    name, cells = flags.partition("=")[0], search(f"--vary {flags} --test test.csv --on test --json", data)
    assert [cell[name] for cell in cells["cells"]] == values
    for cell in cells["cells"]:
        model.set_params(tol=1e-9, **{name: cell[name]}).fit(data[0][TRAIN], data[1][TRAIN])
        squared = np.mean((model.predict(data[0][TEST]) - data[1][TEST]) ** 2)
        assert cell["score"] == pytest.approx(squared**0.5 if data is NUMBERS else squared, rel=1e-4)


def test_a_learning_curve_trains_on_nested_stratified_samples(search):
    X, y = (each[TRAIN] for each in TWO)
    model, earlier = svmviz.fit(X, y)._fit, np.zeros((5, 60), bool)
    for cell in search("--vary train_size=2,12,30,48 --gamma 1 -C 9 --json")["cells"]:
        folds, wrong = Folds(model.examples, model.model_type, size=cell["train_size"]), 0
        for index in range(5):
            trained, held_out = folds.trained(index), folds.held_out(index)
            assert trained.sum() == cell["train_size"] and not (trained & held_out).any()
            assert (trained >= earlier[index]).all() and abs(y[trained].sum() - y.mean() * trained.sum()) <= 1
            earlier[index] = trained
            theirs = SVC(gamma=1, C=9, tol=1e-9).fit(X[trained], y[trained])
            wrong += np.sum(theirs.predict(X[held_out]) != y[held_out])
        assert (
            cell["score"] == pytest.approx(wrong / 60) and 2 <= cell["support_vectors"] <= cell["train_size"]
        )


def test_repeats_shuffle_the_folds(search):
    (X, y), Cs = (each[TRAIN] for each in TWO), (0.5, 3, 100)
    cells = search("--vary C=0.5,3,100 --gamma 1 --repeats 4 --json")["cells"]
    errors = np.array(
        [
            [
                np.mean(cross_val_predict(SVC(C=C, gamma=1, tol=1e-9), X, y, cv=our_folds(X, y, seed)) != y)
                for C in Cs
            ]
            for seed in range(4)
        ]
    )
    expected = np.c_[errors.mean(axis=0), errors.std(axis=0), np.bincount(errors.argmin(axis=1), minlength=3)]
    np.testing.assert_allclose([[cell[key] for key in ("score", "sd", "wins")] for cell in cells], expected)
    assert "of 4 repeats" in search("--vary C=0.5,3,100 --repeats 4").out


def test_repeats_draw_generated_points_again(search, tmp_path):
    scene = generated(Scene(), Recipe("overlap", 30, 0.4, 0))
    counts = []
    for own in (scene, replace(scene, recipe=None)):
        (tmp_path / "a.svmviz").write_bytes(scene_format.dumps(own))
        (cell,) = search("--vary C=1 --folds loo --repeats 7 --json", file="a.svmviz")["cells"]
        counts.append((cell["wins"], cell["sd"] > 0))
    assert counts == [(7, True), (1, False)]


def test_the_table_of_one_setting(search):
    heading, *rows = search("--vary nu=0.4,0.9").out.splitlines()
    assert heading.split() == ["ν", "error", "sd", "training", "support", "vectors"]
    assert rows[0].split()[0] == "0.4" and rows[0].split()[1][0] == "*" and rows[1].split()[1:] == ["—"] * 4


def test_a_best_cell_on_the_edge_is_named(search):
    assert "edge of the grid, at the largest C" in search("--Cs 0.001,0.01,1").err
    assert "edge" not in search("--gammas 1,1e-6,1e6").err
    assert "edge" not in search("--vary degree=1,2 --kernel poly").err


def test_only_a_gaussian_has_a_sigma(search):
    assert "σ" in search("--gammas 1,2").out and "σ" not in search("--gammas 1,2 --kernel poly").out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vary gama=1,2", "no setting named 'gama'. You can vary gamma"),
        ("--vary kernel=rbf,poly", "kernel is not a number"),
        ("--vary C", "Give the values of C"),
        ("--vary C=1 --vary C=2", "given twice"),
        ("--vary C=1 --vary gamma=1 --vary tol=0.1", "one setting or two"),
        ("--vary gamma=1 --vary sigma=1", "not both"),
        ("--vary nu=0.5 --nu 0.2", "--vary nu or --nu, not both"),
        ("--vary nu=0.5 --vary C=1", "no C to vary"),
        ("--vary nu=2", "nu must be 1 or less"),
        ("--vary degree=1.5 --kernel poly", "whole number"),
        ("--vary degree=2", "takes no degree"),
        ("--vary epsilon=0.1", "epsilon has no effect"),
        ("--vary train_size=49", "from 2 to 48, the rows that a fold trains on"),
        ("--vary C=1,2 --repeats 1000000", "too large: 2 cells × 1,000,000 repeats"),
        ("--vary C=1 --repeats 0", "at least 1"),
        ("--vary C=1 --task regress --score auc", "AUC needs classes"),
    ],
)
def test_a_bad_sweep_names_its_cause(search, flags, cause):
    assert cause in search(flags, status=2).err


@pytest.mark.parametrize("score", ["error", "f1"])
def test_a_cell_is_scored_at_the_scene_s_threshold(search, capsys, score):
    scene = replace(generated(Scene(), Recipe("moons", 60, 0.5, 1)), threshold=-0.6)
    scene_format.save(scene, "moons.svmviz")
    X, y = scene.points.items, scene.points.labels
    predicted = SVC(kernel="linear", tol=1e-8).fit(X, y).decision_function(X) > -0.6
    (cell,) = search(f"--vary C=1 --score {score} --json", file="moons.svmviz")["cells"]
    expected = np.mean(predicted != y) if score == "error" else metrics.f1_score(y, predicted)
    assert cell["training_score"] == pytest.approx(expected)
    assert "(threshold −0.6)" in search(f"--vary C=1 --score {score}", file="moons.svmviz").out
    main(["fit", "moons.svmviz", "--folds", "5", "--json"])
    assert score == "f1" or cell["score"] == json.loads(capsys.readouterr().out)["cv_error"]


def test_with_a_truth_the_bayes_rate_is_printed(search, tmp_path):
    (tmp_path / "grid.csv").write_text("a,b,prob\n-9,-9,0.1\n-9,9,0.3\n9,-9,0.8\n9,9,1\n")
    assert search("--vary C=1,2 --truth grid.csv --json")["bayes_error"] == pytest.approx(0.15)
    assert "The Bayes rate is 15.000%." in search("--vary C=1,2 --truth grid.csv").out
    assert "bayes_error" not in search("--vary C=1,2 --truth grid.csv --score auc --json")
    assert "grid2.csv is a file" in search("--vary C=1 --truth grid2.csv", NUMBERS, status=2).err
