"""The views of C, judged by scikit-learn on the same folds and points."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn import clone, metrics
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC, SVR, LinearSVC

from svmviz.draw.numerals import number, percent
from svmviz.engine.selection.folds import assign_folds
from svmviz.live.tradeoff import PATH_CS
from svmviz.scene import edits, holdout, sampling, structured
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import inputs, training_split
from svmviz.ui.features.tradeoff import sweep
from tests.ui.driver import LEFT, PLAIN, wait_until

DOCKS = ("c_path", "heat_map", "compare", "evaluate", "class_weights")


def made(name, count=40, noise=0.45, share=0.0, **settings):
    scene = edits.configure(generated(Scene(), Recipe(name, count, noise, 3)), **settings)
    return holdout.hold_out(scene, share) if share else scene


def parts(scene):
    """X and y to train on, X and y to test on, and the folds."""
    points, task = scene.points, scene.settings.task
    X, y, test = inputs(scene), points.items[:, -1] if task == "regress" else points.labels, points.held_out
    return (
        X[~test],
        y[~test],
        X[test],
        y[test],
        PredefinedSplit(assign_folds(training_split(scene).examples, scene.model_type)),
    )


def rest(app, view):
    wait_until(
        lambda: (
            app.settle() and not view.throttle.isActive() and not (hasattr(view, "work") and view.work.busy)
        )
    )
    return view


def opened(app, name):
    return rest(app, app.window.open_dock(name))


def text(app, name):
    return app.widget(name).text().replace("\N{NBSP}", " ")


def value(app, name):
    return float(text(app, name))


def test_the_path_reads_as_scikit_learn_does(open_app):
    app = open_app(replace(made("moons", 60, share=0.3, kernel="rbf"), class_weights=(1.0, 2.0)))
    view = opened(app, "c_path")
    X, y, X_test, y_test, folds = parts(app.scene)
    for C, near in ((0.4, 0.4), (3, 2.5), (100, 100)):
        app.type("C", str(C))
        rest(app, view)
        svc = SVC(C=C, gamma=1, tol=1e-9, class_weight={0: 1, 1: 2}).fit(X, y)
        errors = 1 - cross_val_score(clone(svc).set_params(C=near), X, y, cv=folds)
        norm = (
            svc.dual_coef_ @ metrics.pairwise.rbf_kernel(svc.support_vectors_, gamma=1) @ svc.dual_coef_.T
        ).item()
        slack = np.maximum(0, 1 - (2 * y - 1) * svc.decision_function(X))
        assert text(app, "c_path_at") == f"At C = {C}" + f", cross-validated at {near}" * (near != C)
        assert text(app, "c_path_training_error") == percent(1 - svc.score(X, y))
        assert text(app, "c_path_test_error") == percent(1 - svc.score(X_test, y_test))
        pooled = np.average(errors, weights=np.bincount(folds.test_fold))
        assert text(app, "c_path_cv_error") == f"{percent(pooled)} ± {percent(errors.std())[:-1]}"
        assert value(app, "c_path_support") == len(svc.support_)
        assert value(app, "c_path_margin") == pytest.approx(norm**-0.5, rel=1e-3)
        assert value(app, "c_path_penalty_term") == pytest.approx(norm / 2, rel=1e-3)
        assert value(app, "c_path_loss_term") == pytest.approx(C * slack @ (1 + y), rel=1e-3)


def test_the_path_of_a_regression_is_in_rmse(open_app):
    app = open_app(made("wave", share=0.25, kernel="rbf"))
    opened(app, "c_path")
    X, y, X_test, y_test, folds = parts(app.scene)
    svr = SVR(gamma=1, tol=1e-9).fit(X, y)
    errors = -cross_val_score(svr, X, y, cv=folds, scoring="neg_root_mean_squared_error")
    assert text(app, "c_path_show_training_error") == "Training RMSE"
    pooled = math.sqrt(np.average(errors**2, weights=np.bincount(folds.test_fold)))
    assert text(app, "c_path_cv_error") == f"{number(pooled, 3)} ± {number(errors.std(), 3)}"
    assert text(app, "c_path_test_error") == number(
        metrics.root_mean_squared_error(y_test, svr.predict(X_test)), 3
    )
    assert not app.widget("c_path_show_margin").isEnabled()


def test_a_ranking_is_tested_on_pairs_of_fresh_items(open_app):
    app = open_app(holdout.draw_fresh(made("slope", 15), 15))
    opened(app, "c_path")
    examples, fresh = training_split(app.scene).examples, app.scene.points.take(app.scene.points.held_out)
    leads = examples.scores(examples.items)
    svc = LinearSVC(C=0.5, loss="hinge", fit_intercept=False, tol=1e-9, max_iter=10**6)
    scores = svc.fit(np.r_[leads, -leads], np.repeat([1, -1], len(leads))).decision_function(fresh.items)
    wrong = (scores[:, None] <= scores)[fresh.grades[:, None] > fresh.grades]
    assert text(app, "c_path_test_error") == percent(wrong.mean())
    assert opened(app, "evaluate").table.texts()["Not in order"][1] == str(wrong.sum())


def test_scrubbing_is_one_step_and_recomputes_nothing(app):
    view = opened(app, "c_path")
    chart, study, before = view.chart, view.chart.study, app.scene
    first, *others = (app.pixel((power, 0.8), chart) for power in (-2, -1, 6.2))
    QTest.mousePress(chart.viewport(), LEFT, PLAIN, first)
    assert pytest.approx(0.01, rel=0.07) == app.scene.settings.C
    for pixel in others:
        QTest.mouseMove(chart.viewport(), pixel)
    QTest.mouseRelease(chart.viewport(), LEFT, PLAIN, others[-1])
    assert text(app, "C") == "1000000" and not view.work.busy and chart.study is study
    app.command("undo")
    assert app.scene == before and text(app, "c_path_at") == "At C = 1"
    QTest.keyClick(chart, Qt.Key.Key_Right)
    assert app.scene.settings.C == 1.6


def test_best_c_and_the_words_for_the_hard_margin(open_app):
    app = open_app(made("circles", noise=0.1, kernel="rbf"))
    view = opened(app, "c_path")
    X, y, *_, folds = parts(app.scene)
    onset = np.abs(SVC(C=1e6, gamma=1, tol=1e-9).fit(X, y).dual_coef_).max()
    assert f"From C = {onset:.4g} on, the hard margin is reached" in text(app, "c_path_caption")
    app.widget("c_path_best").click()
    accuracy = [cross_val_score(SVC(C=C, gamma=1, tol=1e-9), X, y, cv=folds).mean() for C in PATH_CS]
    ties = np.flatnonzero(np.array(accuracy) == 1)
    assert PATH_CS[ties[(len(ties) - 1) // 2]] == app.scene.settings.C
    app.document.edit(edits.flip(app.scene, [0]), "relabelling")
    assert view.work.stale and not app.widget("c_path_best").isEnabled()


def test_play_is_one_step_and_gives_way_to_an_edit(app, monkeypatch):
    monkeypatch.setattr(sweep, "DECADES_PER_TICK", 0.5)
    view, before, seen = opened(app, "c_path"), app.scene, []
    app.document.scene_changed.connect(lambda: seen.append(app.scene.settings.C))
    app.widget("c_path_play").click()
    assert text(app, "c_path_play") == "Pause"
    wait_until(lambda: not view.sweep.playing)
    assert seen == sorted(seen) and seen[0] == 0.001 and seen[-1] > view.chart.study.sweep.plateau.C
    app.command("undo")
    assert app.scene == before and app.document.history.undo_label is None
    app.widget("c_path_play").click()
    wait_until(lambda: app.scene != before)
    app.type("C", "7")
    assert not view.sweep.playing and text(app, "c_path_play") == "Play"


def test_the_heat_map_is_scikit_learns_and_a_cell_is_one_step(open_app):
    app = open_app(made("moons", 30))
    view = opened(app, "heat_map")
    chart = view.chart
    assert list(chart.study.sweep.plan.varied) == ["C"]
    app.widget("heat_map_rbf").click()
    study, before = rest(app, view).chart.study, app.scene
    X, y, *_, folds = parts(before)
    for C, gamma in ((1, 1), (100, 0.1), (3, 10)):
        error = 1 - cross_val_score(SVC(C=C, gamma=gamma, tol=1e-9), X, y, cv=folds).mean()
        pixel = app.pixel(chart.cell_of(C, gamma), chart)
        QTest.mouseMove(chart.viewport(), pixel)
        cell = f"C = {C}, γ = {gamma} (σ = {number((2 * gamma) ** -0.5)})"
        assert f"{cell}: 5-fold cross-validated error {percent(error)}." in text(app, "heat_map_caption")
    QTest.mouseClick(chart.viewport(), LEFT, PLAIN, pixel)
    assert (text(app, "C"), text(app, "gamma")) == ("3", "10") and chart.present == chart.cell_of(3, 10)
    app.command("undo")
    assert app.scene == before and chart.study is study and not view.work.busy
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(chart, key)
    assert (text(app, "C"), text(app, "gamma")) == ("10", "3")
    app.widget("heat_map_best").click()
    assert study.sweep.scores[chart.present] == study.sweep.scores.min()


def test_pinning_and_unpinning(app):
    for C in ("0.1", "0.1", "100"):
        app.type("C", C)
        app.command("pin")
    app.document.edit(edits.flip(app.scene, [0]), "relabelling")
    app.command("pin")
    labels = ["linear, C = 0.1", "linear, C = 100", "linear, C = 100 (2)"]
    assert [label for label, lines in app.settle().ghosts if lines] == labels
    menu = app.window.menus["Unpin"]
    menu.aboutToShow.emit()
    menu.actions()[1].trigger()
    assert [ghost.label for ghost in app.scene.ghosts] == labels[::2]
    app.command("unpin")
    app.type("C", "inf")
    assert not app.settle().ghosts
    app.command("pin")
    assert "no model to pin" in app.window.banner.label.text() and not app.scene.ghosts


def test_compare_follows_the_points_and_a_click_adopts(app):
    view = opened(app, "compare")
    app.type("compare_small_C", "0.05")
    app.type("compare_small_C", "-1")
    assert "greater than 0" in app.window.banner.label.text()
    app.drag(app.scene.points.items[0], (1.5, -0.5))
    rest(app, view)
    X, y, *_ = parts(app.scene)
    for size, C in (("small", 0.05), ("medium", 1), ("large", 100)):
        svc = SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)
        assert text(app, f"compare_{size}_numbers") == (
            f"margin {number(1 / np.linalg.norm(svc.coef_), 3)}, {len(svc.support_)} support vectors\n"
            f"training error {percent(1 - svc.score(X, y))}"
        )
    canvases = [pane.canvas for pane in view.panes]
    assert all(
        canvas.plane.viewport.contains(canvas.plane.viewport.to_pixels(X)).all() for canvas in canvases
    )
    canvases[0].zoom(2.0)
    assert canvases[2].plane.view == pytest.approx(canvases[0].plane.view, abs=0.02)
    app.click((0, 0), canvas=canvases[2])
    assert text(app, "C") == "100" and text(app, "compare_large_use") == "In use"


def test_class_weights(open_app):
    app = open_app(made("unbalanced", 100, C=2.0))
    opened(app, "class_weights")
    app.widget("class_weights_balanced").click()
    svc = SVC(kernel="linear", C=2, class_weight="balanced", tol=1e-9).fit(*parts(app.scene)[:2])
    assert [text(app, f"class_C_{label}") for label in (0, 1)] == [
        number(2 * each) for each in svc.class_weight_
    ]
    assert app.settle().outcome.fit.w == pytest.approx(svc.coef_[0], rel=1e-4)
    app.type("class_weight_0", "3")
    assert app.scene.class_weights == (3, 5) and app.widget("class_weights_typed").isChecked()
    app.type("class_weight_0", "0")
    assert "greater than 0" in app.window.banner.label.text() and text(app, "class_weight_0") == "3"
    app.widget("class_weights_none").click()
    assert text(app, "class_C_1") == "2"


def test_a_sample_is_owned_up_to(open_app, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_POINTS", 20)
    app = open_app(made("blobs", 60, noise=0.1))
    for name, label in (("c_path", "c_path_caption"), ("compare", "compare_caption")):
        opened(app, name)
        assert text(app, label).startswith("From a sample of 20 of the 60 points.")
    assert "hard margin" not in text(app, "c_path_caption")


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (Scene(), "no points"),
        (edits.remove(made("blobs", 4), [1, 3]), "needs both classes"),
        (made("blobs", 2, kernel="rbf"), "too few examples"),
        (made("xor", 16, C=math.inf), "Lowest cross-validated error"),
        (made("line", 12, loss="square", penalty="l1"), "Lowest cross-validated RMSE"),
        (made("blobs", 12, solver="sgd", loss="logistic", epochs=5), "Lowest cross-validated error"),
        (structured.scene_for(Recipe("towns", 12, 0.1, 1)), "hard margin is reached"),
    ],
)
def test_every_view_copes_and_leaves_the_window_its_size(open_app, scene, words):
    app = open_app(scene)
    size = app.window.size()
    for name in DOCKS:
        view = opened(app, name)
        view.grab()
        if name == "c_path":
            assert words in view.reason.text() + text(app, "c_path_caption")
        app.window.close_dock(name)
    assert app.window.size() == size and app.scene == scene


def test_a_dock_behind_a_tab_rests_and_then_catches_up(app):
    path = opened(app, "c_path")
    study = path.chart.study
    opened(app, "compare")
    app.document.edit(edits.flip(app.scene, [0]), "relabelling")
    app.settle()
    assert path.chart.study is study
    assert opened(app, "c_path").chart.study.scene is app.scene
