import json

import numpy as np
import pytest

import svmviz
from svmviz.cli import main
from svmviz.engine.sigma import gamma_of, sigma_of, typed_as
from svmviz.files import scene_format
from svmviz.lessons.evaluator import with_settings
from svmviz.lessons.language import check_settings
from svmviz.scene.scene import Scene

X = np.random.default_rng(0).normal(size=(20, 2))
Y = np.arange(20) % 2


@pytest.mark.parametrize(
    "settings",
    [
        {"sigma": 0.3},
        {"kernel": "gaussian", "sigma": np.float64(0.3)},
        {"kernel": "rbf(sigma=0.3)"},
        {"kernel": "1*gaussian(sigma=3/10)", "gamma": 7},
    ],
)
def test_sigma_is_the_width_of_the_gaussian(settings):
    gram = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / (2 * 0.3**2))
    np.testing.assert_allclose(svmviz.gram(**{"kernel": "rbf", **settings}, items=X), gram, atol=1e-12)
    assert svmviz.fit(X, Y, **settings).primal == pytest.approx(svmviz.fit(X, Y, gamma=1 / 0.18).primal)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sigma": 1, "gamma": 1}, "not both"),
        ({"sigma": 1, "gamma": "auto"}, "not both"),
        ({"kernel": "rbf(2, sigma=1)"}, "not both"),
        ({"kernel": "rbf(sigma=0)"}, "sigma must be greater than 0"),
        ({"kernel": "linear(sigma=1)"}, "no parameters"),
        *(({"sigma": value}, "sigma") for value in (0, -1, np.nan, np.inf, 1e-200, 10**400, "scale", True)),
    ],
)
def test_a_bad_sigma_is_refused(settings, cause):
    with pytest.raises(svmviz.InputError, match=cause):
        svmviz.fit(X, Y, **settings)


def test_a_typed_value_comes_back_as_typed():
    assert gamma_of(0.1) == 50
    for sigma in (0.01, 0.03, 0.3, 7.0, 30.0, 123.456):
        assert sigma_of(gamma_of(sigma)) == sigma
    assert (typed_as(gamma_of(0.03)), typed_as(0.03), typed_as(1 / 3)) == ("sigma", "gamma", "gamma")


def test_scenes_and_lessons_take_sigma():
    settings = {"kernel": "gaussian", "sigma": 0.1}
    check_settings(settings)
    for scene in (scene_format.from_document({"settings": settings}), with_settings(Scene(), settings)):
        assert (scene.settings.kernel, scene.settings.gamma) == ("rbf", 50)


def test_the_flag(tmp_path, capsys):
    path = tmp_path / "points.csv"
    np.savetxt(path, np.c_[X, Y], delimiter=",")
    assert main(["fit", str(path), "--kernel", "gaussian", "--sigma", "0.5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["primal"] == pytest.approx(svmviz.fit(X, Y, gamma=2).primal)
    assert main(["fit", str(path), "--sigma", "0.5", "--gamma", "scale"]) == 2
    assert "not both" in capsys.readouterr().err
