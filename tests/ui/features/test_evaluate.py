"""The Evaluate view, judged by scikit-learn on the same points and folds."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn import metrics
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC, SVR
from tests.ui.features.test_tradeoff import made, opened, parts, rest

from svmviz.cli import main
from svmviz.draw.numerals import percent
from svmviz.figure.figure import level_lines
from svmviz.files import scene_format
from svmviz.scene import edits, holdout
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from tests.ui.driver import exported


def sets(scene, estimator, method):
    """The true y and the estimator's output, for the training, test and cross-validated points."""
    X, y, X_test, y_test, folds = parts(scene)
    output = getattr(estimator.fit(X, y), method)
    validated = cross_val_predict(estimator, X, y, cv=folds, method=method)
    return (y, output(X)), (y_test, output(X_test)), (y, validated)


def test_two_classes_at_a_typed_and_a_dragged_threshold(open_app):
    app = open_app(replace(made("moons", 80, share=0.4, kernel="rbf"), class_names=("<b>cat", "dog")))
    view, scored = opened(app, "evaluate"), sets(app.scene, SVC(gamma=1, tol=1e-9), "decision_function")
    plain = app.screen()
    app.type("threshold", "0.4")
    app.settle()
    for label in (1, 0):
        app.widget("evaluate_class").setCurrentIndex(label)
        shown = view.table.texts()
        for title, metric in (("Precision", metrics.precision_score), ("F1", metrics.f1_score)):
            assert shown[title] == [percent(metric(y, f > 0.4, pos_label=label)) for y, f in scored]
    y, f = scored[1]
    assert shown["ROC AUC"][1] == f"{metrics.roc_auc_score(y, f):.3f}"
    assert shown["Avg. precision"][1] == f"{metrics.average_precision_score(y == 0, -f):.3f}"
    assert (app.screen() != plain).any()
    line = np.vstack(level_lines(app.document.figure, 0.4))
    assert app.document.outcome.model.function(line) == pytest.approx(0.4, abs=0.02)

    app.click((0.6, 1.0), canvas=view.roc)
    threshold, curves = view.report.threshold, view.report.evaluation.curves[0]
    point = view.roc.points(curves)[view.report.point_on(curves)]
    assert point == pytest.approx([(f <= threshold)[y == 1].mean(), (f <= threshold)[y == 0].mean()])
    assert point[0] == pytest.approx(0.6, abs=0.05)
    assert view.confusion.counts.tolist() == metrics.confusion_matrix(y, f > threshold).tolist()
    app.click((0, -1), canvas=view.confusion)
    test_ids = app.scene.points.ids[app.scene.points.held_out]
    assert app.document.selection.tolist() == test_ids[(y == 1) & (f <= threshold)].tolist()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(view.confusion, key)
    assert app.document.selection.tolist() == test_ids[(y == 1) & (f > threshold)].tolist()


def test_a_pinned_model_is_scored_on_the_same_points(open_app):
    app = open_app(made("moons", share=0.5, kernel="rbf", gamma=50.0))
    app.command("pin")
    app.type("gamma", "1")
    view = opened(app, "evaluate")
    (ghost,) = view.report.evaluation.ghosts
    _, f = sets(app.scene, SVC(gamma=50, tol=1e-9), "decision_function")[1]
    assert ghost.evaluation.predictions.decision == pytest.approx(f, abs=1e-4)
    assert f"{ghost.evaluation.curves[1].auc:.3f}".encode() in exported(view.roc, ".svg")


def test_many_classes_and_one_of_their_machines(open_app):
    rng = np.random.default_rng(0)
    labels = np.arange(75) % 3
    points = Points.of(rng.normal(size=(75, 2)) + np.eye(3, 2)[labels] * 2, labels)
    scene = edits.configure(Scene(points, class_names=("a", "b", "c")), kernel="linear")
    app = open_app(holdout.hold_out(scene, 0.3))
    view, svc = opened(app, "evaluate"), SVC(kernel="linear", tol=1e-9)
    shown = view.table.texts()
    assert shown["F1"] == [
        percent(metrics.f1_score(*each, average="macro")) for each in sets(app.scene, svc, "predict")
    ]
    areas = [metrics.roc_auc_score(np.eye(3)[y], f) for y, f in sets(app.scene, svc, "decision_function")]
    assert shown["ROC AUC"] == [f"{area:.3f}" for area in areas]
    assert not app.widget("threshold").isVisible()
    app.click((2, -2), canvas=view.confusion)
    app.document.choose_machine(app.document.outcome.machines[1].classes)
    rest(app, view)
    assert view.confusion.counts.shape == (2, 2) and app.widget("threshold").isVisible()
    view.grab()
    app.click((1, -1), canvas=view.confusion)
    assert set(app.scene.points.labels[app.scene.points.rows(app.document.selection)]) == {2}


def test_regression_and_then_a_task_without_labels(open_app):
    app = open_app(made("wave", share=0.25, kernel="rbf"))
    view, scored = opened(app, "evaluate"), sets(app.scene, SVR(gamma=1, tol=1e-9), "predict")
    for title, metric in (
        ("RMSE", metrics.root_mean_squared_error),
        ("MAE", metrics.mean_absolute_error),
        ("R²", metrics.r2_score),
    ):
        expected = [metric(*each) for each in scored]
        assert [float(each) for each in view.table.texts()[title]] == pytest.approx(expected, rel=1e-3)
    app.command("task_one_class")
    view.choose("Training")
    rest(app, view)
    assert "need a true class" in app.widget("evaluate_absence").text() and "Outliers" in view.table.texts()


def test_choosing_test_points(open_app):
    app = open_app(made("overlap", 80))
    before = app.scene
    app.command("test_points")
    view = opened(app, "evaluate")
    assert "no test points" in app.widget("evaluate_absence").text() and not view.roc.isVisible()
    app.widget("test_hold_out").click()
    app.widget("test_draw").click()
    assert rest(app, view).table.texts()["Points"] == ["60", "70", "60"]
    assert b"ROC curve" in exported(view.roc, ".svg")
    app.widget("test_delete").click()
    assert len(app.scene.points) == 60
    for _ in range(2):
        app.command("undo")
    app.widget("test_train").click()
    assert app.scene == before


def test_the_threshold_belongs_to_the_scene(open_app, tmp_path):
    app = open_app(made("moons", 80, kernel="rbf", C=0.3))
    view = opened(app, "evaluate")
    app.type("threshold", "-0.5")
    app.settle()
    outcome, X, y = app.document.outcome, app.scene.points.items, app.scene.points.labels
    predicted = SVC(gamma=1, C=0.3, tol=1e-9).fit(X, y).decision_function(X) > -0.5
    assert (predicted != (outcome.decision > 0)).any()
    assert view.confusion.counts.tolist() == metrics.confusion_matrix(y, predicted).tolist()
    assert outcome.wrong.tolist() == (predicted != y).tolist()
    assert outcome.model.function(np.vstack(app.document.figure.boundary)) == pytest.approx(-0.5, abs=0.02)
    assert (app.window.solution.predict(X) > 0).tolist() == predicted.tolist()

    scene_format.save(app.scene, tmp_path / "scene.svmviz")
    np.savetxt(tmp_path / "new.csv", X, delimiter=",")
    files = [str(tmp_path / name) for name in ("scene.svmviz", "new.csv", "out.csv")]
    assert main(["predict", *files[:2], "-o", files[2]]) == 0
    with open(files[2], encoding="utf-8-sig") as file:
        assert [row["prediction"].endswith("+1") for row in csv.DictReader(file)] == predicted.tolist()

    app.document.undo()
    assert app.scene.threshold == 0 and app.widget("threshold").text() == "0"
