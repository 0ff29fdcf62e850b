import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.models.ranking import Ranking


def test_a_pair_tied_but_for_rounding_is_not_in_order():
    examples = TrainingSet(np.zeros((3, 1)), np.ones(3), np.ones(3), np.array([[0, 1], [1, 0], [2, 1]]))
    assert Ranking().mistakes(examples, np.array([0.1 + 0.2, 0.3, 0.3001])).tolist() == [True, True, False]
