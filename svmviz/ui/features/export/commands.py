"""Each export, from its command to the file or the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from svmviz.errors import EXPECTED, InputError, sentence
from svmviz.files import atomic
from svmviz.files.data import Source
from svmviz.files.exports.libsvm import held_out_path, libsvm_text
from svmviz.files.exports.predictions import PredictionFile, predictable_rows, predictions
from svmviz.files.exports.script import sklearn_script
from svmviz.files.exports.table import points_csv
from svmviz.files.overwriting import check_output
from svmviz.live.incremental_solver import same_problem
from svmviz.live.job import Report
from svmviz.ui import dialogs
from svmviz.ui.features.export.forms import AnimationForm, PictureForm, canvas_size, open_view, view_subject
from svmviz.ui.features.export.snapshot import (
    Snapshot,
    Subject,
    finish_reporting,
    step_caption,
    value_caption,
)
from svmviz.ui.host import Host
from svmviz.ui.picture import formats
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.progress_dialog import run_with_progress


def _snapshot(host: Host, solved: bool = False) -> Snapshot:
    """A solver's state that the user has stopped at counts as what is shown, unless `solved` is asked."""
    document = host.document
    scene, outcome = document.scene, document.outcome
    current = same_problem(outcome.scene, scene)
    settled = document.solved or (document.at_rest and not (solved and document.watching))
    shown = (
        replace(outcome, scene=scene) if current and (settled or (document.watching and not solved)) else None
    )
    selected = int(document.selection[0]) if document.figure.similarity and len(document.selection) else None
    machine = document.figure.machine.outcome if document.figure.machine else None
    return Snapshot(
        scene, host.plane.limits if scene.has_own_axes or shown else None, shown, selected, machine
    )


def _choose(
    host: Host, title: str, ending: str, then: Callable[[Path], object], others: tuple[str, ...] = ()
) -> None:
    suggestion = host.suggest_path(ending)
    suffixes = [suggestion.suffix, *others]

    def chosen(path: Path) -> None:
        try:
            check_output(path, suffixes, host.input_paths())
        except EXPECTED as error:
            dialogs.complain(host, sentence(error))
        else:
            then(path)

    dialogs.choose_target(host, title, suggestion, suffixes, chosen)


def _write(host: Host, path: Path, make: Callable[[Report], bytes]) -> None:
    def work(report: Report) -> None:
        data = make(report)
        report(1.0)  # a cancelled export leaves no file
        atomic.write(path, data)

    def done(_: None) -> None:
        host.banner.notify(f"Exported {path.name}.")

    run_with_progress(host, f"Exporting {path.name}…", work, done)


def _canvas(host: Host) -> Subject:
    return partial(_snapshot(host).drawing, overlay=host.plane.paint_overlays)


def _draw(
    host: Host, subject: Subject, page_setup: PageSetup, suffix: str, then: Callable[[Any], object]
) -> None:
    """Overlays and charts read their widgets, so the painting itself is done on the GUI thread."""

    def render(paint: formats.Paint) -> None:
        try:
            drawing = formats.render(paint, page_setup, suffix)
        except InputError as error:
            dialogs.complain(host, str(error))
        else:
            then(drawing)

    run_with_progress(host, "Drawing the picture…", partial(subject, page_setup), render)


def export_picture(host: Host, group: str = "") -> None:
    """The form starts with the open view of this group, or else with one that covers the canvas."""
    canvas, views = host.canvas.geometry(), host.workspace.views
    covering = (name for name in views if host.docks[name].geometry().contains(canvas))
    first = views.get(group or next(covering, ""))
    form = PictureForm(host, _canvas(host), first.name if first else "")

    def write(view: str, page_setup: PageSetup, path: Path) -> None:
        def store(drawing: Any) -> None:
            _write(host, path, lambda _: formats.encoded(drawing))

        try:
            subject = view_subject(open_view(host, view)) if view else _canvas(host)
            _draw(host, subject, page_setup, path.suffix, store)
        except InputError as error:
            dialogs.complain(host, str(error))

    def choose_file() -> None:
        ending = f"-{form.view}{form.suffix}" if form.view else form.suffix
        then = partial(write, form.view, form.page_setup)
        _choose(host, "Export a picture", ending, then, (".png", ".svg", ".pdf"))

    form.accepted.connect(choose_file)
    dialogs.present(form, "picture_form", "Export a picture")


def copy_picture(host: Host) -> None:
    def copy(image: Any) -> None:
        QApplication.clipboard().setImage(image)
        host.banner.notify("Copied the picture.")

    page_setup = PageSetup(canvas_size(host, 2e6), host.document.style, host.document.concealed)
    _draw(host, _canvas(host), page_setup, ".png", copy)


def export_animation(host: Host) -> None:
    from svmviz.ui.picture import gif

    snapshot = _snapshot(host)
    if snapshot.shown and snapshot.shown.fit is None:
        host.banner.warn(f"There is no model to animate. {snapshot.shown.hint}")
        return
    form = AnimationForm(host, snapshot)

    def accepted() -> None:
        page_setup, frames, name, values = form.page_setup, form.frames.value(), form.varied, form.values

        def encode(report: Report) -> bytes:
            figures = (
                snapshot.sweep(page_setup, name, values, report)
                if name
                else snapshot.run(page_setup, frames, report)
            )
            return gif.encoded(figures, page_setup, partial(value_caption, name) if name else step_caption)

        _choose(host, "Export an animation", ".gif", lambda path: _write(host, path, encode))

    form.accepted.connect(accepted)
    dialogs.present(form, "animation_form", "Export an animation")


def export_csv(host: Host) -> None:
    def write(path: Path) -> None:
        snapshot = _snapshot(host, solved=True)
        _write(
            host,
            path,
            lambda report: points_csv(snapshot.scene, snapshot.outcome(report).fit).encode("utf-8-sig"),
        )

    _choose(host, "Export points as CSV", "-points.csv", write)


def save_predictions(host: Host) -> None:
    snapshot = _snapshot(host, solved=True)

    def write(source: Source, path: Path) -> None:
        def work(report: Report) -> PredictionFile:
            outcome = snapshot.outcome(report)
            if outcome.model is None:
                raise InputError(f"There is no model to predict with. {outcome.hint}")
            found = finish_reporting(predictions(snapshot.scene, outcome.model, source), report)
            report(1.0)
            atomic.write(path, found.data)
            return found

        def done(found: PredictionFile) -> None:
            host.banner.notify(" ".join([f"Saved {found.summary} in {path.name}.", *found.notes[-1:]]))

        run_with_progress(host, f"Saving {path.name}…", work, done)

    def choose_file(source: Source) -> None:
        _choose(host, "Save predictions", "-predictions.csv", partial(write, source))

    def choose_rows(sets: dict[str, Source]) -> None:
        sources = list(sets.values())
        if len(sources) == 1:
            choose_file(sources[0])
        else:
            question = "Which rows should be saved with their predictions?"
            dialogs.pick(host, question, list(sets), lambda at: choose_file(sources[at]), "Save predictions")

    if len(snapshot.scene.points):
        run_with_progress(host, "Listing the rows…", lambda _: predictable_rows(snapshot.scene), choose_rows)
    else:
        host.banner.warn("There are no points yet, so there is no model to predict with.")


def export_libsvm(host: Host) -> None:
    scene = host.document.scene

    def texts(_: Report) -> tuple[str, str]:
        return libsvm_text(scene), libsvm_text(scene, held_out=True)

    def choose(found: tuple[str, str]) -> None:
        write = partial(_write_libsvm, host, *found, partial(choose, found))
        _choose(host, "Export points for LIBSVM", "-points.libsvm", write, (".txt", ".dat"))

    # The text comes first, so that points which the format cannot hold are refused before a name is asked.
    run_with_progress(host, "Listing the points…", texts, choose, host.banner.warn)


def _write_libsvm(host: Host, training: str, test: str, choose_again: Callable[[], None], path: Path) -> None:
    """The file dialog has asked about `path` alone, so this asks about the file of test points."""
    beside = held_out_path(path)

    def both(_: Report) -> None:
        check_output(beside, [beside.suffix], host.input_paths())
        atomic.write(path, training.encode())
        atomic.write(beside, test.encode())

    def write_both() -> None:
        done = f"Exported the training points to {path.name}, and the test points to {beside.name}."
        run_with_progress(host, f"Exporting {path.name}…", both, lambda _: host.banner.notify(done))

    if not test:
        _write(host, path, lambda _: training.encode())
    elif beside.exists():
        answers = {"Choose another name": choose_again, "Replace": write_both, "Cancel": lambda: None}
        dialogs.ask(host, "replace_test_file", f"The test points go to {beside.name}, which exists.", answers)
    else:
        write_both()


def copy_script(host: Host) -> None:
    snapshot = _snapshot(host, solved=True)

    def script(report: Report) -> str:
        outcome = snapshot.outcome(report)
        if outcome.fit is None:
            raise InputError(f"There is no model to copy. {outcome.hint}")
        return sklearn_script(snapshot.scene, outcome.fit)

    def copy(text: str) -> None:
        QApplication.clipboard().setText(text)
        host.banner.notify("Copied a script that rebuilds this model with scikit-learn.")

    run_with_progress(host, "Writing the script…", script, copy, host.banner.warn)
