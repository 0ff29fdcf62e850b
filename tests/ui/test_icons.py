from PySide6.QtGui import QIcon
from qtawesome.iconic_font import IconicFont

from svmviz.ui import icons


def test_an_icon_is_drawn_in_its_colours_and_no_font_is_installed(qapp, monkeypatch):
    def forbidden(*arguments):
        raise PermissionError("Installing fonts is not allowed here.")

    monkeypatch.setattr(IconicFont, "_install_fonts", forbidden)
    icons._font.cache_clear()
    icon = icons.material_icon("square", "#ff0000", "#0000ff")
    for mode, color in [(QIcon.Mode.Normal, "#ff0000"), (QIcon.Mode.Disabled, "#0000ff")]:
        assert icon.pixmap(32, 32, mode).toImage().pixelColor(16, 16).name() == color
