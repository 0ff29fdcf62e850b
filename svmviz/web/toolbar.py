"""The page's toolbar and menus, which show `views.commands`, and the keys that run them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from svmviz.draw.marks import class_shape
from svmviz.draw.numerals import shortened
from svmviz.scene.classes import MAX_CLASSES, class_names
from svmviz.views.commands import MOVES, Command, commands
from svmviz.views.controls import Button, Check, Choice, Control, Note, Option
from svmviz.views.registry import GROUPS
from svmviz.views.workspace import Workspace
from svmviz.web.controls import IconOption, Menu
from svmviz.web.painter import outline

_ON_POINTS, _ON_A_PAIR = ("flip", "hold_out", "delete"), ("reverse", "delete")
_OTHER_EDITS = ("add_point", "select_all", "select_next", "select_previous", "zoom_in", "zoom_out", "clear")

Commands = Mapping[str, Command]


@dataclass(frozen=True)
class _Item(Button):
    keys: str = ""


def _control(command: Command, in_menu: bool = True) -> Control:
    name, title, keys = command.name, command.title, command.keys.partition("; ")[0]
    keys = "" if keys == "Ctrl+Shift+Del" else keys  # which the browser keeps
    if command.checked is not None:
        explanation = command.tip or keys
        return Check(
            name, title, explanation, command.checked, lambda _: command.run(), enabled=command.enabled
        )
    if in_menu:
        return _Item(name, title, command.tip, command.run, keys=keys, enabled=command.enabled)
    return Button(name, title, f"{title} ({keys})", command.run, command.icon, enabled=command.enabled)


def _family(present: Commands, prefix: str) -> dict[str, Command]:
    """Those that are offered, by the rest of their name."""
    return {
        name.removeprefix(prefix): command
        for name, command in present.items()
        if name.startswith(prefix) and command.visible and command.enabled
    }


def _choice(present: Commands, name: str, explanation: str, buttons: bool) -> Choice:
    family = _family(present, f"{name}_")
    options = {
        value: IconOption(each.title, each.tip or f"{each.title} ({each.keys})", icon=each.icon)
        for value, each in family.items()
    }
    chosen = next((value for value, each in family.items() if each.checked), "")
    return Choice(
        name, name.title(), explanation, chosen, options, lambda to: family[to].run(), buttons, labelled=False
    )


class Toolbar:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._document = workspace, workspace.document
        self._generate = Command("open_generate", "Generate", partial(workspace.open, "generate"), "G")

    def controls(self) -> list[Control]:
        present = commands(self._workspace)
        edits = [_control(present[name]) for name in (*self._selection_commands, *_OTHER_EDITS)]
        layers = [_control(each) for each in _family(present, "layer_").values()]
        pins = [present[name] for name in ("pin", "pin_following", "unpin")]
        comparisons = [_control(each) for each in (*_family(present, "compare_").values(), *pins)]
        heading = Note("compare", "Compare with", "", "heading")
        return [
            _choice(present, "task", "What to learn", buttons=False),
            _choice(present, "tool", "", buttons=True),
            *self._classes(),
            *(_control(present[name], in_menu=False) for name in ("undo", "redo", "fit")),
            Menu("edit", "Edit", "", edits, grows=True),
            _control(self._generate, in_menu=False),
            Menu("layers", "Layers", "Choose what the canvas shows", layers),
            Menu(
                "explore",
                "Explore",
                "Open a view beside the points",
                [*self._groups(), heading, *comparisons],
            ),
        ]

    def selection_controls(self) -> list[Control]:
        present = commands(self._workspace)
        return [_control(present[name]) for name in self._selection_commands]

    def press(self, keys: str) -> None:
        """Run the command, if any, of keys such as "Ctrl+Shift+z" or "Delete"."""
        for command in (*commands(self._workspace).values(), self._generate):
            if command.name in MOVES and "solver" not in self._workspace.views:
                continue  # a clicker's blank-screen key is a full stop
            shortcuts = command.keys.lower().replace("del", "delete").split("; ")
            if keys and keys.lower() in shortcuts and command.enabled and command.visible:
                command.run()

    @property
    def _selection_commands(self) -> tuple[str, ...]:
        return _ON_A_PAIR if self._document.selected_pair else _ON_POINTS

    def _classes(self) -> Iterator[Choice]:
        """A class that the scene does not have yet can be chosen. Its first point adds it."""
        document, style = self._document, self._document.style
        if not (document.scene.classes and document.scene.has_own_axes):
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

    def _groups(self) -> Iterator[Control]:
        for name, group in GROUPS.items():
            if group.serves(self._document.scene):
                yield Button(
                    f"open_{name}", group.title, group.summary, partial(self._workspace.open_group, name)
                )
