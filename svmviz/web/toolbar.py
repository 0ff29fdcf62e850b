"""The page's toolbar: the task, the tool, the class of the next point, and the menus for the plane."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from svmviz.draw.marks import class_shape
from svmviz.draw.numerals import shortened
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.scene import edits
from svmviz.scene.classes import MAX_CLASSES, class_names
from svmviz.scene.generators import switch_task
from svmviz.scene.layers import LAYERS, has_layer, shows
from svmviz.views.controls import Button, Check, Choice, Control, Option
from svmviz.views.plane.main_plane import TOOLS
from svmviz.views.registry import GROUPS
from svmviz.views.workspace import Workspace
from svmviz.web.controls import IconOption, Menu
from svmviz.web.painter import outline

_TOOL_KEYS_AND_ICONS = {
    "point": ("V", "cursor-default-outline"),
    "pair": ("A", "arrow-top-right"),
    "spray": ("B", "spray"),
    "erase": ("E", "eraser"),
    "pan": ("H", "hand-back-right-outline"),
}
SHORTCUTS: dict[str, tuple[str, str | None]] = {  # a control's name, and the value that it gets
    **{key.lower(): ("tool", name) for name, (key, _) in _TOOL_KEYS_AND_ICONS.items()},
    **{key: ("label", str(label)) for label, key in enumerate("1234567890")},
    **{
        key: (name, None)
        for name, keys in {
            "undo": ["Ctrl+z"],
            "redo": ["Ctrl+y", "Ctrl+Shift+z"],
            "delete": ["Delete", "Backspace"],
            "select_all": ["Ctrl+a"],
            "select_next": ["]"],
            "select_previous": ["["],
            "add_point": ["n"],
            "flip": ["l"],
            "reverse": ["r"],
            "hold_out": ["t"],
            "fit": ["f"],
            "open_generate": ["g"],
            "zoom_in": ["+", "="],
            "zoom_out": ["-"],
        }.items()
        for key in keys
    },
}


class Toolbar:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._document, self._plane = workspace, workspace.document, workspace.plane

    def controls(self) -> list[Control]:
        document, history = self._document, self._document.history
        undo, redo = history.undo_label, history.redo_label
        return [
            self._tasks(),
            self._tools(),
            *self._classes(),
            Button("undo", "Undo", f"Undo {undo or ''} (Ctrl+Z)", document.undo, "undo", enabled=bool(undo)),
            Button("redo", "Redo", f"Redo {redo or ''} (Ctrl+Y)", document.redo, "redo", enabled=bool(redo)),
            Button("fit", "Fit to data", "Fit to data (F)", self._plane.fit_to_data, "fit-to-screen-outline"),
            Menu("edit", "Edit", "", [*self.selection_controls(), *self._other_edits()], grows=True),
            Button(
                "open_generate", "Generate", "Generate points (G)", partial(self._workspace.open, "generate")
            ),
            Menu("layers", "Layers", "Choose what the canvas shows", list(self._layers())),
            Menu("explore", "Explore", "Open a view beside the points", list(self._groups())),
        ]

    def selection_controls(self) -> list[Control]:
        document, scene, ids = self._document, self._document.scene, self._document.selection
        pair, is_test = (
            document.selected_pair,
            bool(len(ids) and scene.points.held_out[scene.points.rows(ids)].all()),
        )

        def edit(change: Callable[..., Any], label: str, *arguments: Any, **values: Any) -> None:
            document.attempt(lambda scene: change(scene, *arguments, **values), label)

        def reverse(better: int, worse: int) -> None:
            edit(edits.reverse_pair, "reversal", better, worse)
            document.select(pair=(worse, better))

        def hold_out(held_out: bool) -> None:
            edit(edits.change, "change of test points", ids, held_out=held_out)

        if pair:
            return [
                Button("reverse", "Reverse pair", "R", partial(reverse, *pair)),
                Button("delete", "Delete", "Del", partial(edit, edits.remove_pair, "deletion", *pair)),
            ]
        chosen, flip = len(ids) > 0, partial(edit, edits.flip, "relabelling", ids)
        return [
            Button("flip", "Switch class", "L", flip, enabled=chosen and scene.model_type.has_classes),
            Check("hold_out", "Test point", "T", is_test, hold_out, enabled=chosen),
            Button("delete", "Delete", "Del", partial(edit, edits.remove, "deletion", ids), enabled=chosen),
        ]

    def _other_edits(self) -> list[Control]:
        document, plane, scene = self._document, self._plane, self._document.scene
        return [
            Button(
                "add_point", "Add a point in the middle", "N", self._add_point, enabled=scene.has_own_axes
            ),
            Button("select_all", "Select all", "Ctrl+A", partial(document.select, scene.points.ids)),
            Button("select_next", "Select next point", "]", partial(self._select_neighbour, 1)),
            Button("select_previous", "Select previous point", "[", partial(self._select_neighbour, -1)),
            Button("zoom_in", "Zoom in", "+", partial(plane.zoom, 1.4)),
            Button("zoom_out", "Zoom out", "−", partial(plane.zoom, 1 / 1.4)),
            Button("clear", "Clear all points", "", self._clear, enabled=len(scene.points) > 0),
        ]

    def _add_point(self) -> None:
        document, place = self._document, self._plane.viewport.centre
        if document.attempt(
            lambda scene: edits.add(scene, scene.coordinates_of([place]), document.label), "new point"
        ):
            document.select(document.scene.points.ids[-1:])

    def _select_neighbour(self, step: int) -> None:
        points = self._document.scene.points
        rows = points.rows(self._document.selection)
        if len(points):
            self._document.select([points.ids[(rows[0] + step if len(rows) else min(step, 0)) % len(points)]])

    def _clear(self) -> None:
        """The classes stay, to be drawn anew."""
        scene = self._document.scene
        blank = replace(edits.blank(scene), class_names=scene.class_names, class_weights=scene.class_weights)
        self._document.edit(blank, "clearing", wholesale=not scene.is_plane)

    def _tasks(self) -> Choice:
        document = self._document

        def switch(task: str) -> None:
            if task != document.scene.model_type.name:
                document.attempt(partial(switch_task, task=task), "change of task", wholesale=True)

        tasks = {name: Option(task.title, task.summary) for name, task in MODEL_TYPES.items()}
        return Choice(
            "task", "Task", "What to learn", document.scene.model_type.name, tasks, switch, labelled=False
        )

    def _tools(self) -> Choice:
        plane, scene = self._plane, self._document.scene
        tools = {
            name: IconOption(TOOLS[name][1], f"{TOOLS[name][1]} ({key})", icon=icon)
            for name, (key, icon) in _TOOL_KEYS_AND_ICONS.items()
            if (name != "pair" or scene.model_type.has_pairs)
            and (name not in ("spray", "erase") or scene.has_own_axes)
        }
        present = next((name for name, tool in plane.tools.items() if tool is plane.tool), "")
        return Choice("tool", "Tool", "", present, tools, plane.use_tool, buttons=True, labelled=False)

    def _classes(self) -> Iterator[Choice]:
        """A class that the scene does not have yet can be chosen. Its first point adds it."""
        document, style = self._document, self._document.style
        if not (document.scene.model_type.has_classes and document.scene.has_own_axes):
            return
        names = [shortened(name, 14) for name in class_names(document.scene, document.label + 1)]
        classes: dict[str, Option] = {
            str(label): IconOption(
                name, mark=(outline(class_shape(style, label), 5.0), style.class_colour(label))
            )
            for label, name in enumerate(names)
        }
        if len(names) < MAX_CLASSES:
            classes[str(len(names))] = IconOption("New class", "Add points of a new class", icon="plus")
        yield Choice(
            "label",
            "Class of new points",
            "The class that a click adds. The digit keys choose it too.",
            str(document.label),
            classes,
            lambda label: setattr(document, "label", int(label)),
            buttons=len(names) <= 3,
            labelled=False,
        )

    def _layers(self) -> Iterator[Control]:
        document = self._document

        def show(name: str, shown: bool) -> None:
            label = f"{'showing' if shown else 'hiding'} {LAYERS[name].title.lower()}"
            document.attempt(partial(edits.show_layer, name=name, shown=shown), label)

        for name, layer in LAYERS.items():
            if has_layer(document.scene, name):
                yield Check(
                    f"layer_{name}",
                    layer.title,
                    layer.summary,
                    shows(document.scene, name),
                    partial(show, name),
                )

    def _groups(self) -> Iterator[Control]:
        for name, group in GROUPS.items():
            if group.task in ("", self._document.scene.settings.task):
                yield Button(
                    f"open_{name}", group.title, group.summary, partial(self._workspace.open_group, name)
                )
