import csv

import numpy as np
import pytest

from svmviz.api.solution import Solution
from svmviz.engine.runtime.slices import finish
from svmviz.engine.training.solve import train
from svmviz.files import data
from svmviz.files.exports.script import sklearn_script
from svmviz.files.exports.table import points_csv
from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import training_split


def calibrated(name, **settings):
    scene = edits.configure(generated(Scene(), Recipe(name, 45, 0.6, 0)), probability=True, **settings)
    return scene, finish(train(training_split(scene).examples, scene.settings))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("overlap", {}),
        ("moons", {"kernel": "laplacian", "scale": "range"}),
        ("3 blobs", {"kernel": "rbf"}),
        ("3 blobs", {"kernel": "laplacian", "scale": "standard"}),
        ("5 blobs", {"scale": "standard", "nu": 0.5}),
        ("3 blobs", {"multiclass": "ovr"}),
        ("3 blobs", {"loss": "squared_hinge"}),
    ],
)
def test_the_script_gives_the_same_probabilities(name, settings):
    (scene, model), script = calibrated(name, **settings), {"__name__": "exported"}
    exec(sklearn_script(scene, model), script)
    expected = Solution(model).predict_proba(scene.points.items)
    np.testing.assert_allclose(script["predict_proba"](scene.points.items), expected, atol=1e-4)


@pytest.mark.parametrize("name", ["overlap", "3 blobs"])
def test_the_csv_has_a_probability_for_each_class_and_they_are_not_read_as_features(name, tmp_path):
    scene, model = calibrated(name)
    text = points_csv(scene, model)
    rows = list(csv.DictReader(text.splitlines()))
    written = [[float(row[f"probability of {label}"]) for label in scene.class_names] for row in rows]
    np.testing.assert_allclose(written, Solution(model).predict_proba(scene.points.items))
    (tmp_path / "points.csv").write_text(text, encoding="utf-8")
    again, _ = data.to_scene(data.read(tmp_path / "points.csv"), data.Choices(), Scene().settings)
    assert again.feature_names == scene.feature_names
