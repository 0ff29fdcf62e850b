"""Scenes as files: readable, versioned, strict JSON."""

import codecs
import json
import math
import os
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from io import BytesIO
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.data.items import Graph, Image, Items
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import PARAMETERS, saved_settings
from svmviz.engine.truth import ProbabilityGrid, TrueCurve, Truth
from svmviz.errors import InputError
from svmviz.files import atomic
from svmviz.files.encoding import decode_unicode
from svmviz.files.scene_parts import assemble
from svmviz.files.scene_schema import Header, ScenePart
from svmviz.files.scene_tables import assemble_table, saved_tables, table_document
from svmviz.scene.points import Points
from svmviz.scene.scene import Ghost, Scene

VERSION = 3  # what is written; every earlier version is read
SUFFIX = ".svmviz"
MAX_BYTES = 500_000_000
_LISTED = ("points", "pairs", "ghosts", "columns")  # written with an entry to a line
_CHUNK = 2000  # numbers


def _bare(scene: Scene) -> Scene:
    """What is saved of a ghost's scene."""
    return replace(scene, ghosts=(), truth=None, table=None, new_rows=None)


def to_document(scene: Scene, listing: Callable[[Iterator[Any]], Any] = list) -> dict[str, Any]:
    """The scene as plain dicts, lists, strings and finite numbers. `listing` gets the long lists' entries."""
    points, pairs, settings = scene.points, scene.pairs.ids, saved_settings(scene.settings)
    if math.isinf(scene.settings.C):
        settings["C"] = "inf"
    names_fit = points.kind != "numbers" or len(scene.feature_names) == points.items.shape[1]
    head = {
        "svmviz": VERSION,
        "settings": settings,
        "kind": points.kind,
        "features": scene.feature_names if names_fit else None,
        "categories": dict(scene.categories) or None,
        "classes": scene.class_names,
        "class_weights": scene.class_weights,
        "threshold": scene.threshold or None,
        "automatic_scale": scene.automatic_scale,
        "layers": dict(scene.layers) or None,
        "view": scene.limits,
        "open_views": scene.open_views or None,
        "view_options": dict(scene.view_options) or None,
        "recipe": scene.recipe,
    }
    point_entries = (entry for rows in _chunks(points.items) for entry in _entries(points.take(rows)))
    pair_entries = (pair for rows in _chunks(pairs) for pair in pairs[rows].tolist())
    ghosts = [
        {"label": ghost.label, "scene": to_document(_bare(ghost.scene), listing)} for ghost in scene.ghosts
    ]
    document = json.loads(json.dumps(head, default=_plain))
    document["points"] = listing(point_entries)
    document["pairs"] = listing(pair_entries) if len(pairs) else None
    document["ghosts"] = ghosts or None
    document |= _truth_document(scene.truth)
    document |= {key: table_document(table, listing) for key, table in saved_tables(scene).items()}
    return {key: value for key, value in document.items() if value is not None}


def _truth_document(truth: Truth | None) -> dict[str, Any]:
    if isinstance(truth, ProbabilityGrid):
        numbers = {"prob": truth.probability.tolist(), "marginal": truth.marginal.tolist()}
        return {"true_grid": {"name": truth.name, "axes": [axis.tolist() for axis in truth.axes], **numbers}}
    if isinstance(truth, TrueCurve):
        return {"true_curve": {"formula": truth.formula.text, "columns": truth.columns}}
    return {}


def _truth(part: ScenePart) -> Truth | None:
    if grid := part.true_grid:
        axes = tuple(np.array(axis, float) for axis in grid.axes)
        return ProbabilityGrid(axes, np.array(grid.prob, float), np.array(grid.marginal, float), grid.name)
    return TrueCurve.parse(part.true_curve.formula, part.true_curve.columns) if part.true_curve else None


def _chunks(rows: Items) -> Iterator[Ints]:
    """Row indices in small chunks. Converting all rows in one call would hold the GIL for too long."""
    step = max(1, _CHUNK // max(1, rows[:1].size))
    return (np.arange(start, min(start + step, len(rows))) for start in range(0, len(rows), step))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else asdict(value)


def _item_entry(item: Any) -> dict[str, Any]:
    if isinstance(item, Graph):
        edges = [[int(one), int(other)] for one, other in item.edges]
        return {"graph": {"name": item.name, "labels": list(map(int, item.labels)), "edges": edges}}
    if isinstance(item, Image):
        size = {"width": int(item.width), "height": int(item.height)}
        return {"image": {"name": item.name, **size, "rgb": b64encode(item.rgb).decode()}}
    return {"text": str(item)} if isinstance(item, str) else {"x": item}


def _entries(points: Points) -> list[dict[str, Any]]:
    entries = [
        {"id": key, **_item_entry(item), "class": label}
        for key, item, label in zip(
            points.ids.tolist(), points.items.tolist(), points.labels.tolist(), strict=True
        )
    ]
    if points.has_gaps:
        for row, gap in np.argwhere(np.isnan(points.items)).tolist():
            entries[row]["x"][gap] = None
    for name, column, unusual in (
        ("name", points.names, points.names != ""),
        ("weight", points.weights, points.weights != 1),
        ("test", points.held_out, points.held_out),
        ("grade", points.grades, ~np.isnan(points.grades)),
        ("query", points.queries, points.queries != 0),
    ):
        for row, value in zip(np.flatnonzero(unusual).tolist(), column[unusual].tolist(), strict=True):
            entries[row][name] = value
    return entries


def _line(value: Any) -> bytes:
    try:
        return msgspec.json.format(msgspec.json.encode(value), indent=0)
    except UnicodeEncodeError:
        # A name taken from a file name can hold bytes that are not text. The rest is worth saving.
        return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _write(document: dict[str, Any], margin: bytes, file: BytesIO) -> None:
    inner = margin + b"  "
    for place, (key, value) in enumerate(document.items()):
        file.write(b'%b\n%b"%b": ' % (b"," if place else b"{", inner, key.encode()))
        if key in ("scene", "true_grid", "table", "new_rows"):
            _write(value, inner, file)
        elif key in _LISTED:
            file.write(b"[")
            count = 0
            for count, entry in enumerate(value, 1):
                file.write(b"%b\n%b  " % (b"," * (count > 1), inner))
                if key == "ghosts":
                    _write(entry, inner + b"  ", file)
                else:
                    file.write(_line(entry))
            file.write(b"\n%b]" % inner if count else b"]")
        else:
            file.write(_line(value))
    file.write(b"\n%b}" % margin)


def dumps(scene: Scene) -> bytes:
    file = BytesIO()
    _write(to_document(scene, iter), b"", file)
    file.write(b"\n")
    data = file.getvalue()
    if len(data) > MAX_BYTES:
        raise InputError(
            f"This scene needs {len(data) / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:.0f} MB."
        )
    return data


def _read(parse: Callable[[type], Any], name: str, needs_version: bool) -> Scene:
    try:
        version = parse(Header).svmviz
        if version in range(1, VERSION + 1) or (version is None and not needs_version):
            part = parse(ScenePart)
            PARAMETERS["task"].range.check("task", part.settings.get("task", Settings.task))  # no baseline
            ghosts = tuple(Ghost(ghost.label, assemble(ghost.scene)) for ghost in part.ghosts)
            table, new_rows = assemble_table(part.table), assemble_table(part.new_rows)
            return replace(assemble(part), ghosts=ghosts, truth=_truth(part), table=table, new_rows=new_rows)
    except RecursionError:
        raise InputError(f"{name} is damaged: it is nested too deeply.") from None
    except (InputError, msgspec.MsgspecError) as error:
        raise InputError(f"{name} is damaged: {str(error)[:300].rstrip('.')}.") from None
    if version is not None and version > VERSION:
        raise InputError(
            f"{name} is from a newer svmviz: its format is version {version}, and the limit is {VERSION}."
        )
    raise InputError(f'{name} is not an svmviz scene: it lacks "svmviz": 1.')


def from_document(document: Any, name: str = "The scene") -> Scene:
    """A scene embedded in another file, where the version may be left out."""
    return _read(lambda shape: msgspec.convert(document, shape), name, needs_version=False)


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is too large: the limit for a scene is {MAX_BYTES / 1e6:.0f} MB.")


def loads(data: bytes, name: str = "The scene") -> Scene:
    _check_size(len(data), name)
    text = decode_unicode(data, name)
    return _read(lambda shape: msgspec.json.decode(text, type=shape), name, needs_version=True)


def save(scene: Scene, path: Path | str) -> None:
    atomic.write(path, dumps(scene))


def load(path: Path | str) -> Scene:
    path = Path(path)
    if os.path.isfile(path):
        _check_size(path.stat().st_size, path.name)
    return loads(atomic.read(path, MAX_BYTES), path.name)


def is_scene(path: Path | str) -> bool:
    """By its suffix or, once renamed, by how it starts."""
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        # Reading from a pipe would use up its start.
        start = atomic.read(path, 4095).removeprefix(codecs.BOM_UTF8).lstrip() if path.is_file() else b""
    except OSError:
        return False
    return start.startswith(b"{") and b'"svmviz"' in start
