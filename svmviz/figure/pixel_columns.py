"""A row of a table as a picture, where its columns are the pixels of a square."""

import math
import re

import numpy as np

from svmviz.engine.data.items import Image
from svmviz.scene.scene import Scene

_PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _.]?\d+([_.x]\d+)?", re.IGNORECASE)


def picture_of(scene: Scene, row: int) -> Image | None:
    """The largest value is black and the smallest white. None unless the columns are named as pixels."""
    names = scene.feature_names
    side = math.isqrt(len(names))
    if side < 4 or side**2 != len(names) or not all(map(_PIXEL_NAME.fullmatch, names)):
        return None
    values = np.nan_to_num(scene.points.items[row])
    greys = 255 * (1 - (values - values.min()) / (np.ptp(values) or 1.0))
    return Image(side, side, np.repeat(greys.round().astype(np.uint8), 3).tobytes())
