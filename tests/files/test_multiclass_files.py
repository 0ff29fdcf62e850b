from dataclasses import replace

import pytest

from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from svmviz.files.data import Ambiguous, Choices, read_text, to_scene
from svmviz.files.exports.libsvm import libsvm_text
from svmviz.files.exports.table import points_csv
from svmviz.scene.training import training_split

THREE = "a,b,kind\n" + "".join(f"{n % 3 + n / 70},{n % 5 / 30},{'pqr'[n % 3]}\n" for n in range(12))


def scene_of(text, **choices):
    return to_scene(read_text(text, "t"), Choices(**choices), Settings(C=10.0))[0]


def test_a_file_of_three_classes_opens_as_it_is_and_its_csv_reads_back():
    scene = scene_of(THREE)
    assert (scene.class_names, scene.points.labels.tolist()) == (("p", "q", "r"), [0, 1, 2] * 4)
    text = points_csv(scene, finish(train(training_split(scene).examples, scene.settings)))
    header, *rows = (line.split(",") for line in text.splitlines())
    assert header[2:] == ["score of p", "score of q", "score of r", "support_vector", "prediction", "label"]
    assert [row[-2] for row in rows] == list("pqr") * 4
    again = scene_of(text)
    assert (again.points, again.class_names) == (scene.points, scene.class_names)


def test_libsvm_labels_are_the_names_if_those_are_whole_numbers():
    scene = scene_of(THREE)
    for names, expected in ((("p", "q", "r"), ["0", "1", "2"]), (("−1", "4", "7"), ["-1", "4", "7"])):
        lines = libsvm_text(replace(scene, class_names=names)).splitlines()
        assert [line.split()[0] for line in lines[:3]] == expected


@pytest.mark.parametrize(("label", "cause"), [("c{}", "101 classes.*limit is 100"), ("{}.5", "measurements")])
def test_labels_that_are_no_classes_can_only_be_set_against_each_other(label, cause):
    text = "a,b,kind\n" + "".join(f"{n / 7},{n % 5 / 3},{label.format(n % 101)}\n" for n in range(404))
    with pytest.raises(Ambiguous, match=f"{cause}.*--positive"):
        scene_of(text, label="kind", task="classify")
    assert scene_of(text, label="kind", positive=label.format(3)).points.labels.sum() == 4
