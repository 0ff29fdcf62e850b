"""Select the rows and columns to use, with a note on each that is left out."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.engine.arrays import Bools, Ints
from svmviz.engine.items import Items
from svmviz.engine.model_type import MODEL_TYPES
from svmviz.errors import InputError
from svmviz.figure.numerals import count
from svmviz.files.data.choices import Choices, listed, short
from svmviz.files.data.labels import Classes, classes_of
from svmviz.files.data.roles import choose_features, choose_label, choose_task, query_column
from svmviz.files.data.source import Source
from svmviz.scene.table import Column


@dataclass(frozen=True, eq=False)
class Dataset:
    """A data file's features and labels, and sentences on all that was skipped or guessed."""

    X: Any  # an (n, d) array, or a list of strings, graphs or images
    y: Any
    feature_names: list[str]
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Selection:
    source: Source
    task: str
    label: Column
    classes: Classes | None  # when the task is to classify
    features: list[Column]
    rows: Ints  # those that are complete
    notes: list[str]

    def held_out(self, rows: Ints) -> Bools:
        return np.zeros(len(rows), bool) if self.source.held_out is None else self.source.held_out[rows]

    def items(self, rows: Ints) -> tuple[Items, list[str]]:
        """The items of some rows, and the names of their columns."""
        names = [column.name for column in self.features]
        if self.features and self.features[0].is_numeric:
            table = np.empty((len(rows), len(names)))
            for place, column in enumerate(self.features):
                table[:, place] = column.numbers[rows]
            return table, names
        return (self.features[0].texts() if self.source.items is None else self.source.items)[rows], names


def _skip_non_finite(source: Source, columns: list[Column], kept: Bools) -> list[str]:
    """Clear `kept` for rows that lack a finite number in these columns, and return notes on them."""
    found: dict[str, tuple[Bools, list[str]]] = {}
    example = next((column.texts()[column.codes != 0][0] for column in columns if column.word_count), "")
    for column in columns:
        if np.isfinite(column.numbers).all():
            continue
        wordy = np.zeros(len(source), bool) if column.codes is None else column.codes != 0
        for reason, rows in (
            ("a missing value (empty, NA or NaN)", np.isnan(column.numbers) & ~wordy),
            ("infinity", np.isinf(column.numbers)),
            (f"text that is not a number, such as “{short(example)}”,", wordy),
        ):
            if (rows := rows & kept).any():
                before, names = found.get(reason, (rows, []))
                names.append(column.name)
                found[reason] = before | rows, names
    return [
        _skip(source, kept, rows, f"{why} in {listed(names, 'or')}") for why, (rows, names) in found.items()
    ]


def _skip(source: Source, kept: Bools, rows: Bools, reason: str) -> str:
    kept &= ~rows
    return f"Skipped {count(int(rows.sum()), 'row')} with {reason}: {source.where(rows)}."


def select(source: Source, choices: Choices) -> Selection:
    if len(source.columns) < 2 and source.items is None:
        raise InputError(f"{source.name} is not a table: it has one column, and needs features and a label.")
    label, label_notes = choose_label(source, choices)
    if label.role == "mark":
        source = replace(source, held_out=None)
    task, task_notes = choose_task(source, label, choices)
    in_columns = source.items is None
    features, feature_notes = choose_features(source, label, task, choices) if in_columns else ([], [])
    classes = classes_of(label) if MODEL_TYPES[task].has_classes else None
    kept = np.ones(len(source), bool)
    numeric = [column for column in features if column.is_numeric]
    skips = _skip_non_finite(source, numeric if classes else [*numeric, label], kept)
    needed = {column: column.texts() == "" for column in features if not column.is_numeric}
    if classes:
        needed[label] = classes.codes < 0
    if MODEL_TYPES[task].has_pairs and (query := query_column(source)):
        needed[query] = classes_of(query).codes < 0
    for column, lacking in needed.items():
        if (lacking := lacking & kept).any():
            reason = "a missing or infinite value" if np.isinf(column.numbers).any() else "a missing value"
            skips.append(_skip(source, kept, lacking, f"{reason} in {short(column.name)}"))
    if not (kept if source.held_out is None else kept & ~source.held_out).any():
        raise InputError(f"No row of {source.name} is complete: s{skips[0][1:]}")
    class_notes = classes.notes if classes else ()
    notes = [*source.notes, *label_notes, *task_notes, *feature_notes, *class_notes, *skips]
    return Selection(source, task, label, classes, features, np.flatnonzero(kept), notes)


def _labels(selection: Selection, rows: Ints) -> Any:
    classes = selection.classes
    if classes and classes.values is None:
        # An array of str gives every row the room of the longest.
        is_long = max(map(len, classes.names)) > 64
        return np.array(classes.names, object if is_long else str)[classes.codes[rows]]
    values = selection.label.numbers[rows]
    is_whole = selection.label.is_whole and np.abs(values).max() < 2**53
    return values.astype(np.int64) if is_whole and not MODEL_TYPES[selection.task].has_targets else values


def dataset(source: Source, choices: Choices) -> Dataset:
    """Every class is kept, whatever `positive` and `negative` say; a validation set is not."""
    selection = select(source, choices)
    rows = selection.rows[~selection.held_out(selection.rows)]
    items, names = selection.items(rows)
    features = items.tolist() if items.dtype == object else items
    return Dataset(features, _labels(selection, rows), names, selection.notes)
