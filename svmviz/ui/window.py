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
from svmviz.ui.control_panel import SettingsPanel
from svmviz.ui.event_loop import QtLoop
from svmviz.ui.features import (
    command_search,
    export,
    files,
    help,
    lessons,
    presenter,
    publish,
    view_commands,
)
from svmviz.ui.host import Host
from svmviz.ui.layouts import QWIDGETSIZE_MAX, STRETCH, scroller, set_layout, vbox
from svmviz.ui.menus import EditMenu, add_compare_menu, fill_view_menu
from svmviz.ui.native_menus import adapt_to_native_menus
from svmviz.ui.panels.first_steps import FirstSteps
from svmviz.ui.panels.numbers import Numbers
from svmviz.ui.preferences import preferences
from svmviz.ui.preprocessing_commands import PreprocessingCommands
from svmviz.ui.shell import RIGHT
from svmviz.ui.style import LIGHT, THEMES, Style
from svmviz.ui.toolbar import fill_toolbar
from svmviz.ui.view_docks import ViewDocks
from svmviz.ui.widgets import ElidedLabel, rule, screen_of

# In the order of their commands in the menus.
FEATURES = (
    view_commands.install,
    files.install,
    export.install,
    publish.install,
    files.install_quit,
    lessons.install,
    command_search.install,
    presenter.install,
    help.install,
)


class Window(Host):
    def __init__(self, scene: Scene | None = None, labels: Labels | None = None) -> None:
        theme = THEMES.get(str(preferences().value("theme")), LIGHT)
        document = Document(scene or opening(), QtLoop(), Style(theme))
        super().__init__(document)
        self.controls = SettingsPanel(document)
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
        EditMenu(self)
        fill_view_menu(self)
        tip = "Also show the duality gap, and C as other courses write it"
        more = self.add_command(
            "more_numbers", "View", "More numbers", self._switch_more, checkable=True, tip=tip
        )
        more.setChecked(bool(preferences().value("more_numbers", False, bool)))
        for name, step, keys in (("forward", 1, "PgDown"), ("back", -1, "PgUp")):
            text = f"Step {name} (lesson, presenter)"
            self.add_command(name, None, text, partial(self._step, step), keys).setEnabled(False)
        self.restriction_changed.connect(self._apply_restriction)
        view_docks = ViewDocks(self)
        add_compare_menu(self)
        self.workspace.notified.connect(self.banner.notify)
        for install in FEATURES:
            install(self)
        PreprocessingCommands(self)
        fill_toolbar(self)
        self.shared_commands.refresh()
        if self.menuBar().isNativeMenuBar():
            adapt_to_native_menus(self)
        self._column_layout.insertWidget(3, FirstSteps(self))
        self.plane.tool_changed.connect(self._show_hint)
        document.scene_changed.connect(self._show_hint)
        document.style_changed.connect(self._size_column)
        self.workspace.views_changed.connect(self._size_column)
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
        self.addDockWidget(RIGHT, column)
        return column

    @property
    def _is_column_below(self) -> bool:
        """A presenter's few numbers go under the plane when a view is open, to leave both the width."""
        return self._restrictions.keys() == {"presenter"} and bool(self.workspace.views)

    def _size_column(self) -> None:
        """Under a lesson or under the plane, the column takes only the height that it needs."""
        present, is_below = self.restriction, self._is_column_below
        self.controls.setVisible(present is None or bool(present.controls))
        self._separator.setVisible(present is None or bool(present.controls and present.numbers))
        self.numbers.set_columns(2 if is_below else 1)
        area = Qt.DockWidgetArea.BottomDockWidgetArea if is_below else RIGHT
        if self.dockWidgetArea(self.column) != area:
            self.addDockWidget(area, self.column)
        width = round((340 if self.in_lesson else 284) * self.document.style.scale)
        height = (
            self._column_content.sizeHint().height()
            if present and (present.controls or present.numbers)
            else 1
        )
        is_low = self.in_lesson or is_below
        self.column.setMinimumSize(0 if is_below else width, height if is_low else 0)
        self.column.setMaximumSize(
            QWIDGETSIZE_MAX if is_below else width, height if is_low else QWIDGETSIZE_MAX
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and (self.in_lesson or self._is_column_below):
            self._size_column()
        return False

    def _show_hint(self) -> None:
        self._hint.setText(self.plane.tool.hint)
