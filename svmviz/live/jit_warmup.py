"""Get the compiled solvers ready without holding up the window, and tell what can be solved meanwhile."""

import threading

from svmviz.engine.runtime import compilation
from svmviz.scene.scene import Scene
from svmviz.scene.training import all_pairs

_loading = threading.Lock()
_ready = threading.Event()


def is_ready() -> bool:
    """Whether all the compiled code is in this process."""
    return _ready.is_set()


def _is_small(scene: Scene) -> bool:
    return compilation.is_small(len(scene.points)) and compilation.is_small(len(all_pairs(scene)))


def can_solve(scene: Scene) -> bool:
    """Whether a solve would start at once: on compiled code, or as plain Python while that is compiled."""
    return (compilation.in_progress() and _is_small(scene)) or is_ready()


def _load() -> None:
    from svmviz.engine import warmup

    with _loading:  # another window may be at it
        if not is_ready():
            warmup.load()  # if the other process failed, this compiles here or raises the cause
            _ready.set()


def prepare() -> None:
    """Load the compiled code. If it must be compiled first, return at once, and have it loaded afterwards."""
    if not is_ready() and not compilation.ensure_started(afterwards=_load):
        _load()
