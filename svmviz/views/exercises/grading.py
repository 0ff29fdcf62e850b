"""Judging what a student draws or guesses against the solver's answer."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from svmviz.draw.numerals import count, number, percent
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.engine.results.fit import Fit
from svmviz.engine.training.solve import solve
from svmviz.errors import InputError

NEAR_MARGIN = 0.9  # of the widest hard margin
NEAR_OBJECTIVE = 1.05  # times the least soft objective
NEAR_PLACE = 0.15  # of the margin
NEAR_DEGREES = 5.0
NEAR_ONE = 0.04  # for min y·f; the β slider moves in steps of 6%
ON_MARGIN = 1e-3  # in y·f


class Verdict(NamedTuple):
    right: bool
    sentence: str


@dataclass(frozen=True, eq=False)
class Line:
    ends: Floats  # two places on it

    @classmethod
    def through(cls, ends: Any) -> "Line":
        try:
            places = np.array(ends, float).reshape(2, 2)
        except (TypeError, ValueError):
            raise InputError("A line needs two points of two numbers each.") from None
        if not (np.abs(places) < 1e120).all() or (places[0] == places[1]).all():
            raise InputError("A line needs two different, finite points.")
        return cls(places)

    @property
    def middle(self) -> Floats:
        return self.ends.mean(axis=0)

    @property
    def normal(self) -> Floats:
        x, y = self.ends[1] - self.ends[0]
        return np.array([-y, x]) / math.hypot(x, y)

    def distances(self, places: Floats) -> Floats:
        return (places - self.ends[0]) @ self.normal


def reach(places: Floats) -> float:
    """The longer side of the points' bounding box, or a positive stand-in if they all coincide."""
    return float(np.ptp(places, axis=0).max()) or max(1.0, float(np.abs(places).max()))


def poor_line(places: Floats, signs: Floats) -> Line:
    """A deliberately wrong line for the student to start from: it runs from one class to the other."""
    apart = places[signs > 0].mean(axis=0) - places[signs < 0].mean(axis=0)
    along = 0.25 * reach(places) * np.eye(2)[np.abs(apart).argmax()]
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    middle = middle + 0.17 * along[::-1]  # off the round places, where a handle would hide a point
    return Line(np.array([middle - along, middle + along]))


def boundary(fit: Fit) -> Line:
    """The line f = 0 of a linear fit on the plane, whose w must not be 0."""
    assert fit.w is not None
    places, length = fit.examples.items, math.hypot(*fit.w)
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    foot = middle - fit.function(middle[None])[0] / length * fit.w / length
    along = 0.25 * reach(places) * np.array([fit.w[1], -fit.w[0]]) / length
    return Line(np.array([foot - along, foot + along]))


def best_scale(distances: Floats, costs: Floats) -> float:
    """The ‖w‖ that minimises ½‖w‖² + Σ cost · max(0, 1 − ‖w‖ · distance).

    The derivative is 0 where ‖w‖ = Σ cost · distance over the points with slack. That sum is a decreasing
    step function of ‖w‖: the correctly classified points lose their slack one by one, the farthest first.
    """
    order = np.argsort(-distances)
    terms = (costs * distances)[order]
    leaving = distances[order][distances[order] > 0]
    remaining = np.r_[np.cumsum(terms[::-1])[::-1], 0.0][: len(leaving) + 1]
    return max(0.0, float(np.minimum(remaining, np.r_[1 / leaving, np.inf]).max()))


@dataclass(frozen=True, eq=False)
class LineScore:
    """A student's line evaluated as an SVM, with the sign and the ‖w‖ that give the least objective."""

    side: float  # +1 if class +1 lies where the line's normal points, else −1
    margin: float  # NaN if a hard margin is broken
    slack: Floats  # for each example
    objective: float
    wrong: Bools


def _score(line: Line, side: float, fit: Fit) -> LineScore:
    examples, present = fit.examples, fit.examples.weights > 0
    distances = side * examples.targets * line.distances(examples.items)
    wrong = present & (distances <= 0)
    if math.isinf(fit.settings.C):
        margin = math.nan if wrong.any() else float(distances[present].min())
        objective = math.inf if wrong.any() else 0.5 / margin / margin
        return LineScore(side, margin, np.zeros(len(distances)), objective, wrong)
    costs = fit.settings.C * examples.weights
    scale = best_scale(distances[present], costs[present])
    slack = np.maximum(0.0, 1 - scale * distances) * present
    return LineScore(
        side, 1 / scale if scale else math.inf, slack, scale * scale / 2 + float(costs @ slack), wrong
    )


def score(line: Line, fit: Fit) -> LineScore:
    """Evaluate a line on the examples and the C of the fit."""
    return min((_score(line, side, fit) for side in (1.0, -1.0)), key=lambda s: (s.objective, s.wrong.sum()))


def grade_line(line: Line, fit: Fit) -> Verdict:
    attempt = score(line, fit)
    if math.isfinite(fit.settings.C):
        excess = max(0.0, attempt.objective / fit.primal - 1)
        if attempt.objective <= NEAR_OBJECTIVE * fit.primal:
            return Verdict(
                True, f"Well placed: your objective is within {percent(NEAR_OBJECTIVE - 1)} of the least."
            )
        return Verdict(False, f"Your objective is {percent(excess)} above the least. Turn or shift the line.")
    if attempt.wrong.any():
        return Verdict(
            False, f"Your line leaves {count(int(attempt.wrong.sum()), 'point')} on the wrong side."
        )
    share = attempt.margin * math.sqrt(fit.norm_squared)
    if share >= NEAR_MARGIN:
        return Verdict(True, f"Well placed: your margin is {percent(min(share, 1.0))} of the widest.")
    return Verdict(
        False, f"Your line separates the classes, but its margin is only {percent(share)} of the widest."
    )


def least_yf(fit: Fit) -> float:
    return float((fit.examples.targets * fit.decision)[fit.examples.weights > 0].min())


def grade_scale(beta: float, fit: Fit) -> Verdict:
    least = beta * least_yf(fit)
    if least <= 0:
        return Verdict(
            False, "A point is not on its own side of the boundary, so no β > 0 makes min y·f = 1."
        )
    if abs(least - 1) <= NEAR_ONE:
        return Verdict(True, "The nearest point has y·f ≈ 1, so the lines f = ±1 are the margins.")
    return Verdict(
        False, f"min y·f is {number(least, 3)}, not 1: β is too {'large' if least > 1 else 'small'}."
    )


def _reach_same_optimum(chosen: Bools, fit: Fit) -> bool:
    """Whether training on the chosen points alone reaches the same dual optimum."""
    examples = fit.examples
    if len(set(examples.targets[chosen].tolist())) < 2:
        return False
    own = replace(examples, weights=examples.weights * chosen)
    return solve(own, fit.settings).dual >= fit.dual * (1 - 10 * max(fit.settings.tol, 1e-9))


def support_errors(chosen: Bools, fit: Fit) -> tuple[Bools, Bools]:
    """The support vectors that a guess misses, and the points that it wrongly includes.

    The α of a point on the margin cannot be seen, and need not be unique. So such a point may always be
    chosen, and it may be left out whenever the chosen ones give the same optimum.
    """
    yf, support = fit.examples.targets * fit.decision, fit.alpha > 0
    allowed = support | ((yf <= 1 + ON_MARGIN) & (fit.examples.weights > 0))
    missing = support & ~chosen
    doubtful = missing.any() and (yf[missing] >= 1 - ON_MARGIN).all()
    if doubtful and (chosen & allowed & ~support).any() and _reach_same_optimum(chosen & allowed, fit):
        missing = np.zeros_like(missing)
    return missing, chosen & ~allowed


def grade_support(missing: int, extra: int, same: bool) -> Verdict:
    """Grade a guess of the support vectors. `same` is whether it equals the solver's own set."""
    if not missing and not extra:
        if same:
            return Verdict(True, "Right: these are the support vectors.")
        return Verdict(
            True, "Right. The solver's rings differ only on the margin, where a point can have α = 0."
        )
    lacking = f"{count(missing, 'support vector')} {'is' if missing == 1 else 'are'} missing"
    surplus = f"{count(extra, 'marked point')} {'is' if extra == 1 else 'are'} not among them"
    if not missing:
        return Verdict(False, f"You have all the support vectors, but {surplus}.")
    return Verdict(False, f"{lacking}, and {surplus}." if extra else f"{lacking}.")


def _accepted_margins(fit: Fit, margin: float) -> tuple[float, float]:
    """The range of margins to accept. With no free support vector, no point marks the exact one."""
    if fit.free.any():
        return margin, margin
    distances = margin * fit.examples.targets * fit.decision
    outside = distances[(fit.alpha == 0) & (fit.examples.weights > 0)]
    return min(margin, distances[fit.bound].max()), max(margin, outside.min() if outside.size else math.inf)


def grade_margins(line: Line | None, width: float, fit: Fit) -> Verdict:
    """Grade a boundary and a margin, as exactly as a mouse allows. `line` is None if it was given."""
    margin, places = 1 / math.sqrt(fit.norm_squared), fit.examples.items
    near = max(NEAR_PLACE * margin, min(0.005 * reach(places), 0.5 * margin))
    if line is not None:
        true, support = boundary(fit), places[fit.alpha > 0]
        cosine = float(line.normal @ true.normal)
        degrees = math.degrees(math.acos(min(1.0, abs(cosine))))
        if degrees > NEAR_DEGREES:
            return Verdict(False, f"Your boundary is turned {degrees:.0f}° from the true one.")
        if np.abs(math.copysign(1, cosine) * line.distances(support) - true.distances(support)).max() > near:
            advice = "the support vectors must all be equally far from the boundary"
            return Verdict(False, f"The direction is close, but {advice}.")
    least, most = _accepted_margins(fit, margin)
    if not least - near <= width <= most + near:
        fault = "narrow" if width < least else "wide"
        if fit.free.any():
            return Verdict(False, f"Your margins are too {fault}: they should pass through the solid rings.")
        return Verdict(
            False, f"Your margins are too {fault}: the band should hold all rings and no other point."
        )
    if abs(width - margin) > near:
        reason = "with no free support vector, no point marks the margin"
        return Verdict(True, f"Right, as far as the rings tell: {reason}.")
    return Verdict(True, "Right: the margins are in their place.")
