import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

import svmviz
from svmviz.engine.data.items import objects
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.errors import InputError
from svmviz.files import data
from svmviz.files.exports.libsvm import libsvm_text
from svmviz.files.exports.table import escape_formula, points_csv
from svmviz.scene.holdout import train_on_all
from svmviz.scene.points import Points
from svmviz.scene.scene import Pairs, Scene
from svmviz.scene.training import training_split

X = np.array([[5, 0], [0, 0], [2, 0], [1 / 3 + 2, 0]])
SCENE = Scene(Points.of(X, [1, 0, 1, 1], held_out=[True, False, False, False]))


def solved_csv(scene):
    return points_csv(scene, solve(training_split(scene).examples, scene.settings))


def columns(text):
    return {column[0]: column[1:] for column in zip(*csv.reader(io.StringIO(text)), strict=True)}


def test_each_point_has_its_own_alpha_and_f():
    table = columns(solved_csv(SCENE))
    assert list(table) == ["x₁", "x₂", "test_point", "alpha", "slack", "f", "label"]
    assert list(map(float, table["x₁"])) == X[:, 0].tolist()
    assert list(map(float, table["alpha"])) == pytest.approx([0, 0.5, 0.5, 0])
    assert list(map(float, table["f"])) == pytest.approx([4, -1, 1, 4 / 3])
    assert table["label"] == ("+1", "-1", "+1", "+1")


def test_a_ranked_item_sums_its_pairs():
    scene = replace(SCENE, settings=Settings(task="rank", kernel="linear"), pairs=Pairs(np.array([[2, 1]])))
    assert list(map(float, columns(solved_csv(scene))["alpha"])) == pytest.approx([0, 0.25, 0.25, 0])


def test_the_table_opens_again_with_its_label(tmp_path):
    path = tmp_path / "points.csv"
    path.write_bytes(solved_csv(replace(SCENE, class_names=("cat", "dog"))).encode())
    assert list(svmviz.load(path).y) == ["cat", "dog", "dog"]  # without the test point


@pytest.mark.parametrize("export", [solved_csv, lambda scene: points_csv(scene, None)])
@pytest.mark.parametrize("weights", [1.0, [1, 2.5, 0.5, 0]])
def test_weights_and_test_points_come_back_and_a_measured_weight_stays_a_feature(export, weights):
    points = Points.of(np.c_[X, X[:, 0] / 7], [1, 0, 1, 1], held_out=[1, 0, 0, 0], weights=weights)
    scene = Scene(points, feature_names=("height", "test", "weight"))
    again, _ = data.to_scene(data.read_text(export(scene), "t"), data.Choices(), Settings())
    assert (again.points, again.feature_names) == (points, scene.feature_names)


def test_no_cell_is_a_formula():
    texts = ["=1+1", "+A1", " -2+3", "@SUM(1)", "a;=1", "\t=1"]
    assert list(map(escape_formula, texts)) == ["'=1+1", "'+A1", "' -2+3", "'@SUM(1)", "a;'=1", "'\t'=1"]
    assert [escape_formula(text) for text in ("-1", "a-b", "Größe")] == ["-1", "a-b", "Größe"]
    scene = Scene(Points.of(objects(["=a", "b"]), [0, 1]), class_names=("=c", "d"))
    assert columns(points_csv(scene, None)) == {"text": ("'=a", "b"), "label": ("'=c", "d")}
    assert "'=x" in columns(points_csv(replace(SCENE, feature_names=("=x", "y")), None))


def read_libsvm(scene, held_out=False):
    items, *rest = load_svmlight_file(io.BytesIO(libsvm_text(scene, held_out).encode()), query_id=True)
    return [items.toarray().tolist(), *(column.tolist() for column in rest)]


def test_libsvm_files_hold_every_task_exactly():
    assert read_libsvm(train_on_all(SCENE)) == [X.tolist(), [1, -1, 1, 1], []]
    regression = Scene(Points.of(X[:, ::-1]), Settings(task="regress", loss="epsilon"))
    assert read_libsvm(regression) == [X[:, 1:].tolist(), X[:, 0].tolist(), []]
    points = Points.of(X, grades=[3, np.nan, 1, 2], queries=[7, 0, 2, 7])
    ranking = Scene(points, Settings(task="rank"), Pairs(np.array([[1, 0]])))
    assert read_libsvm(ranking) == [X[[2, 0, 3, 1, 0]].tolist(), [1, 3, 2, 1, 0], [2, 7, 7, 8, 8]]
    with pytest.raises(InputError, match="these items are strings"):
        libsvm_text(Scene(Points.of(objects(["a"]))))


@pytest.mark.parametrize("task", ["classify", "regress", "one_class", "rank"])
def test_a_libsvm_training_file_has_no_point_that_the_model_is_not_trained_on(task):
    items = np.column_stack([np.arange(1.0, 7.0), np.ones(6)])
    columns = {"held_out": [0, 0, 1, 1, 0, 0], "weights": [1, 1, 1, 1, 0, 2], "grades": range(6)}
    scene = Scene(Points.of(items, [0, 1] * 3, **columns), Settings(task=task))
    training, test = ([item[0] for item in read_libsvm(scene, held_out)[0]] for held_out in (False, True))
    assert (training, test) == ([1, 2, 6], [3, 4])


def test_a_drawn_pair_of_a_training_and_a_test_item_is_in_neither_libsvm_file():
    pairs = Pairs(np.array([[0, 1], [1, 2], [3, 2]]))
    scene = Scene(Points.of(X, held_out=[0, 0, 1, 1]), Settings(task="rank"), pairs)
    assert read_libsvm(scene)[:2] == [X[[0, 1]].tolist(), [1, 0]]
    assert read_libsvm(scene, held_out=True)[:2] == [X[[3, 2]].tolist(), [1, 0]]


def test_graded_items_open_again_as_ranking():
    scene = Scene(Points.of(X, grades=[3, 1, 2, 2]), Settings(task="rank", kernel="linear"))
    again, _ = data.to_scene(data.read_text(solved_csv(scene), "t"), data.Choices(), Settings())
    assert (again.settings.task, again.points) == ("rank", scene.points)
