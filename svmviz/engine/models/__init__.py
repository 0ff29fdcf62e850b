"""The model types, one in each module. They register themselves, and are offered in this order."""

# isort: off
from svmviz.engine.models import classification, ranking, regression

__all__ = ["classification", "ranking", "regression"]
