"""The style of `figure` as Qt's fonts, pens and palette."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette, QPen
from PySide6.QtWidgets import QApplication

from svmviz.draw import style as figure_style
from svmviz.draw.style import DARK, LIGHT, THEMES, Stroke, Theme, mixed

__all__ = ["DARK", "LIGHT", "THEMES", "Style", "Theme", "apply", "as_pen", "faded", "mixed", "style_sheet"]

_CONTROLS_GROWTH = 0.4  # a view's controls are for the presenter, so they grow less than what the room reads


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def as_pen(stroke: Stroke) -> QPen:
    cap = Qt.PenCapStyle.RoundCap if stroke.round_cap else Qt.PenCapStyle.FlatCap
    pen = QPen(faded(stroke.colour, stroke.opacity), stroke.width, c=cap, j=Qt.PenJoinStyle.RoundJoin)
    if stroke.dashes:
        pen.setDashPattern(list(stroke.dashes))
    return pen


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@lru_cache(maxsize=4096)
def _measure(text: str, pixels: int, bold: bool) -> tuple[float, float, float]:
    metrics = QFontMetricsF(_font(pixels, bold))
    return metrics.horizontalAdvance(text), metrics.height(), metrics.ascent()


@dataclass(frozen=True)
class Style(figure_style.Style):
    def font(self, size: float = 12, bold: bool = False) -> QFont:
        return QFont(_font(max(1, round(size * self.scale)), bold))

    def metrics(self, text: str, size: float = 12, bold: bool = False) -> tuple[float, float, float]:
        return _measure(text, max(1, round(size * self.scale)), bold)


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
        QDockWidget #view_controls QWidget {{ font-size: {round(13 * style.scale**_CONTROLS_GROWTH)}px; }}
        QLabel[tone="heading"] {{ font-weight: 600; }}
        QLabel[tone="muted"] {{ color: {theme.muted}; }}
        QLabel[tone="warning"] {{ color: {theme.warning}; }}
        QFrame[tone="rule"] {{ background: {theme.rule}; }}
        QToolBar {{ background: {theme.panel}; border: 0; border-bottom: 1px solid {theme.rule};
                    padding: 2px 6px; spacing: 2px; }}
        QToolButton[tone="tab"] {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 5px; }}
        QToolButton[tone="tab"]:hover, QToolButton[tone="tab"]:focus {{ border-color: {theme.rule}; }}
        QToolButton[tone="tab"]:checked {{ background: {chosen}; }}
        QToolBar::separator {{ background: {theme.rule}; width: 1px; margin: 5px 6px; }}
        QToolBar QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 4px; }}
        QToolBar QToolButton:hover, QToolBar QToolButton:focus {{ border-color: {theme.rule}; }}
        QToolBar QToolButton:checked {{ background: {chosen}; }}
        QMainWindow::separator {{ background: {theme.rule}; width: 2px; height: 2px; }}
        QMainWindow > QTabBar {{ qproperty-elideMode: ElideNone; qproperty-usesScrollButtons: true; }}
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
