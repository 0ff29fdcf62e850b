"""A sweep in words, for its views and the command line."""

import math
import re

from svmviz.draw.numerals import number
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.selection.folds import LEAVE_ONE_OUT
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.selection.plan import TEST, Cell, Sweep
from svmviz.engine.sigma import gamma_of, sigma_of
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.tasks.base import task_of


def symbol(name: str) -> str:
    """Such as γ for gamma. A setting with no letter of its own keeps its name."""
    title = PARAMETERS[name].title if name in PARAMETERS else name
    return title if len(title) == 1 and title != "c" else name


def score_name(sweep: Sweep) -> str:
    return SCORES[sweep.plan.score].title or task_of(model_type_of(sweep.settings)).error_name


def score_title(sweep: Sweep) -> str:
    """Such as “5-fold cross-validated error”."""
    validation = sweep.plan.validation
    methods = {TEST: "test", LEAVE_ONE_OUT: "leave-one-out"}
    title = f"{methods.get(str(validation), f'{validation}-fold cross-validated')} {score_name(sweep)}"
    if sweep.plan.threshold and not SCORES[sweep.plan.score].ranks:
        return f"{title} (threshold {number(sweep.plan.threshold)})"
    return title


def is_percentage(sweep: Sweep) -> bool:
    return SCORES[sweep.plan.score].is_error and task_of(model_type_of(sweep.settings)).error_is_share


def score_text(sweep: Sweep, score: float) -> str:
    if not (math.isfinite(score) and task_of(model_type_of(sweep.settings)).error_is_share):
        return number(score)
    return f"{score:.3%}" if is_percentage(sweep) else f"{score:.4f}"


def spellings(sweep: Sweep, name: str, value: float) -> dict[str, float]:
    """The value by its symbol and, where it is the width of a Gaussian, also as σ or γ."""
    if name == "sigma":
        return {"σ": value, "γ": gamma_of(value)}
    if name == "gamma" and re.search(r"\b(rbf|gaussian)\b", sweep.settings.kernel):
        return {"γ": value, "σ": sigma_of(value)}
    return {symbol(name): value}


def cell_title(sweep: Sweep, cell: Cell) -> str:
    """Such as “C = 1, σ = 0.1 (γ = 50)”."""
    parts = []
    for name, value in sweep.plan.values_at(cell).items():
        first, *others = (f"{own} = {number(each)}" for own, each in spellings(sweep, name, value).items())
        parts.append(first + "".join(f" ({other})" for other in others))
    return ", ".join(parts)


def tie_sentence(sweep: Sweep) -> str:
    others = len(sweep.ties) - 1
    return "" if others < 1 else "A later cell ties." if others == 1 else f"{others} later cells tie."


def edge_sentence(sweep: Sweep) -> str:
    """Empty until the sweep is done."""
    if sweep.progress < 1 or not sweep.edges:
        return ""
    ends = " and ".join(f"the {end} {symbol(name)}" for name, end in sweep.edges.items())
    return f"The best cell is on the edge of the grid, at {ends}: values beyond it may do better."
