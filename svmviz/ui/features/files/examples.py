"""The Examples menu: classic data sets, and one example of each kind of item that is not a row of numbers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from svmviz.engine.data.items import Kind
from svmviz.files.examples import examples
from svmviz.scene import structured
from svmviz.scene.scene import Scene
from svmviz.ui.features.files.origin import Origin
from svmviz.ui.features.files.save_controller import SaveController
from svmviz.ui.host import Host
from svmviz.ui.progress_dialog import run_with_progress
from svmviz.ui.widgets import tip

GENERATED: dict[Kind, tuple[str, str]] = {
    "strings": (
        "Strings: town names",
        "Invented English and Italian names, compared by their pairs of letters.",
    ),
    "graphs": (
        "Graphs: molecules",
        "Invented chains and rings, compared by their subtrees. Hover to see one.",
    ),
    "images": ("Images: landscapes", "Generated hills at noon and at sunset, compared by their colours."),
}


def _open(host: Host, title: str, notes: tuple[str, ...], make: Callable[[], Scene]) -> None:
    def made(scene: Scene) -> None:
        origin = Origin(title, scene, notes=notes)
        SaveController.of(host).offer(
            scene, origin, "opening an example", lambda: host.banner.notify(" ".join(notes))
        )

    run_with_progress(host, f"Opening {title}…", lambda _: make(), made)


def fill(host: Host, menu: QMenu) -> None:
    def add(title: str, notes: tuple[str, ...], make: Callable[[], Scene]) -> None:
        action = menu.addAction(title.replace("&", "&&"))
        action.setToolTip(tip(" ".join(notes)))
        action.triggered.connect(lambda: _open(host, title, notes, make))

    for example in examples():
        add(example.title, (example.summary, f"Data: {example.credit}; {example.licence}."), example.scene)
    menu.addSeparator()
    for kind, (title, summary) in GENERATED.items():
        add(title, (summary,), partial(structured.example, kind))
