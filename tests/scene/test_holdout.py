from dataclasses import replace

import numpy as np
import pytest

from svmviz.scene import edits, holdout, structured
from svmviz.scene.generators import GENERATORS, generated
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.tasks.ranking import all_pairs


def made(name, count=100):
    return generated(Scene(), Recipe(name, count, 0.3, 1))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("share", [0.1, 0.25, 0.5, 0.9])
def test_each_class_gives_its_share(share, seed):
    points = holdout.hold_out(made("unbalanced", 200), share, seed).points
    assert np.bincount(points.labels[points.held_out]).tolist() == [round(180 * share), round(20 * share)]


def test_the_seed_decides_and_a_second_choice_replaces_the_first():
    first = holdout.hold_out(made("moons"), 0.3, 1)
    other = holdout.hold_out(first, 0.3, 2)
    assert other.points != first.points and other.points.held_out.sum() == 30
    assert holdout.hold_out(other, 0.3, 1) == first
    assert holdout.train_on_all(first) == made("moons")


def test_the_only_point_of_a_class_is_trained_on():
    scene = Scene(Points.of(np.arange(12).reshape(6, 2), [0, 0, 0, 0, 0, 1]))
    for seed in range(10):
        assert not holdout.hold_out(scene, 0.9, seed).points.held_out[5]


@pytest.mark.parametrize(
    ("scene", "share", "cause"),
    [
        (Scene(), 0.5, "no points"),
        (made("blobs", 2), 0.5, "too few"),
        (made("blobs"), 1.0, "between 0 and 1"),
        (made("slope", 3), 0.9, "no pair"),
    ],
)
def test_holding_out_is_refused_with_its_cause(scene, share, cause):
    with pytest.raises(ValueError, match=cause):
        holdout.hold_out(scene, share)


@pytest.mark.parametrize("name", [*GENERATORS, *structured.STRUCTURED])
def test_every_generator_gives_fresh_test_points(name):
    scene = made(name, 12) if name in GENERATORS else structured.scene_for(Recipe(name, 12, 0.3, 1))
    twice = holdout.draw_fresh(holdout.draw_fresh(scene, 12), 12)
    assert twice.points.held_out.tolist() == [False] * 12 + [True] * 24
    old, first, second = np.split(twice.points.items, 3)
    assert not np.array_equal(old, first) and not np.array_equal(first, second)
    assert holdout.delete_test_points(twice) == scene


def test_fresh_items_are_paired_only_with_each_other():
    scene = holdout.draw_fresh(made("slope", 9), 9)
    held_out = scene.points.held_out[all_pairs(scene)]
    assert (held_out[:, 0] == held_out[:, 1]).all() and held_out[:, 0].sum() == 27


def test_fresh_points_need_a_generator_that_suits():
    with pytest.raises(ValueError, match="did not come from a generator"):
        holdout.draw_fresh(replace(made("blobs"), recipe=None), 10)
    with pytest.raises(ValueError, match="no grades"):
        holdout.draw_fresh(edits.configure(made("blobs"), task="rank"), 10)
