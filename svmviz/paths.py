"""Where the program's own files are."""

import os
from pathlib import Path

import platformdirs


def resources() -> Path:
    """The bundled lessons, examples and icons: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "_resources"
    return installed if installed.is_dir() else package.parent / "resources"


def manual() -> Path:
    """The folder that holds README.md and docs, which Help shows."""
    package = Path(__file__).resolve().parent
    installed = package / "_manual"
    return installed if installed.is_dir() else package.parent


def cache_folder() -> Path:
    """Compiled solver code, which can be deleted at any time."""
    return Path(os.environ.get("SVMVIZ_CACHE") or platformdirs.user_cache_dir("svmviz", appauthor=False))


def state_folder() -> Path:
    """Preferences, recent files and autosaved scenes."""
    return Path(os.environ.get("SVMVIZ_STATE") or platformdirs.user_state_dir("svmviz", appauthor=False))
