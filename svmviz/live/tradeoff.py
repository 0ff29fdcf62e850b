"""The background jobs of the views that vary a setting. One that does not apply gives a sentence on why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from svmviz.draw.viewport import Viewport
from svmviz.engine.selection.folds import FOLDS, FoldCount, Folds
from svmviz.engine.selection.plan import TEST, TRAIN_SIZE, Plan, Sweep
from svmviz.engine.training.applicability import has_c, has_gamma, require_c
from svmviz.figure.figure import Figure
from svmviz.figure.value_lists import parse_values
from svmviz.live.job import Progress, Steps
from svmviz.live.pipeline import Pipeline, Request
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.scene.sweeps import sweep_of, usual_values
from svmviz.scene.training import NothingToLearn, held_out_split, training_split

# Round values, so that a click leaves a number that is easy to read in the controls.
PATH_CS = [float(f"{10 ** (step / 5):.2g}") for step in range(-15, 31)]
_LEAST_PROGRESS = 0.003  # that is worth drawing a chart again
TOO_FEW = "There are too few examples to cross-validate."


@dataclass(frozen=True, eq=False)
class Study:
    sweep: Sweep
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


def sweep_job(scene: Scene, plan: Plan, all_points: bool = False) -> Steps:
    """Streams a `Study`. A large scene is sampled, unless `all_points` or the plan varies train_size."""
    scene, note = (scene, "") if all_points or TRAIN_SIZE in plan.varied else sampled(scene)
    if plan.validation == TEST and held_out_split(scene) is None:
        return "There are no test points. Hold some out or add a file of them, in the Data menu."
    if note:  # where C stops mattering for a sample says nothing of all the points
        plan = replace(plan, finds_plateau=False)
    study = None
    for sweep in sweep_of(scene, plan):
        least = study.sweep.progress + _LEAST_PROGRESS if study else 0
        is_new = sweep.progress > least or sweep.progress == 1
        study = Study(sweep, scene, note) if is_new else study
        yield Progress(sweep.progress, study) if is_new else None
    return study


def path_job(scene: Scene) -> Steps:
    try:
        folds = len(Folds(training_split(scene).examples, scene.model_type))
    except NothingToLearn as reason:
        return str(reason)
    require_c(scene.settings)
    plan = Plan({"C": PATH_CS}, validation=FOLDS if folds else None, finds_plateau=True)
    return (yield from sweep_job(scene, plan))


def grid_job(scene: Scene, request: SearchRequest) -> Steps:
    """C against γ or σ, of which the model may have only one."""
    settings, varied = scene.settings, {}
    if has_c(settings):
        varied["C"] = parse_values(request.Cs, "C") or usual_values(scene, "C")
    if has_gamma(settings):
        name, symbol = ("sigma", "σ") if request.by_sigma else ("gamma", "γ")
        varied[name] = parse_values(request.widths, symbol) or usual_values(scene, name)
    if not varied and scene.model_type.has_labels:
        return "There is nothing to vary: ν takes the place of C, and the kernel takes no γ."
    plan = Plan(varied, validation=TEST if request.on_test else request.folds, measures_training=False)
    return (yield from sweep_job(scene, plan, request.all_points))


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
