"""`svmviz search`: the values to try, and the table of errors in words and as JSON."""

import json
import math
from argparse import Namespace
from dataclasses import dataclass

from svmviz.cli import terminal
from svmviz.draw.numerals import number
from svmviz.engine.problems.model_type import ModelType
from svmviz.engine.selection.folds import FOLDS
from svmviz.engine.selection.grid import Grid, Validation, grid_search
from svmviz.engine.sigma import gamma_of, sigma_of
from svmviz.errors import InputError
from svmviz.figure.grid_captions import cell_title, error_title, tie_sentence
from svmviz.figure.value_lists import parse_values
from svmviz.scene.scene import Scene
from svmviz.scene.training import held_out_split, training_split

_CONFLICTS = (
    ("--Cs", "-C"),
    *((values, value) for values in ("--gammas", "--sigmas") for value in ("--gamma", "--sigma")),
)


@dataclass(frozen=True)
class Candidates:
    Cs: tuple[float, ...]
    gammas: tuple[float, ...]
    by_sigma: bool


def candidates(options: Namespace) -> Candidates:
    """Checked early, because reading the file may take long."""
    for flags in _CONFLICTS:
        if all(getattr(options, flag.lstrip("-")) is not None for flag in flags):
            raise InputError("Give {} or {}, not both.".format(*flags))
    if options.on == "test" and options.folds:
        raise InputError("--folds is for --on cv, not for --on test.")
    Cs, gammas, sigmas = (
        parse_values(getattr(options, name) or "", f"--{name}") for name in ("Cs", "gammas", "sigmas")
    )
    if not (Cs or gammas or sigmas):
        raise InputError("Give the values to try, such as --Cs 0.1,1,10 --gammas 0.1,1.")
    return Candidates(Cs, gammas or tuple(map(gamma_of, sigmas)), bool(sigmas or options.sigma))


def _validation(scene: Scene, options: Namespace) -> Validation:
    test = held_out_split(scene)
    if options.on == "test":
        if test is None:
            raise InputError("--on test needs test points. Add a file of them with --test.")
        return test.examples
    if test and not options.on:
        terminal.tell("The test points take no part in cross-validation; --on test scores by them instead.")
    return options.folds or FOLDS


def run(scene: Scene, tried: Candidates, options: Namespace) -> Grid:
    examples, validation = training_split(scene).examples, _validation(scene, options)
    with terminal.progress("Searching") as show_progress:
        for grid in grid_search(examples, scene.settings, tried.Cs, tried.gammas, validation):
            show_progress(grid.progress)
    if grid.note:
        terminal.tell(grid.note)
    return grid


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def as_json(grid: Grid) -> str:
    assert grid.best is not None
    best = {"C": _finite(grid.Cs[grid.best[0]]), "gamma": grid.gammas[grid.best[1]]}
    return json.dumps(
        {
            "best": best,
            "error": grid.errors[grid.best],
            "Cs": list(map(_finite, grid.Cs)),
            "gammas": grid.gammas,
            "errors": [list(map(_finite, row)) for row in grid.errors.tolist()],
        },
        allow_nan=False,
    )


def _error_text(error: float, model_type: ModelType) -> str:
    return f"{error:.3%}" if model_type.error_is_share and math.isfinite(error) else number(error)


def _headings(grid: Grid, by_sigma: bool) -> list[list[str]]:
    gammas = [gamma for gamma in grid.gammas if gamma is not None]
    rows = [["γ", *map(number, gammas)], ["σ", *(number(sigma_of(gamma)) for gamma in gammas)]]
    return (rows[::-1] if by_sigma else rows) if gammas else []


def lines(grid: Grid, model_type: ModelType, by_sigma: bool) -> list[str]:
    """A row for each C and a column for each γ, so that a tie goes to the first in reading order."""
    assert grid.best is not None
    headings = _headings(grid, by_sigma)
    rows = headings + [
        ["" if C is None else f"C = {number(C)}", *(_error_text(error, model_type) for error in errors)]
        for C, errors in zip(grid.Cs, grid.errors.tolist(), strict=True)
    ]
    rows[len(headings) + grid.best[0]][1 + grid.best[1]] = "*" + _error_text(
        grid.errors[grid.best], model_type
    )
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [row[0].ljust(first) + "".join(map(str.rjust, row[1:], (2 + w for w in widths))) for row in rows]
    title, error = error_title(grid, model_type), _error_text(grid.errors[grid.best], model_type)
    best = f"* Best is {cell_title(grid, grid.best, by_sigma)}: {title} {error}. {tie_sentence(grid)}"
    return [*table, "", best.rstrip()]
