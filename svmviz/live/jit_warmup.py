"""Get the compiled solvers ready without holding up the window, and tell what can be solved meanwhile."""

from svmviz.engine.runtime import compilation
from svmviz.scene.scene import Scene
from svmviz.tasks.ranking import all_pairs

_is_loaded = False


def is_ready() -> bool:
    """Whether all the compiled code that there will be is in this process."""
    return _is_loaded or not compilation.HAS_NUMBA


def _is_small(scene: Scene) -> bool:
    return compilation.is_small(len(scene.points)) and compilation.is_small(len(all_pairs(scene)))


def can_solve(scene: Scene) -> bool:
    """Whether a solve would start at once: on compiled code, or as plain Python until that is loaded."""
    return is_ready() or (compilation.is_plain() and _is_small(scene))


def _load() -> None:
    global _is_loaded
    from svmviz.engine import warmup

    warmup.load()  # if the other process failed, this compiles here or raises the cause
    _is_loaded = True


def prepare() -> None:
    """Have the compiled code loaded on another thread. If this process already uses it, load it here."""
    if not is_ready() and not compilation.request_compiled_code(_load) and not is_ready():
        _load()
