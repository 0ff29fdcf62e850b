"""The ν-SVMs, the one-class SVM and the squared hinge in the window."""

from itertools import permutations

import numpy as np
import pytest
from PySide6.QtWidgets import QDockWidget

from svmviz.engine.problems.model_type import MODEL_TYPES, models_of
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views import settings

MODELS = [("classify", "ν-SVM"), ("classify", "Squared hinge"), ("regress", "ν-SVR"), ("one_class", None)]


def choose_model(app, task, model):
    app.command(f"task_{task}")
    if model:
        app.choose("model", model)
    return app.settle()


@pytest.mark.parametrize(("task", "model"), MODELS)
def test_a_drag_moves_the_model_with_every_dock_open(app, task, model):
    before = choose_model(app, task, model).outcome
    place = before.places[before.alpha.argmax()]
    app.drag(place, 0.5 * place + 0.4)
    after = app.settle()
    assert after.outcome.fit.status == "optimal" and after.boundary
    assert not np.allclose(after.outcome.decision, before.decision)
    for dock in app.window.findChildren(QDockWidget):
        if dock.isHidden():
            dock.show()
            dock.raise_()
            app.settle()
            app.window.grab()  # an exception while painting fails the test
            dock.hide()


def test_nu_shows_its_shares_and_the_c_that_gives_the_same_model(app):
    assert not app.shows("nu")
    choose_model(app, "classify", "ν-SVM")
    app.type("nu", "0.5")
    fit = app.settle().outcome.fit
    assert app.widget("nu_slider").isVisible() and not app.widget("C").isVisible()
    low, high = np.mean(fit.slack > 1e-9), np.mean(fit.alpha > 0)
    assert app.widget("nu_shares").text() == f"With slack: {low:.1%} ≤ ν\nSupport vectors: {high:.1%} ≥ ν"
    C = app.widget("nu_equivalent").text().rpartition("C = ")[2]
    app.choose("model", "C-SVM")
    app.type("C", C)
    np.testing.assert_allclose(app.settle().outcome.fit.decision, fit.decision, atol=5e-3)


def test_the_tube_of_a_nu_svr_is_the_one_that_it_found(app):
    figure = choose_model(app, "regress", "ν-SVR")
    epsilon = figure.outcome.fit.equivalent.epsilon
    assert epsilon != app.scene.settings.epsilon and not app.shows("epsilon")
    np.testing.assert_allclose(figure.margins[1][0][:, 1] - figure.boundary[0][:, 1], epsilon)


def test_an_impossible_nu_is_explained_on_the_canvas(open_app):
    from svmviz.figure.explanations import explanation

    points = Points.of([[0, 0], [2, 0], [1, 1], [1, -1], [1, 0]], [0, 0, 0, 0, 1])
    app = open_app(edits.configure(Scene(points), nu=0.5))
    assert "largest feasible ν is 0.4," in explanation(app.settle().outcome)
    app.type("nu", "0.1")
    assert "too small to give a margin" in explanation(app.settle().outcome)


def test_one_class_opens_with_outliers_and_leaves_nothing_behind(app):
    outcome = choose_model(app, "one_class", None).outcome
    assert 0 < outcome.wrong.mean() <= app.scene.settings.nu
    assert not app.shows("model")
    app.command("task_classify")
    assert app.scene == opening()


@pytest.mark.parametrize(("task", "model"), [("classify", "ν-SVM"), ("one_class", None)])
def test_the_dual_plot_marks_the_bound_and_balances_only_two_signs(app, task, model):
    fit = choose_model(app, task, model).outcome.fit
    surface = app.surface(app.open_view("dual")).surface
    assert surface.find("dual_stems").part.bound == fit.alpha.max()
    assert (surface.find("dual_balance") is not None) == (task == "classify")


def test_class_weights_name_no_c_beside_nu(app):
    choose_model(app, "classify", "ν-SVM")
    app.command("class_weights")
    assert "+1 15 1 —" in app.text(app.window.workspace.find("class_weights"))


def test_every_model_can_be_chosen_from_every_other(app):
    models = [model for task in MODEL_TYPES for model in models_of(task)]
    for pair in permutations(models, 2):
        for model in pair:
            settings.choose_model(app.document, model)
            assert app.scene.model_type is model, pair
