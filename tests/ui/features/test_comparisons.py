"""Baselines and probabilities in the window."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from svmviz.draw.numerals import percent
from svmviz.engine.runtime.slices import finish
from svmviz.figure.outcome import Outcome
from svmviz.live import calibrator
from svmviz.scene import edits
from svmviz.scene.generators import generated
from svmviz.scene.holdout import draw_fresh
from svmviz.scene.scene import Recipe
from svmviz.ui import picture
from svmviz.views.plane.tooltips import about_probabilities


def generate(app, name, count=60):
    app.document.edit(generated(app.scene, Recipe(name, count, 0.4, 1)), "generating", replaces_data=True)
    app.settle()


def test_logistic_regression_follows_the_points_and_c_and_is_removed_by_its_button(app, tmp_path):
    app.command("compare_logistic")
    app.drag(app.scene.points.items[0], (2.0, -1.0))
    app.document.configure(C=20.0)
    ((label, (line,)),), points = app.settle().ghosts, app.scene.points
    reference = LogisticRegression(C=20, tol=1e-12, solver="newton-cholesky").fit(points.items, points.labels)
    np.testing.assert_allclose(reference.decision_function(line), 0, atol=1e-5)
    error = percent(1 - reference.score(points.items, points.labels))
    assert (label, app.widget("training_error_logistic").text()) == ("Logistic regression, C = 20", error)
    picture.render(app.scene, tmp_path / "both.svg", (800, 600), "light")
    assert label in (tmp_path / "both.svg").read_text(encoding="utf-8")
    app.widget("remove_errors_logistic").click()
    assert not app.settle().ghosts and not app.window.commands["compare_logistic"].isChecked()
    assert not app.widget("training_error_svm").isVisible()


@pytest.mark.parametrize("name", ["overlap", "3 blobs"])
def test_every_baseline_is_drawn_with_its_errors_and_notes(app, name):
    generate(app, name)
    app.document.attempt(lambda scene: draw_fresh(scene, 200), "test points")
    for baseline in ("neighbours", "perceptron", "logistic", "bayes"):
        app.command(f"compare_{baseline}")
    app.settle()
    app.type("neighbours", "3")
    ghosts, points = dict(app.settle().ghosts), app.scene.points
    assert len(ghosts) == 4 and all(ghosts.values())
    assert {"3 nearest neighbours", "Perceptron, not converged"} < ghosts.keys()
    reference = KNeighborsClassifier(3).fit(points.items[:60], points.labels[:60])
    error = 1 - reference.score(points.items[60:], points.labels[60:])
    assert app.widget("test_error_neighbours").text() == percent(error)
    assert "did not converge" in app.widget("note_perceptron").text()
    assert app.widget("note_bayes").text().startswith("Bayes rate")
    generate(app, "outlier")
    assert "probabilities are not known" in app.widget("note_bayes").text()


@pytest.mark.parametrize(("name", "kernel"), [("overlap", "linear"), ("moons", "rbf"), ("3 blobs", "linear")])
def test_each_contour_lies_at_its_probability(app, name, kernel):
    generate(app, name)
    app.document.configure(kernel=kernel)
    app.command("layer_probability")
    figure, solution = app.settle(), app.window.solution
    assert sum(bool(lines) for _, lines in figure.probabilities) >= 3
    for level, lines in figure.probabilities:
        found = solution.predict_proba(np.vstack([np.empty((0, 2)), *lines]))
        np.testing.assert_allclose(found.max(1) if app.scene.is_multiclass else found[:, 1], level, atol=0.02)
    place = np.array([0.2, 0.1])
    assert about_probabilities(figure.outcome, None, place)[0].endswith(
        f"= {percent(solution.predict_proba([place]).max())}"
    )


def test_a_drag_keeps_the_last_sigmoid_and_the_chart_gets_the_new_one(app):
    app.command("sigmoid")
    before = app.settle().outcome
    moved = edits.shift(app.scene, app.scene.points.ids[:1], (2.0, 1.0))
    following = calibrator.Calibrator()
    finish(following.calibrated(Outcome(before.scene, before.fit, before.rows), at_rest=True))
    app.document.edit(moved, "move")
    after = app.settle().outcome
    with pytest.raises(StopIteration) as end:  # with no work at all
        next(following.calibrated(Outcome(after.scene, after.fit, after.rows), at_rest=False))
    assert end.value.value.calibration_is_stale and not after.calibration_is_stale
    sigmoid = after.calibration.machines[0].sigmoid
    view = app.window.workspace.find("loss_plot")
    assert app.surface(view).surface.find("sigmoid_chart")
    assert view.sigmoid_chart.picture.sigmoid == sigmoid != before.calibration.machines[0].sigmoid


def test_a_class_of_one_point_gets_a_sentence_and_keeps_its_boundary(app):
    app.command("sigmoid")
    points = app.scene.points
    app.document.edit(edits.remove(app.scene, points.ids[points.labels == 1][1:]), "deletion")
    app.document.configure(C=1000.0)
    figure = app.settle()
    assert figure.boundary and not figure.probabilities
    assert "needs at least two" in app.window.banner.label.text()
    assert "needs at least two" in app.text(app.window.workspace.find("loss_plot"))


def test_beside_one_machine_the_comparison_says_why_it_is_hidden(app):
    generate(app, "3 blobs")
    app.command("compare_logistic")
    app.settle()
    assert not app.shows("comparisons_reason")
    app.choose("machine", "1 against 3")
    app.settle()
    assert app.widget("comparisons_reason").isVisible() and not app.widget("training_error_svm").isVisible()
