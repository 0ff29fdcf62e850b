import math

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.folds import Folds
from svmviz.lessons import course
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.language import Vocabulary, parse
from svmviz.lessons.quantities import Unknown
from svmviz.lessons.step_content import LEFT_OUT, initial_scene, revealed_scene, step_content, verdict
from svmviz.lessons.text import Placeholder
from svmviz.scene import edits
from svmviz.scene.generators import generated, opening
from svmviz.scene.holdout import draw_fresh
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import training_split


def value(source, scene, kind="number"):
    return finish(Evaluator(scene).value(parse(source, kind, Vocabulary())))


def test_the_measures_agree_with_libsvm():
    scene = draw_fresh(opening(), 40)
    points, trained = scene.points, ~scene.points.held_out
    X, y = points.items[trained], points.signs[trained]
    svc = SVC(kernel="linear", tol=1e-9).fit(X, y)
    poly = SVC(kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-9).fit(X, y)
    w, f, alpha = svc.coef_[0], svc.decision_function(X), np.abs(svc.dual_coef_[0])
    hinges = np.maximum(0, 1 - y * f)
    expected = {
        "w1": w[0],
        "alpha_yx2": w[1],
        "b": svc.intercept_[0],
        "margin": 1 / np.linalg.norm(w),
        "penalty": w @ w / 2,
        "cost": hinges.sum(),
        "slack_sum": hinges.sum(),
        "hinge_sum": hinges.sum(),
        "objective": w @ w / 2 + hinges.sum(),
        "dual": alpha.sum() - w @ w / 2,
        "min_yf": (y * f).min(),
        "support": len(alpha),
        "bound": (alpha == 1).sum(),
        "alpha_negative": alpha.sum() / 2,
        "mistakes": (y * f < 0).sum(),
        "count": 30,
        "test_error": 1 - svc.score(points.items[~trained], points.signs[~trained]),
        "f(3)": f[2],
        "slack(4)": hinges[3],
        "K(1, 2)": X[0] @ X[1],
        "y(2) * x2(2)": y[1] * X[1, 1],
        f"alpha({svc.support_[0] + 1})": alpha[0],
        "using(kernel='poly', degree=2).mapped().f(5)": poly.decision_function(X)[4],
        "change_from(using(kernel='poly', degree=2))": np.abs(
            svc.decision_function(points.items) - poly.decision_function(points.items)
        ).max(),
        "without_support().count": 30 - len(alpha),
        "using(kernel='rbf - 1').least_eigenvalue": np.linalg.eigvalsh(
            np.exp(-((X[:, None] - X) ** 2).sum(axis=2)) - 1
        )[0],
    }
    assert {source: value(source, scene) for source in expected} == pytest.approx(expected, abs=1e-4)


def test_comparisons_allow_for_rounding_and_exactly_one_holds():
    for other, order in (("1.00001", "=="), ("1.01", "<"), ("-inf", ">")):
        holding = [sign for sign in ("<", "==", ">") if value(f"1 {sign} {other}", Scene(), "condition")]
        assert holding == [order]
    assert value("using(kernel='linear^2')", Scene(), "model").settings.kernel == "linear^2"
    assert value("-2^2 + 6 / 4", Scene()) == -2.5


@pytest.mark.parametrize(
    "source",
    ["1 / 0", "9^9^9^9", "sqrt(-1)", "f(99)", "f(inf)", "test_error", "using(C=inf).margin", "mapped().b"],
)
def test_a_number_that_does_not_exist_is_unknown(source):
    with pytest.raises(Unknown):
        value(source, edits.add(opening(), [[-2, -1]], 1))


def test_live_numbers_are_written_for_their_place():
    assert Placeholder(None, True, "").written(-1.5e-6) == r"\text{−}1.5 \cdot 10^{\text{−}6}"
    assert [Placeholder(None, False, "+").written(x) for x in (-2, -1e-12, math.nan)] == ["− 2", "+ 0", "?"]


def test_answers_and_claims_follow_the_points():
    step = finish(course.find_lesson("5")).steps[0]
    scene = edits.change(
        initial_scene(step, Scene()), [0], items=[[1.5, 2.5]]
    )  # the new point is now in its hull's way
    scene = edits.change(scene, [2], items=[[0, 2.5]])
    judge = Evaluator(scene, step.marks, step.change)
    assert [finish(verdict(step, judge, choice)).right for choice in range(3)] == [False, False, True]
    told = finish(
        step_content(
            step, Evaluator(finish(revealed_scene(step, judge)), step.marks, step.change, scene), True
        )
    )
    assert (told.explanation, told.note) == ("", LEFT_OUT)


@pytest.mark.parametrize("number", [4, 5, 7, 8, 9, 12, 13, 16, 17, 19])
def test_a_question_still_has_an_answer_when_the_points_are_shaken(number):
    scene, random = Scene(), np.random.default_rng(number)
    for step in finish(course.find_lesson(str(number))).steps:
        scene = initial_scene(step, scene)
        scene = edits.shift(scene, scene.points.ids, random.normal(0, 0.05, scene.points.items.shape))
        after = finish(revealed_scene(step, Evaluator(scene, step.marks, step.change)))
        told = finish(step_content(step, Evaluator(after, step.marks, step.change, scene), True))
        assert not told.note and sum(told.right) == bool(step.options), step.title
        scene = after


def test_the_measures_of_scaling_and_thresholds_agree_with_scikit_learn():
    scene = draw_fresh(generated(Scene(), Recipe("unbalanced", 60, 0.4, 2)), 100)
    points, test = scene.points, scene.points.held_out
    X, y = points.items * (1, 10), points.labels
    svc = SVC(kernel="linear", tol=1e-9, class_weight={1: 4}).fit(X[~test], y[~test])
    f = svc.decision_function(X[test])
    logistic = LogisticRegression(class_weight={1: 4}, tol=1e-10).fit(X[~test], y[~test])
    expected = {
        "recall(0.5)": metrics.recall_score(y[test], f > 0.5),
        "precision(-1)": metrics.precision_score(y[test], f > -1),
        "false_positive_rate(0)": 1 - metrics.recall_score(y[test], f > 0, pos_label=0),
        "auc": metrics.roc_auc_score(y[test], f),
        "f_at(1, -2)": svc.decision_function([[1, -2]])[0],
        "mean(2)": X[~test, 1].mean(),
        "std(1)": X[~test, 0].std(),
        "positives": y[~test].sum(),
        "using(gamma='scale').sigma": X[~test].std(),
        "logistic().test_error": 1 - logistic.score(X[test], y[test]),
        "training(61).testing(1).testing(2).count": 59,
    }
    for source, number in expected.items():
        assert value(f"rescaled(1, 10).weighting(4).{source}", scene) == pytest.approx(number, abs=1e-4), (
            source
        )


def test_the_scores_of_many_classes_agree_with_libsvm():
    scene = generated(Scene(), Recipe("5 blobs", 40, 0.5, 1))
    X, y = scene.points.items, scene.points.labels
    votes = np.rint(SVC(kernel="linear", tol=1e-9).fit(X, y).decision_function(X))
    assert [value(f"score(7, {label})", scene) for label in range(1, 6)] == votes[6].tolist()
    assert value("machines", scene) == 10 and value("using(multiclass='ovr').machines", scene) == 5
    for source in ("margin", "recall(0)", "score(7, 6)", "score(7, 1.5)", "mean(3)", "probability(1)"):
        with pytest.raises(Unknown):
            value(source, scene)


def test_revealing_leaves_the_premise_as_it_was_asked():
    step = finish(course.find_lesson("6")).steps[1]
    scene = initial_scene(step, Scene())
    asked = finish(step_content(step, Evaluator(scene, change=step.change), False))
    changed = finish(revealed_scene(step, Evaluator(scene, change=step.change)))
    told = finish(step_content(step, Evaluator(changed, change=step.change, before=scene), True))
    assert changed.settings.C == 10000 and "$C = 1$" in asked.text == told.text


def test_the_cross_validated_error_the_prediction_and_own_features_agree_with_libsvm():
    scene = generated(Scene(), Recipe("moons", 50, 0.6, 12))
    X, y = scene.points.items, scene.points.labels
    folds = Folds(training_split(scene).examples, scene.model_type)
    splits = [(np.flatnonzero(folds.trained(k)), np.flatnonzero(folds.held_out(k))) for k in range(5)]
    svc = SVC(gamma=1, C=3, tol=1e-9)
    wrong = cross_val_predict(svc, X, y, cv=splits) != y
    assert value("using(kernel='rbf', gamma=1, C=3).cv_error", scene) == pytest.approx(wrong.mean())
    predicted = [value(f"using(kernel='rbf', gamma=1, C=3).predicts({row})", scene) for row in range(1, 11)]
    assert predicted == (svc.fit(X, y).predict(X[:10]) + 1).tolist()
    w = SVC(kernel="linear", tol=1e-9).fit(np.c_[X[:, 0] ** 3, X[:, 1]], y).coef_[0]
    assert value("using(kernel='features(x1^3, x2)').w1", scene) == pytest.approx(w[0], abs=1e-3)
    assert value("using(kernel='(1 + x^T z)^3').rank", scene) == 10
