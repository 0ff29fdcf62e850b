"""A model type that is written in one module reaches every part of the program."""

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid as Reference

from svmviz.engine.problems.model_type import MODEL_TYPES, ModelType, register
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.results.predictor import PointwiseFunction, Predictor
from svmviz.files import scene_format
from svmviz.files.exports.script import sklearn_script
from svmviz.files.exports.table import points_csv
from svmviz.ui import picture
from svmviz.views.registry import all_views


class NearestCentroid(ModelType):
    name = "centroid"
    title = "Centroid"
    summary = "Predict the class whose mean is nearest"
    supervision = "classes"
    is_kernel_machine = False
    parameters = ()

    def fit(self, examples, settings, warm):
        negative, positive = (examples.items[examples.targets == sign].mean(axis=0) for sign in (-1, 1))
        function = PointwiseFunction(lambda X: (X - (positive + negative) / 2) @ (positive - negative))
        yield
        return Predictor(examples, settings, function, function(examples.items))

    def estimator(self, settings, kernel_arguments):
        return Estimator("neighbors", "NearestCentroid", output="model.predict({})")


@pytest.fixture
def app(open_app):
    register(NearestCentroid)
    app = open_app()
    app.command("task_centroid")
    app.settle()
    yield app
    app.window.close_guards.clear()
    app.window.close()
    del MODEL_TYPES["centroid"]


def test_it_has_only_its_own_controls_and_is_solved_and_drawn(app):
    assert not any(app.widget(name).isVisible() for name in ("kernel", "C", "solver"))
    app.drag(app.scene.points.items[0], (2.0, -1.0))
    figure, points = app.settle(), app.scene.points
    reference = Reference().fit(points.items, points.signs)
    assert (np.sign(figure.outcome.decision) == reference.predict(points.items)).all()
    distances = np.linalg.norm(np.vstack(figure.boundary)[:, None] - reference.centroids_, axis=2)
    np.testing.assert_allclose(distances[:, 0], distances[:, 1], atol=1e-6)


def test_it_is_saved_and_exported(app, tmp_path):
    scene, fit = app.scene, app.document.solved.fit
    scene_format.save(scene, tmp_path / "centroid.svmviz")
    assert scene_format.load(tmp_path / "centroid.svmviz").settings == scene.settings
    script = {"__name__": "exported"}
    exec(sklearn_script(scene, fit), script)
    assert (script["decision_function"](scene.points.items) == np.sign(fit.decision)).all()
    assert points_csv(scene, fit).splitlines()[0].endswith("f,label")
    rendered = picture.render(scene, tmp_path / "centroid.png", (400, 300), "light")
    assert rendered.error == fit.error and (tmp_path / "centroid.png").read_bytes().startswith(b"\x89PNG")


def test_every_view_shows_it_or_says_why_not(app, logged_errors):
    for name in all_views():
        assert app.text(app.open_view(name)), name
        app.window.grab()
        app.window.workspace.close(name)
    assert app.scene.settings.task == "centroid" and not logged_errors
