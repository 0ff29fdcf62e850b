"""The background jobs of the views of C. A job that does not apply gives a sentence that says why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from svmviz.draw.viewport import Viewport
from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.selection.c_path import CPath, c_path
from svmviz.engine.selection.folds import FOLDS, FoldCount
from svmviz.engine.selection.grid import Grid, default_gammas, grid_search
from svmviz.engine.settings import Settings
from svmviz.engine.sigma import gamma_of, sigma_of
from svmviz.engine.training.applicability import has_c, has_gamma, require_c
from svmviz.figure.figure import Figure
from svmviz.figure.value_lists import parse_values
from svmviz.live.job import Progress, Steps
from svmviz.live.pipeline import Pipeline, Request
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.scene.training import NothingToLearn, held_out_split, training_split

# Round values, so that a click leaves a number that is easy to read in the controls.
PATH_CS = [float(f"{10 ** (step / 5):.2g}") for step in range(-15, 31)]
GRID_CS = [float(f"{10 ** (step / 2):.1g}") for step in range(-4, 7)]
_LEAST_PROGRESS = 0.003  # that is worth drawing a chart again
TOO_FEW = "There are too few examples to cross-validate."

Table = TypeVar("Table", CPath, Grid)


@dataclass(frozen=True, eq=False)
class Study(Generic[Table]):
    table: Table
    scene: Scene  # that it was computed on, which may be a sample
    note: str  # says so


@dataclass(frozen=True)
class SearchRequest:
    """The grid that the user asks for. An empty list stands for the usual values."""

    Cs: str = ""  # as typed
    widths: str = ""  # the values of γ or σ
    by_sigma: bool = False
    folds: FoldCount = FOLDS
    on_test: bool = False  # whether the test points score a cell, in place of the folds
    all_points: bool = False  # whether a large scene is not sampled


def problem_without(scene: Scene, *names: str) -> object:
    """A value that changes whenever the model does, unless that is by the settings named."""
    settings = replace(scene.settings, **dict.fromkeys(names, 1.0))  # type: ignore[arg-type]
    return settings, scene.points, scene.pairs, scene.class_weights, scene.class_names


def _reporting(tables: Iterator[Table], scene: Scene, note: str) -> Steps:
    study = None
    for table in tables:
        is_new = (
            table.progress > (study.table.progress + _LEAST_PROGRESS if study else 0) or table.progress == 1
        )
        study = Study(table, scene, note) if is_new else study
        yield Progress(table.progress, study) if is_new else None
    return study


def path_job(scene: Scene) -> Steps:
    scene, note = sampled(scene)
    try:
        examples, test = training_split(scene).examples, held_out_split(scene)
    except NothingToLearn as reason:
        return str(reason)
    paths = c_path(examples, scene.settings, PATH_CS, test.examples if test else None)
    if note:  # where C stops mattering for a sample says nothing of all the points
        paths = (replace(path, plateau=None) if path.plateau else path for path in paths)
    return (yield from _reporting(paths, scene, note))


def _gammas(request: SearchRequest, examples: TrainingSet, settings: Settings) -> Sequence[float]:
    typed = parse_values(request.widths, "σ" if request.by_sigma else "γ")
    if not request.by_sigma:
        return typed or default_gammas(examples, settings)
    usual = (float(f"{sigma_of(gamma):.1g}") for gamma in reversed(default_gammas(examples, settings)))
    return [gamma_of(sigma) for sigma in typed or usual]


def grid_job(scene: Scene, request: SearchRequest) -> Steps:
    scene, note = (scene, "") if request.all_points else sampled(scene)
    settings, examples, test = scene.settings, training_split(scene).examples, held_out_split(scene)
    if request.on_test and test is None:
        return "There are no test points. Hold some out or add a file of them, in the Data menu."
    Cs = (parse_values(request.Cs, "C") or GRID_CS) if has_c(settings) else ()
    gammas = _gammas(request, examples, settings) if has_gamma(settings) else ()
    validation = test.examples if test and request.on_test else request.folds
    return (yield from _reporting(grid_search(examples, settings, Cs, gammas, validation), scene, note))


def compare_job(scene: Scene, panes: Sequence[tuple[Pipeline, float, Viewport]], fine: bool) -> Steps:
    """A figure for each C, coarse until all are solved, and the note on sampling."""
    require_c(scene.settings)
    scene, note = sampled(replace(scene, ghosts=(), layers={**scene.layers, "slack_values": False}))
    requests = [Request(replace(scene, settings=replace(scene.settings, C=C)), view) for _, C, view in panes]
    solved = False
    while True:
        figures: list[Figure] = []
        for (pipeline, *_), request in zip(panes, requests, strict=True):
            figures.append((yield from pipeline.figure(request, solved)))
        if solved or not fine:
            return figures, note
        running = [bool(each.outcome.fit and each.outcome.fit.status == "running") for each in figures]
        solved = not any(running)
        yield Progress(running.count(False) / (len(running) + 1), (figures, note))
