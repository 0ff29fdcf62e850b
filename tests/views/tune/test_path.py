"""The path of a setting, judged by scikit-learn on the same folds and points."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import clone, metrics
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC, SVR, LinearSVC, NuSVC

from svmviz.draw.numerals import number, percent
from svmviz.scene import edits, holdout, structured
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import training_split
from svmviz.scene.truth import bayes_error
from svmviz.views.tune import play
from svmviz.views.tune.study import PATH_CS
from tests.views.tune.scenes import made, parts


def readings(app):
    return app.part("score").readings


def test_the_legends_read_as_scikit_learn_does(open_scene):
    app = open_scene(replace(made("moons", 60, share=0.3, kernel="rbf"), class_weights=(1.0, 2.0)))
    app.open("c_path")
    X, y, X_test, y_test, folds = parts(app.scene)
    for C, near in ((0.4, 0.4), (3, 2.5), (100, 100)):
        app.document.configure(C=C)
        svc = SVC(C=C, gamma=1, tol=1e-9, class_weight={0: 1, 1: 2}).fit(X, y)
        errors = 1 - cross_val_score(clone(svc).set_params(C=near), X, y, cv=folds)
        gram = metrics.pairwise.rbf_kernel(svc.support_vectors_, gamma=1)
        norm = (svc.dual_coef_ @ gram @ svc.dual_coef_.T).item()
        slack = np.maximum(0, 1 - (2 * y - 1) * svc.decision_function(X))
        pooled, read = np.average(errors, weights=np.bincount(folds.test_fold)), readings(app)
        assert (f"is read at C = {near}" in app.text()) == (near != C)
        assert f"Training error: {percent(1 - svc.score(X, y))}" in app.text()
        assert read["test_error"] == percent(1 - svc.score(X_test, y_test))
        assert read["cv_error"] == f"{percent(pooled)} ± {percent(errors.std())[:-1]}"
        assert int(read["support"]) == len(svc.support_)
        assert float(read["margin"]) == pytest.approx(norm**-0.5, rel=1e-3)
        assert float(read["penalty_term"]) == pytest.approx(norm / 2, rel=1e-3)
        assert float(read["loss_term"]) == pytest.approx(C * slack @ (1 + y), rel=1e-3)


def test_the_legends_follow_the_threshold(open_scene):
    app = open_scene(made("moons", 60, share=0.3, kernel="rbf"))
    app.open("c_path")
    X, y, X_test, y_test, _ = parts(app.scene)
    svc = SVC(gamma=1, tol=1e-9).fit(X, y)
    app.document.edit(edits.set_threshold(app.scene, 0.8), "Threshold")
    assert "(threshold 0.8)" in app.text()
    assert readings(app)["training_error"] == percent(np.mean((svc.decision_function(X) > 0.8) != y))
    assert readings(app)["test_error"] == percent(np.mean((svc.decision_function(X_test) > 0.8) != y_test))


def test_the_path_of_a_regression_is_in_rmse(open_scene):
    app = open_scene(made("wave", share=0.25, kernel="rbf"))
    app.open("c_path")
    X, y, X_test, y_test, folds = parts(app.scene)
    svr = SVR(gamma=1, tol=1e-9).fit(X, y)
    errors = -cross_val_score(svr, X, y, cv=folds, scoring="neg_root_mean_squared_error")
    pooled = math.sqrt(np.average(errors**2, weights=np.bincount(folds.test_fold)))
    assert "Training RMSE" in app.text()
    assert readings(app)["cv_error"] == f"{number(pooled, 3)} ± {number(errors.std(), 3)}"
    assert readings(app)["test_error"] == number(
        metrics.root_mean_squared_error(y_test, svr.predict(X_test)), 3
    )
    assert "tube" in app.control("curves").options["margin"].refusal


def test_a_ranking_is_tested_on_pairs_of_fresh_items(open_scene):
    app = open_scene(holdout.draw_fresh(made("slope", 15), 15))
    app.open("c_path")
    examples, fresh = training_split(app.scene).examples, app.scene.points.take(app.scene.points.held_out)
    leads = examples.scores(examples.items)
    svc = LinearSVC(C=0.5, loss="hinge", fit_intercept=False, tol=1e-9, max_iter=10**6)
    scores = svc.fit(np.r_[leads, -leads], np.repeat([1, -1], len(leads))).decision_function(fresh.items)
    wrong = (scores[:, None] <= scores)[fresh.grades[:, None] > fresh.grades]
    assert readings(app)["test_error"] == percent(wrong.mean())


@pytest.mark.parametrize(
    ("name", "values", "model", "settings"),
    [
        ("gamma", [3, 0.1, 30], SVC(), {"kernel": "rbf"}),
        ("degree", [1, 2, 3], SVC(kernel="poly", gamma=1, coef0=1), {"kernel": "poly", "coef0": 1}),
        ("nu", [0.3, 0.5, 0.7], NuSVC(gamma=1), {"kernel": "rbf"}),
    ],
)
def test_any_setting_has_a_path_that_can_be_applied(open_scene, name, values, model, settings):
    app = open_scene(made("moons", **settings))
    view = app.open("c_path", vary={name: values}, score="auc")
    X, y, *_, folds = parts(app.scene)
    models = [clone(model).set_params(tol=1e-9, **{name: value}) for value in values]
    areas = [cross_val_score(each, X, y, cv=folds, scoring="roc_auc").mean() for each in models]
    assert view.study.sweep.scores == pytest.approx(areas)
    app.control("best").run()
    assert areas[values.index(getattr(app.scene.settings, name))] == pytest.approx(max(areas))
    assert f"cross-validated AUC {max(areas):.3f}" in app.text() and "Bayes" not in app.text()
    study = view.study
    app.click("score", (app.part("score").x.axis.low + 1e-3, 0.97))
    assert getattr(app.scene.settings, name) == min(values) and view.study is study


def test_repeats_give_the_spread_the_wins_and_the_bayes_rate(open_scene):
    app = open_scene(made("blobs", 30, noise=0.9))
    sweep = app.open("sweep", vary="C=0.001, 1, inf", repeats=4).study.sweep
    assert sweep.wins.sum() == 4 and f"the best in {sweep.wins[sweep.best]} of 4 repeats" in app.text()
    for words in ("Repeats won", "over 4 repeats", f"Bayes rate: {percent(bayes_error(app.scene))}", "∞"):
        assert words in app.text()


def test_curves_are_ticked_and_unticked_with_no_computing(app):
    view = app.open("c_path", curves=["training_error"])
    study = view.study
    assert "Margin" not in app.text() and "Best" not in app.text()
    app.control("curves").set("margin")
    app.control("curves").set("training_error")
    assert "Margin 1/‖w‖" in app.text() and "Training" not in app.text() and view.study is study


def test_a_second_setting_gives_a_family_of_curves(open_scene):
    app = open_scene(made("moons", 30, share=0.3, kernel="rbf"))
    view = app.open("c_path", on="test")
    app.control("vary_2").set("gamma")
    app.control("values_2").set("0.5, 4")
    app.control("values_1").set("0.1, 10")
    assert "Test error for γ = 0.5 γ = 4" in app.text()
    X, y, X_test, y_test, _ = parts(app.scene)
    errors = [[1 - SVC(C=C, gamma=g).fit(X, y).score(X_test, y_test) for g in (0.5, 4)] for C in (0.1, 10)]
    np.testing.assert_allclose(view.study.sweep.scores, errors)
    assert view.chosen_options == {"vary": ("C=0.1, 10", "gamma=0.5, 4"), "on": "test"}


def test_scrubbing_is_one_step_and_recomputes_nothing(app):
    view = app.open("c_path")
    study, before, seen = view.study, app.scene, []
    app.document.scene_changed.connect(lambda: seen.append(app.scene.settings.C))
    app.drag("score", (-2, 0.05), (6.1, 0.05))
    assert (seen[0], seen[-1]) == (0.01, 1e6) and view.study is study
    app.document.undo()
    assert app.scene == before
    app.key("ArrowRight")
    assert app.scene.settings.C == 1.6


def test_the_best_c_is_the_middle_of_those_that_matter(open_scene):
    app = open_scene(made("circles", noise=0.1, kernel="rbf"))
    view = app.open("c_path")
    X, y, *_, folds = parts(app.scene)
    onset = np.abs(SVC(C=1e6, gamma=1, tol=1e-9).fit(X, y).dual_coef_).max()
    assert f"From C = {onset:.4g} on, the hard margin is reached" in app.text()
    app.control("best").run()
    ties = [
        C for C in PATH_CS if onset >= C and cross_val_score(SVC(C=C, gamma=1), X, y, cv=folds).min() == 1
    ]
    assert ties[(len(ties) - 1) // 2] == app.scene.settings.C
    app.document.edit(edits.flip(app.scene, [0]), "relabelling")
    assert view.work.stale and not app.control("best").enabled


def test_play_is_one_step_and_gives_way_to_an_edit(app, monkeypatch):
    monkeypatch.setattr(play, "TICKS", 18)
    view, before, seen = app.open("c_path"), app.scene, []
    app.document.scene_changed.connect(lambda: seen.append(app.scene.settings.C))
    app.control("play").run()
    assert app.control("play").title == "Pause"
    app.wait_until(lambda: not view.play.playing)
    assert seen == sorted(seen) and seen[0] == 0.001 and seen[-1] > view.study.sweep.plateau.C
    app.document.undo()
    assert app.scene == before and app.document.history.undo_label is None
    app.control("play").run()
    app.wait_until(lambda: app.scene != before)
    app.document.configure(C=7)
    assert app.control("play").title == "Play"


def test_a_sample_is_owned_up_to(open_scene, monkeypatch):
    monkeypatch.setattr("svmviz.tasks.base.MOST_POINTS", 20)
    app = open_scene(made("blobs", 60, noise=0.1))
    for name in ("compare", "alpha_path", "c_path"):
        app.open(name)
        assert "From a sample of 20 of the 60 points." in app.text()
    assert "hard margin" not in app.text()


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (Scene(), "no points"),
        (edits.remove(made("blobs", 4), [1, 3]), "needs both classes"),
        (made("blobs", 2, kernel="rbf"), "too few examples"),
        (made("xor", 16, C=math.inf), "cross-validated error"),
        (made("moons", 16, nu=0.5), "Best is ν ="),
        (made("line", 12, loss="square", penalty="l1"), "cross-validated RMSE"),
        (made("blobs", 12, solver="sgd", loss="logistic", epochs=5), "cross-validated error"),
        (structured.scene_for(Recipe("towns", 12, 0.1, 1)), "hard margin is reached"),
    ],
)
def test_every_view_copes(open_scene, scene, words):
    app = open_scene(scene)
    for name in ("heat_map", "compare", "alpha_path", "class_weights", "c_path"):
        app.open(name)
        assert app.text()
    assert words in app.text() and app.scene == scene


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("sweep", {"vary": "C=10, ten"}, "ten"),
        ("sweep", {"vary": "colour"}, "no setting named 'colour'"),
        ("sweep", {"vary": "gamma=1,2"}, "takes no γ"),
        ("sweep", {"vary": ["C", "C=1"]}, "given twice"),
        ("sweep", {"vary": ["C", "nu", "tol"]}, "one setting or two, not 3"),
        ("sweep", {"repeats": 5000}, "too large"),
        ("sweep", {"folds": 1}, "folds"),
        ("sweep", {"curves": ["slack"]}, "no curve “slack”"),
        ("c_path", {"vary": {"C": [1, 2], "train_size": range(4, 18)}}, "at most 12 curves"),
        ("compare", {"vary": "C=-1"}, "greater than 0"),
        ("compare", {"vary": "degree"}, "takes no degree"),
        ("compare", {"vary": "train_size=4,4000"}, "train_size must be at most"),
        ("compare", {"vary": {"C": range(1, 9)}}, "At most 6 values"),
    ],
)
def test_a_wrong_request_gets_a_sentence(app, name, options, cause):
    assert cause in app.open(name, **options).work.reason


def test_a_hidden_view_rests_and_then_catches_up(app):
    view = app.open("c_path")
    study = view.study
    view.set_active(False)
    app.document.edit(edits.flip(app.scene, [0]), "relabelling")
    app.settle()
    assert view.work.result is study
    assert app.open("c_path").study.scene is app.scene


def test_a_best_score_where_c_no_longer_matters_gives_the_least_such_c(app):
    study = app.open("c_path").study
    measured = np.ones_like(study.sweep.measured)
    measured[0, -1] = 0
    late = replace(study, sweep=replace(study.sweep, measured=measured))
    least = min(C for C in PATH_CS if study.sweep.plateau.C <= C)
    assert late.best is None and late.best_settings == {"C": least}
    assert late.best_sentences()[0].endswith(f"lies there. C = {number(least)} gives that model.")


def test_the_usual_values_of_epsilon_are_in_the_units_of_the_target(open_scene):
    scene = made("wave", 12)
    points = replace(scene.points, items=scene.points.items * (1, 1000))
    values = open_scene(replace(scene, points=points)).open("sweep", vary="epsilon").study.x_axis.ascending
    assert values[0] == 0 and values[-1] == pytest.approx(points.items[:, 1].std(), rel=0.5)
