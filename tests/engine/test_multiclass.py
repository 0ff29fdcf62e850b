from dataclasses import replace

import numpy as np
import pytest

from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import start, train
from svmviz.figure.outcome import Outcome
from svmviz.files import scene_format
from svmviz.scene.holdout import hold_out
from svmviz.scene.points import Points
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split


def blobs(classes=4, count=80, columns=2, seed=0, **settings):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    items = 2 * rng.normal(size=(classes, columns))[labels] + rng.normal(size=(count, columns))
    names = tuple(f"x{column}" for column in range(columns))
    return Scene(
        Points.of(items, labels),
        Settings(**settings),
        class_names=tuple("abcdefgh"[:classes]),
        feature_names=names,
    )


def trained(scene, warm=None):
    split = training_split(scene)
    return Outcome(scene, finish(train(split.examples, scene.settings, warm)), split.rows)


def test_an_edit_solves_only_the_machines_that_it_touches():
    scene = blobs(gamma=0.5)
    before = trained(scene).fit
    moved = replace(scene, points=scene.points.changed(1, items=[0.3, 0.4]))
    after = trained(moved, before).fit
    kept = [old.model is new.model for old, new in zip(before.machines, after.machines, strict=True)]
    assert kept == [1 not in machine.classes for machine in after.machines]
    cold = trained(moved).fit
    items = moved.points.items
    assert after.function.with_confidence(items) == pytest.approx(
        cold.function.with_confidence(items), abs=1e-4
    )


@pytest.mark.parametrize(
    "settings",
    [{}, {"multiclass": "ovr"}, {"scale": "standard"}, {"scale": "range", "project": True, "columns": 3}],
)
def test_training_on_the_scene_of_a_machine_gives_that_machine(settings):
    scene = blobs(**settings)
    points = scene.points.changed(slice(0, 9), held_out=True)
    outcome = trained(replace(scene, points=points, class_weights=(1.0, 2.0, 0.5, 3.0)))
    for index in range(len(outcome.machines)):
        own = outcome.machine_outcome(index)
        assert own.decision == pytest.approx(trained(own.scene).decision, abs=1e-4)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_a_class_with_no_points_has_no_machine_and_is_never_predicted(multiclass):
    scene = blobs(multiclass=multiclass)
    outcome = trained(replace(scene, points=scene.points.changed(scene.points.labels == 0, held_out=True)))
    assert len(outcome.machines) == 3
    assert set(outcome.predicted) == {1, 2, 3}
    assert outcome.wrong[scene.points.labels == 0].all()


def test_a_running_state_has_every_machine_and_can_be_drawn():
    scene = blobs()
    run = start(training_split(scene).examples, scene.settings)
    state = run.fit()
    assert (state.status, len(state.machines), state.decision.shape) == ("running", 6, (80, 4))
    assert state.function.grid(np.arange(3.0), np.arange(5.0)).shape == (5, 3, 4)
    resumed = trained(scene, state).fit
    assert resumed.status == "optimal"
    assert (resumed.predicted == trained(scene).predicted).all()


def test_a_scene_of_many_classes_is_saved_whole():
    scene = blobs()
    assert scene_format.loads(scene_format.dumps(scene)) == scene


@pytest.mark.parametrize("settings", [{}, {"multiclass": "ovr"}, {"scale": "standard"}, {"kernel": "linear"}])
def test_the_grid_after_an_edit_is_the_function_at_its_nodes(settings):
    scene, model = blobs(gamma=0.5, **settings), None
    for row, xs in enumerate([np.linspace(-3, 3, 7)] * 3 + [np.linspace(-2, 3, 7)]):
        scene = replace(scene, points=scene.points.changed(row, items=[0.3, row]))
        model, ys = trained(scene, model).fit, np.linspace(-2, 2, 5)
        nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        expected = [machine.model.function(nodes).reshape(5, 7) for machine in model.machines]
        assert model.function.machine_functions.grid(xs, ys) == pytest.approx(np.array(expected), abs=1e-9)
        assert model.function.grid(xs, ys).reshape(35, 4) == pytest.approx(model.function(nodes), abs=1e-9)
        assert model.decision == pytest.approx(model.function(scene.points.items), abs=1e-9)


def test_holding_out_and_sampling_keep_every_class_and_its_weight():
    scene = blobs(count=4400)
    scene = replace(scene, points=scene.points.take((scene.points.labels < 3) | (scene.points.ids == 3)))
    points = hold_out(scene, 0.9).points
    assert np.bincount(points.labels[points.trained]) == pytest.approx([110, 110, 110, 1], abs=1)
    assert not points.held_out[3]
    small, note = sampled(replace(scene, class_weights="balanced"))
    examples = training_split(small).examples
    assert note and np.bincount(examples.labels, examples.weights) == pytest.approx([3301 / 4] * 4)
