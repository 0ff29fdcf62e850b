"""Scatter plot data with a dot for each point or pair, linked to the canvas by ids."""

from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.captions import explanation
from svmviz.figure.outcome import Outcome

MOST_DRAWN = 2_000


@dataclass(frozen=True, eq=False)
class Dots:
    places: Floats
    ids: Ints  # for each dot, the id of its point, or those of (better, worse)
    labels: Ints  # which of the two colours
    hollow: Bools
    drawn: Ints  # all of them, or a sample

    @property
    def paired(self) -> bool:
        return bool(self.ids.shape[1] == 2)

    def selected(self, selection: Ints, pair: tuple[int, int] | None) -> Ints:
        """A pair counts as selected when either of its items is."""
        chosen = np.isin(self.ids, selection).any(axis=1)
        if pair is not None and self.paired:
            chosen |= (self.ids == pair).all(axis=1)
        return np.flatnonzero(chosen)


def sample(indices: Ints, most: int = MOST_DRAWN) -> Ints:
    """At most `most` of the indices. The seed is fixed, so that a plot does not flicker."""
    if len(indices) <= most:
        return indices
    return indices[np.sort(np.random.default_rng(0).choice(len(indices), most, replace=False))]


def example_rows(outcome: Outcome) -> Ints:
    """For each example that is trained on, its row in the scene, or the rows of (better, worse)."""
    assert outcome.rows is not None
    return outcome.pairs if outcome.model_type.has_pairs else outcome.rows[:, None]


def model_of(outcome: Outcome) -> Fit:
    """The outcome's kernel machine. Raises InputError, with the reason, if there is none."""
    if outcome.model is None:
        raise InputError(explanation(outcome) or "There is no model to show yet.")
    if outcome.machine is None:
        raise InputError(f"This view shows a kernel machine, and “{outcome.model_type.title}” is not one.")
    return outcome.machine
