"""What a feature may use of the main window."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDockWidget, QToolBar, QWidget

from svmviz.live.document import Document
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.banner import Banner
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.shared_commands import SharedCommands
from svmviz.ui.shell import Shell
from svmviz.ui.unsaved import UnsavedRegistry
from svmviz.views.workspace import Workspace

if TYPE_CHECKING:
    from svmviz.files.data import Choices


@dataclass(frozen=True)
class Launch:
    """What the command line asked for."""

    path: Path | None
    choices: "Choices"
    overrides: dict[str, Any]  # settings
    lesson: str | None


@dataclass(frozen=True)
class Restriction:
    """The controls and numbers that stay visible in a lesson or in presenter mode."""

    controls: Collection[str]
    numbers: Collection[str]
    step: Callable[[int], None]  # takes +1 for Page Down and −1 for Page Up


@dataclass(frozen=True)
class SearchEntry:
    """Something that the command search finds."""

    title: str
    place: str  # the menu, control or lesson that it belongs to
    run: Callable[[], object]
    explanation: str = ""
    keys: str = ""
    enabled: bool = True
    checked: bool = False
    pauses_lesson: bool = False  # since a step hides the layers and controls that would show its effect
    is_secondary: bool = False  # listed after other entries that match as well
    other_names: tuple[str, ...] = ()  # by which it is found first


class Host(Shell):
    """The document, the canvas, the registries of commands and docks, and hooks by which features meet."""

    launched = Signal(Launch)  # once, if the command line opened this window
    scene_offered = Signal(Scene, str)  # to be opened under this name, as a scene that is not yet saved
    link_pasted = Signal(str)  # an address on a web site of svmviz
    restriction_changed = Signal()
    lesson_exit_requested = Signal()
    lesson_pause_requested = Signal()
    closed = Signal()

    column: QDockWidget  # of the controls and numbers
    open_step: Callable[[str, int], None]  # takes a lesson's number, and a step's index
    present_step: Callable[[], tuple[str, int] | None]  # the same, while one of our lessons runs
    open_window: Callable[[], "Host"]  # another one, with an empty scene
    suggest_path: Callable[[str], Path]  # a name with this ending for a file made from the present scene
    input_paths: Callable[[], list[Path]]  # the data files that it came from, which no export may replace

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.workspace = Workspace(document)
        self.plane = self.workspace.plane
        self.canvas = Canvas(self.plane)
        self.banner = Banner(self.canvas)
        self.shared_commands = SharedCommands(self, self.workspace)
        self.toolbar = QToolBar("Tools", movable=False)
        self.addToolBar(self.toolbar)
        self.unsaved = UnsavedRegistry(self)
        self.close_guards: list[Callable[[], bool]] = []  # each may keep the window open by returning False
        self.openers: dict[str, Callable[[Path], object]] = {}  # by suffix, for files other than data
        self.view_widgets: dict[str, Callable[[Any], QWidget]] = {}  # by view; each replaces its drawing
        self.search_sources: list[Callable[[], Iterable[SearchEntry]]] = []  # of what is no command
        self._restrictions: dict[str, Restriction] = {}

    @property
    def restriction(self) -> Restriction | None:
        """The one in force. A lesson's takes precedence over presenter mode's."""
        return self._restrictions.get("lesson") or self._restrictions.get("presenter")

    @property
    def in_lesson(self) -> bool:
        return "lesson" in self._restrictions

    @property
    def step(self) -> Callable[[int], None] | None:
        """What Page Down and Page Up do. They return to a paused lesson, also in presenter mode."""
        present = self._restrictions.get("paused") or self.restriction
        return present.step if present else None

    def restrict(
        self, reason: Literal["lesson", "paused", "presenter"], restriction: Restriction | None
    ) -> None:
        """Set the restriction for this reason, or lift it with None."""
        self._restrictions.pop(reason, None)
        if restriction:
            self._restrictions[reason] = restriction
        self.restriction_changed.emit()
