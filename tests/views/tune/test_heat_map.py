"""The heat map, judged by scikit-learn."""

import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from svmviz.draw.numerals import number, percent
from tests.views.tune.scenes import made, parts


def test_its_cells_are_scikit_learns_and_a_click_is_one_step(open_scene):
    app = open_scene(made("moons", 30))
    view = app.open("heat_map")
    assert list(view.study.sweep.plan.varied) == ["C"]
    app.control("use_rbf").run()
    chart, before = app.part("cv_error"), app.scene
    study, (X, y, *_, folds) = view.study, parts(before)
    Cs, gammas = study.sweep.plan.varied.values()
    for C, gamma in ((1, 1), (100, 0.1), (3, 10)):
        error = 1 - cross_val_score(SVC(C=C, gamma=gamma, tol=1e-9), X, y, cv=folds).mean()
        cell = Cs.index(C), gammas.index(gamma)
        app.surface.move(chart.viewport.to_pixels(cell))
        title = f"C = {C}, γ = {gamma} (σ = {number((2 * gamma) ** -0.5)})"
        assert view.hint() == f"{title}: 5-fold cross-validated error {percent(error)}."
    app.click("cv_error", cell)
    assert (app.scene.settings.C, app.scene.settings.gamma) == (3, 10) and chart.present == cell
    app.document.undo()
    assert app.scene == before and view.study is study and not view.work.busy
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        app.key(key)
    assert (app.scene.settings.C, app.scene.settings.gamma) == (10, 3)
    app.control("best").run()
    assert study.sweep.scores[chart.present] == study.sweep.scores.min() and "The frame marks" in app.text()
    app.document.configure(C=1.2)
    assert chart.present is None and "frame" not in app.text()


def test_a_typed_grid_of_sigmas_is_scored_on_the_test_points(open_scene, monkeypatch):
    monkeypatch.setattr("svmviz.tasks.base.MOST_POINTS", 30)
    app = open_scene(made("moons", 60, share=0.4, kernel="rbf"))
    view = app.open("heat_map", vary=["C=1", "gamma=1"])
    app.control("vary_2").set("sigma")
    app.control("scoring").set("test")
    app.control("values_2").set("0.5, 2")
    app.control("values_1").set("10, ten")
    assert "ten" in app.text() and app.control("values_1").value == "10, ten"
    app.control("values_1").set("10, 0.01, 1")
    assert "From a sample" in app.text()
    app.control("all_points").set(True)
    app.control("curves").set("support")
    assert "on the edge of the grid" in app.text()
    X, y, X_test, y_test, _ = parts(app.scene)
    models = [SVC(C=C, gamma=gamma, tol=1e-9).fit(X, y) for C in (10, 0.01, 1) for gamma in (2, 0.125)]
    np.testing.assert_allclose(
        view.study.sweep.scores.flat, [1 - svc.score(X_test, y_test) for svc in models]
    )
    assert app.part("support").values[0].tolist() == [len(svc.support_) for svc in models[:2]]
    app.control("best").run()
    settings = app.scene.settings
    assert f"Best is C = {settings.C:g}, σ = {settings.sigma:g} (γ =" in app.text()
    assert app.part("cv_error").present == view.study.sweep.best


def test_a_search_is_cancelled_and_started_again(open_scene):
    app = open_scene(made("moons", 60, kernel="rbf"))
    app.view = view = app.workspace.open("heat_map", repeats=100)
    app.wait_until(lambda: view.study and view.study.best)
    app.control("cancel").run()
    app.document.configure(C=3)
    assert "Cancelled. ★ Best so far" in app.text() and view.study.sweep.progress < 1
    app.control("cancel").run()
    assert view.work.busy and app.control("cancel").title == "Cancel"
    app.control("scoring").set("test")
    assert "no test points" in app.text() and not app.control("cancel").enabled
