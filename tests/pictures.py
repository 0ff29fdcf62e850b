"""Make the README's pictures with the app itself: `python -m tests.pictures`."""

from pathlib import Path

import numpy as np

from svmviz.engine.runtime.slices import finish
from svmviz.figure.model_captions import model_label
from svmviz.live.pipeline import Pipeline
from svmviz.scene import edits
from svmviz.scene.generators import generated, opening
from svmviz.scene.scene import Recipe
from svmviz.ui.picture import gif
from svmviz.ui.picture.page_setup import PageSetup
from tests.benchmarks.frames import run_until, window_on

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
LIMITS = (-2.9, 2.9, -1.8, 1.8)


def scenes():
    """A point is dragged across the boundary and back, C is swept, and then the kernel bends the boundary."""
    scene = opening()
    row = int(np.argmax(scene.points.items[:, 1] * (scene.points.signs > 0)))
    for angle in np.linspace(0, 2 * np.pi, 28):
        yield edits.shift(scene, [row], np.array([1.2 * (np.cos(angle) - 1), -0.9 * np.sin(angle / 2)]))
    for power in (*np.linspace(0, -1.3, 7), *np.linspace(-1.3, 2, 14)):
        yield edits.configure(scene, C=float(f"{10**power:.2g}"))
    scene = generated(scene, Recipe("moons", 60, 0.25, 4))
    for gamma in np.geomspace(0.02, 1, 18):
        yield edits.configure(scene, kernel="rbf", C=10.0, gamma=float(f"{gamma:.2g}"))


def main():
    window = window_on(opening())
    window.resize(1280, 720)
    window.document.edit(edits.show_layer(window.document.scene, "grid", True), "picture")
    run_until(window.document, lambda: window.document.at_rest)
    window.grab().save(str(IMAGES / "window.png"))
    setup, pipeline = PageSetup.of((800, 450)), Pipeline()
    figures = (finish(setup.compose(pipeline, scene, LIMITS)) for scene in scenes())
    animation = gif.encoded(figures, setup, lambda figure: model_label(figure.outcome.scene), 0.11)
    (IMAGES / "tour.gif").write_bytes(animation)
    window.close()


if __name__ == "__main__":
    main()
