"""See support vector machines.

The names in `__all__` are the whole public interface. Each is imported when first used, and only `show`
imports Qt.
"""

from importlib import import_module

TYPE_CHECKING = False  # as in `typing`, whose import would slow the launcher
if TYPE_CHECKING:
    from svmviz.api.loading import load
    from svmviz.api.models import c_path, fit, gram, rank, regress
    from svmviz.api.window import show
    from svmviz.engine.solution import Solution
    from svmviz.errors import InputError
    from svmviz.files.data import Dataset

__version__ = "1.0.0"
__all__ = ["Dataset", "InputError", "Solution", "c_path", "fit", "gram", "load", "rank", "regress", "show"]

_HOMES = {
    "Dataset": "files.data",
    "InputError": "errors",
    "Solution": "engine.solution",
    "load": "api.loading",
    "show": "api.window",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'svmviz' has no attribute {name!r}")
    return getattr(import_module(f"svmviz.{_HOMES.get(name, 'api.models')}"), name)


def __dir__() -> list[str]:
    return __all__
