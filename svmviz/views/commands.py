"""The commands of every front end, as data. A front end puts them in its menus and binds their keys."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from svmviz.draw.numerals import shortened
from svmviz.engine.problems.model_type import BASELINES, MODEL_TYPES
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.scene.classes import class_names
from svmviz.scene.comparisons import BAYES, compared
from svmviz.scene.generators import switch_task
from svmviz.scene.layers import LAYERS, has_layer, shows
from svmviz.scene.scene import Scene
from svmviz.views.pinning import pin, toggle_baseline, unpin
from svmviz.views.plane.main_plane import MainPlane
from svmviz.views.workspace import Workspace

CLASS_KEYS = "1234567890"  # of the first ten classes
ZOOM_STEP = 1.4
_TOOLS = {  # title, key and icon
    "point": ("Add and move", "V", "cursor-default-outline"),
    "pair": ("Draw pairs", "A", "arrow-top-right"),
    "spray": ("Spray", "B", "spray"),
    "erase": ("Erase", "E", "eraser"),
    "pan": ("Pan", "H", "hand-back-right-outline"),
}


class PlayerCommand(NamedTuple):
    title: str
    keys: str
    icon: str
    run: Callable[[Any], None]  # takes the `SolverPlayer` of a solver's view


MOVES = {  # by the name of their button, and of their command
    "watch_restart": PlayerCommand("Restart", "", "skip-backward", lambda player: player.go(0)),
    "watch_back": PlayerCommand("Step back", ",", "step-backward", lambda player: player.step(-1)),
    "watch_play": PlayerCommand("Play or pause", "Ctrl+R", "play", lambda player: player.toggle()),
    "watch_step": PlayerCommand("Step", ".", "step-forward", lambda player: player.step(1)),
    "watch_end": PlayerCommand("Go to the end", "", "skip-forward", lambda player: player.go_to_end()),
}


@dataclass(frozen=True)
class Command:
    """As it is at one moment. `run` acts on the document as it is when it is called."""

    name: str
    title: str
    run: Callable[[], object]
    keys: str = ""  # such as "Ctrl+Shift+Z; Ctrl+Y"
    icon: str = ""  # a Material Design name
    tip: str = ""
    enabled: bool = True
    checked: bool | None = None  # None for one that is no switch
    visible: bool = True


def commands(workspace: Workspace) -> dict[str, Command]:
    """By name. Ask again when the scene, the selection or the tool has changed, or one of them has run."""
    document, plane = workspace.document, workspace.plane
    found = (
        *_history(document),
        *_selecting(document),
        *_editing(plane),
        *_looking(plane),
        *_tasks(document),
        *_tools(plane),
        *_classes(document),
        *_comparing(workspace),
        *_stepping(workspace),
    )
    return {command.name: command for command in found}


def edit_selection(document: Document, edit: Callable[[Scene, Any], Scene], label: str) -> None:
    """`edit` takes the scene and the ids of the selected points."""
    document.attempt(lambda scene: edit(scene, document.selection), label)


def _history(document: Document) -> Iterator[Command]:
    history = document.history
    for name, label, run, keys in (
        ("undo", history.undo_label, document.undo, "Ctrl+Z"),
        ("redo", history.redo_label, document.redo, "Ctrl+Shift+Z; Ctrl+Y"),
    ):
        yield Command(name, f"{name.title()} {label or ''}".strip(), run, keys, name, enabled=bool(label))


def _selecting(document: Document) -> Iterator[Command]:
    def select_neighbour(step: int) -> None:
        points = document.scene.points
        rows = points.rows(document.selection)
        if len(points):
            document.select([points.ids[(rows[0] + step if len(rows) else min(step, 0)) % len(points)]])

    yield Command("select_all", "Select all", lambda: document.select(document.scene.points.ids), "Ctrl+A")
    yield Command("select_next", "Select next point", partial(select_neighbour, 1), "]")
    yield Command("select_previous", "Select previous point", partial(select_neighbour, -1), "[")


def _editing(plane: MainPlane) -> Iterator[Command]:
    document, scene = plane.document, plane.document.scene
    has_points, has_pair = len(document.selection) > 0, document.selected_pair is not None
    add, flip = partial(_add_point, plane), partial(edit_selection, document, edits.flip, "relabelling")
    can_add = scene.has_own_axes and plane.tool in plane.tools.values()  # in an exercise, N picks a handle
    yield Command("add_point", "Add a point in the middle", add, "N", enabled=can_add)
    yield Command("flip", "Switch class", flip, "L", enabled=has_points and "flip" in scene.task.edits)
    yield Command("reverse", "Reverse pair", partial(_reverse, document), "R", enabled=has_pair)
    hold_out, is_held_out = partial(_switch_held_out, document), _is_held_out(document)
    yield Command("hold_out", "Test point", hold_out, "T", enabled=has_points, checked=is_held_out)
    delete = partial(_delete, document)
    yield Command("delete", "Delete", delete, "Del; Backspace", enabled=has_points or has_pair)
    clear, icon = partial(_clear, document), "delete-sweep-outline"
    yield Command("clear", "Clear all points", clear, "Ctrl+Shift+Del", icon, enabled=len(scene.points) > 0)


def _add_point(plane: MainPlane) -> None:
    document, place = plane.document, plane.viewport.centre
    if document.attempt(
        lambda scene: edits.add(scene, scene.coordinates_of([place]), document.label), "new point"
    ):
        document.select(document.scene.points.ids[-1:])


def _reverse(document: Document) -> None:
    if pair := document.selected_pair:
        document.attempt(lambda scene: edits.reverse_pair(scene, *pair), "reversal")
        document.select(pair=(pair[1], pair[0]))


def _is_held_out(document: Document) -> bool:
    points, ids = document.scene.points, document.selection
    return bool(len(ids) and points.held_out[points.rows(ids)].all())


def _switch_held_out(document: Document) -> None:
    change = partial(edits.change, held_out=not _is_held_out(document))
    edit_selection(document, change, "change of test points")


def _delete(document: Document) -> None:
    if pair := document.selected_pair:
        document.attempt(lambda scene: edits.remove_pair(scene, *pair), "deletion")
    else:
        edit_selection(document, edits.remove, "deletion")


def _clear(document: Document) -> None:
    """On a plane the classes stay, to be drawn anew."""
    scene, blank = document.scene, edits.blank(document.scene)
    if scene.is_plane:
        blank = replace(blank, class_names=scene.class_names, class_weights=scene.class_weights)
    document.edit(blank, "clearing", replaces_data=not scene.is_plane)


def _looking(plane: MainPlane) -> Iterator[Command]:
    document, scene = plane.document, plane.document.scene

    def switch_layer(name: str) -> None:
        shown = not shows(document.scene, name)
        label = f"{'showing' if shown else 'hiding'} {LAYERS[name].title.lower()}"
        document.attempt(partial(edits.show_layer, name=name, shown=shown), label)

    yield Command("fit", "Fit to data", plane.fit_to_data, "F", "fit-to-screen-outline")
    yield Command("zoom_in", "Zoom in", partial(plane.zoom, ZOOM_STEP), "+; =")
    yield Command("zoom_out", "Zoom out", partial(plane.zoom, 1 / ZOOM_STEP), "-")
    for name, layer in LAYERS.items():
        yield Command(
            f"layer_{name}",
            layer.title,
            partial(switch_layer, name),
            tip=layer.summary,
            checked=shows(scene, name),
            visible=has_layer(scene, name),
        )


def _tasks(document: Document) -> Iterator[Command]:
    def switch(name: str) -> None:
        if name != document.scene.model_type.name:
            document.attempt(partial(switch_task, task=name), "change of task", replaces_data=True)

    for number, (name, task) in enumerate(MODEL_TYPES.items(), 1):
        run, is_on = partial(switch, name), name == document.scene.model_type.name
        yield Command(f"task_{name}", task.title, run, f"Ctrl+{number}", tip=task.summary, checked=is_on)


def _tools(plane: MainPlane) -> Iterator[Command]:
    scene = plane.document.scene
    for name, (title, key, icon) in _TOOLS.items():
        yield Command(
            f"tool_{name}",
            title,
            partial(plane.use_tool, name),
            key,
            icon,
            enabled=name not in ("spray", "erase") or scene.has_own_axes,
            checked=plane.tool is plane.tools[name],
            visible=name in scene.task.tools,
        )


def _classes(document: Document) -> Iterator[Command]:
    """A class that the scene does not have yet can be chosen. Its first point adds it."""
    names = class_names(document.scene, document.label + 1)
    more = "" if len(names) > 2 else ". Press 3 for a third class"
    for label, key in enumerate(CLASS_KEYS):
        name = shortened(names[label], 14) if label < len(names) else f"{label + 1} (new)"
        yield Command(
            f"class_{label}",
            name,
            partial(setattr, document, "label", label),
            key,
            tip=f"New points get class {name}{more}",
            checked=label == document.label,
            visible=bool(document.scene.classes),
        )


def _comparing(workspace: Workspace) -> Iterator[Command]:
    document, scene = workspace.document, workspace.document.scene

    def tell(action: Callable[..., str], *arguments: object) -> None:
        if sentence := action(document, *arguments):
            workspace.notified.emit(sentence)

    for name, baseline in BASELINES.items():
        run, is_on = partial(tell, toggle_baseline, name), name in compared(scene)
        title = scene.task.truth_title.capitalize() if name == BAYES else baseline.title
        yield Command(f"compare_{name}", title, run, tip=baseline.summary, checked=is_on)
    yield Command("pin", "Pin this model", partial(tell, pin), "P", tip="Keep its boundary on the canvas")
    tip = "Keep a model with these settings on the canvas, which follows the points"
    yield Command("pin_following", "Pin these settings", partial(tell, pin, True), "Alt+P", tip=tip)
    run, tip = partial(unpin, document), "Remove every ghost"
    yield Command("unpin", "Unpin all", run, "Shift+P", tip=tip, enabled=bool(scene.ghosts))


def _stepping(workspace: Workspace) -> Iterator[Command]:
    def run(move: PlayerCommand) -> None:
        """In the solver's open view, or else in Steps."""
        view: Any = workspace.views.get("solver") or workspace.open("watch")
        move.run(view.player)

    for name, move in MOVES.items():
        yield Command(name, f"Solver: {move.title.lower()}", partial(run, move), move.keys)
