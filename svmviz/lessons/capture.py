"""What a step shows, as fields of a lesson file: taken from a workspace, and put before or after Reveal."""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any, Literal

from svmviz.engine.sigma import typed_as
from svmviz.lessons import catalogue
from svmviz.lessons.schema import MAX_SELECTED
from svmviz.scene.layers import LAYERS, has_layer, shows
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import CONTROL_GROUPS, SLIDERS, applicable
from svmviz.views.exercises import EXERCISES
from svmviz.views.exercises.exercise import Exercise
from svmviz.views.workspace import Workspace

Fields = dict[str, Any]
Moment = Literal["start", "reveal"] | None  # from when something is shown; None is never

_NUMBERS = ("margin", "support", "error")
_WIDTHS = {"gamma", "sigma"}
_CAPTURED = {*catalogue.LISTS, "view_options", "plot", "curves", "attempt", "select", "machine", "threshold"}
_CAPTURED |= {"scene", "settings", "tool", "compare", "hide_numbers"}


def _sliders(scene: Scene) -> list[str]:
    in_effect = applicable(scene) - (_WIDTHS - {typed_as(scene.settings.gamma)})
    return [name for name in SLIDERS if name in CONTROL_GROUPS and name in in_effect]


def scene_fields(scene: Scene) -> Fields:
    """Those of a step that shows a scene as it was saved, with the sliders of its model."""
    views = [name for name in scene.open_views if name in catalogue.docks() and name not in EXERCISES]
    chosen = {
        name: {option: value for option, value in scene.view_options[name].items() if value is not None}
        for name in views
        if name in scene.view_options
    }
    fields = {
        "controls": _sliders(scene),
        "numbers": [*_NUMBERS, *["test"] * bool(scene.points.held_out.any())],
        "docks": views,
        "view_options": json.loads(json.dumps(chosen)),  # with lists in place of tuples
    }
    layers = [name for name in catalogue.layers() if has_layer(scene, name) and shows(scene, name)]
    return {"layers": layers} | {key: value for key, value in fields.items() if value}


def capture(workspace: Workspace) -> tuple[Scene, Fields]:
    """A step as the teacher sees it now."""
    document, scene = workspace.document, workspace.scene_to_save()
    fields = scene_fields(scene)
    if 0 < len(document.selection) <= MAX_SELECTED:
        fields["select"] = (document.selection + 1).tolist()
    if scene.is_multiclass and document.chosen_machine:
        fields["machine"] = [scene.class_names[side] for side in document.chosen_machine if side is not None]
    if isinstance(tool := workspace.views.get(Exercise.group), Exercise):
        attempt = {part: value for part, value in tool.attempt().items() if part in tool.attempt_parts}
        fields |= {"tool": tool.name, "numbers": ["tool"]} | ({"attempt": attempt} if attempt else {})
    return replace(scene, open_views=(), view_options={}), fields


def recaptured(fields: Mapping[str, Any], new: Fields) -> Fields:
    """The new fields with the others of the old. What was left for Reveal, and is shown, stays there."""
    kept = {key: value for key, value in fields.items() if key not in _CAPTURED}
    kept["reveal"] = {key: value for key, value in fields.get("reveal", {}).items() if key not in _CAPTURED}
    result = kept | new
    for kind in catalogue.LISTS:
        for name in new.get(kind, ()):
            if moment_of(fields, kind, name) == "reveal":
                result = with_moment(result, kind, name, "reveal")
    return result


def _listed(part: Mapping[str, Any], kind: str) -> list[str]:
    implied = [*part.get("view_options", ()), part.get("plot")] if kind == "docks" else []
    return [name for name in (*part.get(kind, ()), *implied) if name]


def _at_start(fields: Mapping[str, Any], kind: str) -> list[str]:
    """A step with no list of layers has its scene's, which are taken to be the usual ones."""
    if kind == "layers" and kind not in fields:
        later = _listed(fields.get("reveal", {}), kind)
        return [name for name in catalogue.layers() if LAYERS[name].shown and name not in later]
    return _listed(fields, kind)


def moment_of(fields: Mapping[str, Any], kind: str, name: str) -> Moment:
    if name in _at_start(fields, kind):
        return "start"
    return "reveal" if name in _listed(fields.get("reveal", {}), kind) else None


def _take_view(part: Fields, name: str) -> Fields:
    """Remove, and return, the fields that are about one view."""
    taken: Fields = {}
    if part.get("plot") == name:
        taken = {key: part.pop(key) for key in ("plot", "curves") if key in part}
    if name in part.get("view_options", ()):
        taken["view_options"] = {name: part["view_options"].pop(name)}
    return taken


def with_moment(fields: Mapping[str, Any], kind: str, name: str, moment: Moment) -> Fields:
    """`kind` is one of `catalogue.LISTS`, and `name` one of its entries. A view takes its options along."""
    start: Fields = {**deepcopy(fields), kind: _at_start(fields, kind)}
    reveal, of_view = start.setdefault("reveal", {}), Fields()
    for part in (start, reveal):
        of_view |= _take_view(part, name) if kind == "docks" else {}
        part[kind] = [each for each in dict.fromkeys(_listed(part, kind)) if each != name]
    if moment:
        part = start if moment == "start" else reveal
        options = part.get("view_options", {}) | of_view.get("view_options", {})
        part |= of_view | {kind: [*part[kind], name], "view_options": options}
    for part in (start, reveal):
        for key in (*catalogue.LISTS, "view_options"):
            if key in part and not part[key] and not (part is start and key == "layers"):
                del part[key]
    if _listed(start, "docks") and (reveal.get("layers") or reveal.get("numbers")):
        start.setdefault("hide_numbers", False)  # or the views would stay empty until Reveal
    return start


def without_reveal(fields: Fields) -> Fields:
    """For a step that asks nothing, and so shows everything at once."""
    for kind in catalogue.LISTS:
        for name in _listed(fields.get("reveal", {}), kind):
            fields = with_moment(fields, kind, name, "start")
    return fields
