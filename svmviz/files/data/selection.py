"""Select the rows and columns to use, with a note on each that is left out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.data.arrays import Bools, Floats, Ints
from svmviz.engine.data.items import Items
from svmviz.engine.preprocessing.preprocessor import learn
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.files.choices import Choices, listed
from svmviz.files.column_names import names_text
from svmviz.files.data.complete_rows import RowFilter
from svmviz.files.data.features import choose_features, is_categorical, item_names, truth_as_numbers
from svmviz.files.data.labels import ColumnClasses, category_codes, classes_of
from svmviz.files.data.roles import choose_label, choose_task, query_column
from svmviz.files.data.source import Source
from svmviz.scene.table import DataColumn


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
    label: DataColumn
    classes: ColumnClasses | None  # when the task is to classify
    query: DataColumn | None  # when the task is to rank
    features: list[DataColumn]
    categorical: list[DataColumn]  # the features whose values are words
    rows: Ints  # those that are complete, or whose gaps are to be filled
    notes: list[str]
    gap_count: int  # of the rows that have all they need but for gaps in the features
    is_table: bool  # the items are rows of numbers and codes, and not strings, graphs or images

    @cached_property
    def _encoded(self) -> dict[str, tuple[Floats, tuple[str, ...]]]:
        return {c.name: category_codes(c) for c in self.categorical}

    @property
    def categories(self) -> dict[str, tuple[str, ...]]:
        """The words of each categorical feature, in the order of their codes."""
        return {name: words for name, (_, words) in self._encoded.items()}

    @property
    def names(self) -> Items:
        return item_names(self.source, [self.label.name, *(column.name for column in self.features)])

    @property
    def unlabelled_count(self) -> int:
        """Of the rows that lack a label which the task needs."""
        return int(np.count_nonzero(self.label.gaps)) * MODEL_TYPES[self.task].has_labels

    def held_out(self, rows: Ints) -> Bools:
        return np.zeros(len(rows), bool) if self.source.held_out is None else self.source.held_out[rows]

    def items(self, rows: Ints) -> tuple[Items, list[str]]:
        """The items of some rows, and the names of their columns. A gap is NaN, and a word is its code."""
        names = [column.name for column in self.features]
        if not self.is_table:
            return (self.features[0].texts() if self.source.items is None else self.source.items)[rows], names
        table = np.empty((len(rows), len(names)))
        for place, column in enumerate(self.features):
            is_encoded = column.name in self._encoded
            table[:, place] = (self._encoded[column.name][0] if is_encoded else column.numbers)[rows]
        table[np.isinf(table)] = np.nan
        return table, names


def need_y(usable: RowFilter, source: Source, label: DataColumn, task: str) -> DataColumn | None:
    """Drop the rows that lack what the task learns from. Returns the column of queries, if it takes one."""
    model_type = MODEL_TYPES[task]
    if model_type.has_classes:
        usable.need_value(label)
    elif model_type.has_labels:
        usable.need_numbers([label])
    if query := query_column(source) if model_type.has_pairs else None:
        usable.need_value(query)
    return query


def _class_notes(classes: ColumnClasses, kept: Bools) -> list[str]:
    lost = [
        classes.names[code] for code in np.setdiff1d(classes.codes, [-1, *np.unique(classes.codes[kept])])
    ]
    return [*classes.notes, *[f"No row of the class {listed(lost, 'or')} is left."] * bool(lost)]


def select(source: Source, choices: Choices) -> Selection:
    is_export = [column.name for column in source.columns[-2:] if column.role == "result"] == ["slack", "f"]
    if is_export and choices.task is None and choices.label is None:  # the one task that writes no label
        choices = replace(choices, task="one_class")
    label, label_notes = choose_label(source, choices)
    if label.role == "mark":
        source = replace(source, held_out=None)
    task, task_notes = choose_task(source, label, choices)
    if choices.categories == "one-hot":
        columns = (column if column is label else truth_as_numbers(column) for column in source.columns)
        source = replace(source, columns=tuple(columns))
    in_columns = source.items is None
    features, feature_notes = choose_features(source, label, task, choices) if in_columns else ([], [])
    classes = classes_of(label) if MODEL_TYPES[task].has_classes else None
    is_text = len(features) == 1 and names_text(features[0].name)
    categorical = [column for column in features if is_categorical(column, choices) and not is_text]
    numeric = [column for column in features if column.is_numeric and column not in categorical]
    is_table = in_columns and len(numeric) + len(categorical) == len(features)
    words = categorical if is_table else features
    complete, filled = RowFilter(source), RowFilter(source)
    for usable, fills in ((complete, False), (filled, is_table)):
        usable.need_features(numeric, words, fills)
        query = need_y(usable, source, label, task)
    gap_count = int(np.count_nonzero(filled.kept & ~complete.kept))
    usable = filled if choices.missing == "median" else complete
    notes = usable.notes
    if usable is complete and gap_count > max(2, 0.05 * len(source)):
        share = f"{gap_count / len(source):.0%}"
        notes.insert(
            0, f"{share} of the rows have gaps. To fill them and keep the rows, set missing to median."
        )
    if not (usable.kept if source.held_out is None else usable.kept & ~source.held_out).any():
        raise InputError(f"No row of {source.name} is complete. {' '.join(notes)}")
    class_notes = _class_notes(classes, usable.kept) if classes else []
    notes = [*source.notes, *label_notes, *task_notes, *feature_notes, *class_notes, *notes]
    rows = np.flatnonzero(usable.kept)
    return Selection(
        source, task, label, classes, query, features, categorical, rows, notes, gap_count, is_table
    )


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
    if selection.is_table:
        categorical = [place for place, name in enumerate(names) if name in selection.categories]
        settings = Settings(missing=choices.missing, categories=choices.categories)
        preprocessor = learn(items, settings, categorical)
        items, names = preprocessor(items), preprocessor.names(names, selection.categories)
    features = items if selection.is_table else items.tolist()
    notes = selection.notes
    if selection.categories:
        notes.append(f"Each word in {listed(list(selection.categories))} is a feature of its own (one-hot).")
    if selection.gap_count and choices.missing == "median":
        notes.append(f"Kept {count(selection.gap_count, 'row')} with gaps, which the median fills.")
    return Dataset(features, _labels(selection, rows), names, notes)
