"""Which column is the label, which hold ids, and what the task is."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmviz.draw.numerals import count
from svmviz.engine.preprocessing.scaling import share_a_unit
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.errors import InputError
from svmviz.files import column_names as names
from svmviz.files.choices import Ambiguous, Choices, listed, short
from svmviz.files.data.labels import classes_of, has_class, holds_classes, value_count
from svmviz.files.data.source import Source
from svmviz.scene.table import DataColumn


def find_columns(source: Source, wanted: Sequence[str | int], field: str) -> list[DataColumn]:
    """A name wins over a number, and an exact name over one in other letter case."""
    numbered = {str(number): column for number, column in enumerate(source.columns, 1)}
    folded = numbered | {column.name.casefold(): column for column in reversed(source.columns)}
    exact = {column.name: column for column in source.columns}
    found = []
    for one in wanted:
        text = " ".join(str(one).split())
        by_name = exact.get(text) or folded.get(text.casefold())
        column = by_name if isinstance(one, str) else numbered.get(text)
        if column is None:
            cause = f"{source.name} has {count(len(exact), 'column')}, and none is “{short(text)}”"
            raise Ambiguous(cause, field, list(exact))
        found.append(column)
    return found


def named_features(source: Source, choices: Choices) -> list[DataColumn]:
    wanted = () if choices.features is None else choices.features
    if isinstance(wanted, str):
        wanted = [wanted] if any(column.name == wanted for column in source.columns) else wanted.split(",")
    if source.matrix and not isinstance(wanted, int) and list(wanted) == [source.matrix]:
        return [column for column in source.columns[:-1] if column.role != "label"]
    return find_columns(source, [wanted] if isinstance(wanted, int) else wanted, "features")


def query_column(source: Source) -> DataColumn | None:
    return next((column for column in source.columns if names.names_query(column.name)), None)


def is_id(source: Source, column: DataColumn) -> bool:
    """By its name, or as a first column of whole numbers that count up or look like serial numbers."""
    if column.role or (column.is_numeric and not column.is_whole):
        return False
    if column.named and names.names_id(column.name):
        return value_count(column) > 2 or len(source) < 3
    if column.is_numeric and not column.named and any(other.named for other in source.columns[:3]):
        return len(np.unique(column.numbers)) == len(source)  # R and pandas leave row names without a name
    filled = [other for other in source.columns[:5] if not other.is_empty]
    if len(filled) < 4 or len(source) < 10 or column is not filled[0] or not column.is_numeric:
        return False
    numbers = column.numbers
    if numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
        return True
    is_serial = not column.named and numbers.min() > 999 and len(np.unique(numbers)) > 0.8 * len(source)
    largest = max(np.nanmax(np.abs(other.numbers), initial=0) for other in filled[1:])
    return bool(is_serial and (not filled[1].is_numeric or np.median(numbers) / 10_000 > largest))


def _usable(source: Source) -> list[DataColumn]:
    query, unusable = query_column(source), ("ignored", "result", "mark")
    filled = (column for column in source.columns if not column.is_empty and column.role not in unusable)
    return [column for column in filled if column is not query and not is_id(source, column)]


def label_candidates(source: Source) -> list[DataColumn]:
    return [column for column in _usable(source) if column.role != "feature" and holds_classes(column)]


def _label_options(source: Source, choices: Choices, wants_number: bool) -> list[DataColumn]:
    """The columns that are free to be the label, in the file's order."""
    taken = set(named_features(source, choices))
    usable = [column for column in _usable(source) if column not in taken]
    usable = [column for column in usable if not names.names_bookkeeping(column.name)] or usable
    usable = [column for column in usable if column.is_numeric or not wants_number]
    if not usable:
        raise InputError(f"{source.name} has no column {'of numbers ' * wants_number}left to be the label.")
    return usable


def _labels_by_name(
    usable: list[DataColumn], classes: list[DataColumn], task: str | None
) -> list[DataColumn]:
    """A column y counts unless it may be the second coordinate, beside an x or a column of classes."""
    declared = [column for column in usable if column.role in ("label", "classes")]
    named = declared or [column for column in usable if names.names_label(column.name)]
    y = next((column for column in usable if column.name.lower() == "y"), None)
    if named or y is None:
        return named
    if y in classes and value_count(y) < value_count(classes[-1]) + classes[-1].is_numeric:
        return [y]
    if y is usable[-1]:
        is_target = not classes or len(usable) != 3
    else:
        is_target = not classes and all(column.name.lower() != "x" for column in usable)
    return [y] if is_target and y.is_numeric and task != "classify" else []


def _are_one_measurement(columns: list[DataColumn]) -> bool:
    """Whether they share a range, as pixels do, and even the last has too many values to be a rating."""
    is_fine = bool(columns) and value_count(columns[-1]) > 11
    return is_fine and share_a_unit(np.column_stack([column.numbers[:5000] for column in columns]))


def _are_alike_flags(one: DataColumn, other: DataColumn) -> bool:
    """Whether both hold the same two values, as dummies do. Then neither stands out as the label."""
    return value_count(one) == value_count(other) == 2 and classes_of(one).names == classes_of(other).names


def _labels_by_place(
    usable: list[DataColumn], classes: list[DataColumn], task: str | None
) -> list[DataColumn]:
    """The last or the first column. If others could be meant, all of them, the likeliest first."""
    holding, words = set(classes), [column for column in classes if not column.is_numeric]
    varying = [c for c in usable if c in holding or (c.is_numeric and value_count(c) > 1)]
    if value_count(usable[-1]) == 1 and not (classes if usable[-1].is_numeric else words):
        return usable[-1:]  # one class
    if not varying:
        return usable
    if not classes:
        return varying[-1:] if task != "classify" else usable
    first, last = varying[0], varying[-1]
    if words == [first] and _are_one_measurement(varying[1:]):
        return words
    # Small whole numbers may as well be a count or a rating.
    certain = {*words, *(column for column in classes if value_count(column) == 2 or len(classes) == 1)}
    if len(varying) > 2 and _are_alike_flags(varying[-2], last):
        flags = [column for column in reversed(classes) if _are_alike_flags(column, last)]
        return list(dict.fromkeys([*(c for c in words if c not in flags), last, first, *reversed(classes)]))
    if last in certain or (last in holding and last is usable[-1]):
        fewer = [c for c in classes if last.is_numeric and value_count(c) < value_count(last)]
        rivals = [c for c in words if c is first and not names.names_sex(c.name)]
        rivals += [c for c in fewer if c is first or c in words]
        if len(holding) == len(varying) > 3 and not words and value_count(first) == value_count(last):
            rivals += [last, first]  # every column is a code
        return list(dict.fromkeys([*rivals, last, *(classes if names.names_sex(last.name) else ())]))
    return [first] if first in certain else list(dict.fromkeys([last, first, *classes]))


def _guess_label(source: Source, choices: Choices) -> tuple[DataColumn, str]:
    """The label and the reason for taking it."""
    declared = [column for column in source.columns if column.role in ("label", "classes")]
    if len(declared) == 1 and declared[0] not in named_features(source, choices):
        return declared[0], "the file's format says so"
    if all(column.role == "feature" for column in source.columns):
        cause = (
            f"{source.name} has no labels, so it needs a file of them (--labels) or a task that takes none"
        )
        raise Ambiguous(cause, "task", ["one_class"])
    named = [column for column in source.columns if names.names_label(column.name)]
    if len(named) == 1 and named[0].is_empty:
        raise Ambiguous(
            f"The column {short(named[0].name)} has no values", "label", names_of(_usable(source))
        )
    wants_number = choices.task in ("regress", "rank") or (not choices.task and bool(query_column(source)))
    usable = _label_options(source, choices, wants_number)
    classes = [] if wants_number else [column for column in usable if holds_classes(column)]
    if not classes and len(source) < 10 and usable[0].is_numeric and not usable[-1].is_numeric:
        classes = usable[-1:]  # too few rows for the classes to repeat
    if by_name := _labels_by_name(usable, classes, choices.task):
        if len(by_name) > 1:
            cause = f"Several columns of {source.name} are named like a label"
            raise Ambiguous(cause, "label", names_of(by_name))
        return by_name[0], "its name says so"
    if len(source) < 2:
        raise InputError(f"{source.name} has too few rows of data: just one.")
    found = _labels_by_place(usable, classes, choices.task)
    if len(found) == 1:
        if found[0] not in classes:
            return found[0], "it is the last column" + " of numbers" * found[0].is_numeric
        place = "only" if len(classes) == 1 else "last" if found[0] is classes[-1] else "first"
        return found[0], f"it is the {place} column that holds classes"
    if len(having := [column for column in found if has_class(column, choices.positive)]) == 1:
        return having[0], "it has the chosen class"
    options = sorted(names_of(found), key=names.names_sex)
    raise Ambiguous(f"It is not clear which column of {source.name} is the label", "label", options)


def names_of(columns: Sequence[DataColumn]) -> list[str]:
    return [column.name for column in columns]


def _unused_label(source: Source, choices: Choices) -> tuple[DataColumn, list[str]]:
    """For a task that needs no label: a column that is clearly one, or else a blank one with no name."""
    with suppress(InputError):
        label = _guess_label(source, replace(choices, task="classify"))[0]
        is_named = label.role in ("label", "classes") or names.names_label(label.name)
        if is_named or (value_count(label) == 2 and len(source.columns) > 2):
            return label, [f"Left out “{short(label.name)}”: this task needs no label."]
    return DataColumn.blank("", len(source)), []


def label_lacking_in(other: Source, source: Source, task: str | None) -> str | None:
    """The one column that the rows to predict lack, unless the training file is clear about its label."""
    if task and not MODEL_TYPES[task].has_labels:
        return None
    present = {names.name_key(column.name) for column in other.columns if not column.is_empty}
    with suppress(InputError):
        label = _guess_label(source, Choices())[0]
        if label.role or names.names_label(label.name) or holds_classes(label):
            return None
    options = [c for c in _label_options(source, Choices(), False) if c.is_numeric or holds_classes(c)]
    lacking = [c.name for c in options if c.named and names.name_key(c.name) not in present]
    return lacking[0] if len(lacking) == 1 < len(options) else None


def choose_label(source: Source, choices: Choices) -> tuple[DataColumn, list[str]]:
    if not choices.label and choices.task and not MODEL_TYPES[choices.task].has_labels:
        return _unused_label(source, choices)
    if len(source.columns) < 2 and source.items is None:
        raise InputError(f"{source.name} is not a table: it has one column, and needs features and a label.")
    if choices.label is not None:
        label, notes = find_columns(source, [choices.label], "label")[0], []
    else:
        label, reason = _guess_label(source, choices)
        notes = [f"Took “{short(label.name)}” as the label: {reason}."]
    for wanted in (choices.positive, choices.negative):
        if wanted is None or has_class(label, wanted):
            continue
        if having := names_of([c for c in label_candidates(source) if c.word_count and has_class(c, wanted)]):
            cause = f"There is no class “{short(wanted)}” in {short(label.name)}, but {listed(having)} has it"
            raise Ambiguous(cause, "label", having)
    return label, notes


def choose_task(source: Source, label: DataColumn, choices: Choices) -> tuple[str, list[str]]:
    if choices.task in ("regress", "rank") and not label.is_numeric:
        options = names_of([column for column in _usable(source) if column.is_numeric])
        cause = f"To {choices.task}, the label must be a number, and {short(label.name)} is not"
        raise Ambiguous(cause, "label", options) if options else InputError(f"{cause}.")
    if choices.task:
        return choices.task, []
    if not label.is_numeric or choices.positive is not None or choices.negative is not None:
        return "classify", []
    if query_column(source) not in (None, label):
        return "rank", ["The rows have queries, so the task is ranking and the labels are grades."]
    if holds_classes(label) or value_count(label) < 2 or source.items is not None:
        return "classify", []
    return "regress", [f"{short(label.name)} holds quantities and not classes, so the task is regression."]
