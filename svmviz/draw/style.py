"""Colours and sizes.

The first two class colours are Okabe and Ito's. The other eight were chosen to keep all ten far apart in
CIELAB, also under simulated protanopia, deuteranopia and tritanopia.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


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
    further_classes: tuple[str, ...]  # the third to the tenth

    def ghost_colour(self, index: int) -> str:
        return (self.ghost, self.accent, self.series[4], self.muted)[index % 4]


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


def rgb(colour: str) -> tuple[int, ...]:
    """The red, green and blue of "#rrggbb", each from 0 to 255."""
    return tuple(bytes.fromhex(colour[1:]))


def channels(colours: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """The red, green and blue of ARGB colours, along a new last axis."""
    return (colours[..., None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)


def argb(colour: str) -> int:
    """The colour as a pixel of an image."""
    return 0xFF000000 | int(colour[1:], 16)


def packed(colours: NDArray[Any]) -> NDArray[np.uint32]:
    """The opaque ARGB colours of red, green and blue along the last axis: the inverse of `channels`."""
    red, green, blue = np.moveaxis(np.rint(colours).astype(np.uint32), -1, 0)
    return np.uint32(0xFF000000) | red << 16 | green << 8 | blue


def diverging(middle: str, ends: tuple[str, str], tones: NDArray[Any]) -> NDArray[np.float64]:
    """Red, green and blue along a new last axis, for tones from −1 at the first end to 1 at the second."""
    base, low, high = (np.array(rgb(colour)) for colour in (middle, *ends))
    return base + np.abs(tones[..., None]) * (np.where(tones[..., None] < 0, low, high) - base)


def mixed(base: str, colour: str, share: float) -> str:
    return "#" + bytes(round(a + share * (b - a)) for a, b in zip(rgb(base), rgb(colour), strict=True)).hex()


@dataclass(frozen=True)
class Stroke:
    """How a line is drawn."""

    colour: str
    width: float  # in pixels
    dashes: tuple[float, ...] = ()  # on, off, on, off…, in units of the width
    opacity: float = 1.0
    round_cap: bool = False


@dataclass(frozen=True)
class Style:
    theme: Theme = LIGHT
    scale: float = 1.0  # of type, lines and markers; larger in presenter mode
    sides: tuple[int | None, int] | None = None  # the classes that labels 0 and 1 stand for; None is the rest
    on_page: bool = False  # a picture to keep, as against one on a screen that the pointer works on

    def class_colour(self, label: int) -> str:
        """After ten classes the colours repeat, with other shapes."""
        colours = self.theme.classes + self.theme.further_classes
        return colours[label % len(colours)]

    def for_machine(self, sides: tuple[int | None, int] | None) -> Self:
        """The style in which a two-class view of one machine has the colours and shapes of its classes."""
        if sides is None or self.sides:
            return self
        negative = self.theme.muted if sides[0] is None else self.class_colour(sides[0])
        theme = replace(self.theme, classes=(negative, self.class_colour(sides[1])))
        return replace(self, theme=theme, sides=sides)

    def stroke(
        self, colour: str, width: float, dashes: tuple[float, ...] = (), opacity: float = 1.0
    ) -> Stroke:
        return Stroke(colour, width * self.scale, dashes, opacity)

    def measure(self, text: str, size: float = 12, bold: bool = False) -> tuple[float, float]:
        """The width and height of a text."""
        return self.metrics(text, size, bold)[:2]

    def metrics(self, text: str, size: float = 12, bold: bool = False) -> tuple[float, float, float]:
        """The width, height and ascent. This is an estimate: a front end that knows its font overrides it."""
        ems = sum(0.33 if letter in " .,:()|fijlrt" else 0.6 if letter < "\u2e80" else 1.0 for letter in text)
        return (
            ems * size * self.scale * (1.1 if bold else 1.0),
            1.2 * size * self.scale,
            0.95 * size * self.scale,
        )
