"""The commands that open and save, and opening from the command line, a drop or the clipboard."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from svmviz.figure.captions import shortened
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.ui import dialogs
from svmviz.ui.features.files import recent
from svmviz.ui.features.files.new_row_marks import NewRowMarks
from svmviz.ui.features.files.origin import Origin
from svmviz.ui.features.files.save_controller import SaveController
from svmviz.ui.host import Host, Launch
from svmviz.ui.widgets import tip

if TYPE_CHECKING:
    from svmviz.ui.features.files.opener import Opener

NAME_FILTERS = (
    "All files (*)",  # first, since the reader goes by content and many data files have no suffix
    "Scenes (*.svmviz)",
    "Lessons (*.toml)",
    "Tables (*.csv *.tsv *.txt *.dat *.data *.xlsx *.arff *.tab *.mat *.npz *.libsvm *.gz)",
    "TU graphs (*_A.txt)",
)


def _contents(mime: QMimeData | None) -> list[Path] | list[str]:
    """Files, or else text. Of links, only one that holds its own scene is taken: nothing is fetched."""
    from svmviz.files.links import is_link

    if mime is None:
        return []
    if mime.hasUrls() and not is_link(mime.text()):
        return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
    return [mime.text()] if mime.hasText() else []


class FileMenu(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._controller = host, SaveController(host)
        controller, add, menu = self._controller, host.add_command, host.menus["File"]
        add("new", "File", "New", self._new, "Ctrl+N", tip="An empty plane")
        add(
            "open",
            "File",
            "Open…",
            lambda: dialogs.choose_file(host, NAME_FILTERS, self.open),
            "Ctrl+O",
            tip="A data file, a scene or a lesson",
        )
        add(
            "open_folder",
            "File",
            "Open a folder…",
            lambda: dialogs.choose_folder(host, self.open),
            tip="Images with a subfolder for each class, or graphs in the TU format",
        )
        self._recent = host.add_menu("File", "Open recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add("paste", "File", "Paste points", self._paste, "Ctrl+V", tip="A spreadsheet's cells, or a link")
        add("notes", "File", "Notes on the data…", self._show_notes, tip="What was skipped or guessed")
        menu.addSeparator()
        add("save", "File", "Save", controller.save, "Ctrl+S")
        add("save_as", "File", "Save as…", controller.save_as, "Ctrl+Shift+S")
        add("recover", "File", "Recover unsaved work…", self._recover, tip="What a crash left behind")
        menu.addSeparator()
        self._examples = host.add_menu("Data", "Examples")
        for name, title, explanation in (
            ("choose_columns", "Choose columns…", "Change the label, the features or the classes"),
            (
                "add_test_points",
                "Add test points from a file…",
                "Rows with labels, which are never trained on",
            ),
            ("add_rows_to_predict", "Add rows to predict from a file…", "Rows for the model to label"),
        ):
            add(name, "Data", title, partial(self._run_row_command, name), tip=explanation)
        host.workspace.dialogs["truth_file"] = partial(self._run_row_command, "truth_file")
        self._examples.aboutToShow.connect(self._list_examples)
        controller.origin_changed.connect(self._refresh)
        host.plane.overlays.append(NewRowMarks(host.document).paint)
        host.launched.connect(self._launch)
        host.setAcceptDrops(True)
        host.installEventFilter(self)
        self._refresh()

    def open(self, what: Path | str, **details: Any) -> None:
        """A file or a folder, or text that holds a table."""
        from svmviz.ui.features.files.loading import OpenRequest

        self._opener.open(OpenRequest(what, **details))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (contents := _contents(event.mimeData())):
            return False
        # A move would tell a spreadsheet or a file manager to delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._take(contents)
        return True

    @cached_property
    def _opener(self) -> "Opener":
        from svmviz.ui.features.files.opener import Opener

        return Opener(self._host)

    def _take(self, contents: list[Path] | list[str]) -> None:
        from svmviz.files.data.tu import is_tu
        from svmviz.files.links import is_link

        if isinstance(contents[0], str) and is_link(contents[0]):
            self._host.link_pasted.emit(contents[0])
        elif len(contents) > 1 and not all(map(is_tu, contents)):
            self._host.banner.warn(
                "Open one file at a time. Images open as a folder with a subfolder for each class."
            )
        else:
            self.open(contents[0])

    def _run_row_command(self, name: str) -> None:
        from svmviz.ui.features.files import row_commands

        getattr(row_commands, name)(self._host)

    def _paste(self) -> None:
        if contents := _contents(QApplication.clipboard().mimeData()):
            self._take(contents)
        else:
            self._host.banner.warn(
                "There is no table on the clipboard. Copy some cells in a spreadsheet first."
            )

    def _new(self) -> None:
        scene = edits.configure(Scene(), task=self._host.document.scene.settings.task)
        self._controller.offer(scene, Origin(baseline=scene), "starting afresh")

    def _launch(self, launch: Launch) -> None:
        def begin() -> None:
            if launch.path:
                self.open(launch.path, choices=launch.choices, overrides=launch.overrides)

        def recover_first() -> None:
            from svmviz.ui.features.files import recovery

            recovery.offer(self._host, launch.path is None, begin)

        if not launch.lesson:
            QTimer.singleShot(10, self, recover_first)  # after the first paint

    def _recover(self) -> None:
        from svmviz.ui.features.files import recovery

        if not recovery.offer(self._host, here=not self._controller.in_lesson):
            self._host.banner.notify("There is no unsaved work from an earlier start.")

    def _show_notes(self) -> None:
        dialogs.show_notes(self._host, self._controller.origin.name, self._controller.origin.notes)

    def _list_recent(self) -> None:
        menu, paths = self._recent, recent.paths()
        menu.clear()
        for path in paths:
            is_unique = sum(other.name == path.name for other in paths) == 1
            name = path.name if is_unique else f"{path.name} in {path.parent.name}"
            action = menu.addAction(shortened(name, 70).replace("&", "&&"))
            action.setToolTip(tip(str(path)))
            action.triggered.connect(partial(self._open_recent, path))
        menu.addSeparator()
        last = menu.addAction("Clear this list" if paths else "No files yet")
        last.setEnabled(bool(paths))
        last.triggered.connect(recent.clear)

    def _open_recent(self, path: Path, *_: bool) -> None:
        self.open(path)

    def _list_examples(self) -> None:
        from svmviz.ui.features.files import examples

        if self._examples.isEmpty():
            examples.fill(self._host, self._examples)

    def _refresh(self) -> None:
        self._host.commands["notes"].setEnabled(bool(self._controller.origin.notes))
