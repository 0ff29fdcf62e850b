"""With no flags, an ordinary table gives the model of scikit-learn's usual pipeline."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

import svmviz
from svmviz.cli import main
from svmviz.files import scene_format

RANDOM = np.random.default_rng(0)
A, B, C = RANDOM.normal(size=(3, 60))
TOWN = RANDOM.choice(["Ayr", "Bath", "Cork"], 60)
LABEL = np.where(A + B**2 > 1, "yes", "no")
OLD = ("--missing", "drop", "--categories", "drop", "--scale", "none")


@pytest.fixture
def fit(tmp_path, capsys):
    def fit(columns, *flags):
        pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False)
        assert main(["fit", *flags, str(tmp_path / "t.csv"), "--json"]) == 0
        printed = capsys.readouterr()
        return json.loads(printed.out) | {"notes": printed.err}

    return fit


def test_every_row_is_used_and_each_step_can_be_switched_off(fit):
    names, pay = [f"Person {n}" for n in range(60)], np.where(C > 1, np.nan, 3000 * B)
    table = {"name": names, "a": A, "pay": pay, "town": TOWN, "owner": C > 0, "label": LABEL}
    report = fit(table)
    X = np.column_stack([A, np.where(C > 1, np.nanmedian(pay), pay), TOWN[:, None] == np.unique(TOWN), C > 0])
    usual = make_pipeline(StandardScaler(), SVC(tol=1e-8)).fit(X, LABEL)
    assert report["n"] == 60 and report["b"] == pytest.approx(usual[-1].intercept_[0], abs=1e-4)
    done = f"filled gaps in {(C > 1).sum()} rows; one-hot encoded town; standardised the features."
    assert f"Prepared the data: {done}" in report["notes"]
    old = fit(table, *OLD)
    assert (old["n"], old["features"]) == ((C <= 1).sum(), ["a", "pay"]) and "Prepared" not in old["notes"]


@pytest.mark.parametrize("unit", [1e-4, 1e5])
def test_a_regression_is_that_on_the_standardised_target(fit, unit):
    X, y = np.column_stack([A, B]), unit * (A + np.sin(2 * B))
    usual = TransformedTargetRegressor(SVR(), transformer=StandardScaler()).fit(X, y)
    error = root_mean_squared_error(y, usual.predict(X))
    assert fit({"a": A, "b": B, "price": y})["training_error"] == pytest.approx(error, rel=0.05)
    old = fit({"a": A, "b": B, "price": y}, "-C", "1", "--epsilon", "0.1")
    assert old["b"] == pytest.approx(svmviz.regress(X, y).b)


@pytest.mark.parametrize(
    ("columns", "is_scaled"),
    [
        ({"a": A, "b": 2 * B + 3}, False),
        ({"a": A, "b": 5 * B}, True),
        ({"a": A + 2000, "b": B}, True),
        ({"a": A + 8, "b": B, "c": C}, True),
        ({f"p{k}": pixels for k, pixels in enumerate(load_digits().data[:60].T)}, False),
        ({f"p{k}": RANDOM.uniform(0, 100, 60) for k in range(9)} | {"a": A}, True),
        ({"a": A[:6], "b": 9 * B[:6] + 40}, False),
    ],
)
def test_columns_that_share_a_scale_are_left_alone(fit, columns, is_scaled):
    labels = np.resize(["p", "q"], len(next(iter(columns.values()))))
    assert ("standardised" in fit(columns | {"label": labels})["notes"]) == is_scaled


def test_ranges_are_categories_and_a_stray_word_is_a_gap(fit):
    children = np.resize(["0", "1", "2", "0", "1", "3+"], 60)
    report = fit({"children": children, "a": ["No_data", *A[1:]], "label": LABEL}, "--scale", "none")
    assert (report["n"], report["features"][-3:]) == (60, ["children=2", "children=3+", "a"])
    assert "“No_data” in a for a gap: line 2." in report["notes"]


def test_names_and_texts_are_not_encoded(fit):
    points = {"point": list("PQRS"), "x1": [0, 1, 2, 3], "x2": [1, 0, 3, 2], "label": [-1, -1, 1, 1]}
    assert fit(points)["features"] == ["x1", "x2"]
    assert (
        "Took the strings"
        in fit({"text": [f"lunch at {n}" for n in range(60)], "town": TOWN, "label": LABEL})["notes"]
    )
    assert "Took the strings" in fit({"text": np.char.add("see you in ", TOWN), "label": LABEL})["notes"]


@pytest.mark.parametrize(
    ("flags", "count"), [(["--project"], 2), (["--project", "1"], 1), (["--project=3"], 3)]
)
def test_any_number_of_components(fit, flags, count):
    X = np.column_stack([A, A + B, C, B * C])
    report = fit(dict(zip("abcd", X.T, strict=True)) | {"label": LABEL}, "--scale", "none", *flags)
    usual = make_pipeline(PCA(count), SVC(tol=1e-8)).fit(X, LABEL)
    assert len(report["features"]) == count
    assert report["b"] == pytest.approx(usual[-1].intercept_[0], abs=1e-4)
    ours = svmviz.fit(X, LABEL, project=count == 2 or count)
    assert ours.decision_function(X) == pytest.approx(usual.decision_function(X), abs=1e-4)
    with pytest.raises(svmviz.InputError, match="5 or more features, not 4"):
        svmviz.fit(X, LABEL, project=5)


def test_titanic(data, tmp_path, capsys):
    train, out = str(data / "titanic_train.csv"), tmp_path / "out.csv"
    assert main(["predict", train, str(data / "titanic_test.csv"), "-o", str(out)]) == 0
    assert pd.read_csv(out)["prediction"].isin([0, 1]).tolist() == [True] * 418
    assert main(["fit", train, "--folds", "5", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["n"] == 891 and report["cv_error"] < 0.19


@pytest.mark.parametrize(("saved", "count"), [("true", 2), ("false", 0), ("1", 1)])
def test_a_scene_keeps_its_components(saved, count):
    scene = scene_format.loads(f'{{"svmviz": 2, "settings": {{"project": {saved}}}}}'.encode())
    assert scene.settings.project == count == scene_format.loads(scene_format.dumps(scene)).settings.project
