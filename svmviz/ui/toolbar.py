"""The toolbar: the task, the active tool and the class of the next point."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from svmviz.engine.problems.model_type import MODEL_TYPES, ModelType
from svmviz.scene.generators import switch_task
from svmviz.ui.canvas.canvas import MainCanvas
from svmviz.ui.canvas.editing import EraseTool, PairTool, PointTool, SprayTool
from svmviz.ui.canvas.tool import PanTool
from svmviz.ui.class_chooser import ClassChooser
from svmviz.ui.shell import Shell

TOOLS = {
    "point": (PointTool, "Add and move", "V", "cursor-default-outline"),
    "pair": (PairTool, "Draw pairs", "A", "arrow-top-right"),
    "spray": (SprayTool, "Spray", "B", "spray"),
    "erase": (EraseTool, "Erase", "E", "eraser"),
    "pan": (PanTool, "Pan", "H", "hand-back-right-outline"),
}


class Toolbar(QToolBar):
    def __init__(self, window: Shell, canvas: MainCanvas) -> None:
        super().__init__("Tools", movable=False)
        self._window, self._document, self._canvas = window, window.document, canvas
        self._tools = {name: tool(canvas) for name, (tool, *_) in TOOLS.items()}
        self._model_type: ModelType | None = None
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
            add(f"tool_{name}", menu, text, partial(self._use_tool, name), keys, icon)
            for name, (_, text, keys, icon) in TOOLS.items()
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
        canvas.default_tool_requested.connect(self._use_default_tool)
        canvas.tool_changed.connect(self._show_tool)
        self._document.scene_changed.connect(self._refresh)
        self._refresh()

    def add_with_text(self, action: QAction) -> None:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _use_tool(self, name: str) -> None:
        self._canvas.set_tool(self._tools[name])

    def _use_default_tool(self) -> None:
        self._use_tool("pair" if self._document.scene.model_type.has_pairs else "point")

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
        for name, tool in self._tools.items():
            self._window.commands[f"tool_{name}"].setChecked(tool is self._canvas.tool)

    def _refresh(self) -> None:
        scene, commands = self._document.scene, self._window.commands
        model_type = scene.model_type
        commands[f"task_{model_type.name}"].setChecked(True)
        commands["tool_pair"].setVisible(model_type.has_pairs)
        for name in ("spray", "erase"):
            commands[f"tool_{name}"].setEnabled(scene.is_plane)
        brushing = self._canvas.tool in (self._tools["spray"], self._tools["erase"])
        if model_type is not self._model_type or (brushing and not scene.is_plane):
            self._model_type = model_type
            self._use_default_tool()
