"""Pictures of a scene, drawn as the canvas draws it but with no window."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from svmviz.draw.viewport import Limits
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.figure.explanations import why_no_machine
from svmviz.figure.model_captions import settings_caption
from svmviz.files import atomic
from svmviz.live.pipeline import Pipeline
from svmviz.scene.scene import Scene
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.views.workspace import finished_view


def render(
    scene: Scene,
    path: Path,
    size: tuple[int, int],
    theme: str,
    caption: str = "",
    limits: Limits | None = None,
) -> Predictor | None:
    """Solve the scene and draw it in the format that the path's suffix names."""
    setup = replace(PageSetup.of(size, theme, caption), exact_limits=bool(limits))
    figure = finish(setup.compose(Pipeline(), scene, limits or scene.limits))
    atomic.write(path, formats.encoded(formats.drawn(figure, setup, path.suffix)))
    return figure.outcome.fit


def render_view(scene: Scene, name: str, path: Path, setup: PageSetup, **options: Any) -> Predictor | None:
    """Likewise a view. Raises InputError, with the reason, if it does not apply."""
    with finished_view(scene, name, setup.style, **options) as view:
        if view.of_machine and scene.is_multiclass:
            raise InputError(why_no_machine(scene, "Choose two classes with --positive and --negative."))
        setup = replace(setup, caption=setup.caption and settings_caption(scene, view.varied))
        paint = partial(setup.paint_drawing, drawing=view.picture())
        atomic.write(path, formats.encoded(formats.render(paint, setup, path.suffix)))
        return view.document.outcome.fit
