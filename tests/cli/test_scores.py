"""--test and --folds, judged by scikit-learn."""

import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC, SVR

from svmviz.cli import main

RNG = np.random.default_rng(4)
X = RNG.standard_t(3, (70, 2)) * (1, 50)
TARGET = X[:, 0] + X[:, 1] / 50 + RNG.normal(size=70)
X[::9, 1] = np.nan
FLAGS = ("--scale", "range", "--missing", "median", "--gamma", "3", "-C", "5", "--label", "y")


@pytest.fixture
def fit(tmp_path, capsys):
    def fit(y, *flags, status=0):
        train, test = tmp_path / "train.csv", tmp_path / "test.csv"
        for path, rows in ((train, slice(40)), (test, slice(40, None))):
            np.savetxt(path, np.c_[X, y][rows], "%.17g", ",", header="a,b,y", comments="")
        assert main(["fit", str(train), "--test", str(test), *FLAGS, *flags]) == status
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in flags else printed

    return fit


def pipeline(estimator):
    scaler = MinMaxScaler((-1, 1))
    return make_pipeline(SimpleImputer(strategy="median"), scaler, estimator(C=5, gamma=3, tol=1e-9))


@pytest.mark.parametrize("edges", [[0], [-1, 1]])
def test_the_scores_of_a_classifier(fit, edges):
    y = np.digitize(TARGET, edges)
    report, model = fit(y, "--folds", "loo", "--json"), pipeline(SVC).fit(X[:40], y[:40])
    assert report["confusion"] == metrics.confusion_matrix(y[40:], model.predict(X[40:])).tolist()
    assert report["test_error"] == pytest.approx(1 - model.score(X[40:], y[40:]))
    wrong = cross_val_predict(pipeline(SVC), X[:40], y[:40], cv=LeaveOneOut()) != y[:40]
    assert report["cv_error"] == wrong.mean()
    assert f"({wrong.sum()} of 40), by leave-one-out" in fit(y, "--folds", "loo")
    if len(edges) == 1:
        assert report["auc"] == pytest.approx(metrics.roc_auc_score(y[40:], model.decision_function(X[40:])))
    else:
        assert "auc" not in report


def test_the_cross_validated_rmse(fit):
    report = fit(TARGET, "--task", "regress", "--epsilon", "0.1", "--folds", "40", "--json")
    predicted = cross_val_predict(pipeline(SVR), X[:40], TARGET[:40], cv=LeaveOneOut())
    assert report["cv_error"] == pytest.approx(metrics.root_mean_squared_error(TARGET[:40], predicted), 1e-4)
    assert "confusion" not in report and "auc" not in report


def test_what_does_not_exist_is_null(fit):
    y = np.r_[TARGET[:40] > 0, np.ones(30)]
    assert fit(y, "--json")["auc"] is None
    report = fit(y, "--kernel", "linear", "-C", "inf", "--folds", "3", "--json", status=1)
    assert [report[key] for key in ("test_error", "confusion", "auc", "cv_error")] == [None] * 4
