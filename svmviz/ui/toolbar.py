"""The toolbar: the task, the active tool and the class of the next point."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.scene.generators import switch_task
from svmviz.ui.class_chooser import ClassChooser
from svmviz.ui.shell import Shell
from svmviz.views.plane.main_plane import TOOLS, MainPlane

_KEYS_AND_ICONS = {
    "point": ("V", "cursor-default-outline"),
    "pair": ("A", "arrow-top-right"),
    "spray": ("B", "spray"),
    "erase": ("E", "eraser"),
    "pan": ("H", "hand-back-right-outline"),
}


class Toolbar(QToolBar):
    def __init__(self, window: Shell, plane: MainPlane) -> None:
        super().__init__("Tools", movable=False)
        self._window, self._document, self._plane = window, window.document, plane
        self.setIconSize(QSize(20, 20))
        window.addToolBar(self)
        add = partial(window.add_command, checkable=True)
        menu = window.menus["Data"].addMenu("Task")
        tasks = []
        for number, (name, model_type) in enumerate(MODEL_TYPES.items(), 1):
            switch, keys = partial(self._switch, name), f"Ctrl+{number}"
            tasks.append(add(f"task_{name}", menu, model_type.title, switch, keys, tip=model_type.summary))
        self._group(tasks)
        menu = window.menus["Edit"].addMenu("Tool")
        tools = [
            add(f"tool_{name}", menu, text, partial(plane.use_tool, name), *_KEYS_AND_ICONS[name])
            for name, (_, text) in TOOLS.items()
        ]
        self._group(tools)
        ClassChooser(window, self)
        self.addActions([window.commands[name] for name in ("undo", "redo", "clear", "fit")])
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        for name in ("generate", "points"):
            self.add_with_text(window.commands[name])
        layers = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        layers.setText("Layers")
        layers.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        layers.setStyleSheet("::menu-indicator { image: none; }")
        layers.setToolTip("Choose what the canvas shows")
        layers.setMenu(window.menus["Layers"])
        window.set_icon(layers, "layers-outline")
        self.addWidget(layers)
        plane.tool_changed.connect(self._show_tool)
        self._show_tool()
        self._document.scene_changed.connect(self._refresh)
        self._refresh()

    def add_with_text(self, action: QAction) -> None:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _group(self, actions: list[QAction]) -> None:
        group = QActionGroup(self)
        group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for action in actions:
            group.addAction(action)
            self.addAction(action)
        self.addSeparator()

    def _switch(self, name: str) -> None:
        if name != self._document.scene.model_type.name:
            self._document.attempt(partial(switch_task, task=name), "change of task", wholesale=True)
        self._refresh()

    def _show_tool(self) -> None:
        for name, tool in self._plane.tools.items():
            self._window.commands[f"tool_{name}"].setChecked(tool is self._plane.tool)

    def _refresh(self) -> None:
        scene, commands = self._document.scene, self._window.commands
        model_type = scene.model_type
        commands[f"task_{model_type.name}"].setChecked(True)
        commands["tool_pair"].setVisible(model_type.has_pairs)
        for name in ("spray", "erase"):
            commands[f"tool_{name}"].setEnabled(scene.has_own_axes)
