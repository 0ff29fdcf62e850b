"""A caller's arrays, copied into the engine's own types or refused with the cause."""

import math
import reprlib
from collections.abc import Iterator, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.data.columns import Names, matched
from svmviz.engine.data.items import Graph, Image, Items, kind_of, objects
from svmviz.engine.data.training_set import MAX_CLASSES
from svmviz.errors import InputError

MAX_DENSE_VALUES = 250_000_000
_FEW_LABELS = 20  # so many whole numbers count as classes even if none is repeated


def _array(values: Any, name: str) -> NDArray[Any]:
    if type(values) is np.ndarray and values.ndim:
        return values
    if isinstance(values, Iterator):
        values = list(values)
    if hasattr(values, "toarray"):
        if np.prod(values.shape, dtype=float) > MAX_DENSE_VALUES:
            raise InputError(f"{name} is sparse with shape {values.shape}, which is too large to make dense.")
        values = values.toarray()
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise InputError(f"{name} has a masked value{_where(np.argwhere(values.mask)[0])}.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} is ragged: its rows differ in length.") from None
    if array.ndim == 0:
        raise InputError(f"{name} must be a list or an array, not {reprlib.repr(values)}.")
    if array.dtype.kind in "UST" and not isinstance(values, np.ndarray):
        # numpy turns every number into text as soon as one value is text, which hides the culprit.
        return np.array(values, dtype=object)
    return array


def _where(index: Any) -> str:
    places = (f"{axis} {int(at)}" for axis, at in zip(("row", "column"), index, strict=False))
    return f" in {', '.join(places)} (counting from 0)"


def _numbers(array: NDArray[Any], name: str) -> Floats:
    if array.dtype.kind == "c":
        raise InputError(f"{name} has complex numbers; it must have real ones.")
    if array.dtype.kind in "mM":
        raise InputError(f"{name} has dates or times; turn them into numbers first.")
    if array.dtype.kind not in "biuf":
        for index, value in np.ndenumerate(array.astype(object)):
            if isinstance(value, list | tuple | np.ndarray):
                raise InputError(f"{name} is ragged or nested: it has a list{_where(index)}.")
            if not isinstance(value, Real | Decimal | np.bool_):
                what = f"the text {reprlib.repr(value)}" if isinstance(value, str) else reprlib.repr(value)
                raise InputError(f"{name} must hold numbers, but has {what}{_where(index)}.")
    try:
        return np.array(array, dtype=float, order="C")
    except OverflowError:
        raise InputError(f"{name} has a number too large for floating point.") from None


def _is_missing(value: Any) -> bool:
    """pandas has missing values of its own, and must not be imported to know them."""
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _finite(array: NDArray[Any], name: str, gaps: bool = False) -> Floats:
    if gaps and array.dtype == object:
        array = np.where(np.vectorize(_is_missing, otypes=[bool])(array), np.nan, array)
    numbers = _numbers(array, name)
    if math.isfinite(np.vdot(numbers, numbers)):  # the quickest pass; huge numbers go on to the exact one
        return frozen(numbers)
    if (wrong := np.isinf(numbers) if gaps else ~np.isfinite(numbers)).any():
        index = tuple(np.argwhere(wrong)[0])
        raise InputError(f"{name} has {'NaN' if np.isnan(numbers[index]) else 'infinity'}{_where(index)}.")
    return frozen(numbers)


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def items(values: Any, name: str = "X", may_be_empty: bool = False, gaps: bool = False) -> Items:
    """With `gaps`, a number may be missing, and becomes NaN."""
    # Lists of strings skip numpy, which would pad each to the longest.
    listed = isinstance(values, list | tuple) and values and isinstance(values[0], str)
    array = objects(values) if listed else _array(values, name)
    if not len(array):
        if may_be_empty:
            return np.empty(array.shape if array.ndim == 2 else (0, 2))
        raise InputError(f"{name} is empty.")
    if array.ndim == 1:
        for kind in (str, Graph, Image):
            if all(isinstance(value, kind) for value in array):
                return frozen(objects(map(str, array) if kind is str else array))
        _numbers(array, name)
        raise InputError(
            f"{name} must be 2-D, with a row for each point, but is 1-D: "
            "use reshape(-1, 1) for one feature, or reshape(1, -1) for one point."
        )
    if array.ndim != 2:
        raise InputError(f"{name} must be 2-D, with a row for each point, but has shape {array.shape}.")
    if not array.shape[1]:
        raise InputError(f"{name} has no columns.")
    return _finite(array, name, gaps)


def sparse_rows(values: Any) -> Any:
    """X as a new CSR array of finite numbers."""
    from scipy.sparse import csr_array, issparse

    if not issparse(values):
        values = items(values, may_be_empty=True)
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError("X must be a table of real numbers, with a row for each point.")
    rows = csr_array(values, dtype=float, copy=True)
    if (wrong := np.flatnonzero(~np.isfinite(rows.data))).size:
        place = np.searchsorted(rows.indptr, wrong[0], "right") - 1, rows.indices[wrong[0]]
        raise InputError(f"X has {'NaN' if np.isnan(rows.data[wrong[0]]) else 'infinity'}{_where(place)}.")
    return rows


def kernel_argument(values: Any) -> Any:
    """X for a caller's kernel function: a sparse table, an array of floats, or one of any other objects."""
    if hasattr(values, "tocsr"):
        return values.tocsr(copy=True)
    try:
        array = np.array(values)
    except ValueError:  # its items differ in length
        array = objects(values)
    if array.ndim == 0:
        raise InputError(f"X must be a list or an array, not {reprlib.repr(values)}.")
    return array.astype(float) if array.dtype.kind in "biuf" else array


def items_like(
    known: Items, values: Any, name: str, known_name: str, columns: Names = (), gaps: bool = False
) -> Items:
    """Items that a kernel can compare with those known, whose `columns` a data frame must have."""
    found = items(matched(values, columns, name, known_name), name, may_be_empty=True, gaps=gaps)
    if not len(found):
        return known[:0]
    if found.shape[1:] != known.shape[1:] or kind_of(found) != kind_of(known):
        raise InputError(f"{name} has {_description(found)}, but {known_name} has {_description(known)}.")
    return found


def _description(array: Items) -> str:
    if array.ndim == 1:
        return kind_of(array)
    return f"{array.shape[1]} column{'' if array.shape[1] == 1 else 's'} of numbers"


def _column(values: Any, name: str, count: int | None, counted: str) -> NDArray[Any]:
    array = _array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} must be 1-D, but has shape {array.shape}.")
    if count is not None and len(array) != count:
        raise InputError(f"The lengths differ: {name} has {len(array):,} values for {count:,} {counted}.")
    return array


def targets(values: Any, count: int) -> Floats:
    return _finite(_column(values, "y", count, "points in X"), "y")


def costs(values: Any) -> list[float]:
    return list(_numbers(_column(values, "Cs", None, ""), "Cs").tolist())


def are_measurements(distinct: NDArray[Any], count: int) -> bool:
    """Whether the distinct ones of `count` labels are numbers, and fractions or rarely repeated."""
    values = distinct.tolist()
    if len(values) <= 2 or not all(isinstance(value, int | float | Real | Decimal) for value in values):
        return False
    return len(values) > max(_FEW_LABELS, count / 2) or any(value % 1 for value in values)


def _distinct(array: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """`np.unique` with its inverse, in a third of the time for a short array."""
    ordered = np.sort(array)
    is_new = np.ones(len(array), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    distinct = ordered[is_new]
    return distinct, distinct.searchsorted(array)


def _listed(classes: NDArray[Any]) -> str:
    return reprlib.repr(classes[:7].tolist())


def labels(values: Any, count: int) -> tuple[NDArray[Any], Ints]:
    """The distinct labels in sorted order, and each point's index into them."""
    array = _column(values, "y", count, "points in X")
    if array.dtype.kind in "fc":
        _finite(array, "y")
    if array.dtype == object:
        for row, value in enumerate(array):
            if _is_missing(value) or value != value:
                missing = "NaN" if isinstance(value, float) else value
                raise InputError(f"y has a missing label ({missing}){_where([row])}.")
    try:
        classes, indices = _distinct(array)
    except TypeError:
        kinds = " and ".join(sorted({type(value).__name__ for value in array}))
        raise InputError(f"y has labels that cannot be sorted, of type {kinds}.") from None
    if are_measurements(classes, count):
        raise InputError(
            f"y has {len(classes):,} different numbers, {_listed(classes)}, which look like continuous "
            "measurements and not classes: use regress, or give the classes as text."
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(f"y has {len(classes):,} classes, {_listed(classes)}; the limit is {MAX_CLASSES}.")
    if classes.dtype == object and all(type(label) is str for label in classes):
        classes = classes.astype(str)
    return frozen(classes), indices.astype(np.int64, copy=False)


def weights(values: Any, count: int, counted: str = "points in X") -> Floats:
    if values is None:
        return frozen(np.ones(count))
    if isinstance(values, Real):
        values = np.full(count, values)
    found = _finite(_column(values, "sample_weight", count, counted), "sample_weight")
    if (found < 0).any():
        raise InputError(f"sample_weight has a negative value{_where(np.argwhere(found < 0)[0])}.")
    if count and not found.any():
        raise InputError("sample_weight is zero throughout, so there is nothing to train on.")
    return found


def pairs(values: Any, count: int) -> Ints:
    array = _array(list(values) if isinstance(values, Set) else values, "pairs")
    if not array.size:
        raise InputError("pairs is empty: ranking needs an item that is better than another.")
    if array.ndim != 2 or array.shape[1] != 2:
        raise InputError(f"pairs must be rows of (better index, worse index), but has shape {array.shape}.")
    numbers = _finite(array, "pairs")
    if (wrong := np.argwhere((numbers % 1 != 0) | (numbers < 0) | (numbers >= count))).size:
        row, column = wrong[0]
        raise InputError(
            f"Pair {row} has the index {numbers[row, column]:.15g}, but X has items 0 to {count - 1}."
        )
    if (alone := np.flatnonzero(numbers[:, 0] == numbers[:, 1])).size:
        raise InputError(f"Item {numbers[alone[0], 0]:.0f} is paired with itself, in pair {alone[0]}.")
    return frozen(numbers.astype(np.int64))
