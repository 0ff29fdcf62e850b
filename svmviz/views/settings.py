"""The controls of the model's settings, for the window's column, the presenter's bar and the web page."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from svmviz.draw.numerals import number
from svmviz.engine.problems.model_type import MODEL_TYPES, Baseline, ModelType, models_of
from svmviz.engine.ranges import Boolean, Expression, Options
from svmviz.engine.results.multiclass import Classes
from svmviz.engine.sigma import typed_as
from svmviz.engine.training.parameters import PARAMETERS, conflict
from svmviz.live.document import Document
from svmviz.live.events import Signal
from svmviz.report.nu import equivalent_sentence, shares_sentence
from svmviz.scene import edits, setting_controls
from svmviz.scene.comparisons import compare_with, compared
from svmviz.scene.generators import switch_task
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import CONTROL_GROUPS, SLIDERS
from svmviz.tasks.base import variant_of
from svmviz.views.controls import Check, Choice, Control, Note, Number, Option, Slider, options
from svmviz.views.kernel_choice import KernelChoice

USUAL = ("model", "multiclass", "kernel", "C", "solver")  # each stands for all the settings of its group
_WIDTHS = ("gamma", "sigma")  # two ways to write one setting

Setter = Callable[..., object]  # takes a value, and whether it is part of a gesture


def choose_model(document: Document, model: ModelType) -> None:
    """Switch to a model of any task, as one step of undo."""

    def change(scene: Scene) -> Scene:
        return edits.configure(switch_task(scene, model.name), **variant_of(model).settings)

    document.attempt(change, "change of model", replaces_data=model.name != document.scene.settings.task)


def _number(scene: Scene, name: str, value: float | str, setter: Setter) -> Number:
    parameter = PARAMETERS[name]
    scale = setting_controls.slider_scale(scene, name) if name in SLIDERS else None
    return Number(
        *(name, parameter.title, parameter.explanation, value, setter, scale, partial(setter, gesture=True)),
        words=parameter.words,
        new_line=True,
        grows=True,
    )


def baseline_controls(document: Document, baseline: Baseline) -> list[Control]:
    """Those of a classifier that the model is compared with."""

    def set_own(name: str, value: Any, gesture: bool = False) -> None:
        change = partial(compare_with, name=baseline.name, **{name: PARAMETERS[name].convert(value)})
        document.attempt(change, f"change of {PARAMETERS[name].title}", gesture=gesture)

    settings = compared(document.scene).get(baseline.name)
    return [
        _number(document.scene, name, getattr(settings, name), partial(set_own, name))
        for name in (baseline.parameters if settings else ())
    ]


class SettingsControls:
    """The controls that apply to the scene's model, as a form.

    `compact` ones stand side by side, list the models of every task, and leave out what repeats a control.
    """

    def __init__(self, document: Document, names: Collection[str] = USUAL, compact: bool = False) -> None:
        self.changed = Signal(document.loop)
        self._document, self._compact = document, compact
        self._usual = self._names = names
        self._kernel = KernelChoice(document)
        self._width: str | None = None  # "gamma" or "sigma", once the user has chosen
        self._controls: list[Control] | None = None
        self._shown_for: object = None
        self._kernel.changed.connect(self._forget)
        document.scene_changed.connect(self._follow_scene)
        document.figure_changed.connect(self._follow_figure)
        document.replaced.connect(self._forget_width)

    def show_only(self, names: Collection[str] | None, more: bool = False) -> None:
        """Names of groups or of single settings. None brings back the usual ones, and with `more` all."""
        self._names = (*self._usual, *["conventions"] * more) if names is None else names
        self._forget()

    def controls(self) -> list[Control]:
        if self._controls is None:
            self._controls = list(self._form())
            if self._compact:
                self._controls = _side_by_side(self._controls)
        return self._controls

    def _forget(self) -> None:
        self._controls = None
        self.changed.emit()

    def _forget_width(self) -> None:
        self._width = None
        self._forget()

    def _follow_scene(self) -> None:
        """The points decide the range of some sliders, and γ under “scale”. Only γ follows a drag."""
        scene = self._document.scene
        holds_still = self._document.history.in_gesture and not isinstance(scene.settings.gamma, str)
        shown_for = scene.settings, scene.is_multiclass, None if holds_still else scene.points
        if shown_for != self._shown_for:
            self._shown_for = shown_for
            self._forget()

    def _follow_figure(self) -> None:
        if "nu" in self._document.scene.model_type.parameters:
            self._forget()

    def _set(self, name: str, value: Any, gesture: bool = False) -> None:
        self._width = name if name in _WIDTHS else self._width
        self._document.configure(gesture, **{name: PARAMETERS[name].convert(value)})

    def _form(self) -> Iterator[Control]:
        scene, names = self._document.scene, self._names
        applicable = setting_controls.applicable(scene) | (
            {"scale"} if scene.points.kind == "numbers" else set()
        )
        shown = [
            name
            for name in PARAMETERS
            if name in applicable and (name in names or CONTROL_GROUPS.get(name, "") in names)
        ]
        if "model" in names:
            yield from self._model()
        if "expression" in names and "kernel" not in shown and "kernel" in applicable:
            yield from self._kernel.expression()
        for name in shown:
            if name not in _WIDTHS:
                yield from self._setting(name)
            elif name == (widths := [each for each in _WIDTHS if each in shown])[0]:
                yield from self._gamma_or_sigma(widths)
        if "conventions" in names and "C" in applicable:
            yield _conventions(scene.settings.C)

    def _model(self) -> Iterator[Control]:
        scene = self._document.scene
        tasks = MODEL_TYPES if self._compact else [scene.settings.task]
        models = {
            variant_of(model).title or model.title: model for task in tasks for model in models_of(task)
        }
        if len(models) > 1:
            yield Choice(
                "model",
                "Model",
                "Which model to train.",
                scene.variant.title or scene.model_type.title,
                options(
                    {title: variant_of(model).summary or model.summary for title, model in models.items()}
                ),
                lambda title: choose_model(self._document, models[title]),
                labelled=not self._compact,
                bold=True,
                new_line=True,
                grows=True,
            )

    def _setting(self, name: str) -> Iterator[Control]:
        scene, parameter, setter = self._document.scene, PARAMETERS[name], partial(self._set, name)
        about, value = (
            (name, parameter.title, parameter.explanation),
            setting_controls.shown_value(scene, name),
        )
        is_heading = CONTROL_GROUPS.get(name, "") in (name, "")
        if isinstance(parameter.range, Expression):
            yield self._kernel.choice()
            yield from self._kernel.expression()
        elif isinstance(parameter.range, Boolean):
            yield Check(*about, bool(value), setter, new_line=True)
        elif isinstance(parameter.range, Options):
            offered = options(*setting_controls.options(scene, name))
            yield Choice(*about, str(value), offered, setter, bold=is_heading, new_line=True, grows=True)
        elif name == "C":
            yield from self._cost(replace(_number(scene, name, value, setter), bold=True))
        else:
            yield _number(scene, name, value, setter)
        if name == "nu" and not self._compact:
            yield from _nu_readings(self._document)

    def _gamma_or_sigma(self, offered: list[str]) -> Iterator[Control]:
        """One control, whose label chooses how the value is written."""
        scene = self._document.scene
        name = offered[0] if len(offered) == 1 else self._width or typed_as(scene.settings.gamma)
        control = _number(scene, name, setting_controls.shown_value(scene, name), partial(self._set, name))
        if len(offered) > 1:
            ways = {each: Option(PARAMETERS[each].title, PARAMETERS[each].explanation) for each in offered}
            about = "width", "γ or σ", "Two ways to write the kernel's width: γ = 1/(2σ²)."
            yield Choice(*about, name, ways, self._choose_width, buttons=True, labelled=False, new_line=True)
            control = replace(control, labelled=False, new_line=False)
        yield control
        if isinstance(scene.settings.gamma, str) and not self._compact:
            yield Note("gamma_rule", f"“{scene.settings.gamma}”: γ is set from the data.", "", new_line=True)

    def _choose_width(self, name: str) -> None:
        self._width = name
        self._forget()

    def _cost(self, box: Number) -> Iterator[Control]:
        """C spans nine decades, so in a form its slider has a line to itself."""
        document, settings = self._document, self._document.scene.settings
        refusal = conflict(replace(settings, C=math.inf))
        yield box if self._compact else replace(box, slider=None)
        yield Check(
            "hard",
            "Hard margin",
            refusal or "C = ∞: every point must lie outside the band, on its own side.",
            math.isinf(settings.C),
            lambda is_hard: document.configure(C=math.inf if is_hard else document.last_finite_c),
            enabled=refusal is None,
        )
        if box.slider and box.slide and not self._compact:
            about = "C_slider", "C slider", box.explanation
            yield Slider(*about, settings.C, box.slider, box.slide, labelled=False, new_line=True, grows=True)


def _side_by_side(form: list[Control]) -> list[Control]:
    """Only an expression and its messages get a line of their own, which comes last."""
    typed = [control for control in form if control.name.startswith("expression")]
    others = [control for control in form if not control.name.startswith("expression")]
    return [
        *(replace(control, new_line=False, grows=isinstance(control, Number)) for control in others),
        *(replace(control, new_line=control is typed[0]) for control in typed),
    ]


def _conventions(C: float) -> Note:
    explanation = (
        "The same model as other courses write it: ‖w‖² + C′Σξ with C′ = 2C, "
        "and (λ/N)‖w‖² + (1/N)Σ loss with λ = 1/(2C)."
    )
    text = f"C′ = 2C = {number(2 * C, 3)}    λ = {number(0.5 / C, 3)}"
    return Note("conventions", text, explanation, new_line=True)


def _nu_readings(document: Document) -> Iterator[Note]:
    """They keep their lines while they have nothing to say, so that the controls below hold still."""
    outcome = document.disclosed(document.machine_outcome)
    fit, equivalent = outcome.machine, " "
    if fit is None or "nu" not in fit.model_type.parameters:
        shares = "Choose one machine under Show\nto see its shares." if outcome.machines else " \n "
    elif document.watching and fit.status == "running":
        shares = "ν bounds the two shares\nonly at the optimum."
    else:
        shares, equivalent = shares_sentence(fit, "\n"), equivalent_sentence(fit, partial(number, digits=4))
    explanation = (
        "At the optimum, ν is at least the share of points with slack (ξ > 0), "
        "and at most the share of support vectors (α > 0)."
    )
    yield Note("nu_shares", shares, explanation, new_line=True)
    if document.scene.model_type.replaced_by_nu:
        explanation = "On these points, the usual model with this setting has the same f."
        yield Note("nu_equivalent", equivalent or " ", explanation, new_line=True, grows=True)


class MachineChoice:
    """The choice between the whole model of many classes and one of its two-class machines."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._machines: list[Classes] = []
        self._names: tuple[str, ...] = ()
        self._options = {"0": Option("all classes")}

    def controls(self) -> list[Control]:
        """While there is no model, the list stays as it was."""
        outcome = self._document.outcome
        if not outcome.scene.is_multiclass or outcome.scene.settings.is_joint:
            return []
        machines, names = list(outcome.machine_classes), outcome.scene.class_names
        if machines and (machines, names) != (self._machines, self._names):
            self._machines, self._names = machines, names
            titles = ["all classes", *(classes.title(names) for classes in machines)]
            self._options = {str(index): Option(title) for index, title in enumerate(titles)}
        chosen = machines[0] if len(machines) == 1 else self._document.chosen_machine
        choice = Choice(
            "machine",
            "Show",
            "The regions of all classes, or one machine with its margins, support vectors and slack.",
            str(self._machines.index(chosen) + 1 if chosen in self._machines else 0),
            self._options,
            lambda index: self._document.choose_machine([None, *self._machines][int(index)]),
            enabled=len(machines) > 1,
            bold=True,
            new_line=True,
            grows=True,
        )
        return [choice]
