"""The numbers that describe a model, each defined once for the window, reports, lessons and notebooks.

`QUANTITIES` are those of a model. `METRICS` are those of its predictions for one set of points, its `Scores`.
"""

from svmviz.report.metrics import METRICS, Scores, held_out_scores, scorecard, training_scores
from svmviz.report.quantities import QUANTITIES, SUMMARY, readings
from svmviz.report.quantity import Quantity, Reading

__all__ = [
    "METRICS",
    "QUANTITIES",
    "SUMMARY",
    "Quantity",
    "Reading",
    "Scores",
    "held_out_scores",
    "readings",
    "scorecard",
    "training_scores",
]
