"""Which columns are the features, and why the others are not."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from svmviz.engine.data.items import Items
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.errors import InputError
from svmviz.files import column_names as names
from svmviz.files.choices import Ambiguous, Choices, listed, short
from svmviz.files.data.labels import MAX_NUMBERED_CLASSES, holds_classes, value_count
from svmviz.files.data.roles import is_id, named_features, names_of, query_column
from svmviz.files.data.source import Source
from svmviz.scene.table import DataColumn
from svmviz.tasks.base import task_named

_TEXT = "not numbers"
_BOOKKEEPING = "a date or batch, not a measurement"
_LONGEST_NAMES = 30  # letters, on average; longer cells are free text
_TRUTH = dict.fromkeys(["true", "wahr", "vrai"], 1.0) | dict.fromkeys(["false", "falsch", "faux"], 0.0)
_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|[-–] ?\d+|(or )?more)")
_DATE = re.compile(r"\d{1,4}([-/.])(\d\d?|[A-Za-z]{3})\1\d{1,4}([ T]\d\d?:\d\d.*)?")


def holds_categories(column: DataColumn) -> bool:
    """Whether it is a column of words that repeat, and not of names or free text."""
    if column.is_numeric or not column.word_count:
        return False
    values, filled = value_count(column), column.number_count + column.word_count
    return 1 < values < filled and (holds_classes(column) or values < 6)


def _holds_ranges(column: DataColumn) -> bool:
    """Whether it has a few whole numbers beside words such as 3+ or <1."""
    words = (
        [column.words[code] for code in np.unique(column.codes) if code] if column.codes is not None else []
    )
    are_ranges = bool(words) and all(_RANGE.fullmatch(word) for word in words)
    return are_ranges and column.is_whole and value_count(column) <= MAX_NUMBERED_CLASSES


def is_categorical(column: DataColumn, choices: Choices) -> bool:
    is_encoded = choices.categories == "one-hot" and not choices.strings
    return is_encoded and (holds_categories(column) or _holds_ranges(column))


def truth_as_numbers(column: DataColumn) -> DataColumn:
    """A column of True and False as 1 and 0. Any other is returned as it is."""
    values = [_TRUTH.get(word.casefold()) for word in column.words[1:10]]
    if column.codes is None or None in values or len(column.words) > 10:
        return column
    numbers = np.where(column.codes, np.array([np.nan, *values])[column.codes], column.numbers)
    return replace(column, numbers=numbers, codes=None, words=("",), declared=frozenset())


def _why_left_out(source: Source, column: DataColumn, task: str, choices: Choices) -> str | None:
    if column.role == "feature" and column.is_numeric:
        return None
    if column.role in ("ignored", "label", "classes"):
        return "the file marks it as no feature"
    if column.role == "result":
        return "written beside the points by an export"
    if column.is_empty:
        return "empty"
    if is_id(source, column):
        return "row names or ids"
    if not column.is_numeric and (not is_categorical(column, choices) or names.names_text(column.name)):
        return _TEXT
    if not column.is_numeric and all(map(_DATE.fullmatch, column.words[1:20])):
        return "dates"
    if column.number_count + column.word_count < len(source) / 2:
        return "mostly empty"
    is_code = column.is_whole and (MODEL_TYPES[task].has_classes or not column.is_numeric)
    if is_code and names.names_bookkeeping(column.name):
        return _BOOKKEEPING
    return None


def _is_free_text(column: DataColumn) -> bool:
    if names.names_items(column.name) or names.names_bookkeeping(column.name):
        return False
    return names.names_text(column.name) or bool(
        np.mean(list(map(len, column.words[1:100]))) > _LONGEST_NAMES
    )


def item_names(source: Source, used: Collection[str]) -> Items:
    """Each row's name, from a column of short texts that mostly differ, or else ""."""
    free = [c for c in source.columns if c.word_count > c.number_count and c.name not in used]
    for column in sorted(free, key=lambda column: not names.names_items(column.name)):
        words = column.words[1:100]
        are_names = names.names_items(column.name) or (
            len(column.words) > 0.9 * len(source)
            and not _is_free_text(column)
            and not names.names_bookkeeping(column.name)
            and not all(map(_DATE.fullmatch, words))
        )
        if are_names:
            return column.texts()
    return np.full(len(source), "", object)


def _string_column(source: Source, texts: list[DataColumn]) -> DataColumn:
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
        raise Ambiguous(
            f"{cause}, but one column can be read as strings", "features", names_of([best, *rest])
        )
    return best


def _holds_digit_strings(column: DataColumn, task: str, choices: Choices) -> bool:
    """Whether a column of digits is text, as leading zeros or 18 digits and more suggest."""
    cells = "\n".join(map(str.strip, column.cells())) if column.written else ""
    if "strings" not in task_named(task).kinds or not cells.replace("\n", "").isdigit():
        return False
    return choices.strings or bool(re.search(r"^(0\d{3}|\d{18})", cells, re.MULTILINE))


def _check_named(source: Source, features: list[DataColumn], label: DataColumn, choices: Choices) -> None:
    numeric = names_of([column for column in source.columns if column.is_numeric and column is not label])
    if not features:
        raise Ambiguous("No feature is chosen", "features", numeric)
    if label in features:
        raise InputError(f"{short(label.name)} cannot be both the label and a feature.")
    if len(set(features)) < len(features):
        raise InputError("A column is chosen twice as a feature.")
    for column in features:
        if column.is_empty:
            raise InputError(f"The column {short(column.name)} has no values.")
        if not column.is_numeric and len(features) > 1 and not is_categorical(column, choices):
            word = short(column.words[1])
            where = f"{source.unit} {source.lines[np.argmax(column.codes != 0)]}"
            hint = " To use its words, set categories to one-hot." * holds_categories(column)
            raise InputError(f"{short(column.name)} is not a column of numbers: {where} has “{word}”.{hint}")


def choose_features(
    source: Source, label: DataColumn, task: str, choices: Choices
) -> tuple[list[DataColumn], list[str]]:
    """Columns of numbers and categories, or one column of strings."""
    query = query_column(source)
    others = [column for column in source.columns if column not in (label, query) and column.role != "mark"]
    if choices.features is not None:
        features = named_features(source, choices)
        _check_named(source, features, label, choices)
        reasons: dict[DataColumn, str | None] = dict.fromkeys(others, "not chosen")
    else:
        reasons = {column: _why_left_out(source, column, task, choices) for column in others}
        features = [column for column in others if not reasons[column]]
        if len(features) < 2:
            spare = [column for column in others if reasons[column] == _BOOKKEEPING and column.is_numeric]
            features = [column for column in others if column in features or column in spare]
        texts = [column for column in others if reasons[column] == _TEXT and _is_free_text(column)]
        if texts and not any(column.is_numeric for column in features):  # a file of texts, with some tags
            reasons |= dict.fromkeys(features, "the items are texts")
            features = []
    notes = []
    if not features:
        features = [_string_column(source, [column for column in others if reasons[column] == _TEXT])]
        notes.append(f"Took the strings in {short(features[0].name)} as the items.")
    if len(features) == 1 and _holds_digit_strings(features[0], task, choices):
        notes.append(f"Read the digits in {short(features[0].name)} as strings.")
        others = [column for column in others if column is not features[0]]
        features = [DataColumn.of_words(features[0].name, map(str.strip, features[0].cells()))]
    if choices.categories == "one-hot":
        reasons |= {
            column: "not numbers, nor words that repeat" for column, why in reasons.items() if why == _TEXT
        }
    left: dict[str | None, list[str]] = {}
    kept = set(features)
    for column in others:
        if column not in kept and (column.named or not column.is_empty):
            left.setdefault(reasons[column], []).append(column.name)
    return features, notes + [f"Left out {listed(titles, most=20)}: {why}." for why, titles in left.items()]
