"""Colours and sizes.

The first two class colours are Okabe and Ito's. The other eight were chosen to keep all ten far apart in
CIELAB, also under simulated protanopia, deuteranopia and tritanopia.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QPalette, QPen
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    name: str
    background: str  # the canvas and text boxes
    panel: str
    foreground: str
    muted: str
    rule: str
    classes: tuple[str, str]  # −1, +1
    accent: str  # the selection, and what the user is working on
    ghost: str
    warning: str
    series: tuple[str, ...]  # curves in plots

    def ghost_colour(self, index: int) -> str:
        return (self.ghost, self.accent, self.series[4], self.muted)[index % 4]

    further_classes: tuple[str, ...]  # the third to the tenth


LIGHT = Theme(
    "light", "#ffffff", "#f4f5f7", "#17191c", "#5d646e", "#d7dae0", ("#0072b2", "#d55e00"),
    "#008a66", "#a8508b", "#b3261e", ("#0072b2", "#d55e00", "#009e73", "#a8508b", "#b07d00", "#5d646e"),
    ("#0ca167", "#7d1c7d", "#e2a30e", "#b974a2", "#701905", "#10bbf7", "#392e37", "#782de9"),
)  # fmt: skip
DARK = Theme(
    "dark", "#1b1e23", "#25292f", "#eef0f3", "#a3abb6", "#3d434c", ("#56b4e9", "#f5853a"),
    "#2fc79c", "#e09ac4", "#ff8a80", ("#56b4e9", "#f5853a", "#2fc79c", "#e09ac4", "#f0e442", "#a3abb6"),
    ("#48e1b1", "#8f66d3", "#fcf73f", "#b980a9", "#a46434", "#bfeeff", "#687f6b", "#6b5afe"),
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def mixed(base: str, colour: str, share: float) -> str:
    one, other = QColor(base).getRgb(), QColor(colour).getRgb()
    return QColor(*(round(a + share * (b - a)) for a, b in zip(one, other, strict=True))).name()  # type: ignore[call-overload]


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@dataclass(frozen=True)
class Style:
    theme: Theme = LIGHT
    scale: float = 1.0  # of type, lines and markers; larger in presenter mode
    sides: tuple[int | None, int] | None = None  # the classes that labels 0 and 1 stand for; None is the rest

    def class_colour(self, label: int) -> str:
        """After ten classes the colours repeat, with other shapes."""
        colours = self.theme.classes + self.theme.further_classes
        return colours[label % len(colours)]

    def for_machine(self, sides: tuple[int | None, int] | None) -> "Style":
        """The style in which a two-class view of one machine has the colours and shapes of its classes."""
        if sides is None or self.sides:
            return self
        negative = self.theme.muted if sides[0] is None else self.class_colour(sides[0])
        theme = replace(self.theme, classes=(negative, self.class_colour(sides[1])))
        return replace(self, theme=theme, sides=sides)

    def fitted(self, size: QSize, needed: tuple[int, int]) -> "Style":
        """Enlarged no further than lets something that needs this size at scale 1 fit in `size`."""
        largest = round(min(size.width() / needed[0], size.height() / needed[1]), 1)
        return replace(self, scale=min(self.scale, max(1.0, largest)))

    def font(self, size: float = 12, bold: bool = False) -> QFont:
        return QFont(_font(round(size * self.scale), bold))

    def pen(self, colour: str | QColor, width: float, dashes: tuple[float, ...] = ()) -> QPen:
        pen = QPen(QColor(colour), width * self.scale, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if dashes:
            pen.setDashPattern(list(dashes))
        return pen


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    result = QPalette(QColor(mixed(theme.panel, "#ffffff", 0.05)), QColor(theme.panel))
    colours = {
        theme.background: (role.Base, role.ToolTipBase, role.HighlightedText),
        theme.panel: (role.AlternateBase,),
        theme.foreground: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.muted: (role.PlaceholderText,),
        theme.rule: (role.Mid,),
        theme.classes[0]: (role.Highlight, role.Link, role.Accent),
    }
    for colour, roles in colours.items():
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(
            QPalette.ColorGroup.Disabled, each, QColor(mixed(theme.panel, theme.foreground, 0.38))
        )
    return result


def style_sheet(style: Style) -> str:
    """A label's `tone` property picks its look: heading, muted or warning."""
    theme = style.theme
    chosen = mixed(theme.panel, theme.classes[0], 0.18)
    # Fusion outlines an empty box in a colour darker than the window's, which is invisible in a dark window.
    empty = f"border: 1px solid {theme.muted}; background: {theme.background}; width: 12px; height: 12px;"
    boxes = (
        f"QCheckBox::indicator:unchecked, QTableView::indicator:unchecked {{ {empty} }}"
        f"QRadioButton::indicator:unchecked {{ {empty} border-radius: 7px; }}"
    )
    return f"""
        QDockWidget QWidget {{ font-size: {style.font(13).pixelSize()}px; }}
        QLabel[tone="heading"] {{ font-weight: 600; }}
        QLabel[tone="muted"] {{ color: {theme.muted}; }}
        QLabel[tone="warning"] {{ color: {theme.warning}; }}
        QFrame[tone="rule"] {{ background: {theme.rule}; }}
        QToolBar {{ background: {theme.panel}; border: 0; border-bottom: 1px solid {theme.rule};
                    padding: 2px 6px; spacing: 2px; }}
        QToolBar::separator {{ background: {theme.rule}; width: 1px; margin: 5px 6px; }}
        QToolBar QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 4px; }}
        QToolBar QToolButton:hover, QToolBar QToolButton:focus {{ border-color: {theme.rule}; }}
        QToolBar QToolButton:checked {{ background: {chosen}; }}
        QMainWindow::separator {{ background: {theme.rule}; width: 2px; height: 2px; }}
        QStatusBar {{ border-top: 1px solid {theme.rule}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        {boxes if theme == DARK else ""}
        QStatusBar::item {{ border: 0; }}
        #banner {{ background: {theme.panel}; border: 1px solid {theme.rule}; border-radius: 6px; }}
    """


def apply(theme: Theme) -> None:
    """Give the application's widgets the theme's colours."""
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    if QApplication.palette() != palette(theme):
        QApplication.setPalette(palette(theme))
