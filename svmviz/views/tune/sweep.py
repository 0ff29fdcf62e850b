"""The views of a sweep of one or two settings: as curves, as a heat map, or as whichever suits it."""

import math
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import ClassVar, Literal

from svmviz.draw.layout import Column, Part, Tiles
from svmviz.draw.numerals import count, shortened
from svmviz.draw.text import heading
from svmviz.engine.ranges import Integer
from svmviz.engine.selection.folds import FOLDS, LEAVE_ONE_OUT
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.selection.plan import TEST, TRAIN_SIZE, Plan, check_size, why_not_scored
from svmviz.engine.training.applicability import has_gamma
from svmviz.errors import InputError
from svmviz.live.job import Steps
from svmviz.report.sweep_captions import is_percentage, symbol
from svmviz.tasks.base import task_of
from svmviz.views.controls import Button, Check, Choice, Control, Number, Option
from svmviz.views.registry import register
from svmviz.views.tune.curves import MOST_IN_FAMILY, CurvePanel, stacked
from svmviz.views.tune.heat_map import HeatChart, present_cell
from svmviz.views.tune.play import SweepAnimation
from svmviz.views.tune.series import KEYS, SCORE, WINS, Series, read_at_cursor, series_of
from svmviz.views.tune.study import Study, study_job
from svmviz.views.tune.variables import problem_without
from svmviz.views.tune.varying import VaryingView, VaryOptions
from svmviz.views.view import Surroundings

_SCORINGS = {
    "cv": Option("k folds", "Each of k parts of the training points is predicted by a model of the others."),
    LEAVE_ONE_OUT: Option("leave-one-out", "Each training point is predicted by a model of all the others."),
    TEST: Option("test points", "The score on the test points, such as a file's validation rows."),
}
_FOLD_COUNTS, _REPEAT_COUNTS = Integer(2, 100), Integer(1, 10_000)
_FEW_CURVES = 4  # a second setting with no more values gives a family of curves in the view `sweep`


@dataclass(frozen=True)
class SweepOptions(VaryOptions):
    CURVES: ClassVar = KEYS
    score: Literal["error", "balanced", "f1", "auc"] = "error"
    on: Literal["cv", "loo", "test"] = "cv"
    folds: int = FOLDS
    repeats: int = 1
    curves: tuple[str, ...] = ()  # keys of the series to show; with none, the view chooses
    all_points: bool = False  # whether a large scene is not sampled


class SweepView(VaryingView[Study]):
    name, title = "sweep", "Sweep"
    summary = "The score against one setting, or against two"
    listed = live = False
    refresh_seconds, most_varied, area = 0.03, 2, 430 * 470
    options = SweepOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.play = SweepAnimation(self.document)
        self.play.toggled.connect(self.redraw)
        self._panel = cache(partial(CurvePanel, self.document))  # by name, since they take the pointer
        self._heat_chart = cache(partial(HeatChart, self.document))
        self._heat_charts: list[HeatChart] = []
        self._shows_scoring = False

    def draws_curves(self, shape: tuple[int, ...]) -> bool:
        """Or else a heat map."""
        return len(shape) == 1 or shape[1] <= _FEW_CURVES < shape[0]

    def default_curves(self, is_path: bool) -> list[str]:
        return [SCORE, WINS] if is_path else [SCORE]

    @property
    def study(self) -> Study | None:
        """The result, unless it is out of date."""
        return None if self.work.stale else self.work.result

    @property
    def _is_path(self) -> bool:
        return len(self.typed) == 1 and self.draws_curves((1,))

    @property
    def _plan(self) -> Plan:
        """With no values yet. A path measures everything, so that showing a curve computes nothing."""
        options = self.options
        validation = options.folds if options.on == "cv" else options.on
        measures_training = self._is_path or bool({*options.curves} - {SCORE, WINS})
        return Plan({}, options.score, validation, options.repeats, measures_training)

    def inputs(self) -> object:
        scene, request = self.document.scene, (self.typed, self._plan, self.options.all_points)
        return problem_without(scene, self.varied), scene.recipe, scene.threshold, request

    def job(self) -> Steps:
        plan = replace(self._plan, varied=self.typed_values())
        _FOLD_COUNTS.check("folds", self.options.folds)
        check_size(plan)
        if unknown := [key for key in self.options.curves if key not in KEYS]:
            raise InputError(
                f"There is no curve “{shortened(unknown[0], 40)}”. The curves are {', '.join(KEYS)}."
            )
        if len(plan.shape) > 1 and plan.shape[1] > MOST_IN_FAMILY and self.draws_curves(plan.shape):
            raise InputError(
                f"A family has at most {MOST_IN_FAMILY} curves. For more values, use the heat map."
            )
        return study_job(self.document.scene, plan, self.options.all_points, self._is_path)

    def stop(self) -> None:
        self.play.pause()

    def _shown_series(self, offered: list[Series], is_path: bool) -> list[Series]:
        keys = {*(self.options.curves or self.default_curves(is_path))}
        if "test_error" in keys and all(series.key != "test_error" for series in offered):
            keys.add(SCORE)  # which is then the test error
        possible = [series for series in offered if not series.absent]
        return [series for series in possible if series.key in keys] or possible[:1]

    def _series(self, study: Study) -> list[Series]:
        return self._shown_series(series_of(study.scene, study.sweep.plan), study.is_path)

    def content(self, study: Study) -> Part:
        self._heat_charts = []
        if self.draws_curves(study.sweep.plan.shape):
            return stacked(self._panel, study, self._series(study), self._readings(study)[0])
        tiles = []
        for series in self._series(study):
            self._heat_charts.append(chart := self._heat_chart(series.key).show(study, series))
            unit = " (%)" * (series.axis == "score" and is_percentage(study.sweep))
            tiles.append(Column(heading(series.title + unit), chart, gap=2))
        return Tiles(*tiles)

    def _readings(self, study: Study) -> tuple[dict[str, str], str]:
        return read_at_cursor(study, self._series(study), self.outcome, self.document.scene)

    def caption(self, study: Study) -> str:
        plan, sentences = study.sweep.plan, ["Cancelled." * self.work.cancelled, *study.notes()]
        shows_score = any(series.key == SCORE for series in self._series(study))
        best = " ".join(filter(None, study.best_sentences())) if shows_score or not plan.validation else ""
        if self.draws_curves(plan.shape):
            has_band = plan.repeats > 1 or (study.is_path and isinstance(plan.validation, int))
            over = count(plan.repeats, "repeat") if plan.repeats > 1 else "the folds"
            band = f"The band is ± one standard deviation over {over}." * (shows_score and has_band)
            sentences += [best, band, self._readings(study)[1]]
        else:
            sentences.append(best and f"★ {best}")
            if study.bayes_rate is not None:
                sentences.append(f"The Bayes rate is {study.score_text(study.bayes_rate)}.")
            if present_cell(study, self.document.scene):
                sentences.append("The frame marks the present model.")
        return " ".join(filter(None, sentences))

    def hint(self) -> str:
        for chart in self._heat_charts:
            if cell := chart.pointed_cell:
                return chart.study.cell_sentence(cell)
        if self.varied == [TRAIN_SIZE] or (self.varied[0] == TRAIN_SIZE and not self._heat_charts):
            return ""
        if self._heat_charts:
            return "To apply a cell, click it, or use the arrow keys and Enter."
        return f"To change {symbol(self.varied[0])}, drag in a plot or press the arrow keys."

    def controls(self) -> list[Control]:
        """Curves need the room, so there the scoring is shown on request."""
        if not self.draws_curves((1,)):
            return [*self.vary_controls(), *self._scoring_controls(), *self._commands()]
        about = "Choose the score, the folds and the repeats."
        more = Check("scoring_shown", "Scoring", about, self._shows_scoring, self._show_scoring)
        scoring = self._scoring_controls() if self._shows_scoring else []
        return [*self.vary_controls(), *self._commands(), more, *scoring]

    def _show_scoring(self, shown: bool) -> None:
        self._shows_scoring = shown
        self.redraw()

    def _scoring_controls(self) -> list[Control]:
        options, model_type = self.options, self.document.scene.model_type
        scores = {
            name: Option(score.title or task_of(model_type).error_name, "", why_not_scored(name, model_type))
            for name, score in SCORES.items()
        }
        score = Choice(
            "score", "Score", "What a model is scored by", options.score, scores, partial(self._set, "score")
        )
        scoring = Choice(
            "scoring",
            "Score by",
            "Which points are held out",
            options.on,
            _SCORINGS,
            partial(self._set, "on"),
        )
        controls: list[Control] = [
            replace(score, labelled=False, grows=True, new_line=True),
            replace(scoring, labelled=False, grows=True),
        ]
        if options.on == "cv":
            enter = partial(self._set_count, "folds", _FOLD_COUNTS)
            controls.append(Number("folds", "k", "The number of folds", options.folds, enter))
        about = "How many times the folds are shuffled, or generated points are drawn, anew"
        enter = partial(self._set_count, "repeats", _REPEAT_COUNTS)
        return [*controls, Number("repeats", "Repeats", about, options.repeats, enter)]

    def _set(self, name: str, value: object) -> None:
        self.set(**{name: value})

    def _set_count(self, name: str, allowed: Integer, value: float) -> None:
        allowed.check(name, whole := allowed.convert(value))
        self._set(name, whole)

    def _commands(self) -> list[Control]:
        study, work = self.study, self.work
        controls: list[Control] = [self._curve_choice()]
        if self.options.on == TEST or SCORE in (self.options.curves or [SCORE]):
            about, can_go = "Use the values that have the best score.", bool(study and study.best_settings)
            controls.append(Button("best", "Go to best", about, self._go_to_best, enabled=can_go))
        if self.draws_curves(work.result.sweep.plan.shape if work.result else (1,)):
            about = "Raise the setting slowly from small to large. Undo restores it."
            can_play = self.play.playing or bool(study and self.varied[0] != TRAIN_SIZE)
            title = "Pause" if self.play.playing else "Play"
            controls.append(Button("play", title, about, self._toggle_play, title.lower(), enabled=can_play))
        if work.cancelled:
            controls.append(
                Button("cancel", "Start again", "Compute all the values.", work.restart, "refresh")
            )
        else:
            about = "Stop, and keep the values that are known."
            controls.append(Button("cancel", "Cancel", about, work.cancel, "close", enabled=work.busy))
        if self.options.all_points or (work.result and work.result.note):
            about, is_on = "Use all the points and not a sample. It takes longer.", self.options.all_points
            controls.append(
                Check("all_points", "All points", about, is_on, lambda on: self.set(all_points=on))
            )
        return controls

    def _curve_choice(self) -> Choice:
        """A list in which a choice ticks or unticks a series."""
        offered = series_of(self.document.scene, self._plan)
        shown = [series.key for series in self._shown_series(offered, self._is_path)]
        options = {"": Option("Show…")} | {
            series.key: Option(
                f"{'☑' if series.key in shown else '☐'} {series.title}", series.explanation, series.absent
            )
            for series in offered
        }

        def toggle(key: str) -> None:
            if shown == [key]:
                raise InputError("One quantity must stay. Tick another first.")
            if key:
                self.set(curves=tuple(each for each in options if (each in shown) != (each == key)))

        about = "Tick the quantities to show"
        return Choice("curves", "Show", about, "", options, toggle, labelled=False, new_line=True, grows=True)

    def _go_to_best(self) -> None:
        if self.study and (settings := self.study.best_settings):
            self.document.configure(False, **settings)

    def _toggle_play(self) -> None:
        if self.play.playing:
            self.play.pause()
        elif self.study:  # it goes on for a decade into the plateau, to show that nothing changes there
            plateau = self.study.sweep.plateau
            self.play.start(self.study.x_axis, 10 * plateau.C if plateau and plateau.C else math.inf)


@register
class PathView(SweepView):
    name, title = "c_path", "Path"
    summary = "Errors, margin and objective for every C, or for every value of another setting"
    listed = True

    def draws_curves(self, shape: tuple[int, ...]) -> bool:
        return True

    def default_curves(self, is_path: bool) -> list[str]:
        if not is_path:
            return [SCORE]
        is_plain = self.varied == ["C"] and self.options.repeats == 1
        geometry = ["margin", "penalty_term", "loss_term"] if is_plain else []
        return ["training_error", SCORE, "test_error", WINS, "support", *geometry]


@register
class HeatMapView(SweepView):
    name, title = "heat_map", "Heat map"
    summary = "A grid search over C and γ, or over any two settings"
    listed = True
    refresh_seconds = 0.25  # it has no cursor that must follow a drag

    def default_names(self) -> list[str]:
        return super().default_names() + ["gamma"] * has_gamma(self.document.scene.settings)

    def draws_curves(self, shape: tuple[int, ...]) -> bool:
        return False

    def controls(self) -> list[Control]:
        scene, controls = self.document.scene, super().controls()
        if len(self.varied) == 1 and scene.points.kind == "numbers" and not has_gamma(scene.settings):
            use = partial(self.document.configure, kernel="rbf")
            controls.append(Button("use_rbf", "Use the rbf kernel", "The most common kernel with a γ.", use))
        return controls


register(SweepView)  # last, so that the group opens with the path
