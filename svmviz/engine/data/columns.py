"""The columns of data frames, matched by name."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from svmviz.errors import InputError

Names = tuple[str, ...]
_MOST_LISTED = 8


def column_names(values: Any) -> Names:
    """Empty for anything but a data frame."""
    if not hasattr(values, "columns"):
        return ()
    columns = list(values.columns)
    return tuple(map(str, columns)) if all(isinstance(name, Hashable) for name in columns) else ()


def series_name(values: Any) -> str:
    """The name of a series, or of a data frame's only column. Empty if it has none in words."""
    name = next(iter(getattr(values, "columns", ())), getattr(values, "name", None))
    return name if isinstance(name, str) else ""


def _only_numbered(names: Names) -> bool:
    """Whether there are no names, or just the 0, 1, … of a frame that was made from an array."""
    return all(name == str(index) for index, name in enumerate(names))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(map(repr, names[:_MOST_LISTED])) + more


def check_present(names: Sequence[str], known: Sequence[str], name: str, known_name: str) -> None:
    """Refuse a table that lacks a known column."""
    present = set(names)
    if missing := [column for column in dict.fromkeys(known) if column not in present]:
        noun = "column" if len(missing) == 1 else "columns"
        raise InputError(f"{name} lacks the {noun} {_listed(missing)}, which {known_name} has.")


def matched(values: Any, known: Names, name: str, known_name: str) -> Any:
    """The known columns of a data frame, in their order. With no names to match, the values as given."""
    names = column_names(values)
    if names == known or (set(names) != set(known) and (_only_numbered(names) or _only_numbered(known))):
        return values
    counts, known_counts = Counter(names), Counter(known)
    check_present(names, known, name, known_name)
    if repeated := [column for column in known_counts if counts[column] > 1 or known_counts[column] > 1]:
        raise InputError(
            f"The columns of {name} cannot be matched with those of {known_name}: "
            f"more than one is named {_listed(repeated)}."
        )
    labels = dict(zip(names, values.columns, strict=True))
    return values[[labels[column] for column in known]]
