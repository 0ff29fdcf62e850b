"""The model types, one in each module. They register themselves, and are offered in this order."""

# isort: off
from svmviz.engine.models import classification, ranking, regression
from svmviz.engine.models import logistic, perceptron, neighbours, bayes

__all__ = ["bayes", "classification", "logistic", "neighbours", "perceptron", "ranking", "regression"]
