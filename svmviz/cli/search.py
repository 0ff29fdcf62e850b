"""`svmviz search`: the plan that the flags ask for, and its results as a table or as JSON."""

import json
import math
from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.cli import terminal
from svmviz.cli.arguments import flag_of
from svmviz.draw.numerals import number
from svmviz.engine.selection.cross_validation import fold_settings
from svmviz.engine.selection.folds import FOLDS
from svmviz.engine.selection.plan import TEST, Plan, Sweep, check_size, checked_values
from svmviz.engine.sigma import gamma_of
from svmviz.engine.training.applicability import has_c, has_gamma
from svmviz.errors import InputError
from svmviz.report import sweep_captions as captions
from svmviz.scene.scene import Scene
from svmviz.scene.sweeps import sweep_of
from svmviz.scene.training import held_out_split, training_split
from svmviz.scene.value_lists import parse_values, parse_varied

_LISTS = {"Cs": "C", "gammas": "gamma", "sigmas": "sigma"}  # the flags that are short for --vary


def _varied(options: Namespace) -> dict[str, tuple[float, ...]]:
    given = [
        (f"--{flag}", name, values)
        for flag, name in _LISTS.items()
        if (values := parse_values(getattr(options, flag) or "", f"--{flag}"))
    ]
    given += [(f"--vary {name}", name, values) for name, values in map(parse_varied, options.vary or ())]
    if not given:
        raise InputError("Give the values to try, such as --vary C=0.1,1,10 --vary gamma=0.1,1.")
    varied = {}
    for flag, name, values in given:
        if name in varied:
            raise InputError(f"The values of {name} are given twice.")
        for fixed in ("gamma", "sigma") if name in ("gamma", "sigma") else (name,):
            if getattr(options, fixed, None) is not None:
                raise InputError(f"Give {flag} or {flag_of(fixed)}, not both.")
        varied[name] = checked_values(name, values)
    return varied


def plan_of(options: Namespace) -> Plan:
    """Checked early, because reading the file may take long."""
    if options.on == TEST and options.folds:
        raise InputError("--folds is for --on cv, not for --on test.")
    plan = Plan(
        _varied(options),
        options.score or "error",
        TEST if options.on == TEST else options.folds or FOLDS,
        1 if options.repeats is None else options.repeats,
        measures_training=bool(options.vary or options.score or options.repeats),
    )
    check_size(plan)
    return plan


def _with_c_and_gamma(plan: Plan, scene: Scene, options: Namespace) -> Plan:
    """The table of --Cs, --gammas and --sigmas always has C down and γ across, if the model has them."""
    settings, varied = scene.settings, dict(plan.varied)
    if has_c(settings):
        varied = {"C": (settings.C,)} | varied
    if has_gamma(settings) and varied.keys().isdisjoint(("gamma", "sigma")):
        gamma = float(fold_settings(settings, training_split(scene).examples).gamma)
        varied |= {"sigma": (options.sigma,)} if options.sigma else {"gamma": (gamma,)}
    return replace(plan, varied=varied)


def run(scene: Scene, plan: Plan, options: Namespace) -> Sweep:
    if (test := held_out_split(scene)) is None and plan.validation == TEST:
        raise InputError("--on test needs test points. Add a file of them with --test.")
    if test and not options.on:
        terminal.tell("The test points take no part in cross-validation; --on test scores by them instead.")
    with terminal.progress("Searching") as show_progress:
        for sweep in sweep_of(scene, plan if options.vary else _with_c_and_gamma(plan, scene, options)):
            show_progress(sweep.progress)
    if sweep.best is None:
        raise InputError(f"The {captions.score_title(sweep)} is undefined: it needs points of each class.")
    for note in filter(None, (sweep.note, captions.edge_sentence(sweep))):
        terminal.tell(note)
    return sweep


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _columns(sweep: Sweep) -> dict[str, Any]:
    """What is listed for each cell."""
    own = {name: sweep.mean(name) for name in ("training_score", "support_vectors")}
    return {"score": sweep.scores, "sd": sweep.sd, **own, "wins": sweep.wins}


def _cells_json(sweep: Sweep) -> dict[str, Any]:
    plan, columns, cells = sweep.plan, _columns(sweep), {}
    for cell in np.ndindex(plan.shape):
        values = plan.values_at(cell) | {name: column[cell].item() for name, column in columns.items()}
        if values["support_vectors"] % 1 == 0:
            values["support_vectors"] = int(values["support_vectors"])
        cells[cell] = {name: _finite(value) for name, value in values.items()}
    assert sweep.best is not None
    summary = {"varied": list(plan.varied), "scoring": plan.score, "repeats": plan.repeats}
    return {**summary, "best": cells[sweep.best], "cells": list(cells.values())}


def _errors_json(sweep: Sweep) -> dict[str, Any]:
    """The keys of --Cs, --gammas and --sigmas."""
    varied = sweep.plan.varied
    Cs = [_finite(C) for C in varied.get("C", ())] or [None]
    gammas = [*map(gamma_of, varied.get("sigma", ())), *map(_finite, varied.get("gamma", ()))] or [None]
    row, column = divmod(int(np.ravel_multi_index(sweep.ties[0], sweep.plan.shape)), len(gammas))
    errors = [list(map(_finite, each)) for each in sweep.scores.reshape(len(Cs), -1).tolist()]
    best = {"C": Cs[row], "gamma": gammas[column]}
    return {"best": best, "error": errors[row][column], "Cs": Cs, "gammas": gammas, "errors": errors}


def as_json(sweep: Sweep, options: Namespace, bayes_rate: float | None) -> str:
    found = _cells_json(sweep) if sweep.plan.measures_training else {}
    if not options.vary and sweep.plan.score == "error":
        found |= _errors_json(sweep)
    if options.vary and bayes_rate is not None:
        found["bayes_error"] = bayes_rate
    return json.dumps(found, allow_nan=False)


def _starred(sweep: Sweep) -> list[str]:
    """The score of each cell in reading order, with a star on the best."""
    texts = {cell: captions.score_text(sweep, score) for cell, score in np.ndenumerate(sweep.scores)}
    return ["*" * (cell == sweep.best) + text for cell, text in texts.items()]


def _matrix(sweep: Sweep) -> list[list[str]]:
    """The first setting goes down and the second across. Of a single one, only C goes down."""
    varied = list(sweep.plan.varied.items())
    down = varied.pop(0) if len(varied) == 2 or varied[0][0] == "C" else None
    titles = [f"{captions.symbol(down[0])} = {number(value)}" for value in down[1]] if down else [""]
    across = [captions.spellings(sweep, name, value) for name, values in varied for value in values]
    headings = [[own, *(number(each[own]) for each in across)] for own in (across[0] if across else ())]
    scores = np.reshape(_starred(sweep), (len(titles), -1)).tolist()
    return headings + [[title, *row] for title, row in zip(titles, scores, strict=True)]


def _curve(sweep: Sweep) -> list[list[str]]:
    """A row for each value of the one setting that has several."""
    name, values = max(sweep.plan.varied.items(), key=lambda entry: len(entry[1]))
    flat = {key: column.ravel().tolist() for key, column in _columns(sweep).items()}
    columns = {
        captions.symbol(name): list(map(number, values)),
        captions.score_name(sweep): _starred(sweep),
        "sd": [captions.score_text(sweep, sd) for sd in flat["sd"]],
        "training": [captions.score_text(sweep, score) for score in flat["training_score"]],
        "support vectors": list(map(number, flat["support_vectors"])),
    }
    if sweep.plan.repeats > 1:
        columns["wins"] = list(map(str, flat["wins"]))
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def lines(sweep: Sweep, bayes_rate: float | None) -> list[str]:
    """The cells are in the order given, so that a tie goes to the first in reading order."""
    plan, best = sweep.plan, sweep.ties[0]
    rows = _curve(sweep) if plan.measures_training and sweep.scores.size in plan.shape else _matrix(sweep)
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [row[0].ljust(first) + "".join(map(str.rjust, row[1:], (2 + w for w in widths))) for row in rows]
    score = f"{captions.score_title(sweep)} {captions.score_text(sweep, sweep.scores[best])}"
    if plan.repeats > 1:
        spread = captions.score_text(sweep, sweep.sd[best])
        score += f" ± {spread}. It wins {sweep.wins[best]:,} of {plan.repeats:,} repeats"
    summary = f"* Best is {captions.cell_title(sweep, best)}: {score}. {captions.tie_sentence(sweep)}"
    bayes = [] if bayes_rate is None else [f"The Bayes rate is {captions.score_text(sweep, bayes_rate)}."]
    return [*table, "", *bayes, summary.rstrip()]
