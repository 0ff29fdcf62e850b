"""The commands that pin a model on the canvas, and unpin it. A pinned model is called a ghost."""

from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import QObject

from svmviz.errors import InputError
from svmviz.figure.captions import model_label, shortened
from svmviz.live.incremental_solver import same_problem
from svmviz.scene import edits
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split
from svmviz.ui.host import Host


def pinned(scene: Scene, following: bool = False) -> Scene:
    """The scene with its present model pinned, under a label that no other ghost has.

    With `following`, only the settings are pinned, so the ghost is trained on the scene's points.
    """
    training_split(scene)
    if not (scene.is_plane or (scene.settings.project == 2 and not scene.model_type.has_targets)):
        raise InputError(
            "Only a model of points in the plane can be pinned: here each model has its own axes."
        )
    if not shows(scene, "ghosts"):
        scene = edits.show_layer(scene, "ghosts", True)
    model = Scene(settings=scene.settings, class_weights=scene.class_weights) if following else scene
    if any(same_problem(ghost.scene, model) for ghost in scene.ghosts):
        return scene
    taken, name = {ghost.label for ghost in scene.ghosts}, model_label(scene) + ", live" * following
    labels = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return edits.pin(scene, next(label for label in labels if label not in taken), model)


class Ghosts(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host, self._document = host, host.document
        host.add_command(
            "pin", "Explore", "Pin this model", self._pin, "P", tip="Keep its boundary on the canvas"
        )
        host.add_command(
            "pin_following",
            "Explore",
            "Pin these settings",
            partial(self._pin, True),
            "Alt+P",
            tip="Keep a model with these settings on the canvas, which follows the points",
        )
        self._menu = host.menus["Unpin"] = host.menus["Explore"].addMenu("Unpin one")
        self._menu.aboutToShow.connect(self._fill_menu)
        self._all = host.add_command(
            "unpin", "Explore", "Unpin all", partial(self._unpin, None), "Shift+P", tip="Remove every ghost"
        )
        self._document.scene_changed.connect(self._refresh)
        self._refresh()

    def _pin(self, following: bool = False) -> None:
        before, solved, banner = self._document.scene.ghosts, self._document.solved, self._host.banner
        if solved and solved.model is None:
            banner.warn("There is no model to pin: these points have no hard margin.")
        elif self._document.attempt(partial(pinned, following=following), "pinning"):
            ghosts = self._document.scene.ghosts
            if ghosts is before:
                banner.notify("This model is already pinned.")
            elif len(ghosts) == len(before):
                banner.notify(f"Pinned “{ghosts[-1].label}” in place of the oldest, “{before[0].label}”.")
            else:
                hint = "Change the settings, then drag a point" if following else "Change the model"
                banner.notify(f"Pinned “{ghosts[-1].label}”. {hint} to see the difference.")

    def _unpin(self, index: int | None) -> None:
        scene = self._document.scene
        kept = () if index is None else scene.ghosts[:index] + scene.ghosts[index + 1 :]
        self._document.edit(replace(scene, ghosts=kept), "unpinning")

    def _fill_menu(self) -> None:
        self._menu.clear()
        for index, ghost in enumerate(self._document.scene.ghosts):
            action = self._menu.addAction(shortened(ghost.label, 70).replace("&", "&&"))
            action.triggered.connect(lambda _=False, index=index: self._unpin(index))

    def _refresh(self) -> None:
        for action in (self._all, self._menu.menuAction()):
            action.setEnabled(bool(self._document.scene.ghosts))
