"""The traced regions agree with the model's own predictions."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path

from svmviz.draw.viewport import Viewport
from svmviz.engine.runtime.slices import finish
from svmviz.figure.regions import is_undecided
from svmviz.live.pipeline import Pipeline, Request
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

VIEW = Viewport((-4, 4, -3, 3), 400, 300)


def figure_of(seed, classes, fine=True, **settings):
    random = np.random.default_rng(seed)
    labels = np.arange(8 * classes) % classes
    items = random.uniform(-2.5, 2.5, (classes, 2))[labels] + random.normal(0, 0.7, (len(labels), 2))
    scene = replace(Scene(), points=Points.of(items, labels), class_names=tuple(map(str, range(classes))))
    return finish(Pipeline().figure(Request(edits.configure(scene, **settings), VIEW), fine))


def inside(rings, places):
    return sum((Path(ring).contains_points(places) for ring in rings), np.zeros(len(places))) % 2 == 1


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize(("seed", "classes", "kernel"), [(0, 3, "linear"), (1, 5, "rbf"), (2, 10, "linear")])
def test_the_regions_tile_the_view_as_the_model_predicts(seed, classes, kernel, multiclass):
    figure = figure_of(seed, classes, kernel=kernel, multiclass=multiclass)
    places = np.random.default_rng(seed).uniform((-4, -3), (4, 3), (4000, 2))
    function = figure.outcome.function
    scores = function(places)
    covers = np.array([inside(figure.regions.polygons.get(label, []), places) for label in range(classes)])
    assert (covers.sum(axis=0) == 1).all()
    assert np.mean(covers.argmax(axis=0) != scores.argmax(axis=1)) < 0.002
    assert np.mean(inside(figure.regions.undecided, places) != is_undecided(function, scores)) < 0.002


def test_even_a_coarse_border_lies_on_a_machines_boundary():
    figure = figure_of(0, 3, fine=False)
    vertices = np.vstack(figure.boundary)
    fits = [machine.model for machine in figure.outcome.machines]
    pixels = (
        np.min([np.abs(fit.function(vertices)) / np.hypot(*fit.w) for fit in fits], axis=0) * VIEW.scale[0]
    )
    assert len(vertices) > 20 and np.percentile(pixels, 90) < 0.3  # the others are where three regions meet
