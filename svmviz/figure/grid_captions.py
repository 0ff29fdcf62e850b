"""A grid search in words, for the heat map and the command line."""

from svmviz.draw.numerals import number
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import ModelType
from svmviz.engine.selection.folds import LEAVE_ONE_OUT
from svmviz.engine.selection.grid import Cell, Grid
from svmviz.engine.sigma import sigma_of


def error_title(grid: Grid, model_type: ModelType) -> str:
    if isinstance(grid.validation, TrainingSet):
        return f"test {model_type.error_name}"
    method = (
        "leave-one-out" if grid.validation == LEAVE_ONE_OUT else f"{grid.validation}-fold cross-validated"
    )
    return f"{method} {model_type.error_name}"


def cell_title(grid: Grid, cell: Cell, by_sigma: bool) -> str:
    """Such as “C = 1, σ = 0.1 (γ = 50)”."""
    C, gamma = grid.Cs[cell[0]], grid.gammas[cell[1]]
    parts = [] if C is None else [f"C = {number(C)}"]
    if gamma is not None:
        widths = f"γ = {number(gamma)}", f"σ = {number(sigma_of(gamma))}"
        parts.append(f"{widths[by_sigma]} ({widths[not by_sigma]})")
    return ", ".join(parts)


def tie_sentence(grid: Grid) -> str:
    others = len(grid.lowest) - 1
    return "" if others < 1 else "A later cell ties." if others == 1 else f"{others} later cells tie."
