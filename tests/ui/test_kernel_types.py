"""A kernel that is written in one module reaches every part of the program."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import svmviz
from svmviz.engine.kernels.registry import KERNELS, NamedKernel, register
from svmviz.figure.model_captions import model_label
from svmviz.files import scene_format
from svmviz.files.exports.script import sklearn_script
from svmviz.ui import picture


@dataclass(frozen=True)
class Cauchy(NamedKernel):
    gamma: float

    name = "cauchy"
    summary = "1/(1 + γ‖x − z‖²): a bump with long tails."
    parameters = dict.fromkeys(("gamma",))
    is_psd = True
    code_preamble = "from scipy.spatial.distance import cdist"

    def matrix(self, left, right):
        return 1 / (1 + self.gamma * cdist(left, right, "sqeuclidean"))

    def diagonal(self, items):
        return np.ones(len(items))

    def code(self):
        return f"(1 / (1 + {self.gamma!r} * cdist(A, B, 'sqeuclidean')))"


def cauchy(A, B):
    return 1 / (1 + 0.5 * ((A[:, None] - B) ** 2).sum(axis=2))


@pytest.fixture
def app(open_app):
    register(Cauchy)
    app = open_app()
    app.choose("kernel", "cauchy")
    app.type("gamma", "0.5")
    app.settle()
    yield app
    app.window.close_guards.clear()
    app.window.close()
    del KERNELS["cauchy"]


def test_it_has_its_own_controls_and_caption_and_is_solved_and_drawn(app):
    assert app.widget("gamma").isVisible() and not app.shows("degree")
    assert model_label(app.scene) == "cauchy, γ = 0.5, C = 1"
    figure, points = app.settle(), app.scene.points
    reference = SVC(kernel=cauchy, tol=1e-9).fit(points.items, points.signs)
    np.testing.assert_allclose(figure.outcome.decision, reference.decision_function(points.items), atol=1e-4)
    np.testing.assert_allclose(reference.decision_function(np.vstack(figure.boundary)), 0, atol=0.01)
    combined = svmviz.gram("2*cauchy(0.5) + 1", points.items)
    np.testing.assert_allclose(combined, 2 * cauchy(points.items, points.items) + 1)


def test_it_is_saved_and_exported(app, tmp_path):
    scene, fit = app.scene, app.settle().outcome.fit
    scene_format.save(scene, tmp_path / "cauchy.svmviz")
    assert scene_format.load(tmp_path / "cauchy.svmviz").settings == scene.settings
    script = {"__name__": "exported"}
    exec(sklearn_script(scene, fit), script)
    np.testing.assert_allclose(script["decision_function"](scene.points.items), fit.decision, atol=1e-4)
    assert picture.render(scene, tmp_path / "cauchy.png", (400, 300), "light").kernel == Cauchy(0.5)
