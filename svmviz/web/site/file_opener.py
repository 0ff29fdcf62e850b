"""Opens a file that the user has dropped on the page, and asks what it leaves open."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from svmviz.draw.numerals import count, shortened
from svmviz.errors import InputError
from svmviz.files import data, links, scene_format
from svmviz.scene.scene import Scene
from svmviz.views.controls import Button, Choice, Control, Note, Option

MAX_BYTES = 5_000_000  # `site.js` sends no larger file
_OTHER_FORMATS = (".xlsx", ".xlsm", ".xls", ".ods", ".mat", ".png", ".jpg", ".jpeg", ".toml")
_ADVICE = "The web page opens CSV and other text tables, and scenes. Open this file in the desktop app."


class FileOpener:
    def __init__(self, show: Callable[[Scene, str], None]) -> None:
        """`show` takes the scene and the file's name."""
        self._show = show
        self.controls: list[Control] = []  # what was guessed, or a question

    def open(self, name: str, content: bytes | None, choices: data.Choices | None = None) -> None:
        """`content` is None for a file that is too large."""
        name, choices, self.controls = Path(name).name or "file", choices or data.Choices(), []
        if content is None or len(content) > MAX_BYTES:
            limit = f"the web page's limit of {MAX_BYTES / 1e6:.0f} MB"
            raise InputError(f"{shortened(name, 60)} is larger than {limit}. Open it in the desktop app.")
        if Path(name).suffix.lower() in _OTHER_FORMATS:
            raise InputError(_ADVICE)

        def reopen(field: str, value: Any) -> None:
            answer: dict[str, Any] = {field: [value] if field == "features" else value}
            self.open(name, content, replace(choices, **answer))

        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(content)
            try:
                self._read(path, choices, reopen)
            except ModuleNotFoundError:
                raise InputError(_ADVICE) from None
            except data.Ambiguous as question:
                answers = {option: Option(shortened(option, 30)) for option in question.options}
                about = "answer", f"Choose the {question.field}", ""
                self._tell(
                    question.cause,
                    Choice(*about, "", answers, partial(reopen, question.field), len(answers) < 6),
                )

    def _read(self, path: Path, choices: data.Choices, reopen: Callable[[str, str], None]) -> None:
        if scene_format.is_scene(path):
            links.check_size(scene := scene_format.load(path))
            self._show(scene, path.name)
            return
        source = data.read(path, choices=choices)
        scene, notes = data.prepared_scene(source, choices, {})
        links.check_size(scene)
        self._show(scene, path.name)
        preview = data.preview(source, choices)
        labels = {
            name: Option(shortened(name, 30))
            for name in (*preview.label_candidates, *preview.numeric_columns)
        }
        label = Choice(
            "label_column", "Label", "The column to predict", preview.label, labels, partial(reopen, "label")
        )
        self._tell(" ".join([f"Opened {count(len(scene.points), 'point')}.", *notes]), label)

    def _tell(self, text: str, choice: Choice) -> None:
        close = Button("close_notes", "Close", "Close", lambda: self.controls.clear(), "close")
        self.controls = [Note("notes", text, "", "", grows=True), choice, close]
