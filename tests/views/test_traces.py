import math

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.engine.runtime.slices import finish
from svmviz.engine.training.parameters import SOLVERS
from svmviz.engine.training.solve import start
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.generators import generated, opening
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import training_split
from svmviz.views.solver.traces import race, refusals
from tests.engine.primal.reference import optimum


def entrants(scene):
    return tuple(name for name in SOLVERS if name not in refusals(scene.settings))


@pytest.mark.parametrize(
    ("task", "settings", "solvers"),
    [
        ("classify", {}, ("smo", "interior-point", "platt", "sgd")),
        ("regress", {}, ("smo", "interior-point", "platt", "sgd")),
        ("rank", {}, ("smo", "interior-point", "sgd")),
        ("regress", {"loss": "square", "penalty": "l1"}, ("smo", "sgd")),
        ("classify", {"solver": "sgd", "loss": "logistic"}, ("sgd",)),
    ],
)
def test_every_trace_brackets_clarabels_optimum_and_ends_on_it(task, settings, solvers):
    scene = edits.configure(opening(task), **settings)
    examples = training_split(scene).examples
    best = optimum(examples.items, examples, scene.settings)
    assert entrants(scene) == solvers
    for name, trace in finish(race(scene, solvers)).items():
        assert (
            trace.steps[0] == 0 and (np.diff(trace.steps) > 0).all() and (np.diff(trace.seconds) >= 0).all()
        )
        assert (trace.primal >= best * (1 - 1e-6)).all(), name
        assert (trace.dual <= best * (1 + 1e-6)).all(), name
        assert trace.primal[-1] == pytest.approx(best, rel=0.01 if name == "sgd" else 1e-5)


def test_with_a_hard_margin_only_a_model_that_separates_gives_a_primal():
    scene = edits.configure(generated(Scene(), Recipe("blobs", 40, 0.3, 2)), C=math.inf)
    w = SVC(kernel="linear", C=1e9, tol=1e-9).fit(scene.points.items, scene.points.signs).coef_[0]
    traces = finish(race(scene, entrants(scene)))
    assert (traces["smo"].primal[0], traces["smo"].gap[0]) == (math.inf, 1)
    for trace in traces.values():
        assert (trace.primal >= w @ w / 2 * (1 - 1e-5)).all()
        assert trace.primal[-1] == pytest.approx(w @ w / 2, rel=1e-5)


def test_a_solver_that_runs_out_of_time_is_shown_unfinished():
    trace = finish(race(opening(), ("sgd",), seconds=-1))["sgd"]
    assert trace.status == "running" and trace.steps.tolist() == [0]


def test_a_solver_that_refuses_the_problem_drops_out_alone(monkeypatch):
    def choosy(examples, settings, stepwise):
        if settings.solver == "platt":
            raise InputError("Too many points.")
        return start(examples, settings, stepwise=stepwise)

    monkeypatch.setattr("svmviz.views.solver.traces.start", choosy)
    traces = finish(race(opening(), ("smo", "platt")))
    assert traces["platt"] == "Too many points." and traces["smo"].status == "optimal"
    with pytest.raises(InputError, match="Too many points"):
        finish(race(opening(), ("platt",)))
