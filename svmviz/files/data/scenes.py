"""From a source to a scene: classes, grades or a target, and settings that fit."""

from dataclasses import replace
from typing import get_args

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.items import Kind, kind_of
from svmviz.engine.data.training_set import MAX_CLASSES
from svmviz.engine.data.validation import are_measurements
from svmviz.engine.kernels import build
from svmviz.engine.problems.model_type import MODEL_TYPES, model_type_of
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import SOLVERS, conflict, is_least_squares
from svmviz.errors import InputError
from svmviz.files.choices import Ambiguous, Choices, listed, short
from svmviz.files.data.labels import ColumnClasses, classes_of
from svmviz.files.data.scene_table import table_of
from svmviz.files.data.selection import Selection, select
from svmviz.files.data.source import Source
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.tasks.base import task_named


def _all_classes(selection: Selection, classes: ColumnClasses) -> tuple[Ints, tuple[str, ...], list[str]]:
    """The class index of each row, the names of the three or more classes, and notes."""
    used, labels = np.unique(classes.codes[selection.rows], return_inverse=True)
    names, label = [classes.names[code] for code in used], short(selection.label.name)
    if classes.values is not None and are_measurements(classes.values[used], len(labels)):
        cause = f"{label} has {len(names):,} different numbers, like the measurements of a regression"
        raise Ambiguous(cause, "positive", names)
    if len(names) > MAX_CLASSES:
        raise Ambiguous(
            f"{label} has {len(names):,} classes, and the limit is {MAX_CLASSES}", "positive", names
        )
    may_be_quantity = selection.label.is_numeric and len(names) > 5
    hint = " If it is a quantity, choose regression as the task." if may_be_quantity else ""
    return labels, tuple(names), [f"{label} has {len(names)} classes: {listed(names)}.{hint}"]


def _chosen_classes(
    selection: Selection, classes: ColumnClasses, choices: Choices
) -> tuple[Ints, Ints, tuple[str, ...], list[str]]:
    """The rows to use, the class index of each, the names of the classes, and notes."""
    rows, label = selection.rows, short(selection.label.name)
    codes = classes.codes[rows]
    present = np.unique(codes[~selection.held_out(rows)]).tolist()
    names = [classes.names[code] for code in present]
    if len(present) < 2:
        raise InputError(f"There is only one class: {label} is {short(names[0])} in every complete row.")
    positive = None if choices.positive is None else classes.find(choices.positive, "positive")
    negative = None if choices.negative is None else classes.find(choices.negative, "negative")
    for field, code in (("positive", positive), ("negative", negative)):
        if code is not None and code not in present:
            raise Ambiguous(f"The class {short(classes.names[code])} has no complete rows", field, names)
    if positive is None:
        if len(present) > 2 and negative is None:
            return rows, *_all_classes(selection, classes)
        if len(present) > 2:
            options = [name for name in names if name != classes.names[negative or 0]]
            raise Ambiguous("A negative class needs a positive class to stand against", "positive", options)
        # A plus sorts before a minus, and a legend that said "+ is −1" would only confuse.
        is_reversed = negative is None and names[0] == "+" and names[1] in ("-", "−", "–")
        positive = present[0] if negative == present[1] or is_reversed else present[1]
    if positive == negative:
        raise InputError(f"The class {short(classes.names[positive])} cannot be set against itself.")
    if negative is None and len(present) == 2:
        negative = present[0] if positive == present[1] else present[1]
    plus = classes.names[positive]
    minus = f"not {plus}" if negative is None else classes.names[negative]
    against = "all the others are" if negative is None else f"{short(minus)} is"
    notes = [f"Class {short(plus)} is +1, and {against} −1."]
    if negative is not None and (others := np.count_nonzero(~(used := np.isin(codes, [positive, negative])))):
        notes.append(f"Left out {count(int(others), 'row')} of other classes.")
        rows, codes = rows[used], codes[used]
    return rows, (codes == positive).astype(np.int64), (minus, plus), notes


def _kernel_accepts(kernel: str, kind: Kind) -> bool:
    try:
        build.check_kernel(kernel, kind)
    except InputError:
        return False
    return True


def compares_strings(kernel: str) -> bool:
    return _kernel_accepts(kernel, "strings") and not _kernel_accepts(kernel, "numbers")


def _adapted_settings(settings: Settings, task: str, kind: Kind) -> tuple[Settings, list[str]]:
    """Adapt settings that were meant for another task or kind of item. Invalid ones are left as they are."""
    notes = []
    model_type = MODEL_TYPES[task]
    if task != settings.task:
        keeps_loss = settings.loss in model_type.losses or settings.loss not in model_type_of(settings).losses
        settings = replace(settings, task=task, loss=settings.loss if keeps_loss else model_type.losses[0])
        if settings.solver in SOLVERS and not SOLVERS[settings.solver].can_solve(model_type):
            notes.append(f"The {settings.solver} solver cannot {task}, so the solver is smo.")
            settings = replace(settings, solver="smo")
        plain = replace(settings, loss=model_type.losses[0], penalty="l2")
        if (
            settings.solver in SOLVERS
            and settings.loss == "square"
            and not is_least_squares(settings)
            and conflict(settings)
        ):
            notes.append(f"The square loss was for regression, so the loss is {plain.loss}.")
            settings = plain
    if not _kernel_accepts(settings.kernel, kind) and any(
        _kernel_accepts(settings.kernel, other) for other in get_args(Kind)
    ):
        kernel = next(iter(build.choices(kind)))
        named = settings.kernel != Settings().kernel
        cause = f"The kernel {short(settings.kernel)} does not compare" if named else "The items are"
        notes.append(f"{cause} {kind}, so the kernel is {kernel}.")
        settings = replace(settings, kernel=kernel)
    return settings, notes


def to_scene(source: Source, choices: Choices, settings: Settings) -> tuple[Scene, list[str]]:
    """The scene and the notes. The task is that of the choices or the file, not that of the settings."""
    strings = compares_strings(settings.kernel)
    choices = replace(choices, strings=strings, missing=settings.missing, categories=settings.categories)
    selection = select(source, choices)
    rows, notes, scene = selection.rows, selection.notes, Scene()
    task = task_named(selection.task)
    y: Floats | Ints = selection.label.numbers[rows]
    if selection.classes:
        rows, y, class_names, more = _chosen_classes(selection, selection.classes, choices)
        scene, notes = replace(scene, class_names=class_names), notes + more
    elif choices.positive is not None or choices.negative is not None:
        raise InputError(f"A positive or negative class has no meaning when the task is to {selection.task}.")
    items, names = selection.items(rows)
    kind = kind_of(items)
    if kind not in task.kinds:
        cause = f"To {selection.task}, the features must be numbers, not {kind}"
        raise Ambiguous(cause, "task", ["rank", "classify"])
    columns = task.point_columns(items, y)
    if query := selection.query:
        is_id = not query.word_count and query.is_whole and np.abs(query.numbers[rows]).max() < 2**31
        columns["queries"] = (query.numbers if is_id else classes_of(query).codes)[rows]
    if source.weights is not None:
        columns["weights"] = source.weights[rows]
    settings, changes = _adapted_settings(settings, selection.task, kind)
    points = Points.of(held_out=selection.held_out(rows), names=selection.names[rows], **columns)
    feature_names = task.column_names(tuple(names), selection.label.name) if kind == "numbers" else ()
    scene = replace(scene, points=points, settings=settings, feature_names=feature_names)
    table = table_of(selection.source, rows)
    table = replace(table, label=selection.label.name, features=tuple(c.name for c in selection.features))
    scene = replace(scene, categories=selection.categories, table=table)
    if blank := selection.unlabelled_count:
        changes.append(f"{count(blank, 'row')} with no label can be predicted.")
    return scene, notes + changes
