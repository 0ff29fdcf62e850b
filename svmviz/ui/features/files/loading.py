"""Reading a scene, a data file or pasted cells up to the first question, on another thread."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from svmviz.errors import InputError
from svmviz.files import atomic, data, scene_format
from svmviz.files.data.preparation import with_left_out
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.ui.features.files.import_plan import ImportOptions, ImportPlan, cause, make_plan

PASTED = "The pasted text"


@dataclass(frozen=True)
class OpenRequest:
    what: Path | str  # a file or folder, or pasted text
    choices: data.Choices = field(default_factory=data.Choices)
    overrides: Mapping[str, Any] = field(default_factory=dict)  # settings
    previewed: bool = False  # the dialog is shown even if there is nothing to choose

    @property
    def name(self) -> str:
        return "Pasted points" if isinstance(self.what, str) else self.what.name or str(self.what)


@dataclass(frozen=True, eq=False)
class Loaded:
    scene: Scene
    notes: tuple[str, ...] = ()
    saved: Scene | None = None  # what the file holds, if it is a scene
    digest: str | None = None  # of that file


@dataclass(frozen=True, eq=False)
class NeedsChoices:
    source: data.Source
    options: ImportOptions
    plan: ImportPlan
    question: str = ""
    base: Scene | None = None  # the scene whose columns are chosen again


def _decide(source: data.Source, request: OpenRequest) -> Loaded | NeedsChoices:
    options, question = ImportOptions.of(request.choices, request.overrides), ""
    if replace(options, task=None) != ImportOptions() and not request.previewed:
        # Choices from the command line mean what they mean to `fit`.
        try:
            scene, notes = data.prepared_scene(source, request.choices, request.overrides)
            return Loaded(scene, tuple(notes))
        except data.Ambiguous as error:
            question = error.cause
            options = replace(options, **{error.field: None})  # type: ignore[arg-type]
    plan = make_plan(source, options, request.overrides)
    if plan.preview.has_choice or question or request.previewed:
        return NeedsChoices(source, options, plan, question)
    if plan.scene is None:
        raise InputError(plan.error)
    return Loaded(plan.scene, plan.notes)


def load(request: OpenRequest, progress: Callable[[float], None]) -> Loaded | NeedsChoices | data.Ambiguous:
    """`Ambiguous` is a question that must be answered before the file can be parsed."""
    if isinstance(request.what, Path) and scene_format.is_scene(request.what):
        digest = atomic.digest(request.what)  # first, so that a change during the reading counts as one
        saved = scene_format.load(request.what)
        scene, _ = with_left_out(edits.override(saved, request.overrides), request.overrides)
        return Loaded(scene, saved=saved, digest=digest)
    try:
        if isinstance(request.what, str):
            source = data.read_text(request.what, PASTED, progress, request.choices)
        else:
            source = data.read(request.what, progress, request.choices)
    except data.Ambiguous as question:
        return question
    try:
        return _decide(source, request)
    except InputError as error:
        raise InputError(cause(error)) from None
