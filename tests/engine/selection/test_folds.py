from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.selection.folds import NEVER, Folds, assign_folds
from svmviz.engine.selection.metrics import confusion
from tests.engine.samples import sample


def make_folds(*arguments):
    folds = Folds(*arguments)
    return [SimpleNamespace(train=folds.train(k), test=folds.test(k)) for k in range(len(folds))]


@given(st.integers(1, 23), st.integers(1, 23), st.integers(2, 7))
def test_folds_are_stratified_and_always_train_on_both_classes(negative, positive, count):
    y = np.repeat([-1.0, 1.0], [negative, positive])
    examples = TrainingSet(np.arange(len(y))[:, None] * 1.0, y, np.ones(len(y)))
    dealt = assign_folds(examples, MODEL_TYPES["classify"], count)
    for side in (dealt[y < 0], dealt[y > 0]):
        assert side[0] == NEVER if len(side) == 1 else np.ptp(np.bincount(side, minlength=count)) <= 1
    for fold in make_folds(examples, MODEL_TYPES["classify"], count):
        assert set(fold.train.targets) == {-1, 1}
        assert sorted([*fold.train.ids, *fold.test.ids]) == list(range(len(y)))


def test_folds_follow_the_seed_and_skip_absent_points():
    examples = sample("regress", 0)
    dealt = assign_folds(examples, MODEL_TYPES["regress"])
    assert (dealt == assign_folds(examples, MODEL_TYPES["regress"])).all() and (
        dealt != assign_folds(examples, MODEL_TYPES["regress"], seed=1)
    ).any()
    assert ((dealt == NEVER) == (examples.weights == 0)).all()
    with pytest.raises(ValueError, match="at least 2 folds"):
        assign_folds(examples, MODEL_TYPES["regress"], 1)


def test_ranking_is_tested_on_pairs_of_unseen_items():
    examples = sample("rank", 0)
    folds = make_folds(examples, MODEL_TYPES["rank"])
    assert len(folds) == 5
    for fold in folds:
        assert not set(fold.train.items[:, 0]) & set(fold.test.items[:, 0])
        for part in (fold.train, fold.test):
            assert (part.items[part.pairs] == examples.items[examples.pairs[part.ids]]).all()


def test_the_confusion_matrix_is_scikit_learns():
    examples = sample("classify", 0)
    decision, present = examples.items[:, 0] - 0.4, examples.weights > 0
    theirs = confusion_matrix(examples.targets[present], np.sign(decision[present]))
    assert (confusion(examples, decision) == theirs).all()
