"""What every task must provide for the packages that call it."""

import numpy as np
import pytest

from svmviz.engine.problems.model_type import MODEL_TYPES, models_of
from svmviz.engine.training.solve import solve
from svmviz.live.training_scene import training_scene
from svmviz.report import METRICS, QUANTITIES
from svmviz.scene.generators import opening
from svmviz.scene.layers import LAYERS
from svmviz.scene.training import inputs, training_split
from svmviz.tasks.base import task_named

pytestmark = pytest.mark.parametrize("name", MODEL_TYPES)


def test_its_keys_name_things_that_exist(name):
    task = task_named(name)
    assert set(task.metrics) <= METRICS.keys() and set(task.true_errors) <= QUANTITIES.keys()
    assert all(set(variant.layers) <= LAYERS.keys() for variant in task.variants.values())
    assert {model.variant for model in models_of(name)} == task.variants.keys()


def test_inputs_and_y_give_the_points_again(name):
    scene = opening(name)
    for column, values in scene.task.point_columns(inputs(scene), scene.task.y(scene)).items():
        np.testing.assert_array_equal(values, getattr(scene.points, column))


def test_a_model_gives_its_examples_again(name):
    scene = opening(name)
    examples = training_split(scene).examples
    again = training_split(
        training_scene(solve(examples, scene.settings), (), scene.class_names, "")
    ).examples
    for field in ("items", "targets", "weights", "pairs"):
        np.testing.assert_array_equal(getattr(again, field), getattr(examples, field))
