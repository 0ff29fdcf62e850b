"""Figures as an animated GIF. It needs no window, and may run on any thread."""

import io
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from PIL import Image, ImageColor

from svmviz.engine.data.arrays import Ints
from svmviz.errors import InputError
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Context
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.style import Theme

LAST_FRAME_SECONDS = 1.5


def _theme_colours(theme: Theme) -> Ints:
    """The blends of background and theme colours that a frame may need, densest where the shading lies."""
    base = np.array(ImageColor.getrgb(theme.background))
    shaded = np.concatenate([np.linspace(0, 0.24, 44), np.linspace(0.3, 1, 12)])
    shares = dict.fromkeys(theme.classes, shaded)
    shares[theme.foreground] = np.linspace(0, 1, 24)
    shares |= dict.fromkeys((theme.muted, theme.ghost, theme.accent), np.linspace(0.2, 1, 6))
    blends = [base + np.outer(share, ImageColor.getrgb(name) - base) for name, share in shares.items()]
    return np.unique(np.rint(np.vstack(blends)).astype(np.int64), axis=0)


class _Palette:
    """One for all frames, so that nothing flickers. Pillow's own matching would tint the background."""

    def __init__(self, theme: Theme, first: Image.Image) -> None:
        fixed = _theme_colours(theme)
        own = first.quantize(255 - len(fixed), Image.Quantize.FASTOCTREE).getpalette() or []
        self._colours = np.unique(np.vstack([fixed, np.reshape(own, (-1, 3))[: 255 - len(fixed)]]), axis=0)
        self._nearest = np.full(1 << 24, 255, np.uint8)  # by packed colour; 255 is not yet known

    def applied(self, frame: Image.Image) -> Image.Image:
        packed = np.frombuffer(frame.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
        new = np.unique(packed[self._nearest[packed] == 255])
        channels = np.column_stack([new & 255, new >> 8 & 255, new >> 16]).astype(np.float32)
        colours = self._colours.astype(np.float32)
        self._nearest[new] = ((colours**2).sum(axis=1) - 2 * channels @ colours.T).argmin(axis=1)
        result = Image.frombytes("P", frame.size, self._nearest[packed].tobytes())
        result.putpalette(self._colours.astype(np.uint8).tobytes())
        return result


def _caption(text: str, ctx: Context) -> None:
    if text:
        size = np.array(ctx.measure(text, 16, bold=True))
        corner = np.array(ctx.box[:2]) + 10 * ctx.style.scale
        ctx.text(text, corner + size / 2, ctx.theme.foreground, 16, bold=True, boxed=True)


def encoded(
    figures: Iterable[Figure],
    setup: PageSetup,
    caption: Callable[[Figure], str] = lambda figure: "",
    frame_seconds: float = 0.1,
) -> bytes:
    """A looping GIF that pauses on its last frame. The figures come from `PageSetup.compose`."""
    frames: list[Image.Image] = []
    palette = None
    for figure in figures:
        frame = formats.as_pillow(formats.image(figure, setup, partial(_caption, caption(figure))))
        palette = palette or _Palette(setup.style.theme, frame)
        frames.append(palette.applied(frame))
    if not frames:
        raise InputError("An animation needs at least one frame.")
    durations = [round(1000 * frame_seconds)] * (len(frames) - 1) + [round(1000 * LAST_FRAME_SECONDS)]
    file = io.BytesIO()
    frames[0].save(
        file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=False
    )
    return file.getvalue()
