"""Copies of unsaved work, one for each window, that outlive a crash.

A window holds a lock on its slot. The system lets go of it however the process ends, so a slot that can be
locked has no window.
"""

import contextlib
import json
import os
import time
import uuid
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from svmviz.files import atomic, scene_format
from svmviz.paths import state_folder
from svmviz.scene.scene import Scene


class Title(NamedTuple):
    """The name of an autosaved document, and the files that it came from."""

    name: str = "Untitled"
    path: Path | None = None  # a scene file
    source: Path | None = None  # a data file
    digest: str | None = None  # of the scene file when it was last read or written


UNTITLED = Title()


def _folder() -> Path:
    return state_folder() / "autosave"


class Slot:
    """One window's autosave. Nothing is on disk until the first `save`."""

    def __init__(self, name: str | None = None, suffix: str = scene_format.SUFFIX) -> None:
        self.path = _folder() / f"{name or uuid.uuid4().hex}{suffix}"
        self._origin = self.path.with_suffix(".origin")
        self._lock_path = self.path.with_suffix(".lock")
        self._lock: Any = None  # a FileLock, while it is held

    def _claim(self) -> None:
        """Raises OSError if the lock is held, even by this very process."""
        from filelock import FileLock

        if self._lock is None:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._lock = FileLock(self._lock_path, thread_local=False).acquire(timeout=0).lock

    def save(self, scene: Scene, title: Title = UNTITLED) -> None:
        self.write(scene_format.dumps(scene), title)

    def write(self, data: bytes, title: Title) -> None:
        self._claim()
        if title != self.title:
            # A crash between the two writes must not tie one document's points to another's file.
            self._origin.unlink(missing_ok=True)
        atomic.write(self.path, data)
        if title != self.title:
            files = (file and os.path.abspath(file) for file in (title.path, title.source))
            atomic.write(self._origin, json.dumps([title.name, *files, title.digest]).encode())

    def load(self) -> Scene:
        return scene_format.load(self.path)

    @property
    def title(self) -> Title:
        try:
            name, path, source, *digest = json.loads(self._origin.read_bytes())
            return Title(str(name), path and Path(path), source and Path(source), *digest)
        except (OSError, ValueError, TypeError):
            return UNTITLED

    @property
    def saved_at(self) -> float:
        """Seconds since the epoch."""
        try:
            return self.path.stat().st_mtime
        except OSError:
            return time.time()

    def release(self) -> None:
        """Unlock the slot and keep its file, for a later start to recover."""
        if self._lock:
            self._lock.release()
            self._lock = None

    def discard(self) -> None:
        """Delete the slot's files. The slot can be used again."""
        if self._lock is None:
            return
        half_written = self.path.parent.glob(f".{self.path.stem}*.tmp")
        for path in (self.path, self._origin, *half_written):
            with contextlib.suppress(OSError):
                path.unlink()
        self.release()
        with contextlib.suppress(OSError):
            self._lock_path.unlink()


def orphans(other_suffixes: Collection[str] = ()) -> list[Slot]:
    """The slots of windows that crashed, newest first: scenes, and work with the other suffixes.

    Each is now the caller's, and no other window sees it: go on saving to it, `discard` it or `release` it.
    """
    found = []
    for path in _folder().glob("*"):
        if path.suffix not in (scene_format.SUFFIX, *other_suffixes):
            continue
        slot = Slot(path.stem, path.suffix)
        try:
            slot._claim()
        except OSError:
            continue
        if path.exists():
            found.append(slot)
        else:  # its window closed in good order just now
            slot.discard()
    return sorted(found, key=lambda slot: slot.saved_at, reverse=True)
