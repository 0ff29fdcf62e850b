"""See support vector machines.

The names in `__all__` are the whole public interface. They are imported when one is first used, and only
calling `show` imports Qt.
"""

TYPE_CHECKING = False  # as in `typing`, whose import would slow the launcher
if TYPE_CHECKING:
    from svmviz.api import Dataset, InputError, Solution, c_path, fit, gram, load, rank, regress, show

__version__ = "1.0.0"
__all__ = ["Dataset", "InputError", "Solution", "c_path", "fit", "gram", "load", "rank", "regress", "show"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'svmviz' has no attribute {name!r}")
    from svmviz import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
