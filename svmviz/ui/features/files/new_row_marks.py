"""Marks the rows to predict on the canvas."""

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.live.document import Document
from svmviz.scene.scene import Scene

MAX_MARKS = 300


def _places(scene: Scene) -> Floats:
    from svmviz.files.data.new_rows import new_items, rows_to_predict

    source = rows_to_predict(scene)
    try:
        items = new_items(scene, source).items if source else np.empty((0, 2))
    except InputError:  # they lack a column that was chosen later, which saving the predictions will say
        return np.empty((0, 2))
    return items[np.isfinite(items).all(axis=1)]


class NewRowMarks:
    """A question mark for each, while the canvas shows the two features."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._key: object = None
        self._places = np.empty((0, 2))

    def paint(self, ctx: Context) -> None:
        scene = self._document.scene
        is_drawn = (
            ctx.outcome.on_plane and scene.is_plane and len(scene.task.input_names(scene.feature_names)) == 2
        )
        if not is_drawn or not (scene.table or scene.new_rows):
            return
        if self._key != (key := (scene.table, scene.new_rows, scene.feature_names)):
            self._key, self._places = key, _places(scene)
        pixels = ctx.viewport.to_pixels(self._places)
        for pixel in pixels[ctx.viewport.contains(pixels)][:MAX_MARKS]:
            ctx.text("?", pixel, ctx.theme.foreground, size=13, bold=True, boxed=True)
