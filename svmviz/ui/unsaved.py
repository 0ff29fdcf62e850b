"""Work that a feature holds besides the window's own scene, and that must not be lost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal


@dataclass(frozen=True, eq=False)
class UnsavedWork:
    """It is autosaved, and asked about before the window closes.

    After a crash, a scene is restored as any other is. Another suffix needs an entry in `Window.openers`.
    """

    name: str
    question: str
    suffix: str  # of a file that holds `dumps(value)`
    value: Any  # immutable, since `dumps` runs on another thread
    dumps: Callable[[Any], bytes]
    # It calls its argument once the work is saved. Without it, the user chooses a file for `dumps(value)`.
    save: Callable[[Callable[[], object]], object] | None = None
    on_canvas: bool = False  # then it is also asked about before a file or an example is opened


class UnsavedRegistry(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.works: dict[str, UnsavedWork] = {}  # by suffix

    def add(self, work: UnsavedWork) -> None:
        """It takes the place of the earlier state of the same work."""
        self.works[work.suffix] = work
        self.changed.emit()

    def remove(self, suffix: str) -> None:
        if self.works.pop(suffix, None):
            self.changed.emit()
