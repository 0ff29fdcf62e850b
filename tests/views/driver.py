"""Drives a workspace with no front end, by the events that a front end would pass on."""

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.events import Key
from svmviz.draw.painter import TextRecorder
from svmviz.draw.style import Style
from svmviz.draw.surface import Surface, texts_of
from svmviz.live.document import Document
from svmviz.live.polled_loop import PolledLoop
from svmviz.views.workspace import Workspace

DOCK, SLIDE, PLANE = Box(0, 0, 470, 600), Box(0, 0, 1016, 572), Box(0, 0, 640, 480)


def text_of(view, box=SLIDE):
    return " ".join(texts_of(view.drawing(), Style(), box)).replace("\N{NBSP}", " ")


class Driver:
    def __init__(self, scene):
        self.loop = PolledLoop()
        self.document = Document(scene, self.loop, Style())
        self.workspace = Workspace(self.document)
        self.plane, self.view, self.surface = self.workspace.plane, None, None
        self.refusals = []
        self.document.refused.connect(self.refusals.append)
        self.plane.request_figures()
        self.settle()

    @property
    def scene(self):
        return self.document.scene

    def wait_until(self, condition):
        self.loop.run(condition, 200)
        assert condition(), "timed out"

    def settle(self):
        """Wait for every result, and lay the view out as a dock would."""
        self.document.end_gesture()
        for _ in range(2):  # a plane within a view computes its figure once it knows its size
            self.wait_until(lambda: not self.workspace.busy)
            if self.surface:
                self.surface.paint(TextRecorder(self.document.style), DOCK)

    def open(self, name, **options):
        self.view = self.workspace.open(name, **options)
        self.surface = Surface(self.view.drawing)
        self.settle()
        return self.view

    def text(self):
        """All the words on a slide of the view, or the reason why it shows nothing."""
        self.settle()
        return text_of(self.view)

    def control(self, name):
        return next(control for control in self.view.all_controls() if control.name == name)

    def part(self, name):
        self.settle()
        return self.surface.find(name).part

    def click(self, name, place, button="left", extend=False):
        self.drag(name, place, place, button, extend)

    def drag(self, name, start, end, button="left", extend=False):
        """Between two places in the coordinates of the part of this name."""
        path = self.part(name).viewport.to_pixels(np.linspace(start, end, 5))
        self.surface.move(path[0])
        self.surface.press(path[0], button, extend)
        for pixel in path[1:]:
            self.surface.move(pixel, extend)
        self.surface.release(path[-1], button, extend)
        self.settle()

    def drag_on_plane(self, start, end):
        """On the main plane. With both places the same it is a click."""
        surface = Surface(lambda: self.plane)
        surface.paint(TextRecorder(self.document.style), PLANE)
        path = self.plane.viewport.to_pixels(np.linspace(start, end, 5))
        surface.press(path[0])
        for pixel in path[1:]:
            surface.move(pixel)
        surface.release(path[-1])
        self.settle()

    def plane_texts(self):
        self.settle()
        self.plane.paint(recorder := TextRecorder(self.document.style), PLANE)
        return recorder.texts

    def key(self, name, shift=False):
        used = self.surface.key(Key(name, shift))
        self.settle()
        return used

    def close(self):
        for group in list(self.workspace.views):
            self.workspace.close_group(group)
        self.document.close()
