"""The heat map with the user's own grid."""

import numpy as np
from sklearn.svm import SVC

from svmviz.scene import sampling
from tests.ui.driver import wait_until
from tests.ui.features.test_tradeoff import made, parts, rest, text


def test_a_typed_grid_of_sigmas_is_scored_on_the_test_points(open_app, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_POINTS", 30)
    app = open_app(made("moons", 60, share=0.4, kernel="rbf"))
    view = app.window.open_dock("heat_map")
    app.choose("heat_map_width", "σ")
    app.choose("heat_map_scoring", "test points")
    app.type("heat_map_gammas", "0.5, 2")
    app.type("heat_map_Cs", "10, ten")
    assert "ten" in rest(app, view).reason.text()
    app.type("heat_map_Cs", "10, 0.01, 1")
    assert "From a sample" in rest(app, view).caption.text()
    app.widget("heat_map_all_points").click()
    X, y, X_test, y_test, _ = parts(app.scene)
    errors = [
        [1 - SVC(C=C, gamma=g).fit(X, y).score(X_test, y_test) for g in (2, 0.125)] for C in (10, 0.01, 1)
    ]
    grid = rest(app, view).chart.study.sweep
    np.testing.assert_allclose(grid.scores, errors)
    app.widget("heat_map_best").click()
    settings = app.scene.settings
    assert f"Best is C = {settings.C:g}, σ = {settings.sigma:g} (γ =" in text(app, "heat_map_caption")
    assert view.chart.present == grid.best


def test_a_search_is_cancelled_and_started_again(open_app):
    app = open_app(made("moons", 20, kernel="rbf"))
    view, cancel = app.window.open_dock("heat_map"), app.widget("heat_map_cancel")
    app.choose("heat_map_scoring", "leave-one-out")
    wait_until(lambda: view.chart.current and view.chart.current.sweep.best)
    cancel.click()
    app.type("C", "3")
    assert rest(app, view).chart.study.sweep.progress < 1
    assert text(app, "heat_map_caption").startswith("Cancelled. ★ Best so far")
    cancel.click()
    assert view.work.busy and cancel.text() == "Cancel"
    app.choose("heat_map_scoring", "test points")
    assert "no test points" in rest(app, view).reason.text() and not cancel.isVisible()
