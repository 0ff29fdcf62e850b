"""Exports of a preprocessed model speak the original units."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn.pipeline import Pipeline

from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from svmviz.errors import InputError
from svmviz.files.exports.libsvm import libsvm_text
from svmviz.files.exports.script import sklearn_script
from svmviz.files.exports.table import points_csv
from svmviz.scene.points import Points
from svmviz.scene.preprocessed import written_inputs
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs, training_split

random = np.random.default_rng(0)
SCORE = random.normal(size=40)
X = (random.normal(size=(40, 3)) + SCORE[:, None]) * [1, 1000, 0.01] + [30, 5000, 0]
WORDS = ("=A1", "b'\n", "c")


def scene_for(words=False, classes=2, weights=1.0, **settings):
    items, names = X, ("a", "b", "c")
    if words:
        items, names = np.insert(X, 1, np.arange(40) % 4 % 3, axis=1), ("a", "kind", "b", "c")
        items[1, 0] = items[2, 1] = items[39, 2] = np.nan
    if settings.get("task") == "regress":
        items, names = np.column_stack([items, SCORE]), (*names, "y")
    labels = np.digitize(SCORE, [0] if classes == 2 else [-0.5, 0.5])
    points = Points.of(items, labels, weights=weights, held_out=np.arange(40) >= 34, grades=SCORE.round())
    return Scene(
        points,
        Settings(tol=1e-8, **settings),
        class_names=tuple("pqr"[:classes]),
        feature_names=names,
        categories={"kind": WORDS} if words else {},
    )


def trained(scene):
    return finish(train(training_split(scene).examples, scene.settings))


WEIGHTS = np.r_[0, random.uniform(0.5, 2, 39)]
CASES = {
    "standard": scene_for(scale="standard"),
    "range, projected": scene_for(scale="range", project=True, kernel="linear"),
    "weights": scene_for(scale="standard", weights=WEIGHTS),
    "expression": scene_for(scale="range", kernel="rbf + linear"),
    "regression": scene_for(scale="standard", task="regress", loss="epsilon"),
    "ranking": scene_for(scale="standard", task="rank", kernel="linear"),
    "three classes": scene_for(classes=3, scale="standard", multiclass="ovr", weights=WEIGHTS),
    "words": scene_for(words=True, scale="standard", missing="median", categories="one-hot"),
    "words, unscaled": scene_for(words=True, categories="one-hot", kernel="rbf + laplacian"),
    "words left out": scene_for(words=True, scale="range", missing="median"),
}


@pytest.mark.parametrize("scene", CASES.values(), ids=CASES)
def test_the_script_is_a_pipeline_on_the_original_values(scene):
    model, script = trained(scene), {}
    exec(sklearn_script(scene, model), script)
    new = inputs(scene)[34 : 40 if scene.settings.missing == "median" else 39]
    written = np.array(written_inputs(scene, new, np.nan), object if scene.categories else float)
    assert isinstance(script["model"], Pipeline)
    assert script["decision_function"](written) == pytest.approx(model.function(new), abs=2e-3)


def test_the_table_has_the_original_values_words_and_gaps():
    scene = CASES["words"]
    rows = list(csv.DictReader(io.StringIO(points_csv(scene, trained(scene)))))
    assert [row["kind"] for row in rows[:3]] == ["'=A1", "b'\n", ""]
    assert rows[1]["a"] == "" and float(rows[0]["b"]) == X[0, 1]


def test_libsvm_text_is_unscaled_with_words_encoded():
    scene = CASES["words"]
    assert libsvm_text(scene).split()[1:4] == [f"1:{float(X[0, 0])!r}", "2:1", f"5:{float(X[0, 1])!r}"]
    with pytest.raises(InputError, match="no place for a gap"):
        libsvm_text(replace(scene, settings=replace(scene.settings, missing="drop")))
