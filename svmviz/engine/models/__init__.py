"""The model types, one in each module. They register themselves, and are offered in this order."""

# isort: off
from svmviz.engine.models import classification, ranking, regression
from svmviz.engine.models import one_class, nu_classification, nu_regression, squared_hinge
from svmviz.engine.models import logistic, perceptron, neighbours, bayes

__all__ = [
    "bayes",
    "classification",
    "logistic",
    "neighbours",
    "nu_classification",
    "nu_regression",
    "one_class",
    "perceptron",
    "ranking",
    "regression",
    "squared_hinge",
]
