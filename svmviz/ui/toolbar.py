"""The toolbar: the task, the active tool, the class of the next point, and the most used commands."""

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from svmviz.scene.classes import MAX_CLASSES, class_names
from svmviz.ui.host import Host
from svmviz.ui.paint.marks import class_icon
from svmviz.ui.widgets import Choice, named

_WITH_TEXT = Qt.ToolButtonStyle.ToolButtonTextBesideIcon


def fill_toolbar(host: Host) -> None:
    """It also adds the submenus that hold its choices."""
    toolbar, shared = host.toolbar, host.shared_commands
    toolbar.setIconSize(QSize(20, 20))
    for parent, title, prefix in (("Data", "Task", "task_"), ("Edit", "Tool", "tool_")):
        toolbar.addActions(shared.add_family(host.add_menu(parent, title), prefix))
        toolbar.addSeparator()
    _ClassChooser(host)
    toolbar.addActions([host.commands[name] for name in ("undo", "redo", "clear", "fit")])
    spacer = QWidget()
    spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    toolbar.addWidget(spacer)
    layers = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup, toolButtonStyle=_WITH_TEXT)
    layers.setText("Layers")
    layers.setStyleSheet("::menu-indicator { image: none; }")
    layers.setToolTip("Choose what the canvas shows")
    layers.setMenu(host.menus["Layers"])
    host.set_icon(layers, "layers-outline")
    toolbar.addWidget(layers)
    for name in ("generate", "points", "evaluate", "tune"):
        add_with_text(toolbar, host.commands[name])


def add_with_text(toolbar: QToolBar, action: QAction) -> None:
    toolbar.addAction(action)
    button = toolbar.widgetForAction(action)
    assert isinstance(button, QToolButton)
    button.setToolButtonStyle(_WITH_TEXT)


class _ClassChooser(QObject):
    """Two buttons or, for more classes, a list."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._document, self._shared, toolbar = host.document, host.shared_commands, host.toolbar
        self._shown_for: object = None
        self._actions = self._shared.add_family(host.add_menu("Edit", "Class of new points"), "class_")
        self._buttons = []
        for action in self._actions[:2]:
            button = QToolButton(toolButtonStyle=_WITH_TEXT)
            button.setDefaultAction(action)
            button.setIconSize(toolbar.iconSize())
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._buttons.append(toolbar.addWidget(button))
        explanation = "The class that a click adds. The digit keys choose it too."
        self._list = named(Choice("Class of new points", explanation), "class_list")
        self._list.setMinimumContentsLength(9)
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._list.currentIndexChanged.connect(self._choose)
        self._list_action = toolbar.addWidget(self._list)
        self._separator = toolbar.addSeparator()
        self._shared.refreshed.connect(self._refresh)
        self._document.style_changed.connect(self._refresh)

    def _choose(self, label: int) -> None:
        self._document.label = label
        self._shared.refresh()

    def _refresh(self) -> None:
        scene, chosen, style = self._document.scene, self._document.label, self._document.style
        has_classes = self._actions[0].isVisible()
        if (state := (scene.class_names, has_classes, chosen, style.theme)) == self._shown_for:
            return
        self._shown_for = state
        names = class_names(scene, chosen + 1)
        for button in self._buttons:
            button.setVisible(has_classes and len(names) == 2)
        self._list_action.setVisible(has_classes and len(names) > 2)
        self._separator.setVisible(has_classes)
        for label, action in enumerate(self._actions):
            action.setIcon(class_icon(style, label))
        self._list.offer(dict.fromkeys([*names, "New class"][:MAX_CLASSES], ""), names[chosen])
        with QSignalBlocker(self._list):
            for label in range(self._list.count()):
                self._list.setItemIcon(label, class_icon(style, label))
