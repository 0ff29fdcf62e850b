import math

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.svm import SVC

from svmviz.engine.runtime.slices import finish
from svmviz.live.incremental_solver import IncrementalSolver
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views.exercises.grading import (
    Line,
    best_scale,
    boundary,
    grade_line,
    grade_margins,
    score,
    support_errors,
)
from svmviz.views.exercises.removal import removal_summary, without


def solved(scene):
    return finish(IncrementalSolver().outcome(scene))


def outcome_of(places, labels, C=math.inf, weights=1.0, **settings):
    return solved(edits.configure(Scene(Points.of(places, labels, weights=weights)), C=C, **settings))


@pytest.mark.parametrize("seed", range(20))
def test_the_best_scale_agrees_with_a_search(seed):
    random = np.random.default_rng(seed)
    distances = np.round(random.normal(0.5, 1, 12), 1)
    costs = random.uniform(0.1, 2, 12) * 10.0 ** random.integers(-2, 3)

    def objective(scale):
        return scale**2 / 2 + costs @ np.maximum(0, 1 - scale * distances)

    search = minimize_scalar(objective, bounds=(0, 100), options={"xatol": 1e-10})
    assert best_scale(distances, costs) == pytest.approx(search.x, abs=1e-5)


@pytest.mark.parametrize(("C", "apart"), [(0.05, 1), (1.0, 1), (30.0, 1), (math.inf, 6)])
def test_libsvms_line_scores_the_optimum_and_no_line_beats_it(C, apart):
    random = np.random.default_rng(3)
    labels = np.arange(30) % 2
    places, weights = random.normal(size=(30, 2)) + apart * labels[:, None], random.uniform(0.5, 2, 30)
    fit = outcome_of(places, labels, C, weights).fit
    reference = SVC(kernel="linear", C=min(C, 1e6), tol=1e-9).fit(places, labels, weights)
    (w,), (b,) = reference.coef_, reference.intercept_
    ends = -b * w / (w @ w) + np.array([[0, 0], [w[1], -w[0]]])
    for line in (Line(ends), Line(ends[::-1]), boundary(fit)):
        assert score(line, fit).objective == pytest.approx(fit.primal, rel=1e-4)
        assert grade_line(line, fit)[0]
    for size in np.geomspace(1e-4, 10, 200):
        assert score(Line(ends + size * random.normal(size=(2, 2))), fit).objective >= fit.dual * (1 - 1e-12)


SQUARE = [(-1, 1), (-1, -1), (1, 1), (1, -1), (3, 0)], [0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("guess", "right"),
    [
        ([0, 2], True),
        ([1, 3], True),
        ([0, 1, 2, 3], True),
        ([0, 3], False),
        ([0, 1], False),
        ([0, 2, 4], False),
    ],
)
def test_any_optimal_set_of_support_vectors_is_right(guess, right):
    missing, extra = support_errors(np.isin(np.arange(5), guess), outcome_of(*SQUARE).fit)
    assert (not missing.any() and not extra.any()) == right


@pytest.mark.parametrize(
    ("ends", "width", "words"),
    [
        ([(0.05, -1), (-0.05, 1)], 1.1, "Right"),
        ([(0.3, -1), (-0.3, 1)], 1.0, "turned 17°"),
        ([(0.3, 1), (0.3, -1)], 1.0, "equally far"),
        ([(0, 1), (0, -1)], 0.7, "narrow"),
        ([(0, 1), (0, -1)], 2.0, "wide"),
    ],
)
def test_margins_are_judged_with_the_fault_named(ends, width, words):
    right, sentence = grade_margins(Line.through(ends), width, outcome_of(*SQUARE).fit)
    assert words in sentence
    assert right == (words == "Right")


def test_with_no_free_support_vector_any_width_that_fits_the_rings_is_right():
    fit = outcome_of([(-1, 0), (1, 0), (-4, 0), (4, 0)], [0, 1, 0, 1], C=0.25).fit
    assert fit.margin == pytest.approx(2)
    assert [grade_margins(None, width, fit)[0] for width in (0.5, 1.2, 3.8, 5)] == [False, True, True, False]


def test_removed_support_vectors_may_end_up_misclassified():
    before = outcome_of([(-1, 0), (-9, 0), (1, 0), (3, 0)], [0, 0, 1, 1])
    told = removal_summary(before, solved(without(before.scene, before, True)), True)
    assert "widened from 1 to 6. Of the removed points, 1 would now be misclassified." in told


def test_a_model_that_moves_without_its_other_points_says_why():
    places = [(-1, 0), (1, 0), (0, 2), (-3, 0), (4, 1)]
    for gamma, words in (("scale", "γ = scale"), (0.3, "The model is the same.")):
        before = outcome_of(places, [0, 1, 1, 0, 1], kernel="poly", gamma=gamma)
        assert words in removal_summary(before, solved(without(before.scene, before, False)), False)
