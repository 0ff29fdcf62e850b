"""What the window offers beyond its first screen.

Each package here has `ORDER`, its place in the menus, and `install(window)`, which adds its commands and
docks. It imports the rest of itself only when that is first asked for, so that the window opens quickly.
"""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any

from svmviz.ui.host import Host


def late(package: str, path: str, *arguments: object) -> Callable[..., Any]:
    """A call of "module.name" in a feature's package, which is imported only then."""
    module, name = path.split(".")
    return lambda *more: getattr(import_module(f"{package}.{module}"), name)(*arguments, *more)


def install_all(window: Host) -> None:
    features = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    for feature in sorted(features, key=lambda feature: feature.ORDER):
        feature.install(window)
