from pathlib import Path

import pytest

from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with, compared, stop_comparing
from svmviz.scene.generators import generated, opening
from svmviz.scene.scene import Recipe, Scene


def test_a_baseline_is_added_once_is_saved_and_outlives_new_points():
    scene = compare_with(compare_with(opening(), "neighbours"), "neighbours", neighbours=9)
    assert len(scene.ghosts) == 1
    assert compared(scene_format.loads(scene_format.dumps(scene)))["neighbours"].neighbours == 9
    assert generated(edits.pin(scene, "old"), Recipe("xor", 20, 0.1, 0)).ghosts == scene.ghosts
    assert stop_comparing(scene, "neighbours") == opening()


def test_a_saved_scene_with_baselines_and_probabilities_opens():
    scene = scene_format.load(Path(__file__).parents[1] / "files" / "scenes" / "comparisons.svmviz")
    assert scene.settings.probability and list(compared(scene)) == ["neighbours", "bayes"]
    assert compared(scene)["neighbours"].neighbours == 3


def test_what_cannot_be_compared_gets_a_sentence():
    with pytest.raises(InputError, match="true probabilities are not known"):
        compare_with(generated(Scene(), Recipe("outlier", 20, 0.1, 0)), "bayes")
    with pytest.raises(InputError, match="only with a classifier"):
        compare_with(opening("regress"), "logistic")
    with pytest.raises(InputError, match="neighbours must be"):
        compare_with(opening(), "neighbours", neighbours=0)
    with pytest.raises(InputError, match="task must be"):
        scene_format.loads(b'{"svmviz": 2, "settings": {"task": "perceptron"}}')
