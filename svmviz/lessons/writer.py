"""Writing the builder's steps as a lesson file that its author can go on with in a text editor."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.files import atomic, scene_format
from svmviz.lessons.draft_step import Draft, to_table
from svmviz.lessons.lesson import Lesson
from svmviz.lessons.reader import parse_lesson
from svmviz.lessons.scenes import small_scene
from svmviz.lessons.schema import VERSION
from svmviz.lessons.step_content import initial_scene
from svmviz.lessons.toml_editing import edited_head, edited_step
from svmviz.scene.scene import Scene

SCENE_BYTES = 800_000  # of a lesson's own file that its scenes may take, which leaves room for the text


def scene_folder(path: Path) -> Path:
    """Where the scenes go that are too large for a lesson's own file."""
    return path.with_name(f"{path.stem}-scenes")


def _copy_scene(data: bytes, folder: Path) -> str:
    """Named by its content, it never replaces a scene that another lesson uses."""
    name = f"{hashlib.sha256(data).hexdigest()[:10]}.svmviz"
    folder.mkdir(exist_ok=True)
    atomic.write(folder / name, data)
    return f"{folder.name}/{name}"


def write_lesson(title: str, drafts: Sequence[Draft], path: Path, head: str = "") -> Sliced[Lesson]:
    """`head` is the text before the steps in the file that was opened. A faulty lesson is not written."""
    parts = [edited_head(head, {"svmviz_lesson": VERSION, "title": title})]
    room = SCENE_BYTES - sum(len(draft.source) for draft in drafts)
    for index, draft in enumerate(drafts, 1):
        scene = small_scene(draft.scene) if isinstance(draft.scene, Path) else draft.scene
        entry: str | dict[str, str] | None = None
        if scene and len(data := scene_format.dumps(scene)) <= room:
            entry, room = {"saved": data.decode()}, room - len(data)
        elif scene:
            entry = _copy_scene(data, scene_folder(path))
        try:
            table = to_table(draft, scene, entry)
        except InputError as error:
            raise InputError(f"{path.name}, step {index}: {error}") from None
        parts.append(edited_step(draft.source, table))
        yield
    source = "".join(parts).encode()
    lesson = yield from parse_lesson(source, path)
    atomic.write(path, source)
    return lesson


def preview(title: str, drafts: Sequence[Draft]) -> Sliced[Lesson]:
    """A lesson of the last step alone, on the scene that the steps before it start it with."""
    with TemporaryDirectory() as folder:
        lesson = yield from write_lesson(title, drafts, Path(folder) / "Preview")
    scene = Scene()
    for step in lesson.steps:
        scene = initial_scene(step, scene)
    return Lesson(f"Preview: {title}", (replace(lesson.steps[-1], scene=scene),))
