import numpy as np

from svmviz.engine.models.ranking import Ranking
from svmviz.engine.training_set import TrainingSet


def test_a_pair_tied_but_for_rounding_is_not_in_order():
    examples = TrainingSet(np.zeros((3, 1)), np.ones(3), np.ones(3), np.array([[0, 1], [1, 0], [2, 1]]))
    assert Ranking().mistakes(examples, np.array([0.1 + 0.2, 0.3, 0.3001])).tolist() == [True, True, False]
