"""Where the scene on the canvas came from, and whether it has unsaved changes."""

import re
import weakref
from dataclasses import dataclass, replace
from pathlib import Path

from svmviz.scene.generators import opening
from svmviz.scene.scene import Recipe, Scene


@dataclass(eq=False)
class Origin:
    name: str = "Untitled"
    baseline: Scene | None = None  # the scene as it is in its file, or as the example makes it
    path: Path | None = None  # of the scene file that Save writes
    source: Path | None = None  # of the data file, which is never written
    notes: tuple[str, ...] = ()
    digest: str | None = None  # of the scene file when it was last read or written
    added: tuple[Path, ...] = ()  # the files of labels, test points and rows to predict

    @property
    def inputs(self) -> list[Path]:
        return [path for path in (self.source, *self.added) if path]

    def is_modified(self, scene: Scene) -> bool:
        """Whether dropping the scene would lose work."""
        if scene is self.baseline or scene == self.baseline:
            return False
        if self.path:
            return True
        if scene.recipe == Recipe(*scene.task.opening):
            # Switching the task brings that task's example, and an ε that stays when it is left again.
            example = opening(scene.settings.task)
            epsilon = (scene if "epsilon" in scene.task.example_settings else example).settings.epsilon
            return replace(scene, settings=replace(scene.settings, epsilon=epsilon)) != example
        return len(scene.points) > 0

    def has_same_points(self, scene: Scene) -> bool:
        """Whether the scene differs from its data file or example only in its settings and layers."""
        before = self.baseline
        return before is not None and replace(scene, settings=before.settings, layers=before.layers) == before

    @property
    def save_question(self) -> str:
        if self.source and not self.path:
            return f"Save your work as a new scene file? “{self.source.name}” will not be changed."
        return f"Save the changes to “{self.name}”?"

    def suggestion(self, ending: str) -> Path:
        """A name for a file made from this scene, beside the one that it came from."""
        if file := self.path or self.source:
            return file.with_name(file.stem + ending)
        return Path(re.sub(r"\W+", "-", self.name.lower()).strip("-") + ending)


class Origins:
    """Opening can be undone and redone, and the file that Save writes must follow."""

    def __init__(self, first: Origin) -> None:
        self.present = first
        self._last: Scene | None = None
        self._boundaries: list[tuple[weakref.ref[Scene], Origin]] = []  # either side of each opening

    def record_opening(self, before: Scene, after: Scene, origin: Origin) -> None:
        self._boundaries = [boundary for boundary in self._boundaries if boundary[0]() is not None]
        self._boundaries += [(weakref.ref(before), self.present), (weakref.ref(after), origin)]
        self.present = origin

    def follow(self, scene: Scene) -> None:
        before, self._last = self._last, scene
        known = next((origin for at, origin in reversed(self._boundaries) if at() is scene), None)
        if known:
            self.present = known
        elif before and self._is_generated_over(before, scene):
            self.record_opening(before, scene, Origin())

    def _is_generated_over(self, before: Scene, scene: Scene) -> bool:
        """Whether generated points have replaced those of a file or an example, whose name is not theirs.

        A scene file of generated points goes on holding them, whatever their generator.
        """
        origin = self.present
        own = (origin.baseline or before).recipe
        return scene.recipe not in (None, own) and origin.name != Origin.name and not (origin.path and own)
