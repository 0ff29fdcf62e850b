"""The pointer and the keys, as every front end reports them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmviz.engine.data.arrays import Floats

CLICK_SLOP = 4.0  # pixels that the pointer may move before a click is a drag
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}

Button = Literal["left", "middle", "right"]
Cursor = Literal["default", "pointer", "crosshair", "grab", "move", "ew-resize", "ns-resize"]  # as in CSS


@dataclass(frozen=True)
class Pointer:
    pixel: Floats
    place: Floats  # in the coordinates of the plot under it
    button: Button = "left"
    extend: bool = False  # Shift or Ctrl is down

    @property
    def right(self) -> bool:
        return self.button == "right"


@dataclass(frozen=True)
class Key:
    name: str  # as in a browser's `KeyboardEvent.key`: "ArrowUp", "Enter", "Escape", " " or a small letter
    shift: bool = False


class Handler:
    """A press becomes `click` if the pointer does not move, or else a series of `drag` and then `drop`."""

    start: Pointer | None = None  # while a button is down
    last: Pointer | None = None  # of a drag

    @property
    def waits_for_frames(self) -> bool:
        """Whether the present drag changes the scene, so that the next figure brings the repaint."""
        return False

    def press(self, pointer: Pointer) -> None:
        self.start, self.last = pointer, None

    def move(self, pointer: Pointer) -> None:
        if self.start and (self.last or np.hypot(*(pointer.pixel - self.start.pixel)) >= CLICK_SLOP):
            self.drag(self.start, pointer)
            self.last = pointer

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        if self.start and self.last:
            self.drop(self.start, pointer)
        elif self.start:
            self.click(self.start)

    def finish(self) -> None:
        """After the release, or in place of it when the drag is broken off."""
        self.start = self.last = None

    def click(self, pointer: Pointer) -> None: ...

    def drag(self, start: Pointer, pointer: Pointer) -> None: ...

    def drop(self, start: Pointer, pointer: Pointer) -> None: ...

    def key(self, key: Key) -> bool:
        """Whether the key was used."""
        return False

    def cursor(self, pointer: Pointer) -> Cursor:
        return "default"


def nearest_within(distances: Floats, reach: float) -> int | None:
    """The index of what is nearest to the pointer, unless that is more than `reach` pixels away."""
    return int(distances.argmin()) if distances.min(initial=np.inf) <= reach else None
