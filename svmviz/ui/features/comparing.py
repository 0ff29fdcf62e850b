"""The submenu Compare with, for pinned models and baselines, and the ways into Tune and Class weights."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from svmviz.draw.numerals import shortened
from svmviz.engine.problems.model_type import BASELINES
from svmviz.scene.comparisons import BAYES, compared
from svmviz.scene.truth import truth_title
from svmviz.ui.host import Host
from svmviz.views.pinning import pin, toggle_baseline, unpin


class CompareMenu(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        host.menus["Explore"].addSeparator()
        menu = host.add_menu("Explore", "Compare with")
        tip = "Keep its boundary on the canvas"
        host.add_command("pin", menu, "Pin this model", partial(self._run, pin), "P", tip=tip)
        tip = "Keep a model with these settings on the canvas, which follows the points"
        host.add_command(
            "pin_following", menu, "Pin these settings", partial(self._run, pin, True), "Alt+P", tip=tip
        )
        menu.addSeparator()
        for name, baseline in BASELINES.items():
            toggle = partial(self._run, toggle_baseline, name)
            host.add_command(
                f"compare_{name}", menu, baseline.title, toggle, checkable=True, tip=baseline.summary
            )
        menu.addSeparator()
        self._ghost_menu = host.menus["Unpin"] = menu.addMenu("Unpin one")
        self._ghost_menu.aboutToShow.connect(self._list_ghosts)
        unpin_all = partial(unpin, self._document)
        host.add_command("unpin", menu, "Unpin all", unpin_all, "Shift+P", tip="Remove every ghost")
        self._document.scene_changed.connect(self._refresh)
        self._refresh()

    def _run(self, command: Callable[..., str], *arguments: object) -> None:
        if sentence := command(self._document, *arguments):
            self._host.banner.notify(sentence)
        self._refresh()

    def _list_ghosts(self) -> None:
        self._ghost_menu.clear()
        for index, ghost in enumerate(self._document.scene.ghosts):
            action = self._ghost_menu.addAction(shortened(ghost.label, 70).replace("&", "&&"))
            action.triggered.connect(lambda _=False, index=index: unpin(self._document, index))

    def _refresh(self) -> None:
        scene, commands = self._document.scene, self._host.commands
        for action in (commands["unpin"], self._ghost_menu.menuAction()):
            action.setEnabled(bool(scene.ghosts))
        for name in BASELINES:
            commands[f"compare_{name}"].setChecked(name in compared(scene))
        commands[f"compare_{BAYES}"].setText(truth_title(scene).capitalize())


def install(host: Host) -> None:
    CompareMenu(host)
    host.toolbar.add_with_text(host.commands["tune"])
    host.add_view_command("class_weights", "Data", "Class weights", "Give each class a C of its own")
