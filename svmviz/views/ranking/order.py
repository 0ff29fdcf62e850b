"""The items from best to worst, the pairs with their α and ξ, and how well the two agree."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.draw.layout import Column, Part, Tiles
from svmviz.draw.numerals import number, percent
from svmviz.draw.table import LazyLines, Table, TableLine
from svmviz.draw.text import heading
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.figure.captions import item_text, point_name
from svmviz.figure.outcome import Outcome, slack_symbol
from svmviz.live.job import Steps
from svmviz.live.recomputation import one_step
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View

Columns = dict[str, Callable[[int], str]]  # for each heading, the text in a row of the table


def _rounded(scores: Floats) -> Floats:
    """Rounded, so that floating-point error neither breaks a tie nor shows as a score."""
    size = float(np.nanmax(np.abs(scores), initial=0)) or 1.0
    return size * np.round(scores / size, 9)


def _ranks(queries: Ints, scores: Floats) -> Ints:
    """The rank of each item within its query, from 1, for sorted items. Equal scores share a rank."""
    position, first = np.arange(len(queries)), np.searchsorted(queries, queries)
    new = (position == first) | (scores != np.roll(scores, 1))
    return np.maximum.accumulate(position * new) - first + 1


@dataclass(frozen=True, eq=False)
class RankedList:
    outcome: Outcome
    items: Ints  # the rows of the scene, by query and then from best to worst
    scores: Floats  # of each of those
    places: Ints
    pairs: Ints  # the indices of the outcome's pairs, those with the most slack and then the largest α first
    agreement: str


def _agreement(outcome: Outcome) -> str:
    if not (fit := outcome.machine):
        return ""
    leads = fit.examples.scores(_rounded(fit.decision))[fit.examples.weights > 0]
    in_order = f"{(leads > 0).sum():,} of {len(leads):,}, {percent(float(np.mean(leads > 0)))}"
    tau = number(float(np.mean(np.sign(leads))), 3)
    return f"Pairs in order: {in_order}. Kendall's τ = {tau}, which is (in order − out of order) / all."


def require_ranking(outcome: Outcome) -> None:
    if not outcome.model_type.has_pairs:
        raise InputError("This view needs the Rank task.")


def ranking(outcome: Outcome) -> RankedList:
    require_ranking(outcome)
    scores, queries = _rounded(outcome.decision), outcome.scene.points.queries
    items = np.lexsort((-scores, queries))
    pairs = np.lexsort((-outcome.alpha, -outcome.slack * outcome.has_slack))
    return RankedList(
        outcome, items, scores[items], _ranks(queries[items], scores[items]), pairs, _agreement(outcome)
    )


def _item_columns(ranked: RankedList) -> Columns:
    scene, rows, columns = ranked.outcome.scene, ranked.items, Columns()
    points, name = scene.points, point_name if scene.points.kind == "numbers" else item_text
    if len(points) and np.ptp(points.queries):
        columns["query"] = lambda at: str(points.queries[rows[at]])
    columns["place"] = lambda at: str(ranked.places[at]) if ranked.outcome.machine else "—"
    columns["item"] = lambda at: name(scene, rows[at])
    columns["score"] = lambda at: number(ranked.scores[at], 3)
    if not np.isnan(points.grades).all():
        columns["grade"] = lambda at: number(points.grades[rows[at]])
    return columns


def _pair_columns(ranked: RankedList) -> Columns:
    outcome, pairs, scene = ranked.outcome, ranked.pairs, ranked.outcome.scene
    has_alpha, loss = outcome.machine and outcome.machine.has_support, slack_symbol(scene)
    return {
        "better": lambda at: point_name(scene, outcome.pairs[pairs[at], 0]),
        "worse": lambda at: point_name(scene, outcome.pairs[pairs[at], 1]),
        "α": lambda at: number(outcome.alpha[pairs[at]], 3) if has_alpha else "—",
        loss: lambda at: number(outcome.slack[pairs[at]] * outcome.has_slack[pairs[at]], 3),
    }


def _titled(title: str, table: Table, columns: Columns, length: int) -> Part:
    table.fill(
        list(columns), LazyLines(length, lambda at: TableLine([text(at) for text in columns.values()]))
    )
    part = Column(heading(title), table, gap=4, centred=False)
    part.aspect = 1.2
    return part


@register
class OrderView(View[RankedList]):
    name, title, group = "ranking", "Ranked list", "ranking"
    summary = "The order that f gives, and each pair's α and ξ"
    reveals_answer = False  # with no model it lists the items and the pairs

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.items, self.pairs = (
            Table("ranked_items", self._select_item),
            Table("ranked_pairs", self._select_pair),
        )
        self.items.text_columns = self.pairs.text_columns = ()
        self._item_ids: Ints = np.empty(0, np.int64)
        self._pair_ids: Ints = np.empty((0, 2), np.int64)

    def job(self) -> Steps:
        return one_step(ranking, self.outcome)

    def take(self, ranked: RankedList) -> None:
        ids = ranked.outcome.scene.points.ids
        self._item_ids, self._pair_ids = ids[ranked.items], ids[ranked.outcome.pairs[ranked.pairs]]

    def content(self, ranked: RankedList) -> Part:
        self.items.selected = set(np.flatnonzero(np.isin(self._item_ids, self.document.selection)).tolist())
        is_selected = (self._pair_ids == (self.document.selected_pair or (-1, -1))).all(axis=1)
        self.pairs.selected = np.flatnonzero(is_selected).tolist()
        return Tiles(
            _titled("Items", self.items, _item_columns(ranked), len(ranked.items)),
            _titled("Pairs", self.pairs, _pair_columns(ranked), len(ranked.pairs)),
        )

    def caption(self, ranked: RankedList) -> str:
        return ranked.agreement

    def _select_item(self, row: int, extend: bool) -> None:
        self.document.select([self._item_ids[row]], extend=extend)

    def _select_pair(self, row: int, extend: bool) -> None:
        self.document.select(pair=tuple(self._pair_ids[row].tolist()))
