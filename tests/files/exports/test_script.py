import ast
import math
from dataclasses import replace

import numpy as np
import pytest

from svmviz.engine.data.items import Graph, objects
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, train
from svmviz.errors import InputError
from svmviz.files.exports.script import sklearn_script
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

random = np.random.default_rng(0)
X = random.normal(size=(30, 2))
SCORE = X[:, 0] - X[:, 1] + 0.8 * random.normal(size=30)
WEIGHTS = np.r_[0, random.uniform(0.5, 2, 29)]
NEW = random.normal(size=(10, 2))
EXPRESSIONS = [
    "2*rbf(gamma=0.5) + poly(degree=2, gamma=1, coef0=1)",
    "normalize((linear + 1)^2) * laplacian",
    "series(0.3*linear, 3) + exp(rbf)",
    "g(x)*rbf*g(z) where g(x) = 1/(1 + norm(x)^2) - 2^-abs(x2)*cos(pi*x1)",
]


def scene_for(**settings):
    settings = Settings(**{"C": 2.0, "tol": 1e-8} | settings)
    if settings.task == "regress":
        points = Points.of(np.column_stack([X, SCORE]), weights=WEIGHTS)
        return Scene(points, settings, feature_names=("a", "b", "y"))
    held_out = np.arange(30) == 5
    points = Points.of(X, SCORE > 0, weights=WEIGHTS, grades=SCORE.round(), queries=np.arange(30) % 3)
    return Scene(points.changed(held_out, held_out=True), settings, class_weights="balanced")


def rebuilt(scene):
    fit = solve(training_split(scene).examples, scene.settings)
    names = {"__name__": "script"}
    exec(sklearn_script(scene, fit), names)
    return fit, names


def assert_same_model(scene, new=NEW, within=1e-3):
    fit, names = rebuilt(scene)
    np.testing.assert_allclose(names["decision_function"](new), fit.function(new), atol=within)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian", *EXPRESSIONS])
@pytest.mark.parametrize(("task", "loss"), [("classify", "hinge"), ("rank", "hinge"), ("regress", "epsilon")])
def test_the_script_rebuilds_the_svm(kernel, task, loss):
    assert_same_model(scene_for(kernel=kernel, task=task, loss=loss))


def test_the_script_rebuilds_a_nearly_linear_sigmoid():
    assert_same_model(scene_for(kernel="sigmoid", gamma=0.02))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_script_rebuilds_the_hard_margin(kernel):
    assert_same_model(Scene(Points.of(X, X[:, 0] > 0), Settings(kernel=kernel, C=math.inf)))


@pytest.mark.parametrize(
    ("kernel", "penalty"), [("linear", "l2"), ("rbf", "l2"), ("linear", "l1"), ("poly", "l1")]
)
def test_the_script_rebuilds_ridge_and_lasso(kernel, penalty):
    assert_same_model(scene_for(task="regress", loss="square", kernel=kernel, penalty=penalty, coef0=1.0))


@pytest.mark.parametrize("task", ["classify", "rank"])
@pytest.mark.parametrize("loss", ["logistic", "square"])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_script_reaches_what_sgd_approaches(task, loss, penalty):
    scene = scene_for(task=task, loss=loss, penalty=penalty, kernel="linear", solver="sgd", C=0.3)
    assert_same_model(scene, within=2e-2)


@pytest.mark.parametrize("kernel", ["spectrum(k=2)", "normalize(substring)", "occurrences"])
def test_the_script_rebuilds_string_kernels(kernel):
    texts = objects(["abab", "aab'", "", "zaz\n", "zzb", '"""az'])
    assert_same_model(
        Scene(Points.of(texts, [0, 0, 0, 1, 1, 1]), Settings(kernel=kernel)), objects(["aza", "b"])
    )


def test_graphs_go_by_their_gram_matrix():
    graphs = objects(Graph((0, 1, k % 2), ((0, 1), (1, 2))[: 1 + k // 2]) for k in range(4))
    fit, names = rebuilt(Scene(Points.of(graphs, [0, 1, 0, 1]), Settings(kernel="wl")))
    np.testing.assert_allclose(names["decision_function"](names["X"]), fit.decision, atol=1e-3)


def test_names_stay_text():
    sly = ('"""\nraise SystemExit #', "'\r1/0\\")
    scene = replace(scene_for(), class_names=sly, feature_names=sly)
    fit, names = rebuilt(scene)
    assert tuple(names["classes"].values()) == sly
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(sklearn_script(scene, fit))))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"kernel": "linear", "C": math.inf}, "no model"),
        ({"kernel": "linear", "solver": "sgd", "penalty": "l1", "epochs": 1}, "no exact solver"),
        ({"kernel": "sigmoid", "task": "rank"}, "needs a valid kernel"),
    ],
)
def test_what_scikit_learn_cannot_do_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        rebuilt(scene_for(**settings))


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize(
    "settings", [{}, {"kernel": "laplacian"}, {"C": math.inf, "gamma": 3.0}, {"kernel": "linear"}]
)
def test_a_script_of_three_classes_gives_the_same_model(multiclass, settings):
    scene = scene_for(multiclass=multiclass, **settings)
    points = scene.points.changed(slice(None), labels=np.digitize(SCORE, [-0.7, 0.7]))
    scene = replace(scene, points=points, class_names=("low", "middle", "high"))
    model, names = finish(train(training_split(scene).examples, scene.settings)), {"__name__": "script"}
    exec(sklearn_script(scene, model), names)
    np.testing.assert_allclose(
        names["decision_function"](NEW), model.function.with_confidence(NEW), atol=1e-3
    )
    assert names["classes"] == {0: "low", 1: "middle", 2: "high"}


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "linear"},
        {"kernel": "linear", "nu": 0.8},
        {"kernel": "linear", "loss": "squared_hinge"},
        {"kernel": "linear", "task": "regress", "loss": "epsilon"},
        {"kernel": "linear", "task": "rank"},
        {"kernel": "rbf", "gamma": 0.5},
    ],
)
@pytest.mark.parametrize("offset", [2000, 1e7])
def test_the_script_gives_the_same_f_with_a_column_far_from_zero(settings, offset):
    scene = scene_for(**settings)
    items = scene.points.items + offset * np.eye(scene.points.items.shape[1])[0]
    assert_same_model(replace(scene, points=replace(scene.points, items=items)), NEW + np.array([offset, 0]))


@pytest.mark.parametrize(
    "settings", [{}, {"scale": "standard", "probability": True}, {"kernel": "laplacian"}]
)
def test_the_script_predicts_at_the_threshold(settings):
    fit, names = rebuilt(replace(scene_for(**settings), threshold=-0.5))
    f = fit.function(X)
    assert ((f > -0.5) != (f > 0)).any()
    assert names["predict"](X).tolist() == np.where(f > -0.5, 1, -1).tolist()
    if "features" not in names:
        assert names["model"].predict(X).tolist() == names["predict"](X).tolist()
