"""With scaling, each view shows what it would for the scaled points, in the original units."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from svmviz.draw.viewport import Viewport, around
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from svmviz.figure import captions
from svmviz.figure.captions import picture_of
from svmviz.figure.figure import iter_figure, separation, whiskers
from svmviz.figure.outcome import Outcome
from svmviz.files import scene_format
from svmviz.files.examples import examples
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.preprocessed import needs_scaling
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split
from svmviz.views.exercises.preconditions import unmet_precondition
from svmviz.views.kernel.gram import gram_of
from svmviz.views.optimum.weights import weight_picture
from svmviz.views.space.figure_3d import figure_3d

LABELS = np.arange(30) % 2
NOISE = np.random.default_rng(0).normal(size=(30, 2))


def solved(scene):
    split = training_split(scene)
    return Outcome(scene, finish(train(split.examples, scene.settings)), split.rows)


def both(kernel="linear", apart=1.0):
    """The outcome with the setting, that of points scaled beforehand, and the scaler."""
    X = (NOISE + apart * LABELS[:, None]) * [10, 30_000] + [40, 60_000]
    scaler, settings = StandardScaler().fit(X), Settings(kernel=kernel, tol=1e-9)
    scene = Scene(Points.of(X, LABELS), replace(settings, scale="standard"), layers={"hulls": True})
    plain = replace(scene, points=Points.of(scaler.transform(X), LABELS), settings=settings)
    return solved(scene), solved(plain), scaler


def test_slack_is_the_shortest_way_to_the_margin_as_the_model_sees_it():
    ours, plain, scaler = both()
    rows = np.flatnonzero(ours.has_slack)
    assert scaler.transform(whiskers(ours, rows)[1]) == pytest.approx(whiskers(plain, rows)[1], abs=1e-6)


def test_the_gap_between_the_hulls_is_the_models():
    ours, plain, scaler = both(apart=6.0)
    assert scaler.transform(separation(ours).bridge) == pytest.approx(separation(plain).bridge)


def test_the_views_of_the_kernel():
    ours, plain, _ = both("rbf")
    one, other = (finish(gram_of(each)).inspection.eigenvalues for each in (ours, plain))
    assert one == pytest.approx(other, abs=1e-9)
    one, other = (finish(figure_3d(each.embedded())).poses["w"] for each in (ours, plain))
    assert one.points == pytest.approx(other.points, abs=1e-5)
    assert one.nodes == pytest.approx(other.nodes, abs=1e-5)
    one, other = (
        finish(iter_figure(o, Viewport(around(o.places), 80, 60), selected=3)) for o in (ours, plain)
    )
    assert one.similarity == pytest.approx(other.similarity)


def test_weights_name_their_units():
    assert finish(weight_picture(both()[0])).names == ["x₁ (standardised)", "x₂ (standardised)"]


def test_a_tool_that_measures_on_the_axes_offers_to_switch_scaling_off():
    scene = both()[0].scene
    assert unmet_precondition(scene, optimum=True) is None
    assert unmet_precondition(unmet_precondition(scene, line=True).fix(scene), line=True) is None


def test_a_projection_is_drawn_on_its_components():
    outcome = solved(next(example for example in examples() if example.title == "Wine").scene())
    assert captions.axis_names(outcome) == ("PC1 (36%)", "PC2 (19%)")
    assert outcome.function(outcome.places) == pytest.approx(outcome.decision)
    assert captions.item_text(outcome.scene, 0).startswith("(14.23, 1.71")


def test_a_point_with_a_gap_is_left_out_or_filled():
    scene = edits.configure(both()[0].scene, missing="median")
    scene = edits.change(scene, [0], items=[[np.nan, 50_000]])
    assert len(solved(scene).rows) == 30
    assert solved(scene).places[0, 0] == np.median(scene.points.items[1:, 0])
    scene = edits.configure(scene, missing="drop")
    assert solved(scene).fit.decision == pytest.approx(solved(edits.remove(scene, [0])).fit.decision)
    assert captions.example_status(solved(scene), 0) == "has a gap, left out"
    assert scene_format.loads(scene_format.dumps(scene)).points == scene.points


def test_digits_are_pictures_that_need_no_scaling():
    scene = next(example for example in examples() if "3 against 8" in example.title).scene()
    assert not needs_scaling(scene)
    pixels = picture_of(scene, 0).pixels[..., 0]
    assert pixels.ravel().argmin() == scene.points.items[0].argmax() and pixels.shape == (8, 8)
