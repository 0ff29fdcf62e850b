"""The colours of kernel values, their key, and K(x, ·) on a canvas."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QLinearGradient

from svmviz.figure.layers.similarity import rings as rings
from svmviz.ui.style import Theme, mixed

STEPS = 8  # of the rings' colour, on each side of 0


def tint(theme: Theme, tone: float) -> str:
    """For a tone from −1 to 1. Neither end is a class's colour."""
    return mixed(theme.background, theme.ghost if tone < 0 else theme.accent, abs(tone))


@lru_cache(maxsize=2)
def tints(theme: Theme) -> NDArray[np.uint32]:
    return np.array([QColor(tint(theme, tone)).rgb() for tone in np.linspace(-1, 1, 255)], np.uint32)


def gradient(
    theme: Theme, low: float, high: float, start: QPointF, end: QPointF, strength: float = 1.0
) -> QLinearGradient:
    result, largest = QLinearGradient(start, end), max(-low, high) or 1.0
    for value in (low, high, min(max(0.0, low), high)):
        result.setColorAt(
            (value - low) / ((high - low) or 1.0), QColor(tint(theme, strength * value / largest))
        )
    return result
