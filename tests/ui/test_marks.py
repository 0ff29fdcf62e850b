import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from shiboken6 import wrapInstance

from svmviz.draw.marks import Mark
from svmviz.ui.paint.marks import stamp


def test_marks_are_drawn_while_wrappers_of_freed_objects_remain(qapp):
    """PySide6 keeps such wrappers, as of the items of a layout, and numpy reuses their memory."""
    image = QImage(20, 20, QImage.Format.Format_RGB32)
    image.fill("white")
    blocks = [np.empty(size) for size in range(1, 40) for _ in range(10)]
    stale = [wrapInstance(block.ctypes.data, QPointF) for block in blocks]
    del blocks
    with QPainter(image) as painter:
        stamp(painter, Mark("circle", 5, "#ff0000", None), np.array([[10.0, 10.0]]))
    del stale
    assert image.pixelColor(10, 10).name() == "#ff0000"
