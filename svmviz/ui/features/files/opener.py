"""Opens a file or pasted text: reads it, asks what is ambiguous, and shows the scene."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from svmviz import errors
from svmviz.draw.numerals import count
from svmviz.figure.captions import shortened
from svmviz.files.data import Ambiguous
from svmviz.files.data.preparation import PREPARED
from svmviz.live.job import Job
from svmviz.ui import dialogs
from svmviz.ui.features.files import recent
from svmviz.ui.features.files.loading import Loaded, NeedsChoices, OpenRequest, load
from svmviz.ui.features.files.origin import Origin
from svmviz.ui.features.files.preview import PreviewDialog
from svmviz.ui.features.files.questions import ask_how_to_parse
from svmviz.ui.features.files.row_commands import add_test_file, add_truth
from svmviz.ui.features.files.save_controller import SaveController
from svmviz.ui.host import Host
from svmviz.ui.progress_dialog import run_with_progress


def _importance(note: str) -> tuple[bool, ...]:
    """Sort key: lost rows come first, then what was done to the data, then the choice of the label."""
    return not note.startswith("Skipped"), not note.startswith(PREPARED), "the label" not in note


class Opener:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._job: Job | None = None

    def open(self, request: OpenRequest) -> None:
        """It cancels any load that is still running."""
        if self._job:
            self._job.cancel()
        host = self._host
        if isinstance(request.what, Path) and (opener := host.openers.get(request.what.suffix.lower())):
            try:
                opener(request.what)
            except errors.EXPECTED as error:
                dialogs.complain(host, errors.sentence(error))
            return
        failed = host.banner.warn if isinstance(request.what, str) else None
        self._job = run_with_progress(
            host, f"Reading {request.name}…", partial(load, request), partial(self._read, request), failed
        )

    def _reopen(self, request: OpenRequest, **choices: Any) -> None:
        self.open(replace(request, choices=replace(request.choices, **choices)))

    def _read(self, request: OpenRequest, result: Loaded | NeedsChoices | Ambiguous) -> None:
        if isinstance(result, Loaded):
            self._show(request, result)
        elif isinstance(result, NeedsChoices):
            self._preview(request, result)
        else:
            ask_how_to_parse(
                self._host,
                result,
                request.choices,
                lambda choices: self.open(replace(request, choices=choices)),
            )

    def _preview(self, request: OpenRequest, pending: NeedsChoices) -> None:
        dialog = PreviewDialog(self._host, request, pending)

        def accepted() -> None:
            assert dialog.plan.scene is not None
            self._show(request, Loaded(dialog.plan.scene, dialog.plan.notes))

        def read_again(field: str, value: str) -> None:
            dialog.reject()
            self._reopen(replace(request, previewed=True), **{field: value})

        dialog.accepted.connect(accepted)
        dialog.parsing_chosen.connect(read_again)
        dialogs.present(dialog, "preview", f"Open {request.name}")

    def _show(self, request: OpenRequest, loaded: Loaded) -> None:
        host, scene, notes = self._host, loaded.scene, loaded.notes
        path = request.what.absolute() if isinstance(request.what, Path) else None
        if loaded.saved:
            origin = Origin(request.name, loaded.saved, path, digest=loaded.digest)
        else:
            labels = (Path(request.choices.labels),) if request.choices.labels else ()
            origin = Origin(request.name, scene if path else None, source=path, notes=notes, added=labels)

        def add_test_points() -> None:
            if test := request.choices.test:
                add_test_file(host, Path(test), replace(request.choices, labels=request.choices.test_labels))

        def shown() -> None:
            if path:
                recent.remember(path)
            if notes:
                main_note = min(notes, key=_importance)
                host.banner.notify(
                    f"Opened {count(len(scene.points), 'point')}. {shortened(main_note, 160)}",
                    ("All notes", lambda: dialogs.show_notes(host, request.name, notes)),
                )
            if request.choices.truth is None:
                add_test_points()
            else:
                add_truth(host, request.choices.truth, request.choices, add_test_points)

        SaveController.of(host).offer(
            scene, origin, f"opening {shortened(request.name, 30)}" if path else "pasting", shown
        )
