"""The widget's buttons and controls, as descriptions that `widget.js` turns into elements."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from svmviz.draw import numerals
from svmviz.engine.problems.model_type import model_type_of, models_of
from svmviz.engine.ranges import Expression, Options
from svmviz.engine.training.parameters import PARAMETERS, conflict
from svmviz.figure import controls
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.scene.classes import MAX_CLASSES
from svmviz.scene.scene import Scene


@dataclass(frozen=True)
class Control:
    """With `options` it is a list, with a `value` alone a text box, and otherwise a button."""

    title: str
    explanation: str
    choose: Callable[[Any], object]  # takes the index of an option or the typed text
    value: str | int | None = None
    options: list[str] | None = None
    refusals: list[str] = field(default_factory=list)  # for each option, why it cannot be chosen
    enabled: bool = True
    slider: tuple[int, int, int] | None = None  # the two ends and the position
    slide: Callable[[int], object] | None = None

    def description(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not callable(value)}


def _set(document: Document, name: str, value: Any, gesture: bool = False) -> None:
    document.configure(gesture, **{name: PARAMETERS[name].convert(value)})


def _choice(document: Document, name: str) -> Control:
    parameter, shown = PARAMETERS[name], str(controls.shown_value(document.scene, name))
    offered, refusals = controls.options(document.scene, name)
    options = list(offered)
    return Control(
        parameter.title,
        parameter.explanation,
        lambda index: _set(document, name, options[index]),
        options.index(shown),
        options,
        [refusals.get(option, "") for option in options],
    )


def _number(document: Document, name: str) -> Control:
    parameter, value = PARAMETERS[name], controls.shown_value(document.scene, name)

    def enter(typed: str) -> None:
        word = typed.strip().lower()
        _set(document, name, word if word in parameter.words else numerals.parse(typed, parameter.title))

    text = value if isinstance(value, str) else numerals.exact(value)
    box = partial(Control, parameter.title, parameter.explanation, enter, text)
    if parameter.slider is None or isinstance(value, str):
        return box()
    scale = controls.slider_scale(document.scene, name)
    return box(
        slider=(*scale.extended_to(value).ends, scale.extended_to(value).position(value)),
        slide=lambda position: _set(document, name, scale.value(position), gesture=True),
    )


def _kernel(document: Document) -> Iterator[tuple[str, Control]]:
    kernel, parameter = document.scene.settings.kernel, PARAMETERS["kernel"]
    offered, refusals = controls.kernel_options(document.scene)
    kernels = [*offered, f"1*{kernel}" if kernel in offered else kernel]  # the last is an expression to edit
    choice = Control(
        parameter.title,
        parameter.explanation,
        lambda index: _set(document, "kernel", kernels[index]),
        kernels.index(kernel),
        [*offered, "expression…"],
        [refusals.get(name, "") for name in offered],
    )
    yield "kernel", choice
    if kernel not in offered:
        yield (
            "expression",
            Control("K =", controls.EXPRESSION_HELP, partial(_set, document, "kernel"), kernel),
        )


def _margin(document: Document) -> Control:
    settings = document.scene.settings
    return Control(
        "Margin",
        "A hard margin is C = ∞: no slack is allowed at all.",
        lambda is_hard: _set(document, "C", math.inf if is_hard else document.last_finite_c),
        int(math.isinf(settings.C)),
        ["soft", "hard"],
        ["", conflict(replace(settings, C=math.inf)) or ""],
    )


def _model(document: Document) -> Iterator[tuple[str, Control]]:
    settings = document.scene.settings
    if len(models := models_of(settings.task)) > 1:
        control = Control(
            "Model",
            model_type_of(settings).variant_summary,
            lambda index: document.configure(False, **dict(models[index].variant_settings)),
            models.index(model_type_of(settings)),
            [model.variant_title for model in models],
        )
        yield "model", control


def _machine(document: Document) -> Iterator[tuple[str, Control]]:
    outcome = document.outcome
    if len(outcome.machines) > 1:
        sides = [None, *(machine.classes for machine in outcome.machines)]
        control = Control(
            "Show",
            "The regions of all classes, or one machine with its margins, support vectors and slack.",
            lambda index: document.choose_machine(sides[index]),
            sides.index(document.chosen_machine) if document.chosen_machine in sides else 0,
            [each.title(outcome.scene.class_names) if each else "all classes" for each in sides],
        )
        yield "machine", control


def settings_controls(document: Document) -> dict[str, Control]:
    scene, found = document.scene, dict(_model(document))
    applicable = controls.applicable(scene)
    for name, parameter in PARAMETERS.items():
        if not parameter.group or name not in applicable:
            continue
        if isinstance(parameter.range, Expression):
            found.update(_kernel(document))
        elif isinstance(parameter.range, Options):
            found[name] = _choice(document, name)
        else:
            found[name] = _number(document, name)
        if name == "C":
            found["hard"] = _margin(document)
    return found | dict(_machine(document))


def _without_points(scene: Scene, ids: Any) -> Scene:
    """The classes stay, to be drawn anew."""
    return replace(edits.remove(scene, ids), class_names=scene.class_names, class_weights=scene.class_weights)


def toolbar(document: Document, fit_view: Callable[[], None]) -> dict[str, Control]:
    scene, history, ids = document.scene, document.history, document.selection

    def button(title: str, explanation: str, action: Callable[[], object], enabled: object) -> Control:
        return Control(title, explanation, lambda _: action(), enabled=bool(enabled))

    def edit(change: Callable[..., Any], rows: Any, label: str) -> Callable[[], object]:
        return partial(document.attempt, lambda scene: change(scene, rows), label)

    found = {}
    if scene.model_type.has_classes:
        names = [numerals.shortened(name, 24) for name in scene.class_names]
        names += ["new class"] * (len(names) < MAX_CLASSES)
        about, label = (
            "The class that a click adds. A right-click adds the next.",
            min(document.label, len(names) - 1),
        )
        found["label"] = Control(
            "Add", about, partial(setattr, document, "label"), label, names, enabled=scene.is_plane
        )
        found["flip"] = button(
            "Flip", "Give the selected point the next class.", edit(edits.flip, ids, "flip"), len(ids)
        )
    delete = edit(edits.remove, ids, "deletion")
    clear = edit(_without_points, scene.points.ids, "clearing")
    return found | {
        "delete": button("Delete", "Delete the selected point (Del).", delete, len(ids)),
        "clear": button("Clear", "Delete all the points.", clear, scene.is_plane and len(scene.points)),
        "undo": button(
            "Undo", f"Undo {history.undo_label or 'nothing'} (Ctrl+Z).", document.undo, history.undo_label
        ),
        "redo": button(
            "Redo", f"Redo {history.redo_label or 'nothing'} (Ctrl+Y).", document.redo, history.redo_label
        ),
        "fit_view": button(
            "Fit view", "Drag the background to pan, and Ctrl+scroll to zoom.", fit_view, True
        ),
    }
