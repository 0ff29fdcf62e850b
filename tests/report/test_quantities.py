"""One table of numbers serves the window, the command line and lessons. scikit-learn judges it."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC, NuSVR

import svmviz
from svmviz.cli import main
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.files import scene_format
from svmviz.lessons.quantities import OF_OUTCOME
from svmviz.live.incremental_solver import IncrementalSolver
from svmviz.report import QUANTITIES, readings
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

random = np.random.default_rng(1)
X = random.normal(size=(90, 2))
y = X[:, 0] + random.normal(size=90) > 0
HELD_OUT = np.arange(90) >= 50


def solved(scene):
    return finish(IncrementalSolver().outcome(scene))


@pytest.mark.parametrize("threshold", [0.0, -0.5])
def test_every_front_end_has_the_same_test_error(threshold, tmp_path, capsys):
    scene = Scene(Points.of(X, y, held_out=HELD_OUT), Settings(), threshold=threshold)
    f = SVC(tol=1e-9).fit(X[~HELD_OUT], y[~HELD_OUT]).decision_function(X[HELD_OUT])
    wrong = int(((f > threshold) != y[HELD_OUT]).sum())
    outcome, path = solved(scene), str(tmp_path / "scene.svmviz")
    assert readings(outcome)["test"].text.startswith(f"{wrong} of 40")
    assert ("threshold" in readings(outcome)) == bool(threshold)
    assert OF_OUTCOME["test_error"](outcome) == wrong / 40
    scene_format.save(scene, path)
    main(["fit", path, "--json"])
    assert json.loads(capsys.readouterr().out)["test_error"] == wrong / 40
    main(["fit", path])
    text = capsys.readouterr().out
    assert f"({wrong} of 40)" in text and ("Threshold        -0.5" in text) == bool(threshold)
    assert f"rbf(gamma={1 / (2 * X[~HELD_OUT].var()):.6g})" in text


def test_the_epsilon_that_nu_svr_found_is_listed():
    scene = edits.configure(opening("regress"), nu=0.4)
    x, targets = scene.points.items[:, :1], scene.targets
    theirs = NuSVR(nu=0.4, kernel="linear", tol=1e-9).fit(x, targets)
    free = theirs.support_[np.abs(theirs.dual_coef_[0]) < 1 - 1e-9]
    epsilon = np.abs(theirs.predict(x) - targets)[free].mean()
    assert float(readings(solved(scene))["epsilon"].text) == pytest.approx(epsilon, rel=1e-3)


@pytest.mark.parametrize("task", ["classify", "regress", "rank", "one_class"])
def test_without_a_model_the_same_numbers_are_dashes(task):
    outcome = solved(opening(task))
    shown, blank = readings(outcome), readings(replace(outcome, fit=None))
    assert list(shown) == list(blank) and set(shown) - {"status"} <= set(QUANTITIES)
    assert {reading.text for reading in blank.values()} == {"—", "solving…"}
    assert "—" not in {reading.text for reading in shown.values()}


def test_the_command_line_names_epsilon_as_why_nothing_was_learnt(capsys):
    path = Path(__file__).parents[1] / "figure" / "small_target.csv"
    assert main(["fit", str(path), "--task", "regress", "--epsilon", "0.1"]) == 0
    assert "no better than the mean. ε = 0.1 is too large" in capsys.readouterr().err


def test_a_solution_shows_its_kernel_with_short_numbers():
    assert "rbf(gamma=0.0641674)," in repr(svmviz.fit(X, y, gamma=0.06416744863614975))
