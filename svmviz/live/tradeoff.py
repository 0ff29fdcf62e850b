"""The background jobs of the views of C. A job that does not apply gives a sentence that says why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from svmviz.engine.applicability import require_c
from svmviz.engine.kernels.build import parameters
from svmviz.engine.selection.c_path import CPath, c_path
from svmviz.engine.selection.grid import Grid, c_gamma_grid, default_gammas
from svmviz.figure.captions import shortened
from svmviz.figure.figure import Figure
from svmviz.figure.viewport import Viewport
from svmviz.live.job import Progress, Steps
from svmviz.live.pipeline import Pipeline, Request
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.scene.training import NothingToLearn, held_out_split, training_split

# Round values, so that a click leaves a number that is easy to read in the controls.
PATH_CS = [float(f"{10 ** (step / 5):.2g}") for step in range(-15, 31)]
GRID_CS = [float(f"{10 ** (step / 2):.1g}") for step in range(-4, 7)]
TOO_FEW = "There are too few examples to cross-validate."

Table = TypeVar("Table", CPath, Grid)


@dataclass(frozen=True, eq=False)
class Study(Generic[Table]):
    table: Table
    scene: Scene  # that it was computed on, which may be a sample
    note: str  # says so


def problem_without(scene: Scene, *names: str) -> object:
    """A value that changes whenever the model does, unless that is by the settings named."""
    settings = replace(scene.settings, **dict.fromkeys(names, 1.0))  # type: ignore[arg-type]
    return settings, scene.points, scene.pairs, scene.class_weights, scene.class_names


def _reporting(tables: Iterator[Table], scene: Scene, note: str) -> Steps:
    study = None
    for table in tables:
        is_new = table.progress > 0 and (study is None or table is not study.table)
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


def grid_job(scene: Scene) -> Steps:
    if "gamma" not in parameters(scene.settings.kernel):
        return f"The kernel {shortened(scene.settings.kernel, 60)} takes no γ from the controls."
    scene, note = sampled(scene)
    try:
        examples = training_split(scene).examples
    except NothingToLearn as reason:
        return str(reason)
    gammas = [float(f"{gamma:.1g}") for gamma in default_gammas(examples, scene.settings)]
    study = yield from _reporting(c_gamma_grid(examples, scene.settings, GRID_CS, gammas), scene, note)
    return study if study.table.folds else TOO_FEW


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
