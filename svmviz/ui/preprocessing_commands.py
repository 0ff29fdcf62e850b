"""The menu Data ▸ Preprocessing, which switches the settings of `engine/preprocessing.py`."""

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject

from svmviz.engine.registry import CATEGORIES, DEFAULTS, MISSING, PARAMETERS, SCALES
from svmviz.scene import edits
from svmviz.ui.host import Host


class _Switch(NamedTuple):
    text: str
    setting: str
    value: Any  # when it is on; off is the setting's default
    tip: str


_SWITCHES = {
    "standardize": _Switch("Standardise", "scale", "standard", SCALES["standard"]),
    "scale_range": _Switch("Scale to [−1, 1]", "scale", "range", SCALES["range"]),
    "fill_gaps": _Switch("Fill gaps", "missing", "median", MISSING["median"]),
    "one_hot": _Switch("One-hot encode words", "categories", "one-hot", CATEGORIES["one-hot"]),
    "project": _Switch("Project onto two components", "project", True, PARAMETERS["project"].explanation),
}


class PreprocessingCommands(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        menu = host.add_menu("Data", "Preprocessing")
        for name, switch in _SWITCHES.items():
            toggle = partial(self._toggle, switch)
            host.add_command(name, menu, switch.text, toggle, checkable=True, tip=switch.tip)
        self._document.scene_changed.connect(self._refresh)
        self._refresh()

    def _is_on(self, switch: _Switch) -> bool:
        return bool(getattr(self._document.scene.settings, switch.setting) == switch.value)

    def _toggle(self, switch: _Switch) -> None:
        value = DEFAULTS[switch.setting] if self._is_on(switch) else switch.value
        self._document.attempt(partial(edits.configure, **{switch.setting: value}), "change of preprocessing")
        self._refresh()

    def _refresh(self) -> None:
        scene = self._document.scene
        numbers = scene.points.kind == "numbers"
        applies = {
            "categories": bool(scene.categories),
            "project": len(scene.feature_names) > 2 and numbers,
        }
        for name, switch in _SWITCHES.items():
            command = self._host.commands[name]
            command.setChecked(self._is_on(switch))
            command.setEnabled(self._is_on(switch) or applies.get(switch.setting, numbers))
