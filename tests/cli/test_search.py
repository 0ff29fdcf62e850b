"""`svmviz search`."""

import json

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from svmviz.cli import main
from svmviz.engine.selection import sweep

X, Y = make_moons(80, noise=0.3, random_state=0)


@pytest.fixture
def search(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, rows in (("train.csv", slice(40)), ("test.csv", slice(40, 80))):
        np.savetxt(name, np.column_stack([X, Y])[rows], "%.17g", ",", header="a,b,label", comments="")

    def run(flags, status=0):
        assert main(["search", "train.csv", *flags.split()]) == status
        return capsys.readouterr()

    return run


def test_the_errors_on_a_test_file_are_libsvms(search):
    flags = "--test test.csv --on test --Cs 10,0.01,1 --sigmas 0.5,2"
    report = json.loads(search(f"{flags} --json").out)
    models = [[SVC(C=C, gamma=gamma).fit(X[:40], Y[:40]) for gamma in (2, 0.125)] for C in (10, 0.01, 1)]
    errors = np.array([[np.mean(model.predict(X[40:]) != Y[40:]) for model in row] for row in models])
    np.testing.assert_allclose(report["errors"], errors)
    best = np.ravel(models)[errors.argmin()]
    assert (report["best"], report["error"]) == ({"C": best.C, "gamma": best.gamma}, errors.min())
    lines = search(flags).out.splitlines()
    assert [line.split() for line in lines[:2]] == [["σ", "0.5", "2"], ["γ", "2", "0.125"]]
    assert f"Best is C = {best.C}, σ = 0.5 (γ = 2): test error {errors.min():.3%}." in lines[-1]


def test_a_tie_goes_to_the_first_in_the_order_given(search):
    report = json.loads(search("--test test.csv --on test --Cs 2e-6,1e-6 --gammas 2e-6,1e-6 --json").out)
    assert np.ptp(report["errors"]) == 0 and report["best"] == {"C": 2e-6, "gamma": 2e-6}


def test_a_setting_without_a_list_keeps_its_value(search):
    assert json.loads(search("--Cs 1 --kernel linear --folds loo --json").out)["best"]["gamma"] is None
    assert json.loads(search("--Cs 1 --sigma 0.1 --json").out)["best"] == {"C": 1, "gamma": 50}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "Give the values"),
        ("--Cs 1 -C 2", "not both"),
        ("--gammas 1 --sigmas 1", "not allowed with"),
        ("--Cs -1,2", "greater than 0"),
        ("--gammas inf", "gamma must"),
        ("--Cs 1 --on test", "needs test points"),
        ("--Cs 1 --on test --folds 3", "--folds is for"),
        ("--Cs 1 --folds 1", "at least 2"),
        ("--gammas 1 --kernel linear", "takes no γ"),
    ],
)
def test_a_bad_search_names_its_cause(search, flags, cause):
    assert cause in search(flags, status=2).err


def test_ctrl_c_ends_the_search_with_no_table(search, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(sweep, "fold_settings", interrupt)
    printed = search("--Cs 1,2", status=130)
    assert not printed.out and printed.err.endswith("Interrupted.\n")
