"""k nearest neighbours: the k training points nearest to x vote. A tie goes to the first class."""

from collections.abc import Callable
from functools import partial

import numpy as np

from svmviz.engine.data.arrays import Floats, Ints, read_only
from svmviz.engine.data.items import kind_of
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels import loops
from svmviz.engine.problems.model_type import Baseline, register_baseline
from svmviz.engine.results.predictor import PointwiseFunction, Predictor
from svmviz.engine.runtime.slices import Sliced, finish, quietly
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

_LEAF_VALUES = 1 << 15  # distances that are computed at once
_FEW_QUERIES = 16  # splitting fewer would not rule out enough points to pay


def _distances(queries: Floats, columns: Floats) -> Floats:
    """Squared, between the rows of (m, d) and the columns of (d, n)."""
    return loops.distances(loops.SQUARED, read_only(queries), np.ascontiguousarray(columns))


def _nearest(points: Floats, k: int, queries: Floats) -> Sliced[tuple[Floats, Ints]]:
    """For each of m queries, the distance to its k-th nearest point (m,), and its k nearest points (m, k).

    The queries are split as in a k-d tree. If a group of them lies within r of its centre, their neighbours
    lie within 2r more than the centre's own k-th, by the triangle inequality. Other points are ruled out.
    """
    reach, nearest = np.empty(len(queries)), np.empty((len(queries), k), np.int64)
    groups = [(np.arange(len(queries)), queries.T.copy(), np.arange(len(points)), points.T.copy())]
    while groups:
        rows, own, candidates, columns = groups.pop()
        if len(rows) * len(candidates) > _LEAF_VALUES:
            low, high = own.min(axis=1), own.max(axis=1)
            distances = np.sqrt(_distances((low / 2 + high / 2)[None], columns)[0])
            bound = np.partition(distances, k - 1)[k - 1] + np.linalg.norm(high - low)
            (kept,) = np.nonzero(~(distances > (1 + 1e-9) * bound))
            candidates, columns = candidates[kept], columns.take(kept, axis=1)
        if len(rows) * len(candidates) > _LEAF_VALUES and len(rows) > _FEW_QUERIES:
            order = own[(high - low).argmax()].argpartition(len(rows) // 2)
            halves = order[: len(rows) // 2], order[len(rows) // 2 :]
            groups += [(rows[half], own.take(half, axis=1), candidates, columns) for half in halves]
        else:
            distances = _distances(own.T, columns)
            places = distances.argpartition(k - 1, axis=1)[:, :k]
            reach[rows], nearest[rows] = distances[np.arange(len(rows)), places[:, -1]], candidates[places]
        yield
    return np.sqrt(reach), nearest


def _scores(points: Floats, labels: Ints, class_count: int, k: int, items: Floats) -> Sliced[Floats]:
    """The votes of each class, shaped (n, classes)."""
    nearest = (yield from _nearest(points, k, items))[1]
    cells = labels[nearest] + class_count * np.arange(len(items))[:, None]
    votes = np.bincount(cells.ravel(), minlength=len(items) * class_count)
    return votes.reshape(-1, class_count).astype(float)


def _decision(negatives: Floats, positives: Floats, k: int, items: Floats) -> Sliced[Floats]:
    """An f that has the sign of the vote and is continuous, so that its boundary can be traced exactly.

    Class +1 has a majority m when its m-th nearest point is nearer than the (k − m + 1)-th of class −1.
    """
    majority = k // 2 + 1
    if majority > len(positives) or k - majority + 1 > len(negatives):
        return np.full(len(items), -1.0 if majority > len(positives) else 1.0)
    to_negative = (yield from _nearest(negatives, k - majority + 1, items))[0]
    return to_negative - (yield from _nearest(positives, majority, items))[0]


def _at_once(evaluate: Callable[[Floats], Sliced[Floats]], items: Floats) -> Floats:
    return finish(quietly(evaluate(items)))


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
        if (kind := kind_of(examples.items)) != "numbers":
            raise InputError(f"Nearest neighbours need points made of numbers, and these are {kind}.")
        present, k = examples.weights > 0, settings.neighbours
        items, labels = examples.items[present], examples.labels[present]
        if k > len(items):
            raise InputError(f"{k} nearest neighbours need {k} training points, and there are {len(items)}.")
        if examples.is_multiclass:
            evaluate = partial(_scores, items, labels, examples.class_count, k)
        else:
            evaluate = partial(_decision, items[labels == 0], items[labels == 1], k)
        decision = yield from quietly(evaluate(examples.items))
        return Predictor(examples, settings, PointwiseFunction(partial(_at_once, evaluate)), decision)
