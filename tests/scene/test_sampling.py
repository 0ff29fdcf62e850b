from dataclasses import replace

import numpy as np
import pytest

from svmviz.scene import edits, holdout
from svmviz.scene.generators import generated
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import training_split
from svmviz.tasks.base import MOST_POINTS
from svmviz.tasks.ranking import MOST_PAIRS


def test_a_small_scene_stands_for_itself():
    scene = generated(Scene(), Recipe("moons", MOST_POINTS, 0.3, 1))
    assert sampled(scene) == (scene, "")


@pytest.mark.parametrize("class_weights", [(1.0, 3.0), "balanced"])
def test_each_class_keeps_its_total_weight_and_gamma_its_value(class_weights):
    scene = holdout.hold_out(generated(Scene(), Recipe("unbalanced", 100_000, 0.3, 1)), 0.2)
    scene = replace(edits.configure(scene, gamma="scale"), class_weights=class_weights)
    small, note = sampled(scene)
    whole, part = training_split(scene).examples, training_split(small).examples
    assert len(part) == MOST_POINTS and note == "From a sample of 6,000 of the 100,000 points."
    for sign in (-1, 1):
        assert part.weights[part.targets == sign].sum() == pytest.approx(
            whole.weights[whole.targets == sign].sum()
        )
    assert small.settings.gamma == pytest.approx(1 / (2 * np.var(whole.items)))


def test_the_pairs_keep_their_total_weight():
    scene = generated(Scene(), Recipe("slope", 600, 0.3, 1))
    part = training_split(sampled(scene)[0]).examples
    assert len(part) == pytest.approx(MOST_PAIRS, rel=0.1)
    assert part.weights.sum() == pytest.approx(120_000)
