"""Ranking: each example is a pair of a better and a worse item, drawn by hand or given by grades."""

import math
from typing import Any, ClassVar

import numpy as np

from svmviz.draw.numerals import exact, number
from svmviz.engine.data import validation
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.results.predictor import Predictor
from svmviz.errors import InputError
from svmviz.tasks.base import PLAIN_LAYERS, Array, Listing, Task, Variant, register, seeded_sample
from svmviz.tasks.data import SceneData, Split

MAX_PAIRS = 2_000_000
MOST_PAIRS = 5000  # of a sample

_RANKING_SVM = Variant(
    layers=(*PLAIN_LAYERS, "support", "optimum", "slack_values", "pairs", "direction", "similarity"),
    canvas_hint="Click to add an item and drag to move it. Right-drag from a better item to a worse one.",
    not_separable_caption=(
        "No hard margin: the marked pairs contradict each other, so no score puts them all in order."
    ),
)
_TRAINING = """# Ranking is classification of differences. Each pair stands twice, once for each class.
better, worse = {X}[pairs.T]
differences, y = np.vstack([better - worse, worse - better]), np.repeat([1, -1], len(pairs))
weights = np.tile(weights, 2) / 2
model = {constructor}
model.fit(differences, y, sample_weight=weights)"""


@register
class Ranking(Task):
    supervision = "pairs"
    variants: ClassVar = {"": _RANKING_SVM}
    opening = ("slope", 7, 0.25, 3)
    usual_count, most_generated = 12, 1000  # grades pair nearly every item with every other

    # Columns

    label_title = "Grade"
    table_columns = ("grade", "f(x)")

    def y(self, scene: SceneData) -> Array:
        return scene.points.grades

    def read_y(self, y: Any, count: int, classes: Any = None) -> tuple[Any, Array]:
        return np.nan if y is None else validation.targets(y, count), np.empty(0)

    def point_columns(self, inputs: Items, y: Any) -> dict[str, Any]:
        return {"items": inputs, "grades": y}

    # Splits

    def split(self, scene: SceneData, held_out: bool) -> Split:
        """A pair of one training and one test item belongs to neither split."""
        points, pairs = scene.points, all_pairs(scene)
        chosen = (points.held_out == held_out) & scene.usable
        pairs, rows = pairs[chosen[pairs].all(axis=1)], np.flatnonzero(chosen)
        weights, keys = points.weights[pairs].prod(axis=1), pair_keys(points.ids[pairs])
        pairs = np.searchsorted(rows, pairs)
        return Split(TrainingSet(points.items[rows], np.ones(len(pairs)), weights, pairs, keys), rows)

    def why_nothing_to_learn(self, examples: TrainingSet) -> str:
        return (
            ""
            if (examples.weights > 0).any()
            else "Ranking needs a pair: an item that is better than another."
        )

    def is_trained(self, scene: SceneData) -> Bools:
        return ~scene.points.held_out & scene.usable

    def pairs(self, scene: SceneData) -> Ints:
        return all_pairs(scene)

    def sample(self, scene: SceneData) -> tuple[Bools, Floats]:
        points, pairs = scene.points, all_pairs(scene)
        trained = pairs[~points.held_out[pairs].any(axis=1)]
        if len(trained) > MOST_PAIRS:
            kept = np.isin(points.ids, seeded_sample(points.ids, math.sqrt(MOST_PAIRS / len(trained))))
            if left := int(kept[trained].all(axis=1).sum()):
                return kept, points.weights * math.sqrt(len(trained) / left)
        return np.ones(len(points.ids), bool), points.weights

    def gram_order(self, scene: SceneData, inputs: Items) -> tuple[str, Array]:
        return "grade", scene.points.grades

    # Examples

    def example_rows(self, rows: Ints, pairs: Ints) -> Ints:
        return pairs

    def example_indices(self, rows: Ints, pairs: Ints) -> Ints | slice:
        return slice(None)

    def examples_of(self, row: int) -> list[int]:
        return []

    def on_points(self, values: Array, count: int, absent: Any) -> Array:
        return np.full(count, absent)

    def loss_arguments(self, scene: SceneData, decision: Floats, pairs: Ints) -> Floats:
        return decision[pairs[:, 0]] - decision[pairs[:, 1]]

    def mistakes(self, scene: SceneData, model: Predictor, decision: Floats) -> Bools:
        return model.model_type.mistakes(model.examples, model.decision)

    # Marks

    legend = ("pairs",)
    tools = ("pair", *Task.tools)
    edits = ("grade",)
    metrics = ("pairs", "in_order", "not_in_order", "pair_error")

    # Wording

    svm_name = "Ranking SVM"
    names_by_loss: ClassVar = {"logistic": "logistic ranking", "square": "least-squares ranking"}
    item_noun = "item"
    example_noun = "pair"
    support_noun = "support pair"
    foreign_points_note = "The generator “{name}” gives no grades, so fresh items would have no pairs."
    zero_name = "tie"
    error_description = "The share of pairs that are not in order"
    wrong_word = "wrongly ordered"
    right_word = "in order"
    loss_argument_name = "f(better) − f(worse)"
    coefficient_symbol = "αᵢ"
    w_term = "αᵢ(xᵢ − zᵢ)"
    balance_note = "Ranking has no intercept, so nothing balances the α."
    zero_w_note = "w = 0: the pairs cancel out, so every item gets the same score."

    def why_not_trained(self, scene: SceneData, index: int, is_wrong: bool, has_model: bool) -> str:
        return ""

    def y_text(self, scene: SceneData, row: int) -> str:
        grade = scene.points.grades[row]
        return "" if math.isnan(grade) else f", grade {number(grade)}"

    def value_text(self, scene: SceneData, decision: Floats, row: int) -> str:
        place = int((decision > decision[row]).sum()) + 1
        return f"score f(x) = {number(decision[row])}, place {place} of {len(decision)}"

    def place_text(self, scene: SceneData, f: float) -> str:
        return f"score f = {number(f, 3)}"

    def data_rows(self, scene: SceneData, examples: TrainingSet) -> list[tuple[str, list[str]]]:
        return [("Pairs", [f"{len(examples):,}"])]

    # Exports

    def y_columns(self, scene: SceneData, class_names: list[str]) -> list[tuple[str, list[Any]]]:
        grades = ["" if np.isnan(grade) else grade for grade in scene.points.grades.tolist()]
        return [
            ("qid", scene.points.queries.tolist()),
            ("grade", grades),
        ]  # a reader knows ranking by its qid

    def libsvm_lines(self, scene: SceneData, chosen: Bools) -> list[tuple[str, int]]:
        """Graded items by query, then each pair that was drawn by hand as a query of its own."""
        points, drawn = scene.points, scene.drawn_pairs
        graded = np.flatnonzero(~np.isnan(points.grades))
        if not len(graded) and not len(drawn):
            raise InputError("A ranking file needs grades or pairs, and these items have neither.")
        graded = graded[np.argsort(points.queries[graded], kind="stable")]
        queries = points.queries[graded]
        if (queries < 1).any():  # SVMlight counts them from 1
            queries = np.unique(queries, return_inverse=True)[1] + 1
        numbered = zip(graded.tolist(), queries, strict=True)
        lines = [(f"{exact(points.grades[row])} qid:{query}", row) for row, query in numbered if chosen[row]]
        for query, (better, worse) in enumerate(drawn, int(queries.max(initial=0)) + 1):
            if chosen[better] and chosen[worse]:
                lines += [(f"1 qid:{query}", better), (f"0 qid:{query}", worse)]
        return lines

    def script_items(self, examples: TrainingSet) -> Bools:
        return np.ones(len(examples.items), bool)

    def script_variables(self, scene: SceneData, examples: TrainingSet, listing: Listing) -> dict[str, str]:
        assert examples.pairs is not None
        return {
            "pairs": "# Rows of (better, worse).\n" + listing("pairs", examples.pairs[examples.weights > 0]),
            "weights": "weights = np.ones(len(pairs))",
        }

    def script_training(self, constructor: str, X: str, weighted: bool) -> str:
        return _TRAINING.format(X=X, constructor=constructor)


def all_pairs(scene: SceneData) -> Ints:
    """Rows of (better, worse) for the pairs drawn by hand, then for those that follow from the grades."""
    points, found = scene.points, [scene.drawn_pairs]
    graded = np.flatnonzero(~np.isnan(points.grades))
    graded = graded[np.lexsort((points.grades[graded], points.queries[graded]))]
    if graded.size:
        position = np.arange(len(graded))
        new_query = np.r_[True, np.diff(points.queries[graded]) != 0]
        new_grade = new_query | np.r_[True, np.diff(points.grades[graded]) != 0]
        query_start = np.maximum.accumulate(np.where(new_query, position, 0))
        below = np.maximum.accumulate(np.where(new_grade, position, 0)) - query_start
        if below.sum() > MAX_PAIRS:
            raise InputError(f"These grades give {below.sum():,} pairs; the limit is {MAX_PAIRS:,}.")
        worse = np.arange(below.sum()) - np.repeat(np.cumsum(below) - below - query_start, below)
        found.append(np.column_stack([np.repeat(graded, below), graded[worse]]))
    return np.concatenate(found)


def pair_keys(ids: Ints) -> Ints:
    """One number for each row of (better id, worse id)."""
    return (ids[:, 0] << 31) | ids[:, 1]
