"""Curves and per-class metrics, judged by scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.metrics import binary_curves, class_metrics
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve


@pytest.mark.parametrize("digits", [0, 1, 9])
def test_the_curves_with_and_without_ties(digits):
    rng = np.random.default_rng(digits)
    positive = rng.random(200) < 0.3
    scores = (positive + rng.normal(size=200)).round(digits)
    curves = binary_curves(positive, scores)
    rates, recalls, _ = metrics.roc_curve(positive, scores, drop_intermediate=False)
    assert curves.false_positive_rate == pytest.approx(rates) and curves.recall == pytest.approx(recalls)
    assert curves.precision == pytest.approx(metrics.precision_recall_curve(positive, scores)[0][::-1])
    assert curves.auc == pytest.approx(metrics.roc_auc_score(positive, scores))
    assert curves.average_precision == pytest.approx(metrics.average_precision_score(positive, scores))


def test_equal_scores_are_chance_and_one_class_has_no_curve():
    assert binary_curves(np.array([True, False, False]), np.full(3, -np.inf)).auc == 0.5
    assert binary_curves(np.ones(3, bool), np.arange(3.0)) is None


def test_a_ranking_is_scored_on_the_pairs_within_a_fold_though_an_item_is_in_no_pair():
    pairs = np.argwhere(np.tri(12, k=-1))
    examples = TrainingSet(np.arange(13.0)[:, None], np.ones(len(pairs)), np.ones(len(pairs)), pairs)
    model = solve(examples, Settings(task="rank", kernel="linear"))
    validation = CrossValPredict(model, 3)
    list(validation.run())
    found = validation.predictions
    assert np.count_nonzero(found.examples.weights) == 3 * 6
    assert model.model_type.error(found.examples, found.decision) == 0


def test_the_metrics_of_each_class():
    rng = np.random.default_rng(0)
    true, predicted = rng.integers(4, size=90), rng.integers(3, size=90)
    ours = class_metrics(metrics.confusion_matrix(true, predicted))
    theirs = metrics.precision_recall_fscore_support(true, predicted, zero_division=np.nan)
    np.testing.assert_allclose(ours[:3], theirs[:3])
    assert ours.specificity[1] == pytest.approx(metrics.recall_score(true != 1, predicted != 1))
