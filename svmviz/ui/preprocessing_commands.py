"""The menu Data ▸ Preprocessing, which switches the settings of `engine/preprocessing/`."""

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject

from svmviz.draw.numerals import count, shortened
from svmviz.engine.training.parameters import CATEGORIES, DEFAULTS, MISSING, SCALES
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.ui.host import Host
from svmviz.ui.progress_dialog import run_with_progress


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
    "project": _Switch("Project onto 2 components", "project", 2, "Train on two principal components."),
}


def _has_words(scene: Scene) -> bool:
    """Whether the scene's table has a column of words beside its label."""
    table = scene.table
    if table is None or scene.points.kind != "numbers":
        return False
    return any(
        c.word_count > c.number_count and c.name != table.label for c in table.columns if c.codes is not None
    )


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
        value = getattr(self._document.scene.settings, switch.setting)
        return bool(value if switch.setting == "project" else value == switch.value)

    def _toggle(self, switch: _Switch) -> None:
        value = DEFAULTS[switch.setting] if self._is_on(switch) else switch.value
        self._document.attempt(partial(edits.configure, **{switch.setting: value}), "change of preprocessing")
        self._refresh()
        if self._document.scene.table:
            self._add_left_out(switch.setting)

    def _add_left_out(self, setting: str) -> None:
        """Add the rows with gaps, or the columns of words, that were left out when the file was opened."""
        from svmviz.files.data.preparation import can_gain, with_left_out

        before = self._document.scene

        def done(scene: Scene) -> None:
            if scene is not before and self._document.scene is before:
                new = [name for name in scene.feature_names if name not in before.feature_names]
                self._document.edit(scene, "adding what was left out", replaces_data=bool(new))
                size = count(len(scene.points), "point")
                added = f"Added {shortened(', '.join(new), 100)}." if new else "Added the rows with gaps."
                self._host.banner.notify(f"{added} There are now {size}.")

        if can_gain(before, [setting]):
            title = "Adding what was left out…"
            run_with_progress(self._host, title, lambda _: with_left_out(before, [setting])[0], done)

    def _refresh(self) -> None:
        scene = self._document.scene
        numbers = scene.points.kind == "numbers"
        applies = {
            "categories": bool(scene.categories) or _has_words(scene),
            "project": len(scene.feature_names) > 2 and numbers,
        }
        for name, switch in _SWITCHES.items():
            command = self._host.commands[name]
            command.setChecked(self._is_on(switch))
            command.setEnabled(self._is_on(switch) or applies.get(switch.setting, numbers))
        self._host.commands["project"].setText(
            f"Project onto {count(scene.settings.project or 2, 'component')}"
        )
