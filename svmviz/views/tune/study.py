"""A sweep of the scene as a background job, and what its views read from it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.draw.numerals import count, number, percent
from svmviz.engine.selection.folds import Folds
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.selection.plan import TEST, TRAIN_SIZE, Cell, Plan, Sweep
from svmviz.engine.selection.sweep import WIDE_GAP
from svmviz.live.job import Progress, Steps
from svmviz.report import sweep_captions as captions
from svmviz.report.quantity import area_text, error_text
from svmviz.scene.sampling import sampled
from svmviz.scene.scene import Scene
from svmviz.scene.sweeps import bayes_rate, sweep_of, usual_values
from svmviz.scene.training import held_out_split, training_split
from svmviz.tasks.base import Task
from svmviz.views.tune.variables import ValueAxis

# Round values, so that a click leaves a number that is easy to read in the controls.
PATH_CS = [float(f"{10 ** (step / 5):.2g}") for step in range(-15, 31)]
_LEAST_PROGRESS = 0.003  # that is worth drawing a chart again


@dataclass(frozen=True, eq=False)
class Study:
    sweep: Sweep
    scene: Scene  # that it was computed on, which may be a sample
    note: str  # says so
    bayes_rate: float | None  # where it is known, and the score is the error
    is_path: bool  # of one setting, drawn as a curve

    @cached_property
    def x_axis(self) -> ValueAxis:
        """Of the first setting."""
        return ValueAxis(*next(iter(self.sweep.plan.varied.items())))

    def score_text(self, score: float, sd: float = np.nan) -> str:
        if np.isfinite(score + sd):
            return f"{self.score_text(score)} ± {self.score_text(sd).removesuffix('%')}"
        is_error = SCORES[self.sweep.plan.score].is_error
        return error_text(score, self.scene.model_type) if is_error else area_text(score)

    def cell_sentence(self, cell: Cell) -> str:
        sweep = self.sweep
        score = f"{captions.score_title(sweep)} {self.score_text(sweep.scores[cell])}"
        wins = f", the best in {sweep.wins[cell]} of {sweep.plan.repeats} repeats" * (sweep.plan.repeats > 1)
        return f"{captions.cell_title(sweep, cell)}: {score}{wins}."

    @cached_property
    def _ties(self) -> list[Cell]:
        """On a path they are in ascending order, and those where C no longer matters are left out."""
        sweep = self.sweep
        if not self.is_path:
            return sweep.ties
        (values,), onset = sweep.plan.varied.values(), sweep.plateau.C if sweep.plateau else np.inf
        ties = (cell for cell in sweep.ties if values[cell[0]] <= onset)
        return sorted(ties, key=lambda cell: values[cell[0]])

    @property
    def best(self) -> Cell | None:
        """Of several that tie, the first or, on a path, the middle one, which is the safest."""
        return self._ties[(len(self._ties) - 1) // 2 if self.is_path else 0] if self._ties else None

    @property
    def best_settings(self) -> dict[str, float]:
        """If all the best scores lie where C no longer matters, the least C that gives their model."""
        sweep = self.sweep
        if self.best is None and sweep.best and sweep.plateau:
            return {"C": min(C for C in sweep.plan.varied["C"] if sweep.plateau.C <= C)}
        return sweep.plan.settings_at(self.best) if self.best else {}

    def best_sentences(self) -> list[str]:
        sweep, best, ties = self.sweep, self.best, len(self._ties)
        if sweep.plan.validation is None:
            return ["There are too few examples to cross-validate."]
        if best is None and sweep.best:
            score = f"{captions.score_title(sweep)}, {self.score_text(sweep.scores[sweep.best])}"
            return [f"The best {score}, lies there. C = {number(self.best_settings['C'])} gives that model."]
        if best is None:
            return []
        first = f"Best{' so far' * (sweep.progress < 1)} is {self.cell_sentence(best)}"
        if self.is_path and ties > 1:
            return [first, f"It is the {'middle' if ties > 2 else 'smaller'} of {ties} values that tie."]
        if best != sweep.best:
            return [first]
        return [first, "" if self.is_path else captions.tie_sentence(sweep), captions.edge_sentence(sweep)]

    def notes(self) -> list[str]:
        sweep, notes = self.sweep, [self.note, self.sweep.note]
        if sweep.plateau:
            notes.append(sweep.plateau.sentence.replace(Task.plateau_words, self.scene.task.plateau_words))
        if unsolved := int(np.count_nonzero(sweep.mean("unsolved") > 0)):
            where = f"At {count(unsolved, 'value')}" if self.is_path else f"In {count(unsolved, 'cell')}"
            notes.append(
                f"{where} the solver stopped with a gap above {percent(WIDE_GAP)}, so they may be off."
            )
        return notes


def _completed(plan: Plan, scene: Scene, is_path: bool, is_sample: bool) -> Plan:
    """With the usual values where none were given. With too few examples, a path has no folds."""
    examples, is_c_path = training_split(scene).examples, is_path and "C" in plan.varied
    varied = {
        name: values or (PATH_CS if is_c_path else usual_values(scene, name))
        for name, values in plan.varied.items()
    }
    has_no_folds = is_path and plan.folds and not Folds(examples, scene.model_type)
    # Where C stops mattering for a sample, or for one draw of the points, says nothing of other points.
    finds_plateau = is_c_path and not is_sample and plan.repeats == 1
    validation = None if has_no_folds else plan.validation
    return replace(plan, varied=varied, validation=validation, finds_plateau=finds_plateau)


def study_job(scene: Scene, plan: Plan, all_points: bool, is_path: bool) -> Steps:
    """Streams a `Study`. A large scene is sampled, unless `all_points` or the plan varies train_size."""
    rate = bayes_rate(scene, plan)
    scene, note = (scene, "") if all_points or TRAIN_SIZE in plan.varied else sampled(scene)
    if plan.validation == TEST and held_out_split(scene) is None:
        return "There are no test points. Hold some out or add a file of them, in the Data menu."
    study = None
    for sweep in sweep_of(scene, _completed(plan, scene, is_path, bool(note))):
        least = study.sweep.progress + _LEAST_PROGRESS if study else 0
        is_new = sweep.progress > least or sweep.progress == 1
        study = Study(sweep, scene, note, rate, is_path) if is_new else study
        yield Progress(sweep.progress, study) if is_new else None
    return study
