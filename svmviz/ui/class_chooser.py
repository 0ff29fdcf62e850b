"""The class of new points: digit keys, a menu, and two toolbar buttons or, for more classes, a list."""

from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QToolBar, QToolButton

from svmviz.draw.numerals import shortened
from svmviz.scene.classes import MAX_CLASSES, class_names
from svmviz.ui.paint.marks import class_icon
from svmviz.ui.shell import Shell
from svmviz.ui.widgets import Choice, named, tip, without_mnemonics

KEYS = "1234567890"  # of the first ten classes


class ClassChooser(QObject):
    """A class that the scene does not have yet can be chosen. Its first point adds it."""

    def __init__(self, window: Shell, toolbar: QToolBar) -> None:
        super().__init__(toolbar)
        self._document = document = window.document
        self._shown_for: object = None
        menu, group = window.menus["Edit"].addMenu("Class of new points"), QActionGroup(self)
        group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        self._actions = [
            window.add_command(f"class_{label}", menu, "", partial(self._choose, label), key, checkable=True)
            for label, key in enumerate(KEYS)
        ]
        for action in self._actions:
            group.addAction(action)
        self._buttons = []
        for action in self._actions[:2]:
            button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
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
        document.replaced.connect(self._forget_new_class)
        document.scene_changed.connect(self._refresh)
        document.style_changed.connect(self._refresh)
        self._refresh()

    def _choose(self, label: int) -> None:
        self._document.label = label
        self._shown_for = None
        self._refresh()

    def _forget_new_class(self) -> None:
        if self._document.label >= len(self._document.scene.class_names):
            self._choose(1)

    def _refresh(self) -> None:
        scene, chosen, style = self._document.scene, self._document.label, self._document.style
        has_classes = scene.model_type.has_classes
        if not has_classes:
            chosen = self._document.label = min(chosen, 1)
        if (state := (scene.class_names, has_classes, chosen, style.theme)) == self._shown_for:
            return
        self._shown_for = state
        names = class_names(scene, chosen + 1)
        for button in self._buttons:
            button.setVisible(has_classes and len(names) == 2)
        self._list_action.setVisible(has_classes and len(names) > 2)
        self._separator.setVisible(has_classes)
        for label, action in enumerate(self._actions):
            name = shortened(names[label], 14) if label < len(names) else f"{label + 1} (new)"
            action.setVisible(has_classes)
            action.setChecked(label == chosen)
            action.setText(without_mnemonics(name))
            action.setIcon(class_icon(style, label))
            more = "" if len(names) > 2 else ". Press 3 for a third class."
            action.setToolTip(tip(f"New points get class {name} ({KEYS[label]}){more}"))
        listed = [*names, "New class"][:MAX_CLASSES]
        self._list.offer(dict.fromkeys(listed, ""), names[chosen])
        with QSignalBlocker(self._list):
            for label in range(self._list.count()):
                self._list.setItemIcon(label, class_icon(style, label))
