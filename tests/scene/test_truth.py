"""A known truth, judged by fresh points, by formulas and by scikit-learn."""

import json
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator
from scipy.stats import norm
from sklearn.svm import SVC, SVR

import svmviz
from svmviz.cli import main
from svmviz.engine.runtime.slices import finish
from svmviz.engine.training.solve import train
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.files import scene_format
from svmviz.files.data import add_truth
from svmviz.report import readings
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with
from svmviz.scene.generators import GENERATORS, generated, opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import training_split
from svmviz.scene.truth import bayes_error, truth_of

CLASSES = [name for name, each in GENERATORS.items() if each.truth and each.task is Scene().task]
GRID = "x1,x2,prob,marginal\n0,0,0.1,1\n1,0,0.6,2\n0,1,0.3,3\n1,1,1,4\n"


def solved(scene):
    split = training_split(scene)
    return Outcome(scene, finish(train(split.examples, scene.settings)), split.rows)


def fit_json(capsys, *arguments):
    assert main(["fit", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("name", CLASSES)
def test_the_bayes_rate_and_the_true_error_are_the_errors_on_many_fresh_points(name):
    scene = edits.configure(generated(Scene(), Recipe(name, 50, 0.7, 1)), kernel="rbf")
    fresh, outcome = generated(Scene(), Recipe(name, 40_000, 0.7, 0)).points, solved(scene)
    error = (truth_of(scene).log_densities(fresh.items).argmax(axis=1) != fresh.labels).mean()
    assert error == pytest.approx(bayes_error(scene), abs=3 * np.sqrt(error / 40_000))
    svc = SVC(gamma=1, tol=1e-9).fit(scene.points.items, scene.points.labels)
    error = 1 - svc.score(fresh.items, fresh.labels)
    assert error == pytest.approx(outcome.true_error, abs=3 * np.sqrt(error / 40_000))


def test_the_errors_of_two_gaussians_are_the_textbooks():
    assert bayes_error(opening()) == pytest.approx(norm.cdf(-np.hypot(0.85, 0.5) / 0.65), rel=1e-4)
    outcome = solved(replace(opening(), threshold=0.5))
    w, b = outcome.fit.w, outcome.fit.b - 0.5
    expected = norm.cdf((-w @ (0.85, 0.5) + np.array([b, -b])) / (0.65 * np.hypot(*w))).mean()
    assert outcome.true_error == pytest.approx(expected, abs=1e-4)
    assert "true_error" not in readings(outcome)
    assert readings(solved(compare_with(outcome.scene, "bayes")))["true_error"].text == f"{expected:.1%}"


def test_the_mixture_of_esl_gives_its_printed_errors(data, capsys):
    files = data / "mixture.example.train.csv", "--truth", data / "mixture.example.grid.csv"
    found = fit_json(capsys, *files, "--kernel", "rbf", "--gamma", 1, "-C", 1)
    assert (round(found["bayes_error"], 3), round(found["true_error"], 3)) == (0.210, 0.218)
    assert round(fit_json(capsys, *files, "--kernel", "linear", "-C", 10000)["true_error"], 3) == 0.288


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_a_shuffled_grid_of_any_dimension_is_summed_interpolated_and_saved(tmp_path, columns):
    rng = np.random.default_rng(0)
    axes = [np.sort(rng.uniform(-3, 3, 7 + place)) for place in range(columns)]
    nodes = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    p, m = 1 / (1 + np.exp(-nodes @ (1.0 + np.arange(columns)))), rng.random(nodes.shape[:-1])
    rows = rng.permutation(np.column_stack([p.ravel(), nodes.reshape(-1, columns)[:, ::-1], m.ravel()]))
    names = ("a", "b", "c")[:columns]
    header = ",".join(["Prob", *names[::-1], "marginal"])
    np.savetxt(tmp_path / "grid.csv", rows, delimiter=",", header=header, comments="")
    X = rng.uniform([axis[0] for axis in axes], [axis[-1] for axis in axes], (30, columns))
    y = X.sum(axis=1) > np.median(X.sum(axis=1))
    scene = edits.configure(Scene(Points.of(X, y), feature_names=names), kernel="rbf")
    scene = add_truth(scene, tmp_path / "grid.csv")[0]
    says_plus = SVC(gamma=1, tol=1e-9).fit(X, y).predict(nodes.reshape(-1, columns)).reshape(p.shape)
    assert solved(scene).true_error == pytest.approx(np.average(np.where(says_plus, 1 - p, p), weights=m))
    assert bayes_error(scene) == pytest.approx(np.average(np.minimum(p, 1 - p), weights=m))
    assert scene.truth.function(X) == pytest.approx(2 * RegularGridInterpolator(axes, p)(X) - 1)
    assert scene_format.loads(scene_format.dumps(scene)) == scene


def test_a_true_curve_on_the_command_line_in_a_scene_and_in_plot(tmp_path, capsys):
    x = np.random.default_rng(0).uniform(-3, 3, (40, 1))
    y = -np.sin(x[:, 0]) + np.random.default_rng(1).normal(0, 0.2, 40)
    np.savetxt(tmp_path / "wave.csv", np.c_[x, y], delimiter=",", header="t,y", comments="")
    flags = "--task regress --kernel rbf --gamma 1 -C 1 --epsilon 0.1 --scale none --truth -sin(x1)"
    found, along = (
        fit_json(capsys, tmp_path / "wave.csv", *flags.split()),
        np.linspace(min(x), max(x), 20_000),
    )
    misses = SVR(gamma=1, tol=1e-9).fit(x, y).predict(along) + np.sin(along[:, 0])
    assert found["true_error"] == pytest.approx(np.sqrt(np.mean(misses**2)), rel=1e-3)
    assert "bayes_error" not in found

    scene = add_truth(opening("regress"), "1e-5*x^2 - 2")[0]
    assert scene_format.loads(scene_format.dumps(scene)) == scene

    matplotlib.use("agg")
    ax = svmviz.plot(svmviz.regress(x, y, kernel="rbf", gamma=1, epsilon=0.1), truth="-sin(x1)")
    assert "true curve" in [text.get_text() for text in ax.texts]
    assert float(ax.get_title("right").removeprefix("True RMSE")) == pytest.approx(found["true_error"], 1e-3)
    matplotlib.pyplot.close("all")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GRID.replace("prob", "p"), "no column prob"),
        (GRID.replace("x2", "z"), "no column x₂"),
        (GRID.replace("0.6", "60"), "from 0 to 1, and is 60 at line 3"),
        (GRID.replace("0.6", ""), "prob in grid.csv has no number at line 3"),
        (GRID.replace(",4", ",-4"), "0 or more"),
        (GRID.replace("1,1,1", "2,1,1"), "not a whole grid.* need 6 rows, and it has 4"),
        (GRID + "1,0,0.6,2\n", "repeats a node of its grid at line 6"),
        ("x1,x2,prob\n0,0,0.1\n1,0,0.6\n", "two or more"),
    ],
)
def test_a_bad_grid_gets_a_sentence(tmp_path, text, cause):
    (tmp_path / "grid.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        add_truth(opening(), tmp_path / "grid.csv")


@pytest.mark.parametrize(
    ("task", "given", "cause"),
    [
        ("regress", "sine(x1)", "did you mean sin"),
        ("regress", "x2", "There is no x2"),
        ("regress", "log(x1)", "no finite value at x ="),
        ("regress", __file__, "is a file"),
        ("classify", "sin(x1)", "There is no file"),
        ("rank", "x1", "has no truth"),
    ],
)
def test_a_truth_that_does_not_suit_gets_a_sentence(task, given, cause):
    with pytest.raises(InputError, match=cause):
        add_truth(opening(task), given)


def test_a_damaged_grid_in_a_scene_is_refused():
    grid = {"axes": [[0, 1], [0, 1]], "prob": [0, 1, 1], "marginal": [1, 1, 1]}
    with pytest.raises(InputError, match=r"damaged.*each of its 4 nodes"):
        scene_format.from_document({"true_grid": grid})


def test_a_slow_true_error_waits_for_the_end_of_a_drag():
    for kernel, is_blank in (("linear", False), ("poly", True)):
        outcome = solved(compare_with(edits.configure(opening(), kernel=kernel), "bayes"))
        outcome.prepare(fine=False)
        assert (readings(outcome)["true_error"].text == "—") == is_blank
        outcome.prepare(fine=True)
        assert readings(outcome)["true_error"].text == f"{outcome.true_error:.1%}"
