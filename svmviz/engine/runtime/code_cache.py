"""Where compiled code is kept.

numba notices a change only in the file of the function itself, not in that of a callee. So the folder is
named after the text of every engine file that has compiled code, and the versions of Python and numba. It
has a folder for each kind of processor. Nothing here imports numba.
"""

import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz.paths import cache_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

_KEPT_DAYS = 14
_MARKER = "compiled"
_TARGET_VARIABLES = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX")


def _name(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _version_text(package: str) -> bytes:
    """Reading this file is many times quicker than `importlib.metadata`."""
    spec = find_spec(package)
    return Path(spec.origin).with_name("_version.py").read_bytes() if spec and spec.origin else b""


@cache
def _version_folder() -> Path:
    engine = Path(__file__).resolve().parents[1]
    sources = (path.read_bytes() for path in sorted(engine.rglob("*.py")))
    versions = f"{engine} {sys.version}".encode(), _version_text("numba"), _version_text("llvmlite")
    return cache_folder() / _name(*versions, *(source for source in sources if b"@jit(" in source))


def _processor() -> str:
    """All that numba's own key says of the processor."""
    from llvmlite import binding

    described = [binding.get_process_triple(), binding.get_host_cpu_name()]
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor
        described.append(binding.get_host_cpu_features().flatten())
    return repr([*described, *map(os.environ.get, _TARGET_VARIABLES)])


@cache
def folder() -> Path | None:
    """None when nothing can be written: the code is then compiled anew by each process."""
    place = _version_folder() / _name(_processor().encode())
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
    """Whether all the code is on disk, with no file lost or cut short since."""
    place = folder()
    try:
        return place is not None and (place / _MARKER).read_bytes() == _listing(place)
    except OSError:
        return False


def was_ever_complete() -> bool:
    """Whether this version has been compiled for any processor."""
    return any(_version_folder().glob(f"*/{_MARKER}"))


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
    own = _version_folder()
    for other in own.parent.iterdir() if own.is_dir() else ():
        if other != own and re.fullmatch("[0-9a-f]{16}", other.name):
            with suppress(OSError):
                used = max(path.stat().st_mtime for path in (other, *other.glob("*"), *other.glob("*/*")))
                if time.time() - used > _KEPT_DAYS * 86400:
                    shutil.rmtree(other)
