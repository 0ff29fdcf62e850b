"""Drives a window as a user does, with mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tests.views.driver import text_of

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def wait_until(condition, seconds=200):
    """Unlike Qt's own waiting, it lets the worker threads have the GIL."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        if condition():
            return
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.002)


def point(pixel):
    return QPoint(*np.rint(pixel).astype(int).tolist())


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.document, self.canvas, self.plane = window.document, window.canvas, window.plane
        window.menus["Lessons"].aboutToShow.emit()  # which adds the teaching tools

    @property
    def scene(self):
        return self.document.scene

    def settle(self):
        """Wait for the final picture and for every open view. Gives the figure on the canvas."""
        self.document.end_gesture()
        wait_until(lambda: not self.window.workspace.busy)
        return self.canvas.plane.figure

    def widget(self, name):
        found = self.window.findChild(QWidget, name)
        assert found is not None, name
        return found

    def shows(self, name):
        """A control has no widget until it first applies."""
        return any(widget.isVisible() for widget in self.window.findChildren(QWidget, name))

    def command(self, name):
        action = self.window.commands[name]
        assert action.isEnabled(), name
        action.trigger()

    def open_view(self, name, **options):
        """Open a view, and wait for its result."""
        view = self.window.workspace.open(name, **options)
        self.settle()
        return view

    def table(self):
        """The widget of the table of points, opened if need be."""
        self.open_view("points")
        return self.widget("table").parent()

    def surface(self, view):
        """The widget that shows a view's drawing, freshly painted."""
        self.settle()
        widget = self.widget(f"{view.group}_surface")
        widget.grab()
        return widget

    def text(self, view):
        """All the words in a view, or the reason why it shows nothing."""
        self.settle()
        return text_of(view)

    def click_in(self, view, part, place, button=LEFT, modifier=PLAIN):
        """Click a place in the coordinates of a chart or a plane within a view."""
        widget = self.surface(view)
        QTest.mouseClick(widget, button, modifier, point(part.viewport.to_pixels(place)))

    def drag_in(self, view, part, start, end, button=LEFT, steps=4):
        widget = self.surface(view)
        path = [point(pixel) for pixel in part.viewport.to_pixels(np.linspace(start, end, steps + 1))]
        QTest.mousePress(widget, button, PLAIN, path[0])
        for pixel in path[1:]:
            QTest.mouseMove(widget, pixel)
        QTest.mouseRelease(widget, button, PLAIN, path[-1])

    def choose(self, name, option):
        self.widget(name).setCurrentText(option)

    def type(self, name, text):
        box = self.widget(name)
        box.setText(text)
        box.setModified(True)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def pixel(self, place, canvas=None):
        plane = (canvas or self.canvas).plane
        return point(getattr(plane, "viewport", plane).to_pixels(place))

    def click(self, place, button=LEFT, modifier=PLAIN, canvas=None):
        QTest.mouseClick((canvas or self.canvas).viewport(), button, modifier, self.pixel(place, canvas))

    def drag(self, start, end, button=LEFT, modifier=PLAIN, steps=6, each=lambda: None):
        surface = self.canvas.viewport()
        path = [self.pixel(place) for place in np.linspace(start, end, steps + 1)]
        QTest.mousePress(surface, button, modifier, path[0])
        for pixel in path[1:]:
            QTest.mouseMove(surface, pixel)
            QApplication.processEvents()
            each()
        QTest.mouseRelease(surface, button, modifier, path[-1])

    def screen(self):
        """The canvas as an array of rows of (red, green, blue)."""
        image = self.canvas.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
