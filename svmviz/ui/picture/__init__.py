"""Pictures of a scene, drawn as the canvas draws it but with no window."""

from pathlib import Path

from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import finish
from svmviz.files import atomic
from svmviz.live.pipeline import Pipeline
from svmviz.scene.scene import Scene
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup


def render(
    scene: Scene, path: Path, size: tuple[int, int], theme: str, caption: str = ""
) -> Predictor | None:
    """Solve the scene and draw it in the format that the path's suffix names."""
    setup = PageSetup.of(size, theme, caption)
    figure = finish(setup.compose(Pipeline(), scene, scene.view))
    atomic.write(path, formats.encoded(formats.drawn(figure, setup, path.suffix)))
    return figure.outcome.fit
