"""The Evaluate views, judged by scikit-learn on the same points and folds."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC, SVR

from svmviz.cli import main
from svmviz.draw.numerals import percent
from svmviz.errors import InputError
from svmviz.figure.figure import level_lines
from svmviz.files import scene_format
from svmviz.scene import edits, holdout
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from tests.views.tune.scenes import made, parts


def sets(scene, estimator, method):
    """The true y and the estimator's output, for the training, test and cross-validated points."""
    X, y, X_test, y_test, folds = parts(scene)
    output = getattr(estimator.fit(X, y), method)
    validated = cross_val_predict(estimator, X, y, cv=folds, method=method)
    return (y, output(X)), (y_test, output(X_test)), (y, validated)


def table(app):
    return {line.cells[0]: line.cells[1:] for line in app.part("metrics").lines}


def blobs(classes):
    labels = np.arange(25 * classes) % classes
    centres = 1.5 * np.column_stack([np.cos(labels * 2.0), np.sin(labels * 2.0)])
    points = Points.of(np.random.default_rng(0).normal(size=centres.shape) + centres, labels)
    return edits.configure(Scene(points, class_names=tuple("abcdefghijklmnop"[:classes])), kernel="linear")


def test_two_classes_at_a_typed_and_a_dragged_threshold(open_scene):
    app = open_scene(replace(made("moons", 80, share=0.4, kernel="rbf"), class_names=("<b>cat", "dog")))
    app.open("evaluate")
    scored = sets(app.scene, SVC(gamma=1, tol=1e-9), "decision_function")
    app.control("threshold").enter("0.4")
    for label in (1, 0):
        app.control("evaluate_class").set(str(label))
        shown = table(app)
        for title, metric in (("Precision", metrics.precision_score), ("F1", metrics.f1_score)):
            assert shown[title] == [percent(metric(y, f > 0.4, pos_label=label)) for y, f in scored]
    y, f = scored[1]
    assert shown["ROC AUC"][1] == f"{metrics.roc_auc_score(y, f):.3f}"
    assert shown["Avg. precision"][1] == f"{metrics.average_precision_score(y == 0, -f):.3f}"
    assert f"Test (AUC {metrics.roc_auc_score(y, f):.3f})" in app.text() and "<b>cat" in app.text()
    line = np.vstack(level_lines(app.document.figure, 0.4))
    assert app.document.outcome.model.function(line) == pytest.approx(0.4, abs=0.02)

    roc = app.open("roc").chart
    app.click("roc_chart", (0.6, 1.0))
    threshold, curves = app.scene.threshold, roc.evaluation.curves[0]
    point = roc.points(curves)[roc.report.point_on(curves)]
    assert point == pytest.approx([(f <= threshold)[y == 1].mean(), (f <= threshold)[y == 0].mean()])
    assert point[0] == pytest.approx(0.6, abs=0.05)
    assert (
        app.open("evaluate").confusion.counts.tolist() == metrics.confusion_matrix(y, f > threshold).tolist()
    )
    app.click("confusion_chart", (0, 0))
    test_ids = app.scene.points.ids[app.scene.points.held_out]
    assert app.document.selection.tolist() == test_ids[(y == 1) & (f <= threshold)].tolist()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        app.key(key)
    assert app.document.selection.tolist() == test_ids[(y == 1) & (f > threshold)].tolist()


def test_each_chart_stands_alone_and_keeps_the_choices_made_beside_it(open_scene):
    app = open_scene(made("moons", 60, share=0.25, kernel="rbf"))
    y, f = sets(app.scene, SVC(gamma=1, tol=1e-9), "decision_function")[2]
    app.open("evaluate", points="cv")
    chart = app.open("confusion").chart
    assert chart.counts.tolist() == metrics.confusion_matrix(y, f > 0).tolist()
    assert "45 points in 5-fold cross-validation" in app.text() and "AUC" not in app.text()
    app.open("precision_recall")
    assert f"CV (AP {metrics.average_precision_score(y, f):.3f})" in app.text()
    app.open("roc")
    assert f"CV (AUC {metrics.roc_auc_score(y, f):.3f})" in app.text() and "predicted class" not in app.text()
    app.key("ArrowRight")
    assert (f > app.scene.threshold).sum() == (f > 0).sum() + 1


def test_a_pinned_model_is_scored_on_the_same_points(open_scene):
    scene = made("moons", share=0.5, kernel="rbf", gamma=50.0)
    app = open_scene(edits.configure(edits.pin(scene, "γ = 50", scene), gamma=1.0))
    (ghost,) = app.open("roc").chart.evaluation.ghosts
    _, f = sets(app.scene, SVC(gamma=50, tol=1e-9), "decision_function")[1]
    assert ghost.evaluation.predictions.decision == pytest.approx(f, abs=1e-4)
    assert f"γ = 50 (AUC {ghost.evaluation.curves[1].auc:.3f})" in app.text()


def test_many_classes_and_one_of_their_machines(open_scene):
    app = open_scene(holdout.hold_out(blobs(3), 0.3))
    view, svc = app.open("evaluate"), SVC(kernel="linear", tol=1e-9)
    shown = table(app)
    assert shown["F1"] == [
        percent(metrics.f1_score(*each, average="macro")) for each in sets(app.scene, svc, "predict")
    ]
    areas = [metrics.roc_auc_score(np.eye(3)[y], f) for y, f in sets(app.scene, svc, "decision_function")]
    assert shown["ROC AUC"] == [f"{area:.3f}" for area in areas]
    assert "threshold" not in [control.name for control in view.controls()]
    app.click("confusion_chart", (2, 0))
    app.document.choose_machine(app.document.outcome.machines[1].classes)
    app.click("confusion_chart", (1, 0))
    assert view.confusion.counts.shape == (2, 2)
    assert set(app.scene.points.labels[app.scene.points.rows(app.document.selection)]) == {2}
    app.surface.leave()
    app.control("threshold").enter("0.5")
    assert "This machine alone, at the threshold 0.5" in app.text() and app.scene.threshold == 0
    assert "threshold 0.5" in app.plane_texts()


def test_every_roc_curve_is_in_the_legend(open_scene):
    app = open_scene(blobs(10))
    app.open("roc")
    assert all(f"{name} (AUC 0." in app.text() for name in "abcdefghij")
    app.document.edit(blobs(14), "more classes", replaces_data=True)
    assert "each of 14 classes" in app.text()


def test_regression_and_then_a_task_without_labels(open_scene):
    app = open_scene(made("wave", share=0.25, kernel="rbf"))
    view, scored = app.open("evaluate"), sets(app.scene, SVR(gamma=1, tol=1e-9), "predict")
    for title, metric in (
        ("RMSE", metrics.root_mean_squared_error),
        ("MAE", metrics.mean_absolute_error),
        ("R²", metrics.r2_score),
    ):
        expected = [metric(*each) for each in scored]
        assert [float(each) for each in table(app)[title]] == pytest.approx(expected, rel=1e-3)
    y, f = scored[1]
    app.click("residual_chart", (f[3], y[3] - f[3]))
    assert app.document.selection.tolist() == [app.scene.points.ids[app.scene.points.held_out][3]]
    app.document.configure(task="one_class")
    view.set(points="training")
    assert "need a true class" in app.text() and "Outliers" in table(app)


def test_choosing_test_points(open_scene):
    app = open_scene(made("overlap", 80))
    before = app.scene
    app.open("evaluate")
    assert app.control("test_hold_out").title == "Hold out 25%"
    app.open("test_points")
    assert "no test points" in app.text() and "the 80 training points" in app.text()
    with pytest.raises(InputError, match="from 1 to 90, not 100"):
        app.control("test_percent").enter("100")
    app.control("test_hold_out").run()
    app.control("test_draw").run()
    assert table(app)["Points"] == ["60", "70", "60"] and "the 70 test points" in app.text()
    app.control("test_delete").run()
    assert len(app.scene.points) == 60
    for _ in range(2):
        app.document.undo()
    app.control("test_train").run()
    assert app.scene == before


def test_the_threshold_belongs_to_the_scene(open_scene, tmp_path):
    app = open_scene(made("moons", 80, kernel="rbf", C=0.3))
    view = app.open("evaluate")
    app.control("threshold").enter("-0.5")
    app.settle()
    outcome, X, y = app.document.outcome, app.scene.points.items, app.scene.points.labels
    predicted = SVC(gamma=1, C=0.3, tol=1e-9).fit(X, y).decision_function(X) > -0.5
    assert (predicted != (outcome.decision > 0)).any()
    assert view.confusion.counts.tolist() == metrics.confusion_matrix(y, predicted).tolist()
    assert outcome.wrong.tolist() == (predicted != y).tolist()
    assert outcome.model.function(np.vstack(app.document.figure.boundary)) == pytest.approx(-0.5, abs=0.02)

    scene_format.save(app.scene, tmp_path / "scene.svmviz")
    np.savetxt(tmp_path / "new.csv", X, delimiter=",")
    files = [str(tmp_path / name) for name in ("scene.svmviz", "new.csv", "out.csv")]
    assert main(["predict", *files[:2], "-o", files[2]]) == 0
    with open(files[2], encoding="utf-8-sig") as file:
        assert [row["prediction"].endswith("+1") for row in csv.DictReader(file)] == predicted.tolist()

    app.document.undo()
    assert app.scene.threshold == 0 and app.control("threshold").text == "0"
