"""The formulas of a kernel see a data file's own numbers, unless the user asks for scaling."""

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.engine.training.solve import solve
from svmviz.files import data, scene_format
from svmviz.scene import edits
from svmviz.scene.preprocessed import needs_scaling
from svmviz.scene.training import training_split

LOG = "features(log(x1), x2)"
RANDOM = np.random.default_rng(0)
X = np.column_stack([np.exp(RANDOM.uniform(3, 10, 40)), RANDOM.normal(size=40)])
Y = np.where(np.log(X[:, 0]) + X[:, 1] > 6.5, "high", "low")
TEXT = "income,score,label\n" + "".join(f"{a!r},{b!r},{y}\n" for (a, b), y in zip(X.tolist(), Y, strict=True))


def opened(**given):
    return data.prepared_scene(data.read_text(TEXT, "t"), data.Choices(), given)[0]


def saved_and_loaded(scene, tmp_path):
    scene_format.save(scene, tmp_path / "scene.svmviz")
    return scene_format.load(tmp_path / "scene.svmviz")


@pytest.mark.parametrize("when", ["with the file", "typed later", "after saving"])
def test_formulas_see_the_original_units(when, tmp_path):
    scene = opened(kernel=LOG) if when == "with the file" else opened()
    if when == "typed later":
        scene = edits.configure(scene, kernel=LOG)
    elif when == "after saving":
        scene = edits.override(saved_and_loaded(scene, tmp_path), {"kernel": LOG})
    mapped = np.column_stack([np.log(X[:, 0]), X[:, 1]])
    expected = SVC(kernel="linear", tol=1e-8).fit(mapped, Y).decision_function(mapped)
    fit = solve(training_split(scene).examples, scene.settings)
    np.testing.assert_allclose(fit.decision, expected, atol=1e-3)
    assert not needs_scaling(scene)
    assert edits.configure(scene, kernel="rbf").settings.scale == "standard"


def test_formulas_within_an_expression_count():
    assert opened(kernel=f"2*{LOG} + linear").settings.scale is None


@pytest.mark.parametrize("scale", ["standard", "range", None])
def test_a_scaling_that_the_user_chose_stays(scale):
    for scene in (opened(scale=scale), edits.configure(opened(), scale=scale)):
        for kernel in ("features(x1, x2^2)", "rbf"):
            scene = edits.configure(scene, kernel=kernel)
            assert scene.settings.scale == scale
