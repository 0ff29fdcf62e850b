"""The four tasks, one in each module. Each owns its columns, splits, marks, wording and exports.

Other code calls `scene.task`, and does not ask which task that is. `base.Task` describes what it can call.
"""

from svmviz.tasks import classification, one_class, ranking, regression

__all__ = ["classification", "one_class", "ranking", "regression"]  # importing them registers them
