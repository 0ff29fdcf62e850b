"""Where compiled code is kept.

numba notices a change only in the file of the function itself, not in that of a callee. So the folder is
named after the text of every engine file that has compiled code.
"""

import hashlib
import re
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz.paths import cache_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

_KEPT_DAYS = 14
_MARKER = "compiled"


@cache
def folder() -> Path | None:
    """None when nothing can be written: the code is then compiled anew by each process."""
    engine = Path(__file__).resolve().parents[1]
    digest = hashlib.sha256(f"{engine} {sys.version} {version('numba')}".encode())
    for path in sorted(engine.rglob("*.py")):
        source = path.read_bytes()
        if b"jit(" in source:
            digest.update(source)
    place = cache_folder() / digest.hexdigest()[:16]
    try:
        place.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=place).close()
    except OSError:
        return None
    return place


def _listing(place: Path) -> bytes:
    return "\n".join(
        f"{path.name} {path.stat().st_size}" for path in sorted(place.rglob("*.nb[ci]"))
    ).encode()


def mark_complete() -> None:
    """Record the name and size of each file, once all the code has been compiled."""
    if place := folder():
        with suppress(OSError):
            (place / _MARKER).write_bytes(_listing(place))


def is_complete() -> bool:
    """Whether all the code is on disk, with no file lost or cut short since. It imports no numba."""
    place = folder()
    try:
        return place is not None and (place / _MARKER).read_bytes() == _listing(place)
    except OSError:
        return False


def lock(timeout: float = -1) -> "BaseFileLock":
    """Held by the one process that is filling the cache."""
    from filelock import FileLock  # slow to import, and not needed with a full cache

    return FileLock(f"{folder()}/lock", timeout)


def is_locked() -> bool:
    try:
        with lock(timeout=0):
            return False
    except TimeoutError:
        return True


def prune() -> None:
    """Delete the code of other versions once it has lain unused, as installs share the cache."""
    place = folder()
    for other in place.parent.iterdir() if place else ():
        if other != place and re.fullmatch("[0-9a-f]{16}", other.name):
            with suppress(OSError):
                used = max(path.stat().st_mtime for path in (other, *other.iterdir()))
                if time.time() - used > _KEPT_DAYS * 86400:
                    shutil.rmtree(other)
