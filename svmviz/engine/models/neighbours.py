"""k nearest neighbours: the k training points nearest to x vote. A tie goes to the first class."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import kind_of
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import Baseline, register_baseline
from svmviz.engine.results.predictor import PointwiseFunction, Predictor
from svmviz.engine.runtime.slices import Sliced, spans
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

if TYPE_CHECKING:
    from scipy.spatial import KDTree


def _scores(tree: "KDTree", labels: Ints, class_count: int, k: int, items: Floats) -> Floats:
    """The votes of each class, shaped (n, classes)."""
    nearest = tree.query(items, range(1, k + 1))[1]
    cells = labels[nearest] + class_count * np.arange(len(items))[:, None]
    votes = np.bincount(cells.ravel(), minlength=len(items) * class_count)
    return votes.reshape(-1, class_count).astype(float)


def _decision(negatives: "KDTree", positives: "KDTree", k: int, items: Floats) -> Floats:
    """An f that has the sign of the vote and is continuous, so that its boundary can be traced exactly.

    Class +1 has a majority m when its m-th nearest point is nearer than the (k − m + 1)-th of class −1.
    """
    majority = k // 2 + 1
    if majority > positives.n or k - majority + 1 > negatives.n:
        return np.full(len(items), -1.0 if majority > positives.n else 1.0)
    return (negatives.query(items, [k - majority + 1])[0] - positives.query(items, [majority])[0])[:, 0]


@register_baseline
class NearestNeighbours(Baseline):
    name = "neighbours"
    title = "k nearest neighbours"
    summary = "The k nearest training points vote; no kernel and no C"
    parameters = ("neighbours",)
    is_binary = False

    def caption(self, settings: Settings) -> str:
        return f"{settings.neighbours} nearest neighbour{'s' * (settings.neighbours > 1)}"

    def fit(self, examples: TrainingSet, settings: Settings, warm: Predictor | None) -> Sliced[Predictor]:
        """Distances are Euclidean, and each point has one vote whatever its weight."""
        from scipy.spatial import KDTree

        if (kind := kind_of(examples.items)) != "numbers":
            raise InputError(f"Nearest neighbours need points made of numbers, and these are {kind}.")
        present, k = examples.weights > 0, settings.neighbours
        items, labels = examples.items[present], examples.labels[present]
        if k > len(items):
            raise InputError(f"{k} nearest neighbours need {k} training points, and there are {len(items)}.")
        if examples.is_multiclass:
            function = PointwiseFunction(partial(_scores, KDTree(items), labels, examples.class_count, k))
        else:
            trees = KDTree(items[labels == 0]), KDTree(items[labels == 1])
            function = PointwiseFunction(partial(_decision, *trees, k))
        # With more than a few columns, a search of the tree visits most points.
        visited = min(len(items), 4 * k * 2 ** min(items.shape[1], 20))
        parts = []
        for some in spans(len(examples), 3.0 * visited * items.shape[1]):
            parts.append(function(examples.items[some]))
            yield
        return Predictor(examples, settings, function, np.concatenate(parts))
