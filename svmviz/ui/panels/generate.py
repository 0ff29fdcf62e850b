"""Seeded points, strings, graphs and images. Every change shows on the canvas at once."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QSizePolicy, QSpinBox

from svmviz.live.document import Document
from svmviz.scene import generators, structured
from svmviz.scene.generators import GENERATORS, MAX_COUNT, MAX_RANKED, OPENINGS
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.structured import EXAMPLES, STRUCTURED
from svmviz.ui.dock_view import DockView
from svmviz.ui.layouts import STRETCH, hbox
from svmviz.ui.parts import button
from svmviz.ui.widgets import Slider, describe, named

MOST_STRUCTURED = 1000  # they are made one by one, and more would hold up the window
MOST_SWEPT = 100  # of those, that are made anew while the noise slider is still held


def generated(scene: Scene, recipe: Recipe) -> Scene:
    return (structured if recipe.name in STRUCTURED else generators).generated(scene, recipe)


def _title(name: str) -> str:
    return f"{name} ({STRUCTURED[name].kind})" if name in STRUCTURED else name


def generate(document: Document, name: str) -> None:
    """Replace the points by a generator's, keeping the count, noise and seed if they suit its task."""
    recipe = document.scene.recipe
    supervision = GENERATORS[name].supervision if name in GENERATORS else "classes"
    if name in STRUCTURED:
        recipe = recipe if recipe and recipe.name in STRUCTURED else EXAMPLES[STRUCTURED[name].kind]
    elif (
        recipe is None
        or recipe.name not in GENERATORS
        or GENERATORS[recipe.name].supervision != supervision
        or recipe == OPENINGS[supervision]
    ):
        recipe = Recipe(name, {"pairs": 12, "targets": 50}.get(supervision, 120), 0.25, 1)
    document.attempt(
        partial(generated, recipe=replace(recipe, name=name)), f"generating {name}", wholesale=True
    )


class Generate(DockView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "generate")
        self._scene: Scene | None = None  # that the controls show
        self._names: list[str] = []
        self.shapes = named(QListWidget(), "generator")
        self.shapes.setAccessibleName("Shape")
        self.shapes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.shapes.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustToContents)
        self.shapes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.count = named(QSpinBox(minimum=2, singleStep=10), "count")
        self.noise = named(Slider("Noise", "How far the points scatter.", 0.0, 1.0), "noise")
        self.seed = named(QSpinBox(maximum=2**31 - 1), "seed")
        for box in (self.count, self.seed):
            box.setKeyboardTracking(False)
        describe(self.count, "Count", "How many points.")
        describe(self.seed, "Seed", "The same seed always gives the same points.")
        self._next = button("next_seed", "Next", "Other points of the same shape.", self.seed.stepUp)
        self._next.setAccessibleName("Next seed")
        form = QFormLayout()
        form.addRow("Count", self.count)
        form.addRow("Noise", self.noise)
        form.addRow("Seed", hbox((self.seed, 1), self._next))
        self.arrange(self.shapes, form, STRETCH, spacing=6)
        self.shapes.currentRowChanged.connect(self._choose)
        self.count.valueChanged.connect(lambda count: self._adjust(count=count))
        self.noise.swept.connect(lambda noise: self._adjust(noise=noise))
        self.seed.valueChanged.connect(lambda seed: self._adjust(seed=seed))

    def _choose(self, row: int) -> None:
        if row >= 0:
            generate(self.document, self._names[row])

    def _adjust(self, **values: Any) -> None:
        if recipe := self.document.scene.recipe:
            change = partial(generated, recipe=replace(recipe, **values))
            self.document.attempt(
                change, f"change of {', '.join(values)}", gesture=True, wholesale="noise" not in values
            )

    def refresh(self) -> None:
        if self.document.scene is self._scene:  # a new figure must not undo what is being typed
            return
        self._scene = scene = self.document.scene
        supervision = scene.model_type.supervision
        names = [name for name, generator in GENERATORS.items() if generator.supervision == supervision]
        names += STRUCTURED if scene.model_type.has_classes else ()
        recipe = scene.recipe if scene.recipe and scene.recipe.name in names else None
        with QSignalBlocker(self.shapes), QSignalBlocker(self.count), QSignalBlocker(self.seed):
            if names != self._names:
                self._names = names
                self.shapes.clear()
                self.shapes.addItems([_title(name) for name in names])
                self.shapes.updateGeometry()
            self.shapes.setCurrentRow(names.index(recipe.name) if recipe else -1)
            slow = recipe is not None and recipe.name in STRUCTURED
            most = MAX_RANKED if scene.model_type.has_pairs else MAX_COUNT
            self.count.setMaximum(MOST_STRUCTURED if slow else most)
            self.noise.setTracking(not slow or len(scene.points) <= MOST_SWEPT)
            for widget in (self.count, self.noise, self.seed, self._next):
                widget.setEnabled(recipe is not None)
            if recipe:
                self.count.setValue(recipe.count)
                self.noise.show_value(recipe.noise)
                self.seed.setValue(min(recipe.seed, self.seed.maximum()))
