"""A seeded random walk through everything that the window offers."""

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QWidget,
)
from scipy.spatial.distance import cdist

from svmviz.engine.results.multiclass import two_class_models
from svmviz.engine.results.perceptron import PerceptronFit
from svmviz.engine.runtime.slices import finish
from svmviz.engine.training.solve import train
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.scene import structured
from svmviz.scene.generators import GENERATORS, generated
from svmviz.scene.scene import Recipe
from svmviz.scene.training import training_split
from svmviz.ui.features.command_search.entries import entries
from svmviz.ui.surface import SurfaceWidget
from svmviz.views.registry import all_views
from tests.ui.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, point

LEAVES_THE_WINDOW = {"quit", "close", "new_window"}
TYPED = [
    "1",
    "0,5",
    "30",
    "1e-2",
    "1e4",
    "3",
    "0",
    "-1",
    "nan",
    "inf",
    "",
    "<b>x</b>",
    "1 2",
    "rbf + linear",
    "rbf - 1",
    "exp(",
]
KEYS = [
    Qt.Key.Key_Left,
    Qt.Key.Key_Up,
    Qt.Key.Key_Escape,
    Qt.Key.Key_Return,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_1,
    Qt.Key.Key_3,
    Qt.Key.Key_5,
]


class Walk:
    def __init__(self, app, seed):
        self.app, self.window, self.random = app, app.window, np.random.default_rng(seed)
        self.trail, self.comparisons, self.compared = [], 0, None
        self.unvisited, self.visited = [], set()

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def place(self):
        plane, places = self.app.canvas.plane.viewport, self.app.canvas.plane.figure.outcome.places
        if len(places) and self.random.random() < 0.5:
            place = self.pick(places)
            if plane.contains(plane.to_pixels(place)):
                return place
        return plane.to_places((plane.x, plane.y) + self.random.random(2) * (plane.width, plane.height))

    def click(self):
        self.app.click(self.place(), self.pick([LEFT, LEFT, RIGHT]), self.pick([PLAIN, PLAIN, SHIFT]))

    def drag(self):
        self.app.drag(self.place(), self.place(), self.pick([LEFT, LEFT, LEFT, RIGHT, MIDDLE]), steps=3)

    def key(self):
        QTest.keyClick(self.app.canvas, self.pick(KEYS))

    def travel(self):
        self.pick([self.app.document.undo, self.app.document.undo, self.app.document.redo])()

    def command(self):
        commands = self.window.commands
        name = self.pick(
            [name for name in commands if commands[name].isEnabled() and name not in LEAVES_THE_WINDOW]
        )
        commands[name].trigger()
        return name

    def search(self):
        """What the search reaches besides the commands: models, kernels, generators and lesson steps."""
        commands = {command.iconText() for command in self.window.commands.values()}
        found = [entry for entry in entries(self.window) if entry.enabled and entry.title not in commands]
        group = self.pick(sorted({entry.place.split()[0] for entry in found if entry.place}))
        entry = self.pick([entry for entry in found if entry.place.startswith(group)])
        if entry.pauses_lesson:
            self.window.lesson_pause_requested.emit()
        entry.run()
        return entry.title

    def close_dock(self):
        for dock in self.window.docks.values():
            if not dock.isHidden() and self.random.random() < 0.5:
                dock.close()

    def load(self):
        if self.random.random() < 0.25:
            scene = structured.example(self.pick(["strings", "graphs", "images"]))
        else:
            recipe = Recipe(
                self.pick(list(GENERATORS)),
                int(self.pick([2, 8, 25, 50])),
                0.3,
                int(self.random.integers(99)),
            )
            scene = generated(self.app.scene, recipe)
        self.app.document.edit(scene_format.loads(scene_format.dumps(scene)), "opening", replaces_data=True)

    def open_view(self):
        """Each in turn, in a shuffled order. Then its controls and its parts are used at once."""
        if not self.unvisited:
            self.unvisited = self.random.permutation(list(all_views())).tolist()
        view = self.app.open_view(self.unvisited.pop())
        self.visited.add(view.name)
        dock = self.window.docks[view.group]
        for _ in range(3):
            self.trail.append(f"in {view.name}: {self.control(dock.widget())}, {self.part()}")
            QApplication.processEvents()
        return view.name

    def part(self):
        """The pointer, the wheel or a key on a part of a view or of the lesson."""
        widgets = [widget for widget in self.window.findChildren(SurfaceWidget) if widget.isVisible()]
        if not widgets:
            return ""
        widget = self.pick(widgets)
        widget.grab()
        placed = [each for each in widget.surface.placed if each.part.interactive]
        if not placed:
            return ""
        chosen = self.pick(placed)
        start, end = map(point, chosen.box[:2] + self.random.random((2, 2)) * chosen.box[2:])
        QTest.mouseMove(widget, start)
        if not shiboken6.isValid(widget):  # the move runs the event loop, where a lesson may close the view
            return ""
        widget.grab()
        gesture = self.pick(["click", "drag", "wheel", "key"])
        if gesture == "wheel":
            widget.surface.wheel(np.array(start.toTuple(), float), self.pick([-2, 1]))
        elif gesture == "key":
            QTest.keyClick(widget, self.pick(KEYS))
        else:
            button, end = self.pick([LEFT, LEFT, LEFT, RIGHT]), start if gesture == "click" else end
            QTest.mousePress(widget, button, self.pick([PLAIN, PLAIN, SHIFT]), start)
            QTest.mouseMove(widget, end)
            QTest.mouseRelease(widget, button, PLAIN, end)
        return f"{gesture} {type(chosen.part).__name__}"

    def control(self, within=None):
        kinds = (QAbstractButton, QComboBox, QSlider, QLineEdit, QAbstractItemView)
        controls = [
            widget
            for widget in (within or self.window).findChildren(QWidget)
            if isinstance(widget, kinds)
            and widget.isVisible()
            and widget.isEnabled()
            and not self.window.toolbar.isAncestorOf(widget)
            and not (within and "_views" in widget.objectName())
        ]
        if not controls:
            return ""
        widget = self.pick(controls)
        name = widget.accessibleName() or type(widget).__name__
        if isinstance(widget, QComboBox):
            widget.setCurrentIndex(self.random.integers(max(1, widget.count())))
        elif isinstance(widget, QSlider):
            widget.setValue(self.random.integers(widget.minimum(), widget.maximum() + 1))
        elif isinstance(widget, QLineEdit):
            widget.setText(self.pick(TYPED))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QAbstractButton):
            if not (hasattr(widget, "menu") and widget.menu()):
                widget.click()
        else:
            corner = widget.viewport().rect().bottomRight()
            corner.setX(int(corner.x() * self.random.random()))
            corner.setY(int(corner.y() * self.random.random()))
            QTest.mouseClick(widget.viewport(), LEFT, PLAIN, corner)
        return name

    def rest(self):
        """At rest the picture is that of a cold solve of the scene."""
        document = self.app.document
        if document.watching and self.random.random() < 0.5:
            self.window.workspace.close_group("solver")
        figure = self.app.settle()
        outcome, scene = figure.outcome, document.scene
        assert outcome.scene == scene
        assert figure.viewport in (None, self.app.canvas.plane.viewport)
        if document.watching or (outcome.fit and outcome.fit.note.startswith("Stopped after")):
            return
        try:
            cold = finish(train(training_split(scene).examples, scene.settings))
        except InputError:
            assert outcome.fit is None and not figure.boundary
            return
        self.compared = scene
        for machines in zip(two_class_models(outcome.fit), two_class_models(cold), strict=True):
            self.compare(figure, *machines)

    def compare(self, figure, warm, cold):
        outcome, scene = figure.outcome, figure.outcome.scene
        # An invalid kernel has many stationary points, and an unfinished solve ends wherever it was.
        if scene.settings.solver != "sgd" and not (
            cold.kernel.is_psd and "stopped" not in (cold.status, warm.status)
        ):
            return
        assert warm.status == cold.status
        if cold.status != "not_separable":
            size = max(1.0, np.abs(cold.decision).max())
            if isinstance(cold, PerceptronFit):  # it has no objective
                assert warm.updates.tolist() == cold.updates.tolist()
            else:
                assert warm.primal == pytest.approx(cold.primal, rel=1e-5, abs=1e-12)
            assert warm.examples.scores(warm.decision) == pytest.approx(
                cold.examples.scores(cold.decision), abs=2e-3 * size
            )
            if outcome.on_plane and outcome.is_curve and figure.boundary:
                assert figure.boundary[0][:, 1] == pytest.approx(
                    warm.function(figure.boundary[0][:, :1].copy())
                )
            elif outcome.on_plane and figure.boundary and warm is outcome.fit and "diverged" not in warm.note:
                # f crosses the threshold within a cell of the grid from the line's vertices.
                line, pixel = np.vstack(figure.boundary), 1 / np.abs(figure.viewport.scale)
                offsets = np.kron(np.linspace(-2.5, 2.5, 21)[:, None], np.eye(2)) * pixel
                around = np.array([warm.function(line + offset) for offset in offsets])
                # An island round a point can be smaller than those steps.
                is_near = cdist(outcome.places / pixel, line / pixel) <= 2.5
                at_points = np.where(is_near, warm.function(outcome.places)[:, None], around[0])
                around = np.vstack([around, at_points]) - scene.threshold
                assert np.mean((around.min(axis=0) <= 1e-9) & (around.max(axis=0) >= -1e-9)) > 0.98
        self.comparisons += 1

    def dismiss(self):
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible() and isinstance(widget, QDialog | QMenu):
                widget.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def visit_everything(self):
        """Docks and lessons are built when first asked for, which is not growth."""
        for name in all_views():
            self.app.open_view(name)
            self.window.workspace.close(name)
        for name, command in self.window.commands.items():
            if command.isEnabled() and name not in LEAVES_THE_WINDOW:
                command.trigger()
                self.app.settle()
                self.dismiss()

    def go(self, steps):
        weights = {
            self.click: 3,
            self.drag: 3,
            self.key: 1,
            self.travel: 2,
            self.command: 7,
            self.control: 6,
            self.open_view: 2,
            self.part: 2,
            self.search: 1.5,
            self.close_dock: 0.5,
            self.load: 0.7,
            self.rest: 1.5,
        }
        shares = np.array(list(weights.values()))
        for index in self.random.choice(len(weights), steps, p=shares / shares.sum()):
            action = list(weights)[index]
            self.trail.append(action.__name__)
            self.trail.append(action() or "")
            QApplication.processEvents()
            self.dismiss()
        self.rest()
