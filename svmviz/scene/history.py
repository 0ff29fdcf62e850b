"""The undo stack, as a list of scenes."""

from dataclasses import dataclass, fields

from svmviz.scene.scene import Scene

MAX_STEPS = 500
MAX_BYTES = 256 << 20


@dataclass(frozen=True)
class _Entry:
    label: str  # the edit that led to this scene
    scene: Scene
    replaces_data: bool = False  # the edit replaced the points, so the old limits are of no use


class History:
    def __init__(self, scene: Scene) -> None:
        self._entries = [_Entry("", scene)]
        self._index = 0
        self._gesture: str | None = None

    @property
    def scene(self) -> Scene:
        return self._entries[self._index].scene

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    @property
    def undo_label(self) -> str | None:
        return self._entries[self._index].label if self._index else None

    @property
    def redo_label(self) -> str | None:
        return self._entries[self._index + 1].label if self._index + 1 < len(self._entries) else None

    def push(self, scene: Scene, label: str, gesture: bool = False, replaces_data: bool = False) -> None:
        """Add an undo step. Consecutive edits of one gesture, such as a drag, merge into one step."""
        if gesture and label == self._gesture:
            self._entries[self._index] = _Entry(label, scene, replaces_data)
            return
        self.end_gesture()
        self._entries[self._index + 1 :] = [_Entry(label, scene, replaces_data)]
        self._trim()
        self._index = len(self._entries) - 1
        self._gesture = label if gesture else None

    def end_gesture(self) -> None:
        if self.in_gesture and self.scene == self._entries[self._index - 1].scene:
            self._entries.pop()
            self._index -= 1
        self._gesture = None

    def travel(self, step: int) -> bool:
        """Undo with −1, redo with +1. Returns whether that step replaced all the points."""
        self.end_gesture()
        before, self._index = self._index, min(max(self._index + step, 0), len(self._entries) - 1)
        return before != self._index and self._entries[max(before, self._index)].replaces_data

    def _trim(self) -> None:
        """Drop the oldest steps past the limits. Scenes share the columns that an edit left alone."""
        seen: set[int] = set()
        size = 0
        for kept, entry in enumerate(reversed(self._entries)):
            points = entry.scene.points
            for column in (getattr(points, field.name) for field in fields(points)):
                size += 0 if id(column) in seen else column.nbytes
                seen.add(id(column))
            if kept > MAX_STEPS or (size > MAX_BYTES and kept >= 2):
                del self._entries[:-kept]
                return
