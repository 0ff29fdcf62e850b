from dataclasses import replace

import numpy as np
import pytest

from svmviz.engine.runtime.slices import finish
from svmviz.engine.training.solve import start
from svmviz.live import timeline as timelines
from svmviz.live.timeline import Timeline, stops
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

CASES = [
    *((task, {"solver": solver}) for task in ("classify", "regress") for solver in ("smo", "platt")),
    *((task, {"solver": "interior-point"}) for task in ("classify", "rank", "regress")),
    *((task, {"solver": "sgd", "epochs": 5}) for task in ("classify", "rank", "regress")),
    ("rank", {"solver": "smo"}),
    ("classify", {"kernel": "rbf", "C": float("inf")}),
    ("classify", {"solver": "sgd", "loss": "square", "step_size": 50.0}),
    ("regress", {"loss": "square", "kernel": "rbf"}),
    ("regress", {"loss": "square", "penalty": "l1", "kernel": "poly", "degree": 5}),
]


def state(fit, step):
    return fit.decision.tobytes(), fit.alpha.tobytes(), fit.primal, fit.dual, fit.status, step


@pytest.mark.parametrize(("task", "settings"), CASES)
def test_any_order_of_visits_shows_the_states_of_one_plain_run(task, settings, monkeypatch):
    monkeypatch.setattr(timelines, "MOST_CHECKPOINTS", 5)
    scene = edits.configure(opening(task), **settings)
    run = start(training_split(scene).examples, scene.settings, stepwise=True)
    states = [state(run.fit(), None)]
    while not run.done:
        before = run.iterations
        run.advance(1)
        states.append(state(run.fit(), run.last_step if run.iterations > before else None))

    timeline = Timeline(scene)
    for position in [*np.random.default_rng(0).integers(len(states), size=25).tolist(), len(states) - 1, 0]:
        moment = finish(timeline.seek(position))
        assert (moment.position, moment.last) == (position, position == len(states) - 1)
        assert state(moment.fit, moment.step) == states[position]
        assert len(timeline.checkpoints) <= 5

    surveyed = Timeline(scene)
    finish(surveyed.survey())
    assert surveyed.reached == finish(surveyed.seek(10**9)).position == len(states) - 1


def test_a_long_run_keeps_few_checkpoints_and_an_abandoned_seek_does_no_harm():
    scene = edits.configure(opening(), solver="sgd")
    timeline = Timeline(scene)
    first = finish(timeline.seek(1234))
    next(timeline.seek(200_000))
    finish(timeline.survey())
    for position in range(5000, 100_000, 5000):
        finish(timeline.seek(position))
    assert timeline.reached > 100_000 and len(timeline.checkpoints) == timelines.MOST_CHECKPOINTS
    again = finish(timeline.seek(1234))
    assert state(again.fit, again.step) == state(first.fit, first.step)


def test_a_scene_without_a_model_says_why():
    with pytest.raises(ValueError, match="no points"):
        finish(Timeline(replace(opening(), points=Scene().points)).seek(0))


def test_stops_hold_every_early_step_and_the_last():
    assert stops(0, 1.1) == [0] and stops(12, 1.1) == list(range(13))
    many = stops(10**6, 1.1)
    assert many[-1] == 10**6 and len(many) < 200 and (np.diff(many) > 0).all()
