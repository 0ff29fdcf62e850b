"""The dual plot: each signed α, the constraint Σαy = 0, and w as a sum of terms."""

from dataclasses import dataclass

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.model_type import ModelType, model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.errors import InputError
from svmviz.figure.diagnostics.dots import MOST_DRAWN, Dots, example_rows, model_of, sample
from svmviz.figure.outcome import Outcome


@dataclass(frozen=True, eq=False)
class Chain:
    """w = Σ αᵢyᵢxᵢ drawn as vectors head to tail from the origin, in the first two coordinates."""

    examples: Ints  # those with α > 0, in the order of the chain
    joints: Floats  # one more than there are examples
    columns: int  # of w


@dataclass(frozen=True, eq=False)
class DualPicture:
    model_type: ModelType
    dots: Dots  # at (the example's number, its signed α)
    limit: float | None  # the bound on α, if it is finite and the same for all
    totals: tuple[float, float]  # Σα over those that pull f down, then up
    chain: Chain | None
    caption: str


def has_two_signs(model_type: ModelType) -> bool:
    """Whether some α pull f down, and balance those that pull it up."""
    return model_type.has_classes or model_type.has_targets


def signed_alpha(fit: Fit) -> Floats:
    if fit.model_type.has_targets and fit.coefficients is not None:
        return fit.alpha * np.sign(fit.coefficients)
    return fit.alpha * fit.examples.targets


def _chain(fit: Fit, signed: Floats) -> Chain:
    """Order the terms so that the two signs alternate, which keeps the partial sums small."""
    used = np.flatnonzero(signed)
    ups, downs = np.cumsum(np.maximum(signed[used], 0)), np.cumsum(np.maximum(-signed[used], 0))
    used = used[np.argsort(np.where(signed[used] > 0, ups, downs) - np.abs(signed[used]) / 2, kind="stable")]
    terms = signed[used, None] * fit.examples.scores(fit.examples.items[:, :2])[used]
    joints = np.vstack([np.zeros(terms.shape[1]), np.cumsum(terms, axis=0)])
    return Chain(used, joints, fit.examples.items.shape[1])


def _caption(fit: Fit, totals: tuple[float, float], drawn: int) -> str:
    model_type, total = fit.model_type, len(fit.alpha)
    parts = [f"α > 0 for {np.count_nonzero(fit.alpha):,} of {count(total, model_type.example_noun)}."]
    if not has_two_signs(model_type) or abs(totals[1] - totals[0]) <= 1e-9 * max(totals):
        parts.append(model_type.balance_note.format(total=number(totals[1])))
    else:
        parts.append(
            f"Σ{model_type.coefficient_symbol} is {number(totals[1] - totals[0])}; it is 0 at the optimum."
        )
    if fit.w is None:
        parts.append("With this kernel w lies in feature space, so its terms are not drawn.")
    elif len(fit.w) > 2:
        parts.append(f"Of w's {len(fit.w):,} coordinates the first two are drawn.")
    if fit.w is not None and fit.preprocessor.changes_units:
        parts.append(f"w and x are in {fit.preprocessor.units_name}.")
    if drawn < total:
        parts.append(f"A sample of {drawn:,} is drawn.")
    return " ".join(parts)


def dual_picture(outcome: Outcome) -> DualPicture:
    fit = model_of(outcome)
    if not fit.has_support:
        if not solver_of(fit.settings).is_exact:
            raise InputError("sgd works on w itself and has no α. Choose the smo solver to see the dual.")
        raise InputError("The square loss has no support vectors. Choose the epsilon loss to see the dual.")
    rows, signed = example_rows(outcome), signed_alpha(fit)
    numbers = 1 + (np.arange(len(rows)) if outcome.model_type.has_pairs else rows[:, 0])
    labels = fit.examples.targets > 0 if outcome.model_type.has_classes else signed > 0
    labels &= has_two_signs(outcome.model_type)
    support = sample(np.flatnonzero(signed), 3 * MOST_DRAWN // 4 if len(rows) > MOST_DRAWN else MOST_DRAWN)
    drawn = np.union1d(support, sample(np.flatnonzero(signed == 0), MOST_DRAWN - len(support)))
    ids = outcome.scene.points.ids[rows]
    dots = Dots(np.column_stack([numbers, signed]), ids, labels.astype(np.int64), signed == 0, drawn)
    uppers = fit.upper[fit.upper > 0]
    bound = model_type_of(fit.equivalent).alpha_bound(fit.equivalent)
    limit = bound if np.isfinite(bound) and (uppers == bound).all() else None
    totals = float(np.maximum(-signed, 0).sum()), float(np.maximum(signed, 0).sum())
    chain = None if fit.w is None else _chain(fit, signed)
    return DualPicture(outcome.model_type, dots, limit, totals, chain, _caption(fit, totals, len(drawn)))
