"""Small problems that break SVM solvers. The answers come from closed forms or 110-digit solves."""

import json
from pathlib import Path

import numpy as np
import pytest

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


def posed(case, solver):
    points = np.array(case["points"], float)
    weights = np.array(case.get("weights", np.ones(len(points))), float)
    chosen = {name: case[name] for name in ("kernel", "gamma", "degree", "coef0")}
    return TrainingSet(points[:, :2], points[:, 2], weights), Settings(
        C=float(case["C"]), solver=solver, **chosen
    )


@pytest.mark.parametrize("solver", ["smo", "interior-point"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, solver):
    fit, expect = solve(*posed(case, solver)), case["expect"]
    assert fit.status == expect["status"]
    if "objective" in expect:
        assert fit.primal == pytest.approx(expect["objective"], rel=1e-6, abs=0)
        assert fit.dual == pytest.approx(expect["objective"], rel=1e-6, abs=0)
    if "w" in expect:
        assert np.abs(fit.w - expect["w"]).max() <= 1e-6 * np.abs(expect["w"]).max()
    if "b" in expect:
        assert fit.b == pytest.approx(expect["b"], rel=1e-6, abs=1e-9)
    if "support" in expect:
        assert np.flatnonzero(fit.alpha).tolist() == expect["support"]
    for x, y, f in expect.get("f_at", []):
        assert fit.function(np.array([[x, y]]))[0] == pytest.approx(f, rel=1e-6, abs=1e-6)
        assert fit.function.grid(np.array([x]), np.array([y]))[0, 0] == pytest.approx(f, rel=1e-6, abs=1e-6)
