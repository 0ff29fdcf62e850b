"""Material Design icons, from the font that comes with qtawesome."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QColor, QIcon
from qtawesome.iconic_font import IconicFont


@cache
def _font(application: QCoreApplication) -> IconicFont:
    """Loaded once for each application.

    Unless it is given the folder, qtawesome installs all its fonts for the user on Windows.
    """
    folder = Path(str(files("qtawesome"))) / "fonts"
    font, charmap = (next(folder.glob(f"materialdesignicons6-*.{suffix}")) for suffix in ("ttf", "json"))
    return IconicFont(("mdi6", font.name, charmap.name, str(folder)))


def material_icon(name: str, color: QColor | str, disabled_color: QColor | str) -> QIcon:
    return _font(QCoreApplication.instance()).icon(f"mdi6.{name}", color=color, color_disabled=disabled_color)
