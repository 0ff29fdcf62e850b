"""A main window with the registries of all menus, commands and docks, each by name."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QDockWidget,
    QMainWindow,
    QMenu,
    QToolButton,
    QWidget,
)

from svmviz.live.document import Document
from svmviz.ui import style
from svmviz.ui.icons import material_icon
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.widgets import ElidedLabel, describe, named

MENUS = ("File", "Edit", "Data", "View", "Explore", "Lessons", "Help")
LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


def set_tip(action: QAction, tip: str) -> None:
    """The tip or else the title, with the shortcut."""
    shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{tip or action.iconText()}{f' ({shortcut})' if shortcut else ''}")


class Dock(QDockWidget):
    """A dock that builds its content when it opens, and destroys it when it closes, to free its data."""

    emptied = Signal()
    closed = Signal()

    def __init__(self, title: str, build: Callable[[], QWidget], share: float = 0.3) -> None:
        super().__init__(title)
        self.build, self.share = build, share  # of the window's width
        self.drives_canvas = False  # if so, its content stays active while another tab is in front
        self.keeps_content = False  # also while closed, for content that holds what the user typed
        self.close_button = QToolButton(autoRaise=True)
        describe(self.close_button, f"Close {title}")
        self.close_button.clicked.connect(self.close)
        self.full_screen_button = QToolButton(autoRaise=True)
        self.full_screen_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        describe(self.full_screen_button, f"Fill the screen with {title}", "Fill the screen, or go back (M)")
        self.export_button = QToolButton(autoRaise=True)
        self.export_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        describe(self.export_button, f"Export {title}", "Save this view as PNG, SVG or PDF")
        bar = hbox(
            (ElidedLabel(title, "heading"), 1), self.export_button, self.full_screen_button, self.close_button
        )
        self.setTitleBarWidget(set_layout(QWidget(), bar, (9, 2, 4, 0)))
        self.visibilityChanged.connect(self._follow_tab)

    def fill(self) -> QWidget:
        """Hidden content keeps its size, or a dock behind a tab would shrink its side to a title bar."""
        content = self.build()
        policy = content.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        content.setSizePolicy(policy)
        self.setWidget(content)
        return content

    def empty(self) -> None:
        self.closed.emit()
        if (content := self.widget()) and not self.keeps_content:
            content.destroyed.connect(self.emptied)
            content.setParent(None)
            content.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if event.isAccepted():
            self.empty()

    def _follow_tab(self, in_front: bool) -> None:
        """Qt only moves a dock behind another's tab off the screen, where its content would go on working."""
        if (content := self.widget()) and not self.drives_canvas:
            content.setVisible(in_front or self.isHidden())


class Shell(QMainWindow):
    dock_emptied = Signal()
    dock_opened = Signal(str)  # with its name; also when it is only brought to the front
    full_screen_requested = Signal(str)  # by the button of the dock with this name
    export_requested = Signal(str)  # likewise

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.destroyed.connect(document.close)
        self.menus: dict[str, QMenu] = {}
        self.commands: dict[str, QAction] = {}
        self.docks: dict[str, Dock] = {}
        self._icons: dict[QAction | QAbstractButton, str] = {}
        for name in MENUS:
            self.menus[name] = self.menuBar().addMenu("E&xplore" if name == "Explore" else f"&{name}")
            self.menus[name].setToolTipsVisible(True)
        self.setCorner(Qt.Corner.BottomLeftCorner, LEFT)
        self.setCorner(Qt.Corner.BottomRightCorner, RIGHT)
        self.setDockOptions(QMainWindow.DockOption.AllowTabbedDocks)
        document.style_changed.connect(self._restyle)
        self._restyle()

    def add_command(
        self,
        name: str,
        menu: str | QMenu | None,
        text: str,
        run: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        icon: str = "",
        checkable: bool = False,
        tip: str = "",
    ) -> QAction:
        """`keys` may list several shortcuts, with "; " between them. `icon` is a Material Design name."""
        action = named(QAction(text, self, checkable=checkable), name)
        action.triggered.connect(lambda: run())
        action.setShortcuts(
            QKeySequence.listFromString(keys) if keys and isinstance(keys, str) else keys or []
        )
        if tip or icon:
            set_tip(action, tip)
        if icon:
            action.setIconVisibleInMenu(False)
            self.set_icon(action, icon)
        self.addAction(action)  # so that its shortcut works while the menus are hidden
        if menu is not None:
            (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        self.commands[name] = action
        return action

    def add_menu(self, parent: str, title: str) -> QMenu:
        menu = self.menus[title] = self.menus[parent].addMenu(title)
        menu.setToolTipsVisible(True)
        return menu

    def add_dock(self, name: str, dock: Dock, area: Qt.DockWidgetArea, command: QAction) -> None:
        """It starts closed. The command is checked while it is open."""
        self.docks[name] = named(dock, f"{name}_dock")
        dock.hide()
        dock.emptied.connect(self.dock_emptied)
        dock.full_screen_button.clicked.connect(lambda: self.full_screen_requested.emit(name))
        dock.export_button.clicked.connect(lambda: self.export_requested.emit(name))
        dock.toggleViewAction().toggled.connect(command.setChecked)
        self.addDockWidget(area, dock)

    def dock_content(self, name: str) -> QWidget:
        """The content of a dock, built if need be, whether or not the dock is open."""
        dock = self.docks[name]
        if content := dock.widget():
            return content
        self.set_icon(dock.close_button, "close")
        self.set_icon(dock.full_screen_button, "fullscreen")
        self.set_icon(dock.export_button, "tray-arrow-down")
        return dock.fill()

    def open_dock(self, name: str) -> QWidget:
        """Open a dock and return its content. Docks on one side share it as tabs."""
        dock, content = self.docks[name], self.dock_content(name)
        if dock.isHidden() and not dock.isFloating():
            area = self.dockWidgetArea(dock)
            beside = [
                other
                for other in self.docks.values()
                if not other.isHidden() and not other.isFloating() and self.dockWidgetArea(other) == area
            ]
            dock.show()
            if beside and dock not in self.tabifiedDockWidgets(beside[0]):
                self.tabifyDockWidget(beside[0], dock)
            self.resize_dock(name, self.width() * dock.share)
        dock.show()
        dock.raise_()
        self.commands[name].setChecked(True)
        content.show()
        self.dock_opened.emit(name)
        return content

    def resize_dock(self, name: str, width: float) -> None:
        self.resizeDocks([self.docks[name]], [round(width)], Qt.Orientation.Horizontal)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A view keeps its share of the width, where Qt would give all of a change to the canvas."""
        super().resizeEvent(event)
        before, now = event.oldSize().width(), event.size().width()
        for name, dock in self.docks.items() if before > 0 else ():
            if not dock.isHidden() and self.dockWidgetArea(dock) == LEFT:
                self.resize_dock(name, min(dock.width() * now / before, max(dock.width(), dock.share * now)))

    def close_dock(self, name: str) -> None:
        self.docks[name].hide()
        self.commands[name].setChecked(False)
        self.docks[name].empty()

    def createPopupMenu(self) -> QMenu:
        """Qt's own would open docks whose content is not built."""
        return QMenu(self)

    def is_dock_in_front(self, name: str) -> bool:
        dock = self.docks[name]
        return not (dock.isHidden() or (self.isVisible() and dock.visibleRegion().isEmpty()))

    def toggle_dock(self, name: str) -> None:
        if self.is_dock_in_front(name):
            self.close_dock(name)
        else:
            self.open_dock(name)

    def set_icon(self, owner: QAction | QAbstractButton, icon: str) -> None:
        """A Material Design icon that follows the theme."""
        if owner not in self._icons:
            owner.destroyed.connect(lambda: self._icons.pop(owner, None))
        self._icons[owner] = icon
        theme = self.document.style.theme
        off = style.mixed(theme.panel, theme.foreground, 0.3)
        owner.setIcon(material_icon(icon, theme.foreground, off))

    def _restyle(self) -> None:
        style.apply(self.document.style.theme)
        self.setStyleSheet(style.style_sheet(self.document.style))
        for owner, icon in self._icons.items():
            self.set_icon(owner, icon)
