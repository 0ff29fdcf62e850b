"""Writing a lesson from saved scenes, as a file that its author can go on with in a text editor."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svmviz.engine.slices import Sliced
from svmviz.files import atomic, scene_format
from svmviz.lessons.lesson import Lesson
from svmviz.lessons.reader import parse_lesson
from svmviz.lessons.scenes import small_scene
from svmviz.lessons.schema import VERSION
from svmviz.scene.layers import shows
from svmviz.scene.scene import Scene

_SOLUTION = ("boundary", "margins", "band", "shading", "support", "slack", "slack_values", "mistakes")


@dataclass(frozen=True)
class Draft:
    scene: Scene | Path
    title: str
    text: str = ""
    question: str = ""  # with one, the solution is hidden until it is revealed
    answer: str = ""


def _quoted(text: str) -> str:
    """A TOML string: a literal one where possible, so that LaTeX keeps its single backslashes."""
    if not re.search(r"['\x00-\x1f\x7f]", text):
        return f"'{text}'"
    return '"' + re.sub(r'["\\\x00-\x1f\x7f]', lambda found: f"\\u{ord(found[0]):04x}", text) + '"'


def _step(draft: Draft, scene: Scene, file: str) -> list[str]:
    numbers = "numbers = ['margin', 'support', 'error']"
    lines = [
        "",
        "[[step]]",
        f"title = {_quoted(draft.title)}",
        f"scene = {_quoted(file)}",
        "controls = ['C']",
    ]
    if not draft.question.strip():
        return [*lines, numbers, f"text = {_quoted(f'{draft.text} {draft.answer}'.strip())}"]
    return [
        *lines,
        f"text = {_quoted(draft.text)}",
        f"question = {_quoted(draft.question)}",
        "[step.reveal]",
        f"layers = {[name for name in _SOLUTION if shows(scene, name)]}",
        numbers,
        f"text = {_quoted(draft.answer)}",
    ]


def write_lesson(title: str, drafts: Sequence[Draft], path: Path) -> Sliced[Lesson]:
    """The scenes are copied into a folder beside it. A lesson that would not open is not written."""
    lines, folder = [f"svmviz_lesson = {VERSION}", f"title = {_quoted(title)}"], f"{path.stem}-scenes"
    (path.parent / folder).mkdir(exist_ok=True)
    for draft in drafts:
        scene = small_scene(draft.scene) if isinstance(draft.scene, Path) else draft.scene
        data = scene_format.dumps(scene)
        # Named by its content, so that it never replaces a scene that another lesson uses.
        file = f"{folder}/{hashlib.sha256(data).hexdigest()[:10]}.svmviz"
        atomic.write(path.parent / file, data)
        lines += _step(draft, scene, file)
        yield
    source = "\n".join([*lines, ""]).encode()
    lesson = yield from parse_lesson(source, path)
    atomic.write(path, source)
    return lesson
