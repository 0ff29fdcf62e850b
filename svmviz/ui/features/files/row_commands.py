"""The commands that change the scene's table: choosing its columns, and adding rows from another file."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from svmviz.draw.numerals import count, shortened
from svmviz.errors import InputError
from svmviz.files import data, scene_format
from svmviz.files.data.new_rows import NoLabels
from svmviz.files.data.scene_table import carried_over, choices_of, current_table, source_of
from svmviz.live.job import Report
from svmviz.scene.scene import Scene
from svmviz.scene.table import DataTable
from svmviz.ui import dialogs
from svmviz.ui.features.files.import_plan import ImportOptions, cause, make_plan
from svmviz.ui.features.files.loading import NeedsChoices, OpenRequest
from svmviz.ui.features.files.preview import PreviewDialog
from svmviz.ui.features.files.questions import ask_how_to_parse
from svmviz.ui.features.files.save_controller import SaveController
from svmviz.ui.host import Host
from svmviz.ui.progress_dialog import run_with_progress
from svmviz.views.plane.banner import Offer

ALL_FILES = ["All files (*)"]

Adder = Callable[[Scene, data.Source], tuple[Scene, list[str]]]


def _has_points(host: Host) -> bool:
    if not len(host.document.scene.points):
        host.banner.warn("There are no points yet. Open a file of training rows first.")
    return len(host.document.scene.points) > 0


def _apply(host: Host, before: Scene, after: Scene, label: str, notes: Sequence[str]) -> bool:
    """Make the edit, unless the scene changed while it was being prepared."""
    if host.document.scene is not before:
        host.banner.warn(f"The scene changed while {label}, so nothing was done. Please try again.")
        return False
    host.document.edit(after, label, replaces_data=after.points is not before.points)
    if not SaveController.of(host).in_lesson:
        SaveController.of(host).add_notes(notes)
    return True


def _all_notes(host: Host, name: str, notes: Sequence[str]) -> Offer:
    return "All notes", lambda: dialogs.show_notes(host, name, notes)


def choose_columns(host: Host) -> None:
    scene = host.document.scene

    def prepare(_: Report) -> tuple[DataTable, NeedsChoices]:
        if scene.points.kind not in ("numbers", "strings"):
            raise InputError(f"These points are {scene.points.kind}, which have no columns.")
        table = current_table(scene)
        source, options = source_of(table), ImportOptions.of(choices_of(scene, table), asdict(scene.settings))
        if scene.automatic_scale:
            options = replace(options, standardize=None)
        try:
            plan = make_plan(source, options, {}, scene)
        except InputError as error:
            raise InputError(cause(error)) from None
        return table, NeedsChoices(source, options, plan, base=scene)

    def show(prepared: tuple[DataTable, NeedsChoices]) -> None:
        table, pending = prepared
        dialog = PreviewDialog(host, OpenRequest(""), pending)

        def accepted() -> None:
            chosen, notes = dialog.plan.scene, dialog.plan.notes
            assert chosen is not None
            if _apply(host, scene, carried_over(scene, table, chosen), "choosing columns", notes):
                features = count(len(dialog.plan.preview.features), "column")
                text = f"Learning from {features} of {count(len(chosen.points), 'point')}."
                host.banner.notify(text, _all_notes(host, pending.source.name, notes))

        dialog.accepted.connect(accepted)
        dialogs.present(dialog, "preview", "Choose columns")

    if _has_points(host):
        run_with_progress(host, "Listing the columns…", prepare, show, host.banner.warn)


def _add_file(
    host: Host, path: Path, choices: data.Choices, add: Adder, label: str, offer: Offer | None = None
) -> None:
    scene = host.document.scene

    def work(report: Report) -> tuple[Scene, list[str]] | data.Ambiguous | NoLabels:
        if scene_format.is_scene(path):
            raise InputError(f"{path.name} is a scene, and rows are added from a data file.")
        try:
            return add(scene, data.read_second(path, scene, choices, report))
        except (data.Ambiguous, NoLabels) as question:
            return question

    def done(result: tuple[Scene, list[str]] | data.Ambiguous | NoLabels) -> None:
        if isinstance(result, data.Ambiguous):
            ask_how_to_parse(
                host, result, choices, partial(_add_file, host, path, add=add, label=label, offer=offer)
            )
        elif isinstance(result, NoLabels):
            _ask_for_labels(host, path, choices, str(result))
        elif _apply(host, scene, result[0], label, notes := result[1]):
            SaveController.of(host).origin.added += tuple(map(Path, filter(None, [path, choices.labels])))
            text = " ".join([notes[0], shortened(notes[-1], 160)][: len(notes)])
            host.banner.notify(text, offer or _all_notes(host, path.name, notes))

    run_with_progress(host, f"Reading {path.name}…", work, done)


def _ask_for_labels(host: Host, path: Path, choices: data.Choices, reason: str) -> None:
    def add_with(labels: Path) -> None:
        add_test_file(host, path, replace(choices, labels=labels))

    answers = {
        "&Predict these rows": lambda: _add_prediction_file(host, path, choices),
        "Choose a file of &labels…": lambda: dialogs.choose_file(host, ALL_FILES, add_with),
        "Cancel": lambda: None,
    }
    dialogs.ask(host, "no_labels", reason, answers)


def add_test_file(host: Host, path: Path, choices: data.Choices) -> None:
    _add_file(host, path, choices, data.add_test_points, "adding test points")


def _add_prediction_file(host: Host, path: Path, choices: data.Choices) -> None:
    offer = ("Save predictions…", host.commands["save_predictions"].trigger)
    choices = replace(choices, every_row=True)
    _add_file(host, path, choices, data.add_rows_to_predict, "adding rows to predict", offer)


def add_test_points(host: Host) -> None:
    if _has_points(host):
        dialogs.choose_file(host, ALL_FILES, lambda path: add_test_file(host, path, data.Choices()))


def add_rows_to_predict(host: Host) -> None:
    if _has_points(host):
        dialogs.choose_file(host, ALL_FILES, lambda path: _add_prediction_file(host, path, data.Choices()))


def add_truth(
    host: Host, given: str, choices: data.Choices, then: Callable[[], object] = lambda: None
) -> None:
    """`given` is a formula or a file's path. `then` is called afterwards, also if it is refused."""
    scene = host.document.scene

    def work(report: Report) -> tuple[Scene, list[str]] | data.Ambiguous:
        try:
            return data.add_truth(scene, given, choices, report)
        except data.Ambiguous as question:
            return question

    def done(result: tuple[Scene, list[str]] | data.Ambiguous) -> None:
        if isinstance(result, data.Ambiguous):
            ask_how_to_parse(host, result, choices, partial(add_truth, host, given))
        elif _apply(host, scene, result[0], "adding the truth", notes := result[1]) and notes:
            SaveController.of(host).origin.added += (Path(given),)
            host.banner.notify(notes[0], _all_notes(host, Path(given).name, notes))
        then()

    def failed(sentence: str) -> None:
        dialogs.complain(host, sentence)
        then()

    run_with_progress(host, "Reading the truth…", work, done, failed)


def truth_file(host: Host) -> None:
    if _has_points(host):
        dialogs.choose_file(host, ALL_FILES, lambda path: add_truth(host, str(path), data.Choices()))
