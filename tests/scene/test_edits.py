import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmviz.scene import edits
from svmviz.scene.generators import GENERATORS, generate, generated, opening, switch_task
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import held_out_split as held_out_split
from svmviz.scene.training import training_split
from svmviz.tasks.ranking import all_pairs


@pytest.mark.parametrize("name", GENERATORS)
def test_generators_are_seeded_and_always_give_something_to_learn(name):
    recipe = Recipe(name, 40, 0.2, 5)
    assert generate(recipe) == generate(recipe) and len(generate(recipe)) == 40
    assert (
        generate(recipe) != generate(replace(recipe, seed=6)) != generate(replace(recipe, seed=6, noise=0.9))
    )
    assert len(training_split(generated(Scene(), replace(recipe, count=2))).examples) >= 1


@given(st.lists(st.tuples(st.sampled_from([np.nan, 1, 2, 3]), st.integers(0, 2)), max_size=12))
def test_grades_give_every_pair_within_a_query(rows):
    grades, queries = np.reshape(rows, (-1, 2)).T
    scene = Scene(Points.of(np.zeros((len(rows), 2)), grades=grades, queries=queries))
    everyone = itertools.permutations(range(len(rows)), 2)
    expected = [[i, j] for i, j in everyone if queries[i] == queries[j] and grades[i] > grades[j]]
    assert sorted(all_pairs(scene).tolist()) == expected


def test_reversing_a_pair_from_grades_keeps_the_others():
    scene = opening("rank")
    (better, worse), *others = all_pairs(scene).tolist()
    assert all_pairs(edits.reverse_pair(scene, better, worse)).tolist() == [*others, [worse, better]]


def test_removing_an_item_removes_its_pairs():
    scene = edits.add_pair(edits.add_pair(opening(), 0, 1), 2, 3)
    assert edits.remove(scene, [1]).pairs.ids.tolist() == [[2, 3]]


def test_test_points_are_never_trained_on():
    scene = edits.change(opening("rank"), [0, 1], held_out=True)
    trained, tested = training_split(scene), held_out_split(scene)
    assert trained.rows[trained.examples.pairs].min() >= 2
    assert tested.rows[tested.examples.pairs].tolist() == [
        pair for pair in all_pairs(scene).tolist() if max(pair) < 2
    ]


def test_balanced_classes_weigh_the_same():
    scene = replace(generated(Scene(), Recipe("unbalanced", 50, 0.2, 0)), class_weights="balanced")
    examples = training_split(scene).examples
    assert examples.weights @ examples.targets == pytest.approx(
        0
    ) and examples.weights.sum() == pytest.approx(50)


def test_a_change_of_task_keeps_the_users_own_points():
    assert switch_task(opening(), "regress").points == opening("regress").points
    own = edits.add(opening(), [[0, 0]])
    assert switch_task(own, "regress").points == own.points
    assert switch_task(switch_task(own, "regress"), "classify") == own
