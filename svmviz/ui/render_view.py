"""A dock's view as a file, from a window that never appears on the screen."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.figure.captions import ONE_MACHINE
from svmviz.files import atomic
from svmviz.lessons.names import dock_of
from svmviz.scene.scene import Scene
from svmviz.ui import interpreter, picture
from svmviz.ui.dock_view import DockView, view_in
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.window import Window
from svmviz.views.registry import all_views


def _wait_for(view: DockView) -> None:
    loop = QEventLoop()
    while True:
        QTimer.singleShot(20, loop.quit)
        loop.exec()
        if not view.busy:
            return


def render_view(scene: Scene, name: str, path: Path, setup: PageSetup, **options: object) -> Predictor | None:
    """`name` is as in lessons. Raises InputError, with the reason, if the view does not apply."""
    if name in all_views():
        return picture.render_view(scene, name, path, setup, **options)
    with interpreter.collecting_on_gui_thread():
        window = Window(scene)
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.resize(1280, 760)
        try:
            window.show()
            view = view_in(window.open_dock(dock_of(name)))
            if view.of_machine and scene.is_multiclass:
                raise InputError(f"{ONE_MACHINE} Choose two classes with --positive and --negative.")
            view.pose(name)
            _wait_for(view)
            paint = finish(view.slide().drawing(setup))
            atomic.write(path, formats.encoded(formats.render(paint, setup, path.suffix)))
            return window.document.outcome.fit
        finally:
            window.close_guards.clear()
            window.close()
            window.destroy_contents()
