"""The window: a canvas, a column of controls and numbers, and a toolbar."""

from functools import partial
from typing import Any

import shiboken6
from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication, QEvent, QMetaMethod, QObject, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QWidget

from svmviz.api.results import Labels, Results
from svmviz.api.solution import Solution
from svmviz.engine.data.items import Items
from svmviz.live.document import Document
from svmviz.paths import resources
from svmviz.scene.generators import opening
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.banner import Banner
from svmviz.ui.commands import EditCommands, ViewCommands
from svmviz.ui.event_loop import QtLoop
from svmviz.ui.features import (
    command_search,
    comparing,
    evaluate,
    export,
    files,
    help,
    lessons,
    presenter,
    publish,
    teaching,
    watch,
)
from svmviz.ui.host import Host
from svmviz.ui.layouts import QWIDGETSIZE_MAX, STRETCH, scroller, set_layout, vbox
from svmviz.ui.native_menus import adapt_to_native_menus
from svmviz.ui.panels.controls import Controls
from svmviz.ui.panels.first_steps import FirstSteps
from svmviz.ui.panels.numbers import Numbers
from svmviz.ui.preferences import preferences
from svmviz.ui.shell import BOTTOM
from svmviz.ui.style import LIGHT, THEMES, Style
from svmviz.ui.toolbar import Toolbar
from svmviz.ui.view_docks import ViewDocks
from svmviz.ui.widgets import ElidedLabel, rule, screen_of

# In the order of their commands in the menus.
FEATURES = (
    files.install,
    export.install,
    publish.install,
    files.install_quit,
    evaluate.install,
    watch.install,
    comparing.install,
    lessons.install,
    teaching.install,
    command_search.install,
    presenter.install,
    help.install,
)


class Window(Host):
    def __init__(self, scene: Scene | None = None, labels: Labels | None = None) -> None:
        theme = THEMES.get(str(preferences().value("theme")), LIGHT)
        document = Document(scene or opening(), QtLoop(), Style(theme))
        super().__init__(document)
        self.controls = Controls(document)
        self.numbers = Numbers(document)
        self._separator = rule()
        self._column_content = QWidget()
        self._column_layout = vbox(self.controls, self._separator, self.numbers, STRETCH, spacing=10)
        self.column = self._side_column()
        self._hint = ElidedLabel(tone="muted")
        self._results = Results(self.document, labels)
        self._started = False
        self._restored_options: object = None
        self.setCentralWidget(self.canvas)
        self.setWindowTitle("svmviz")
        self.setWindowIcon(QIcon(str(resources() / "icon.svg")))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(8, 0, 8, 0)
        self.statusBar().addWidget(self._hint, 1)
        EditCommands(self)
        ViewCommands(self)
        tip = "Also show the duality gap, and C as other courses write it"
        more = self.add_command(
            "more_numbers", "View", "More numbers", self._switch_more, checkable=True, tip=tip
        )
        more.setChecked(bool(preferences().value("more_numbers", False, bool)))
        self.toolbar = Toolbar(self, self.plane)
        self.banner = Banner(self.canvas)  # after the toolbar has chosen the first tool
        for name, step, keys in (("forward", 1, "PgDown"), ("back", -1, "PgUp")):
            text = f"Step {name} (lesson, presenter)"
            self.add_command(name, None, text, partial(self._step, step), keys).setEnabled(False)
        self.restriction_changed.connect(self._apply_restriction)
        view_docks = ViewDocks(self)
        self.workspace.notified.connect(self.banner.notify)
        for install in FEATURES:
            install(self)
        if self.menuBar().isNativeMenuBar():
            adapt_to_native_menus(self)
        self._first_steps = FirstSteps(self)
        self._column_layout.insertWidget(3, self._first_steps)
        self.plane.tool_changed.connect(self._show_hint)
        document.scene_changed.connect(self._show_hint)
        document.style_changed.connect(self._size_column)
        self._show_hint()
        self._apply_restriction()
        self._column_content.installEventFilter(self)
        self.canvas.setFocus()
        document.replaced.connect(self._restore_views)
        self._restore_views()
        view_docks.follow_task()
        screen = screen_of(self).availableGeometry()
        width, height = max(1280, int(0.8 * screen.width())), max(760, int(0.8 * screen.height()))
        self.resize(min(screen.width(), width), min(screen.height() - 28, height))

    @property
    def points(self) -> tuple[Items, NDArray[Any]]:
        """X and y of the points on the canvas, with the labels that were given or else those shown."""
        return self._results.points()

    @property
    def solution(self) -> Solution | None:
        """The finished solution that is drawn; None while there is none or it is out of date."""
        return self._results.solution()

    def _apply_restriction(self) -> None:
        present, more = self.restriction, self.commands["more_numbers"].isChecked()
        self.controls.settings.show_only(present.controls if present else None, more)
        self.numbers.show_only(present.numbers if present else None, more)
        self._first_steps.setVisible(self.step is None)
        for name in ("forward", "back"):
            self.commands[name].setEnabled(self.step is not None)
        self._size_column()

    def _restore_views(self) -> None:
        """Once for each file: the scenes that are made from it by edits keep its list of views."""
        scene = self.document.scene
        if (scene.open_views or scene.view_options) and scene.view_options is not self._restored_options:
            self._restored_options = scene.view_options
            self.workspace.restore_views(scene)

    def _switch_more(self) -> None:
        preferences().setValue("more_numbers", self.commands["more_numbers"].isChecked())
        self._apply_restriction()

    def _step(self, step: int) -> None:
        if self.step:
            self.step(step)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._started:
            self._started = True
            QTimer.singleShot(20, self.canvas, self._start_plane)  # it paints before numba is loaded

    def _start_plane(self) -> None:
        self.plane.request_figures()

    def destroy_contents(self) -> None:
        """Free the widgets of a closed window. Its `points` and `solution` stay readable.

        Qt holds each slot until its sender is destroyed, and many slots refer to the window.
        """
        for child in self.children():
            # The layout goes on using its tab bars, also once they are destroyed.
            is_of_layout = child is self.layout() or isinstance(child, QTabBar)
            if shiboken6.isValid(child) and not is_of_layout and not child.isWindowType():
                # In PySide6 6.9, `shiboken6.delete` of a child that Qt made crashes a later collection.
                child.deleteLater()
                QCoreApplication.sendPostedEvents(child, QEvent.Type.DeferredDelete)
        meta = self.metaObject()
        inherited = QMainWindow.staticMetaObject.methodCount()  # type: ignore[attr-defined, unused-ignore]
        for method in map(meta.method, range(inherited, meta.methodCount())):
            if method.methodType() == QMetaMethod.MethodType.Signal and self.isSignalConnected(method):
                getattr(self, method.name().toStdString()).disconnect()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not shiboken6.isValid(self.canvas):  # it was closed before
            return
        if all(guard() for guard in self.close_guards):
            self.document.close()
            self.closed.emit()
        else:
            event.ignore()

    def _side_column(self) -> QDockWidget:
        area = scroller(set_layout(self._column_content, self._column_layout, (12, 12, 12, 6)))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QDockWidget("Model")
        column.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        column.setTitleBarWidget(QWidget())
        column.setWidget(area)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, column)
        return column

    def _size_column(self) -> None:
        """Under a lesson, the column takes only the height that it needs."""
        lesson, scale = self._restrictions.get("lesson"), self.document.style.scale
        self.column.setFixedWidth(round((284 if lesson is None else 340) * scale))
        present = self.restriction
        self.controls.setVisible(present is None or bool(present.controls))
        # In large type a bottom dock needs the whole width, which a short column can spare.
        spare = scale > 1 and not (lesson and (lesson.controls or lesson.numbers))
        corner = BOTTOM if spare else Qt.DockWidgetArea.RightDockWidgetArea
        self.setCorner(Qt.Corner.BottomRightCorner, corner)
        if lesson is None:
            self.column.setMinimumHeight(0)
            self.column.setMaximumHeight(QWIDGETSIZE_MAX)
        else:
            needed = self._column_content.sizeHint().height() if lesson.controls or lesson.numbers else 1
            self.column.setFixedHeight(needed)
        self._separator.setVisible(present is None or bool(present.controls and present.numbers))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.in_lesson:
            self._size_column()
        return False

    def _show_hint(self) -> None:
        self._hint.setText(self.plane.tool.hint)
