"""Starting the application, or joining one that is running."""

import atexit
import gc
import signal
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import shiboken6
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from svmviz.api.results import Labels
from svmviz.engine.settings import Settings
from svmviz.live import jit_warmup
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.scene import Scene
from svmviz.ui import interpreter
from svmviz.ui.host import Launch
from svmviz.ui.widgets import named
from svmviz.ui.window import Window

if TYPE_CHECKING:
    from svmviz.files.data import Choices

_open: set[Window] = set()  # a window lives until it is closed, even if the caller drops it
_closed: list[Window] = []  # whose contents are still to be destroyed
_settings = ExitStack()  # of the interpreter, for as long as any window is open
atexit.register(_settings.close)


def application() -> QApplication:
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    app = QApplication(["svmviz"])
    app.setApplicationName("svmviz")
    return app


def _example(overrides: dict[str, Any]) -> Scene:
    scene = opening(overrides.get("task", Settings.task))
    return edits.configure(scene, **{name: value for name, value in overrides.items() if name != "task"})


def _warn(text: str) -> None:
    for window in [window for window in _open if window.isActiveWindow()] or _open:
        window.banner.warn(text)


def _free() -> None:
    """What Qt destroys, of a window or a dock, leaves cycles of Python objects to collect."""
    while _closed:
        if shiboken6.isValid(window := _closed.pop()):  # unless its caller has deleted it
            window.destroy_contents()
        del window
    interpreter.release_memory()


def _free_soon() -> None:
    """Several requests in a row make one collection."""
    app = application()
    timer = app.findChild(QTimer, "svmviz_collection")
    if timer is None:
        timer = named(QTimer(app, interval=500, singleShot=True), "svmviz_collection")
        timer.timeout.connect(_free)
    timer.start()


def _open_window(scene: Scene, labels: Labels | None = None) -> Window:
    application()
    window = Window(scene, labels)
    window.open_window = partial(_open_window, Scene())
    if not _open:
        _settings.enter_context(interpreter.short_switch_interval())
        _settings.enter_context(interpreter.collecting_on_gui_thread())
        _settings.enter_context(interpreter.reporting_slot_errors(_warn))
    _open.add(window)
    window.closed.connect(partial(_forget, window), Qt.ConnectionType.SingleShotConnection)
    window.dock_emptied.connect(_free_soon)
    window.show()
    return window


def _forget(window: Window) -> None:
    _open.remove(window)
    if not _open:
        _settings.close()
    _closed.append(window)
    _free_soon()


def show(scene: Scene, block: bool, labels: Labels | None = None) -> Window:
    window = _open_window(scene, labels)
    if block:
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        loop.exec()
        _free()  # no event loop may follow
    return window


def freeze_when_ready(app: QApplication) -> None:
    """What is loaded by the time the solver is ready lives for ever, so it is hidden from the collector.

    Looking through it would stall a frame. This cannot be undone, so it is for svmviz's own process only.
    """
    timer = QTimer(app, interval=100)

    def freeze() -> None:
        if jit_warmup.is_ready():
            gc.freeze()
            timer.stop()

    timer.timeout.connect(freeze)
    timer.start()


def run(path: Path | None, choices: "Choices", overrides: dict[str, Any], lesson: str | None) -> int:
    app = application()
    freeze_when_ready(app)
    window = _open_window(_example({} if path else overrides))
    signal.signal(signal.SIGINT, lambda *_: app.exit(130))
    window.launched.emit(Launch(path, choices, overrides, lesson))
    status = app.exec()
    if window in _open:  # after Ctrl+C
        window.document.close()
    return status
