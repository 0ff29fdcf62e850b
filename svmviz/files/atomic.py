"""Bounded reads and atomic writes of whole files, and a hash to detect later changes."""

import contextlib
import errno
import hashlib
import os
import secrets
import stat
from pathlib import Path


def digest(path: Path) -> str | None:
    """The SHA-256 of a regular file, or None if there is none to read.

    A modification time would not do: a memory stick rounds it, and a synchronising program changes it.
    """
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def read(path: Path, limit: int) -> bytes:
    """The file's bytes, but no more than limit + 1, from which the caller can tell that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise type(error)(f"Could not read {path}: {(error.strerror or str(error)).lower()}.") from error


def write(path: Path | str, data: bytes) -> None:
    """Put the data under a temporary name beside the file, then swap it in.

    A full disk or a kill leaves the old file whole. A link stays a link, and permissions are kept.
    """
    target = Path(os.path.realpath(path))
    existed = os.path.isfile(target)
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device must not be replaced by a file, and a folder refuses by itself.
            Path(path).write_bytes(data)
        else:
            _swap_in(target, data)
    except OSError as error:
        reason = (error.strerror or str(error)).rstrip(".")
        kept = "; the old file is unchanged" if existed else ""
        raise type(error)(f"Could not write {path}: {reason[:1].lower()}{reason[1:]}{kept}.") from error


def _swap_in(target: Path, data: bytes) -> None:
    old = target.stat() if target.exists() else None
    # Renaming needs only the folder's permission, and would override a file that was made read-only.
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with open(temporary, "xb") as file:
            if old:
                _copy_permissions(old, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def _copy_permissions(old: os.stat_result, path: Path) -> None:
    """As far as the file system has them: a memory stick has neither owners nor modes."""
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(path, old.st_uid, old.st_gid)
    with contextlib.suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))
