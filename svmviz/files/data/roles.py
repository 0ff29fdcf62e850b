"""Which column is the label, which are the features, and what the task is."""

import re
from collections.abc import Sequence

import numpy as np

from svmviz.engine.model_type import MODEL_TYPES
from svmviz.errors import InputError
from svmviz.figure.numerals import count
from svmviz.files.data import names
from svmviz.files.data.choices import Ambiguous, Choices, listed, short
from svmviz.files.data.labels import holds_classes, value_count
from svmviz.files.data.source import Column, Source

_BOOKKEEPING = "a date or batch, not a measurement"


def find_columns(source: Source, wanted: Sequence[str | int], field: str) -> list[Column]:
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


def _named_features(source: Source, choices: Choices) -> list[Column]:
    wanted = () if choices.features is None else choices.features
    if isinstance(wanted, str):
        wanted = [wanted] if any(column.name == wanted for column in source.columns) else wanted.split(",")
    return find_columns(source, [wanted] if isinstance(wanted, int) else wanted, "features")


def query_column(source: Source) -> Column | None:
    return next((column for column in source.columns if names.names_query(column.name)), None)


def _is_id(source: Source, column: Column) -> bool:
    if column.role or (column.is_numeric and not column.is_whole):
        return False
    if column.named and names.names_id(column.name):
        return value_count(column) > 2 or len(source) < 3
    if column.is_numeric and not column.named and any(other.named for other in source.columns[:3]):
        return len(np.unique(column.numbers)) == len(source)  # R and pandas leave row names without a name
    filled = [other for other in source.columns[:5] if not other.is_empty]
    if not filled or column is not filled[0] or not column.is_numeric:
        return False
    is_distinct = len(np.unique(column.numbers)) == len(source)
    if len(filled) < 4 or len(source) < 10:
        return False
    counts_up = column.numbers[0] in (0, 1) and bool((np.diff(column.numbers) == 1).all())
    is_serial = not column.named and is_distinct and bool(np.min(column.numbers) > 999)
    return counts_up or (is_serial and not filled[1].is_numeric)


def _usable(source: Source) -> list[Column]:
    query, unusable = query_column(source), ("ignored", "result", "mark")
    filled = (column for column in source.columns if not column.is_empty and column.role not in unusable)
    return [column for column in filled if column is not query and not _is_id(source, column)]


def label_candidates(source: Source) -> list[Column]:
    return [column for column in _usable(source) if column.role != "feature" and holds_classes(column)]


def _guess_label(source: Source, choices: Choices) -> tuple[Column, str]:
    """The label and the reason for taking it."""
    taken = set(_named_features(source, choices))
    declared = [column for column in source.columns if column.role in ("label", "classes")]
    if len(declared) == 1 and declared[0] not in taken:
        return declared[0], "the file's format says so"
    named = [column for column in source.columns if names.names_label(column.name) and column not in taken]
    if len(named) == 1 and named[0].is_empty:
        raise Ambiguous(f"The column {short(named[0].name)} has no values", "label", _names(_usable(source)))
    usable = [column for column in _usable(source) if column not in taken]
    usable = [column for column in usable if not names.names_bookkeeping(column.name)] or usable
    wants_number = choices.task in ("regress", "rank") or (not choices.task and bool(query_column(source)))
    if wants_number:
        usable = [column for column in usable if column.is_numeric]
    if not usable:
        raise InputError(f"{source.name} has no column {'of numbers ' * wants_number}left to be the label.")
    named = [column for column in declared or named if column in usable]
    if len(named) > 1:
        raise Ambiguous(f"Several columns of {source.name} are named like a label", "label", _names(named))
    if named:
        return named[0], "its name says so"
    classes = [] if wants_number else [column for column in usable if holds_classes(column)]
    if not classes and len(source) < 10 and usable[0].is_numeric and not usable[-1].is_numeric:
        classes = usable[-1:]  # too few rows for the classes to repeat
    # Beside an x, y may be just the second coordinate.
    y = next((column for column in usable if column.name.lower() == "y"), None)
    if y and y in classes and value_count(y) < value_count(classes[-1]) + classes[-1].is_numeric:
        return y, "its name says so"
    if y and y.is_numeric and choices.task != "classify" and (not classes or y is usable[-1]):
        is_coordinate = y is not usable[-1] and any(column.name.lower() == "x" for column in usable)
        if not is_coordinate and not (classes and len(usable) == 3):
            return y, "its name says so"
    holding = set(classes)
    varying = [
        column for column in usable if column in holding or (column.is_numeric and value_count(column) > 1)
    ]
    if not varying:
        if len(source) < 2:
            raise InputError(f"{source.name} has too few rows of data: just one.")
        raise Ambiguous(f"No column of {source.name} looks like a label", "label", _names(usable))
    first, last = varying[0], varying[-1]
    if last in classes:
        alternatives = [
            c for c in classes if value_count(c) < value_count(last) and (c is first or not c.is_numeric)
        ]
        if not (last.is_numeric and alternatives) and not (names.names_sex(last.name) and len(classes) > 1):
            return last, f"it is the {'last' if len(classes) > 1 else 'only'} column that holds classes"
    elif first in classes and (len(classes) == 1 or value_count(first) == 2 or not first.is_numeric):
        return first, "it holds classes and the last column does not"
    elif not classes and choices.task != "classify":
        if value_count(usable[-1]) == 1 and not wants_number:
            return usable[-1], "it is the last column"
        return last, "it is the last column of numbers"
    likely = dict.fromkeys([last, *classes] if classes else usable)
    options = sorted(_names(list(likely)), key=names.names_sex)
    raise Ambiguous(f"It is not clear which column of {source.name} is the label", "label", options)


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def choose_label(source: Source, choices: Choices) -> tuple[Column, list[str]]:
    if choices.label is not None:
        return find_columns(source, [choices.label], "label")[0], []
    column, reason = _guess_label(source, choices)
    return column, [f"Took “{short(column.name)}” as the label: {reason}."]


def choose_task(source: Source, label: Column, choices: Choices) -> tuple[str, list[str]]:
    if choices.task in ("regress", "rank") and not label.is_numeric:
        options = _names([column for column in _usable(source) if column.is_numeric])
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


def _why_left_out(source: Source, column: Column, task: str) -> str | None:
    if column.role == "feature" and column.is_numeric:
        return None
    if column.role in ("ignored", "label", "classes"):
        return "the file marks it as no feature"
    if column.role == "result":
        return "written beside the points by an export"
    if column.is_empty:
        return "empty"
    if _is_id(source, column):
        return "row names or ids"
    if not column.is_numeric:
        return "not numbers"
    if column.number_count < len(source) / 2:
        return "mostly empty"
    if MODEL_TYPES[task].has_classes and names.names_bookkeeping(column.name) and column.is_whole:
        return _BOOKKEEPING
    return None


def _string_column(source: Source, texts: list[Column]) -> Column:
    """The column to use as string items in a table with no numbers: the one with by far the longest."""
    if not texts:
        raise InputError(f"{source.name} has no column of numbers or strings besides the label.")
    lengths = {column: np.mean([len(word) for word in column.words[1:1000]]) for column in texts}
    best, *rest = sorted(texts, key=lambda column: -lengths[column])
    named = [column for column in texts if names.names_text(column.name) and column.name.lower() != "name"]
    if len(named) == 1:
        return named[0]
    is_measure = all(re.match(r"[-+]?\d[\d.,]* ?\D{1,8}$", word) for word in best.words[1:20])
    if is_measure or (rest and lengths[best] < 2 * lengths[rest[0]]):
        cause = f"{source.name} has no column of numbers (one cell is “{short(best.words[1])}”)"
        raise Ambiguous(f"{cause}, but one column can be read as strings", "features", _names([best, *rest]))
    return best


def _holds_digit_strings(column: Column, task: str, choices: Choices) -> bool:
    """Whether a column of digits is text, as leading zeros or 18 digits and more suggest."""
    unlike_numbers = (re.search(r"^(0\d{3}|\d{18})", block, re.MULTILINE) for block in column.digits)
    may_be_strings = bool(column.digits) and not MODEL_TYPES[task].has_targets
    return may_be_strings and (choices.strings or any(unlike_numbers))


def _check_named(source: Source, features: list[Column], label: Column) -> None:
    numeric = _names([column for column in source.columns if column.is_numeric and column is not label])
    if not features:
        raise Ambiguous("No feature is chosen", "features", numeric)
    if label in features:
        raise InputError(f"{short(label.name)} cannot be both the label and a feature.")
    if len(set(features)) < len(features):
        raise InputError("A column is chosen twice as a feature.")
    for column in features:
        if column.is_empty:
            raise InputError(f"The column {short(column.name)} has no values.")
        if not column.is_numeric and len(features) > 1:
            word = short(column.words[1])
            where = f"{source.unit} {source.lines[np.argmax(column.codes != 0)]}"
            raise InputError(f"{short(column.name)} is not a column of numbers: {where} has “{word}”.")


def choose_features(
    source: Source, label: Column, task: str, choices: Choices
) -> tuple[list[Column], list[str]]:
    """Columns of numbers, or one column of strings."""
    query = query_column(source)
    others = [column for column in source.columns if column not in (label, query) and column.role != "mark"]
    if choices.features is not None:
        features = _named_features(source, choices)
        _check_named(source, features, label)
        reasons: dict[Column, str | None] = dict.fromkeys(others, "not chosen")
    else:
        reasons = {column: _why_left_out(source, column, task) for column in others}
        features = [column for column in others if not reasons[column]]
        if len(features) < 2:
            features = [column for column in others if reasons[column] in (None, _BOOKKEEPING)]
    notes = []
    if not features:
        features = [_string_column(source, [column for column in others if reasons[column] == "not numbers"])]
        notes.append(f"Took the strings in {short(features[0].name)} as the items.")
    if len(features) == 1 and _holds_digit_strings(features[0], task, choices):
        notes.append(f"Read the digits in {short(features[0].name)} as strings.")
        others = [column for column in others if column is not features[0]]
        features = [features[0].spelt()]
    left: dict[str | None, list[str]] = {}
    kept = set(features)
    for column in others:
        if column not in kept and (column.named or not column.is_empty):
            left.setdefault(reasons[column], []).append(column.name)
    return features, notes + [f"Left out {listed(titles, most=20)}: {why}." for why, titles in left.items()]
