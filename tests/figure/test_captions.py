"""What is said of a model and its points, and how far its sliders reach."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from svmviz.draw.numerals import percent
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.figure.explanations import explanation
from svmviz.figure.model_captions import model_label, settings_caption
from svmviz.live.incremental_solver import IncrementalSolver
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import slider_scale
from svmviz.views.plane.tooltips import about_point

X = np.random.default_rng(0).normal(size=(60, 2))
RARE = X[:, 0] > 0.8
COSINE = np.loadtxt(Path(__file__).with_name("small_target.csv"), delimiter=",", skiprows=1)


def solved(scene):
    return finish(IncrementalSolver().outcome(scene))


def classes(items=X, labels=RARE, **settings):
    return Scene(Points.of(items, labels), Settings(**settings), class_names=("no", "yes"))


def cosine(factor=1.0, **settings):
    points = Points.of(COSINE * (1, factor))
    return edits.configure(Scene(points, Settings()), task="regress", **settings)


@pytest.mark.parametrize(
    ("scene", "finding", "cause"),
    [
        (cosine(epsilon=0.1), "no better than the mean", "ε = 0.1 is too large"),
        (cosine(1e9), "no better than the mean", "C = 1 is too small"),
        (classes(C=0.001), "predicts no for every", "C = 0.001 is probably too small"),
        (classes(X * (1, 1e4)), "predicts no for every", "standardise"),
        (replace(classes(), threshold=-9.0), "predicts yes for every", "threshold −9 is below"),
        (replace(classes(C=0.001), class_weights=(1.0, 50.0)), "predicts yes for every", "weights favour"),
        (
            replace(classes(labels=np.digitize(X[:, 0], [0.5, 1]), C=0.001), class_names=("a", "b", "c")),
            "predicts a for every",
            "C = 0.001 is probably too small",
        ),
    ],
)
def test_a_model_that_learnt_nothing_says_why(scene, finding, cause):
    text = explanation(solved(scene))
    assert finding in text and cause in text


@pytest.mark.parametrize("scene", [classes(), cosine(epsilon=7e-5), cosine(1e9, C=7e5), cosine(0.0)])
def test_nothing_is_said_of_a_model_that_fits(scene):
    assert explanation(solved(scene)) == ""


@pytest.mark.parametrize("factor", [1e-12, 1, 1e3, 1e7, 1e15])
def test_the_sliders_reach_what_suits_the_target(factor):
    scene = cosine(factor)
    spread = scene.targets.std()
    for name, wanted in (("C", spread), ("C", 100 * spread), ("epsilon", spread / 10), ("epsilon", spread)):
        scale = slider_scale(scene, name)
        assert scale.value(scale.position(wanted)) / wanted == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(
    ("scene", "name"),
    [
        (cosine(loss="square"), "Kernel ridge regression"),
        (cosine(loss="square", kernel="linear"), "Ridge regression"),
        (cosine(loss="square", kernel="linear", penalty="l1"), "Lasso"),
        (classes(loss="logistic", solver="sgd", kernel="linear"), "Logistic regression"),
    ],
)
def test_a_caption_names_the_model_itself(scene, name):
    assert settings_caption(scene).startswith(f"{name} on ")
    assert name.lower() in model_label(scene) and "ε" not in settings_caption(scene) + model_label(scene)


def test_a_caption_has_short_numbers_and_the_threshold():
    caption = settings_caption(replace(classes(gamma=0.06416744863614975), threshold=-0.5))
    assert "γ = 0.0641674;" in (caption := caption.replace("\N{NBSP}", " ")) and "threshold = −0.5" in caption


def test_a_point_goes_by_its_name_or_else_its_number():
    outcome = solved(edits.remove(edits.change(classes(), [2], names="P"), [0]))
    assert [about_point(outcome, row)[0] for row in (0, 1)] == ["Point #1, class no", "Point P, class no"]


def test_a_percentage_drops_only_the_zeros_after_its_point():
    assert [percent(0.2, 0), percent(1.0), percent(0.125, 2), percent(0.0)] == ["20%", "100%", "12.5%", "0%"]
