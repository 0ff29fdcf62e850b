"""Named arrays, from NumPy or MATLAB: which is X, which is y, and which are a validation set."""

import io
import math
from typing import Any

import numpy as np
from numpy.lib import format as npy

from svmviz.errors import InputError
from svmviz.files.choices import Ambiguous, Choices, listed, short
from svmviz.files.data.archives import library_errors_as_input_errors
from svmviz.files.data.columns import distinct_names, text_column
from svmviz.files.data.limits import MAX_CELLS, check_shape
from svmviz.files.data.source import Source
from svmviz.files.encoding import decode, guess_note
from svmviz.scene.table import DataColumn, Role

_X = ("x", "xtrain", "trainx", "data", "features", "inputs", "meas")
_Y = ("y", "ytrain", "trainy", "labels", "label", "target", "targets", "t", "classes", "species")
_SPARSE = "sparse matrix"  # the key of the one matrix that scipy.sparse.save_npz writes
_VALIDATION = (("xval", "yval"), ("xtest", "ytest"), ("testx", "testy"))


def _decode_bytes(arrays: dict[str, Any], name: str, encoding: str | None) -> list[str]:
    """Turns each array of bytes into one of text, and gives a note on each guessed encoding."""
    notes = []
    for key, array in arrays.items():
        if array.dtype.kind == "S":
            cells, title = array.ravel().tolist(), f"{short(key)} in {name}"
            try:
                guess = decode(b"\n".join(cells), title, encoding).guess
            except InputError:
                continue  # binary data stays bytes, which are no features or labels
            texts = [cell.decode(encoding or guess or "utf-8", "replace") for cell in cells]
            arrays[key] = np.array(texts, object).reshape(array.shape)
            notes += [guess_note(title, guess)] if guess else []
    return notes


def _sparse_matrix(arrays: dict[str, Any], name: str) -> Any:
    from scipy.sparse import load_npz

    saved = io.BytesIO()
    np.savez(saved, **arrays)
    with library_errors_as_input_errors(name):
        matrix = load_npz(io.BytesIO(saved.getvalue()))
        rows, columns = matrix.shape
        if hasattr(matrix, "check_format"):  # SciPy would follow a damaged index outside the array
            matrix.check_format(full_check=True)
    check_shape(name, rows, columns)
    return matrix.toarray()


def numpy_arrays(
    members: dict[str, bytes], name: str, encoding: str | None
) -> tuple[dict[str, Any], list[str]]:
    arrays, pickled = {}, []
    for path, content in members.items():
        key, stream = path.removesuffix(".npy"), io.BytesIO(content)
        with library_errors_as_input_errors(name):
            is_version_1 = npy.read_magic(stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
            shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            pickled.append(key)
            continue
        if math.prod(shape) * max(dtype.itemsize, 1) > len(content):
            raise InputError(f"{name} is damaged: {short(key)} declares more values than it holds.")
        with library_errors_as_input_errors(name):
            arrays[key] = npy.read_array(io.BytesIO(content), allow_pickle=False)
            if dtype.kind == "U":  # NumPy hands over invalid code points unchecked
                arrays[key].astype(dtype.newbyteorder("<")).tobytes().decode("utf-32-le")
    if pickled and (not arrays or any(_plain(key) in _X + _Y for key in pickled)):
        raise InputError(
            f"{name} holds {listed(pickled)} as pickled objects, which could run code and are never loaded; "
            "save arrays of numbers or of str."
        )
    if {"format", "shape", "data"} < arrays.keys():
        return {_SPARSE: _sparse_matrix(arrays, name)}, []
    notes = [f"Skipped {listed(pickled)}: pickled objects are never loaded."] if pickled else []
    return arrays, notes + _decode_bytes(arrays, name, encoding)


def _plain(key: str) -> str:
    return key.lower().replace("_", "")


def _is_vector(array: Any) -> bool:
    return bool(array.ndim in (1, 2) and array.size == max(array.shape))


def _find(arrays: dict[str, Any], name: str, choices: Choices) -> tuple[str, str | None]:
    """Those that are chosen, those with the usual names, or the only matrix and vector of its length."""
    keys = {_plain(key): key for key in arrays}
    wanted = [choices.features] if isinstance(choices.features, str) else list(choices.features or ())
    chosen_x = [key for key in arrays if [key] == wanted]
    x = next(iter(chosen_x + ["X"] * ("X" in arrays) + [keys[key] for key in _X if key in keys]), None)
    y = next(iter([key for key in arrays if key == choices.label] + [keys[k] for k in _Y if k in keys]), None)
    vectors = [key for key, array in arrays.items() if _is_vector(array)]
    matrices = [key for key, array in arrays.items() if array.ndim == 2 and key not in (*vectors, y)]
    if x is None and y is not None:
        matrices = [key for key in matrices if arrays[y].size in arrays[key].shape] or matrices
    if x is None and len(matrices) > 1:
        raise Ambiguous(f"Several matrices in {name} could be the features", "features", matrices)
    if x is None and not matrices:
        held = listed([f"{key} ({'×'.join(map(str, array.shape))})" for key, array in arrays.items()])
        raise InputError(f"{name} needs a matrix X and labels y, but holds {held or 'no matrix'}.")
    x = x or matrices[0]
    vectors = [key for key in vectors if key != x and arrays[key].size in arrays[x].shape[:1]]
    if y is None and len(vectors) > 1:
        raise Ambiguous(f"Several vectors in {name} could be the labels", "label", vectors)
    return x, y or next(iter(vectors), None)


def _pair(arrays: dict[str, Any], x: str, y: str | None, name: str, notes: list[str]) -> tuple[Any, Any]:
    """X with a row for each item, and y as a vector."""
    for key in filter(None, (x, y)):
        array = arrays[key]
        if array.dtype.kind not in "biufUO" or array.ndim not in (1, 2) or not array.size:
            shape = "×".join(map(str, array.shape)) or "one"
            raise InputError(
                f"{short(key)} in {name} must be a table of real numbers, not {shape} {array.dtype.name}."
            )
    table = arrays[x].reshape(len(arrays[x]), -1)
    if y is None:
        return table, None
    if not _is_vector(arrays[y]):
        raise InputError(f"{short(y)} in {name} must have one label for each row, not {arrays[y].shape[1]}.")
    labels = arrays[y].ravel()
    if len(table) != len(labels) and table.shape[1] == len(labels):
        notes.append(f"Turned {short(x)} over, since it has a column for each label.")
        table = table.T
    if len(table) != len(labels):
        raise InputError(
            f"In {name}, {short(x)} has {len(table):,} rows but {short(y)} has {len(labels):,} labels."
        )
    return table, labels


def _texts(values: Any) -> list[str]:
    return list(map(str, values.tolist()))


def _column(name: str, values: Any, role: Role, named: bool = True) -> DataColumn:
    if values.dtype.kind in "UO":
        return text_column(name, _texts(values), role)
    with np.errstate(all="ignore"):
        return DataColumn(name, values.astype(float), role=role, named=named)


def from_arrays(arrays: dict[str, Any], notes: list[str], name: str, choices: Choices) -> Source:
    lengths = {array.size if _is_vector(array) else 0 for array in arrays.values()}
    if len(arrays) > 2 and len(lengths) == 1 and (length := max(lengths)):  # a vector for each column
        check_shape(name, length, len(arrays))
        vectors = (_column(key, _pair(arrays, key, None, name, notes)[0].ravel(), "") for key in arrays)
        return Source(name, tuple(vectors), np.arange(1, length + 1), tuple(notes), "row")
    x, y = _find(arrays, name, choices)
    table, labels = _pair(arrays, x, y, name, notes)
    check_shape(name, *table.shape)
    used, count, keys = {x, y}, len(table), {_plain(key): key for key in arrays}
    if y and (x, y) != ("X", "y"):
        notes.append(f"Took the features from {short(x)} and the labels from {short(y)}.")
    extra = next(((keys[a], keys[b]) for a, b in _VALIDATION if a in keys and b in keys), None)
    if y and extra and not used & set(extra):
        more, more_labels = _pair(arrays, extra[0], extra[1], name, notes)
        is_alike = more.shape[1] == table.shape[1] and table.size + more.size <= MAX_CELLS
        if is_alike and {part.dtype.kind for part in (table, more)} <= set("biuf"):
            with library_errors_as_input_errors(name):
                table, labels = np.concatenate([table, more]), np.concatenate([labels, more_labels])
            used |= set(extra)
            notes.append(f"{listed(extra)} hold {len(more):,} test points, which are not trained on.")
    are_features = bool(y) or x == _SPARSE  # any other lone matrix is a table without a header
    names = [f"x{number}" if are_features else "" for number in range(1, table.shape[1] + 1)]
    if (key := keys.get("featurenames")) and arrays[key].size == len(names):
        names = _texts(arrays[key].ravel())
        used.add(key)
    *titles, label_name = distinct_names([*names, y or "y"])
    role: Role = "feature" if are_features else ""
    columns = [
        _column(title, table[:, place], role, bool(names[place])) for place, title in enumerate(titles)
    ]
    if y:
        columns.append(_column(label_name, labels, "label"))
    if unused := [key for key in arrays if key not in used]:
        notes.append(f"Left out the arrays {listed(unused)}.")
    rows = np.arange(len(table))
    held_out = rows >= count if len(table) > count else None
    return Source(name, tuple(columns), rows + 1, tuple(notes), "row", held_out=held_out, matrix=x)
